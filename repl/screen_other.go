//go:build !windows

package repl

import (
	"os"
	"syscall"
)

const errnoPipeClosed = syscall.EPIPE

func enableEscapes(*os.File) bool { return true }
