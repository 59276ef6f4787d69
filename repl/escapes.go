package repl

import (
	"bytes"
	"strings"

	"github.com/chzyer/readline"
)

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
