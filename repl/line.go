package repl

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/chzyer/readline"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A line is what has been typed, and where the cursor is in it.
type line struct {
	text   []rune
	cursor int
}

// A motion is a key that moves the cursor, and may erase what it passes. Readline's own would
// part a letter from its accent, take é for the end of a word, and erase a line for its first word.
type motion struct {
	reach  func(line) int
	erases bool
}

var motions = map[rune]*motion{
	readline.CharBackward:  {reach: line.previousGrapheme},
	readline.CharForward:   {reach: line.nextGrapheme},
	readline.MetaBackward:  {reach: line.previousWord},
	readline.MetaForward:   {reach: line.nextWord},
	readline.CharBackspace: {reach: line.previousGrapheme, erases: true},
	readline.CharCtrlH:     {reach: line.previousGrapheme, erases: true},
	readline.CharDelete:    {reach: line.nextGrapheme, erases: true},
	deleteKey:              {reach: line.nextGrapheme, erases: true},
	readline.CharCtrlW:     {reach: line.previousWord, erases: true},
}

// meaningOf gives readline's name for a key. An Alt key with nothing to work on is Esc and a letter, as in d20.
func (l line) meaningOf(key rune) rune {
	switch key {
	case altB:
		return either(l.cursor > 0, readline.MetaBackward, 'b')
	case altF:
		return either(len(l.text) > 0, readline.MetaForward, 'f')
	case altD:
		return either(l.cursor < len(l.text), readline.MetaDelete, 'd')
	case wordLeftKey:
		return readline.MetaBackward
	case wordRightKey:
		return readline.MetaForward
	case deleteWordKey:
		return readline.MetaDelete
	}
	return key
}

func (l line) moved(m *motion) line {
	to := m.reach(l)
	if !m.erases {
		return line{l.text, to}
	}
	start := min(to, l.cursor)
	return line{slices.Concat(l.text[:start], l.text[max(to, l.cursor):]), start}
}

func (l line) previousGrapheme() int {
	size := 0
	for all := graphemes.FromString(string(l.text[:l.cursor])); all.Next(); {
		size = utf8.RuneCountInString(all.Value())
	}
	return l.cursor - size
}

func (l line) nextGrapheme() int {
	rest := graphemes.FromString(string(l.text[l.cursor:]))
	if !rest.Next() {
		return l.cursor
	}
	return l.cursor + utf8.RuneCountInString(rest.Value())
}

func (l line) previousWord() int {
	at := max(l.cursor-1, 0)
	for at > 0 && !l.startsWord(at) {
		at--
	}
	return at
}

func (l line) nextWord() int {
	at := min(l.cursor+1, len(l.text))
	for at < len(l.text) && !l.startsWord(at) {
		at++
	}
	return at
}

func (l line) startsWord(at int) bool {
	inWord := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	return inWord(l.text[at]) && !inWord(l.text[at-1])
}
