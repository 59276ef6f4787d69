// Package spelling finds the name that someone probably meant.
package spelling

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/houserule/houserule/stdlib/value"
)

// Longer words than this are no slip of the fingers, and cost too much to compare.
const longest = 64

// Nearest returns the known name most like word, or "" if none is close.
func Nearest(word string, known []string) string {
	key := value.RowKey(word)
	if len(key) > longest {
		return ""
	}
	length := utf8.RuneCountInString(key)
	best, bestScore := "", 2*max(1, (length+1)/3)+1
	for _, name := range known {
		other := value.RowKey(name)
		if len(other) > longest {
			continue
		}
		score := 2 * levenshtein.ComputeDistance(key, other)
		isPart := strings.HasPrefix(other, key) || strings.HasPrefix(key, other) || strings.HasSuffix(other, key)
		switch {
		case score == 4 && letters(key) == letters(other): // two letters changed places
			score = 1
		case score >= 2*max(length, utf8.RuneCountInString(other)): // nothing in common
			continue
		case min(len(key), len(other)) >= 3 && isPart:
			score = min(score, 2*max(1, (length+1)/3))
		}
		if score < bestScore || score == bestScore && best != "" && name < best {
			best = name
			bestScore = score
		}
	}
	return best
}

func letters(word string) string { return string(slices.Sorted(slices.Values([]rune(word)))) }

// Hint suggests the nearest name, or else lists the names after a lead-in.
func Hint(word, lead string, known []string) string {
	if nearest := Nearest(word, known); nearest != "" {
		return "Did you mean " + nearest + "?"
	}
	return List(lead, known)
}

// List writes a sentence that lists the first few names, or "" for none.
func List(lead string, names []string) string {
	const most = 12
	switch {
	case len(names) == 0:
		return ""
	case len(names) > most:
		return lead + " " + strings.Join(names[:most], ", ") + " and more."
	}
	return lead + " " + Join(names, "and") + "."
}

// Join writes "a, b and c".
func Join(names []string, last string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " " + last + " " + names[len(names)-1]
}

// Twins finds a name that is a single slip from a word, however many names
// there are: two such words are the same once a letter is dropped from each.
type Twins map[string]string

// TwinsOf indexes some names. Of two that are alike, it keeps the first.
func TwinsOf(names []string) Twins {
	t := Twins{}
	for _, name := range slices.Backward(names) {
		for _, form := range shortenings(name) {
			t[form] = name
		}
	}
	return t
}

// Of returns a known name that is one slip from word, or "".
func (t Twins) Of(word string) string {
	for _, form := range shortenings(word) {
		if name := t[form]; name != "" {
			return name
		}
	}
	return ""
}

// Short words, numbered ones and those with other initials (Light, Flight) differ on purpose.
func shortenings(word string) []string {
	key := []rune(value.RowKey(word))
	if len(key) < 4 || len(key) > longest || strings.ContainsFunc(word, unicode.IsDigit) {
		return nil
	}
	forms := []string{string(key)}
	for i := 1; i < len(key); i++ {
		forms = append(forms, string(key[:i])+string(key[i+1:]))
	}
	return forms
}

// Capital gives a text a capital first letter.
func Capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToTitle(first)) + text[size:]
}
