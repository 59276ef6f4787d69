package spelling

import (
	"slices"
	"strings"
	"unicode"

	"github.com/houserule/houserule/stdlib/value"
)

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
