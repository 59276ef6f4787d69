package repl

import (
	"os"

	"golang.org/x/sys/windows"
)

const errnoPipeClosed = windows.ERROR_NO_DATA

// enableEscapes has the console obey colour and cursor codes, which it otherwise prints.
func enableEscapes(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
