//go:build !windows

package repl

import (
	"io"
	"os"
	"syscall"
)

const errnoPipeClosed = syscall.EPIPE

func enableEscapes(*os.File) bool { return true }

func keyboard() io.Reader { return os.Stdin }
