package repl

import (
	"errors"
	"io"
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

// keyboard is not readline's, which takes AltGr for Alt.
func keyboard() io.Reader { return console{} }

// A console reads standard input, and ignores Ctrl-Z, which Go reports as the end of it.
type console struct{}

func (console) Read(into []byte) (int, error) {
	n, err := os.Stdin.Read(into)
	if errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, err
}
