package repl

import (
	"bytes"
	"io"
	"sync/atomic"
)

// What terminals send and obey.
const (
	markPastes   = "\x1b[?2004h"
	unmarkPastes = "\x1b[?2004l"
	pasteStart   = "\x1b[200~"
	pasteEnd     = "\x1b[201~"
	deleteKey    = "\x1b[3~"
)

// keys stands between the terminal and readline. It takes a paste in whole,
// as plain text, and hands it on a line at a time.
type keys struct {
	io.ReadCloser
	queue       []byte
	gone        atomic.Bool
	lineIsEmpty atomic.Bool
}

func (k *keys) Read(into []byte) (int, error) {
	for len(k.queue) == 0 {
		typed, err := k.burst()
		if err != nil {
			k.gone.Store(true)
			return 0, io.EOF
		}
		// Readline takes Delete on an empty line for Ctrl-D.
		for k.lineIsEmpty.Load() && bytes.HasPrefix(typed, []byte(deleteKey)) {
			typed = typed[len(deleteKey):]
		}
		k.queue = tidyKeys(typed)
	}
	line := k.queue
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end+1]
	}
	n := copy(into, line)
	k.queue = k.queue[n:]
	return n, nil
}

// burst returns what has arrived, waiting for the end of any paste that has begun.
func (k *keys) burst() (typed []byte, err error) {
	chunk := make([]byte, 4096)
	for pasting := false; ; {
		n, err := k.ReadCloser.Read(chunk)
		if err != nil {
			return nil, err
		}
		typed = append(typed, chunk[:n]...)
		recent := typed[max(0, len(typed)-n-len(pasteStart)):]
		if start, end := bytes.LastIndex(recent, []byte(pasteStart)), bytes.LastIndex(recent, []byte(pasteEnd)); start != end {
			pasting = start > end
		}
		if !pasting {
			return typed, nil
		}
	}
}

// tidyKeys keeps pasted text from acting as keys, and drops NUL, which readline takes for the end of input.
func tidyKeys(typed []byte) (out []byte) {
	pasting := false
	for len(typed) > 0 {
		key, size := typed[0], 1
		switch {
		case bytes.HasPrefix(typed, []byte(pasteStart)):
			pasting, size = true, len(pasteStart)
		case bytes.HasPrefix(typed, []byte(pasteEnd)):
			pasting, size = false, len(pasteEnd)
		case key == '\t':
			rest := bytes.TrimLeft(typed, "\t")
			// Where pastes are not marked, a tab with a word hard on its heels is one.
			if size = len(typed) - len(rest); pasting || len(rest) > 0 && rest[0] > ' ' {
				out = append(out, ' ')
			} else {
				out = append(out, typed[:size]...)
			}
		case bytes.HasPrefix(typed, []byte("\r\n")), key == 0:
		case key == '\r' || key == '\n' || !pasting || key >= ' ' && key != 0x7F:
			out = append(out, key)
		}
		typed = typed[size:]
	}
	return out
}
