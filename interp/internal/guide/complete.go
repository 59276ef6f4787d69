package guide

// Completion does not parse, as the line is unfinished. The verb's syntax and the last few words say what sort of
// thing comes next (complete_place.go), and the ruleset says which there are (complete_names.go).

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houserule/houserule/interp/answer"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// Complete returns what could come at the end of a line.
func (g Guide) Complete(lineBeforeCursor string) answer.Completion {
	line := lineBeforeCursor
	// A row's name may have begun some words back, so the earliest start that leads anywhere wins.
	for _, start := range wordStarts(line) {
		typed := line[start:]
		c := completer{Guide: g, rules: g.Game.Rules, words: wordsOf(line[:start])}
		var choices []string
		if c.wantsFile() {
			choices = c.files(typed)
		} else {
			choices = slices.DeleteFunc(c.names(), unlike(typed))
		}
		if len(choices) > 0 {
			return answer.Completion{Start: start, Choices: inOrder(choices)}
		}
	}
	return answer.Completion{Start: len(line)}
}

func isBreak(r rune) bool { return lang.IsBlank(r) || strings.ContainsRune(`;=,()[]+*<>`, r) }

// wordStarts lists where the last few words begin, back to any ; or =.
func wordStarts(line string) []int {
	const mostWords = 8
	starts := []int{0}
	for at, r := range line {
		if r == ';' || r == '=' {
			starts = starts[:0]
		}
		if isBreak(r) {
			starts = append(slices.DeleteFunc(starts, func(start int) bool { return start == at }), at+utf8.RuneLen(r))
			starts = starts[max(0, len(starts)-mostWords):]
		}
	}
	return starts
}

// wordsOf cuts the last command into folded words and marks.
func wordsOf(line string) []string {
	var spaced strings.Builder
	for _, r := range value.Fold(line[strings.LastIndexByte(line, ';')+1:]) {
		if isBreak(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return lang.IsBlank(r) || r == '"' })
}

// unlike tests whether a name does not start as typed. As in commands, a hyphen is as good as a space.
func unlike(typed string) func(name string) bool {
	plain := func(text string) string {
		return strings.Map(func(r rune) rune {
			switch r {
			case '-':
				return ' '
			case '\'', '’', '"':
				return -1
			}
			return r
		}, value.Fold(text))
	}
	start := plain(typed)
	return func(name string) bool { return name == "" || !strings.HasPrefix(plain(name), start) }
}

func inOrder(names []string) []string {
	byKey := map[string]string{}
	var keys []string
	for _, name := range names {
		if key := value.Fold(name); byKey[key] == "" {
			byKey[key] = name
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for i, key := range keys {
		keys[i] = byKey[key]
	}
	return keys
}
