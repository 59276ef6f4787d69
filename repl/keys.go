package repl

import (
	"bytes"
	"io"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

// What terminals send and obey.
const (
	markPastes   = "\x1b[?2004h"
	unmarkPastes = "\x1b[?2004l"
	pasteStart   = "\x1b[200~"
	pasteEnd     = "\x1b[201~"
)

// escapeTimeout is the longest gap within one key's sequence. After that, it was the Esc key.
const escapeTimeout = 50 * time.Millisecond

// keys stands between the terminal and readline. It takes a paste in whole, as plain
// text, turns escape sequences into keys, and hands it all on a line at a time.
type keys struct {
	io.ReadCloser
	queue      []byte
	unfinished []byte // the start of an escape sequence
	gone       atomic.Bool
}

func (k *keys) Read(into []byte) (int, error) {
	for len(k.queue) == 0 {
		typed, err := k.burst()
		if err != nil {
			k.gone.Store(true)
			return 0, io.EOF
		}
		k.queue, k.unfinished = decodeKeys(typed)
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
	since := time.Now()
	for pasting := false; ; {
		n, err := k.ReadCloser.Read(chunk)
		if err != nil {
			return nil, err
		}
		if typed == nil {
			typed = k.unfinished
			if len(typed) > 0 && time.Since(since) > escapeTimeout {
				typed = typed[1:]
			}
		}
		typed = append(typed, chunk[:n]...)
		recent := typed[max(0, len(typed)-n-len(pasteStart)):]
		start := bytes.LastIndex(recent, []byte(pasteStart))
		end := bytes.LastIndex(recent, []byte(pasteEnd))
		if start != end {
			pasting = start > end
		}
		if !pasting {
			return typed, nil
		}
	}
}

// controlKeys are those that readline obeys. It would put others in the line, and take NUL for the end of input.
const controlKeys = "\x01\x02\x03\x04\x05\x06\x07\x08\x0b\x0c\x0e\x10\x12\x13\x14\x15\x17\x19\x1a\x7f"

// decodeKeys keeps pasted text from acting as keys, and leaves readline no escape sequence to misread.
func decodeKeys(typed []byte) (out, unfinished []byte) {
	pasting := false
	for len(typed) > 0 {
		key := typed[0]
		size := 1
		switch {
		case bytes.HasPrefix(typed, []byte(pasteStart)):
			pasting = true
			size = len(pasteStart)
		case bytes.HasPrefix(typed, []byte(pasteEnd)):
			pasting = false
			size = len(pasteEnd)
		case key == readline.CharEsc && (!pasting || bytes.HasPrefix(typed, []byte("\x1b["))): // or a pasted colour
			size = sequenceLength(typed)
			if size == 0 {
				return out, typed
			}
			if meant := keyOf(string(typed[1:size])); meant != noKey && !pasting {
				out = utf8.AppendRune(out, meant)
			}
		case key == '\t':
			rest := bytes.TrimLeft(typed, "\t")
			size = len(typed) - len(rest)
			// Where pastes are not marked, a tab with a word hard on its heels is one.
			if pasting || len(rest) > 0 && rest[0] > ' ' {
				out = append(out, ' ')
			} else {
				out = append(out, typed[:size]...)
			}
		case bytes.HasPrefix(typed, []byte("\r\n")):
		case key == '\r' || key == '\n' || key >= ' ' && key != readline.CharBackspace,
			!pasting && strings.IndexByte(controlKeys, key) >= 0:
			out = append(out, key)
		}
		typed = typed[size:]
	}
	return out, nil
}

const noKey = 0

// The keys that have no control code go through readline as Unicode's noncharacters, which no text has.
const (
	deleteKey rune = 0xFDD0 + iota // not Ctrl-D, which leaves if the line is empty
	wordLeftKey
	wordRightKey
	deleteWordKey
	// Esc and then one of these letters looks the same, if it is quick.
	altB
	altF
	altD
)

// sequenceLength measures the escape sequence that typed starts with, or is 0 if more of it
// is to come. It is 1 for an Esc before ordinary text, so that none of the text is lost.
func sequenceLength(typed []byte) int {
	if len(typed) == 1 {
		return 0
	}
	switch typed[1] {
	case 'b', 'f', 'd', readline.CharBackspace, readline.CharCtrlH:
		return 2
	case ']', 'P': // a terminal's reply, which runs to a bell or to Esc \
		for _, end := range []string{"\a", "\x1b\\"} {
			if at := bytes.Index(typed, []byte(end)); at >= 0 {
				return at + len(end)
			}
		}
	case '[', 'O':
		// Linux's console starts its function keys with a second bracket.
		rest := bytes.TrimLeft(bytes.TrimPrefix(typed[2:], []byte("[")), "0123456789;:<=>?")
		if len(rest) == 0 {
			return 0
		}
		if last := rest[0]; last == '$' || last >= '@' && last <= '~' && last != ']' {
			return len(typed) - len(rest) + 1
		}
	}
	return 1
}

var shortKeys = map[string]rune{
	"b": altB, "f": altF, "d": altD, "\x7f": readline.CharCtrlW, "\b": readline.CharCtrlW,
	"OM": readline.CharEnter, // on the keypad
}

// keyOf reads a sequence, less its Esc, as xterm, tmux, rxvt, Linux and Windows send them.
func keyOf(sequence string) rune {
	if key, ok := shortKeys[sequence]; ok {
		return key
	}
	if len(sequence) < 2 || sequence[1] == '[' || sequence[0] != '[' && sequence[0] != 'O' {
		return noKey
	}
	last := sequence[len(sequence)-1:]
	name, modifier, _ := strings.Cut(sequence[1:len(sequence)-1], ";")
	if !strings.ContainsAny(last, "~^$@") {
		name = last
	}
	const shift = "2"
	byWord := modifier != "" && modifier != shift || last == "^" || sequence == "Oc" || sequence == "Od"
	switch name {
	case "A", "a":
		return readline.CharPrev
	case "B", "b":
		return readline.CharNext
	case "C", "c":
		return either(byWord, wordRightKey, readline.CharForward)
	case "D", "d":
		return either(byWord, wordLeftKey, readline.CharBackward)
	case "H", "1", "7":
		return readline.CharLineStart
	case "F", "4", "8":
		return readline.CharLineEnd
	case "3":
		return either(byWord, deleteWordKey, deleteKey)
	}
	return noKey
}

func either(condition bool, yes, no rune) rune {
	if condition {
		return yes
	}
	return no
}
