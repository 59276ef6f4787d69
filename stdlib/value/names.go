package value

import (
	"strings"
	"unicode"
)

// ColumnKey reduces a heading to the letters and digits by which a rule names it.
func ColumnKey(name string) string {
	key := strings.Map(func(r rune) rune {
		if isLetterOrNumber(r) {
			return r
		}
		return -1
	}, Fold(name))
	if key == "" {
		return name
	}
	return key
}

func isLetterOrNumber(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// RowKey reduces a row's name to what it is matched by: its letters and digits,
// and the signs that change a number or a grade, as in Sword -1, 1/2 HD and A+.
func RowKey(name string) string {
	runes := []rune(" " + plainDashes.Replace(Fold(name)) + " ")
	var key strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		if isLetterOrNumber(runes[i]) || isSign(runes[i-1], runes[i], runes[i+1]) {
			key.WriteRune(runes[i])
		}
	}
	if key.Len() == 0 {
		return name
	}
	return key.String()
}

var plainDashes = strings.NewReplacer("−", "-", "–", "-", "‐", "-", "‑", "-")

func isSign(before, r, after rune) bool {
	switch r {
	case '+', '<', '>':
		return true
	case '.', '/':
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	case '-': // but not the hyphen of Mark-2 or Anti-Magic
		return unicode.IsDigit(after) && !unicode.IsLetter(before) || isLetterOrNumber(before) && after == ' '
	}
	return false
}

// Names finds things by name, as loosely as it can without guessing: by the
// exact spelling, or else by the RowKey, or else by an alias. A RowKey or an
// alias that several things share leads to none of them, which is the zero T.
type Names[T comparable] map[string]T

// The sorts of key share one map, told apart by what no RowKey starts with.
const (
	exactMark = "\x00"
	aliasMark = "\x01"
)

// ExactKey is the same only for names that differ in nothing but capitals and spaces.
func ExactKey(name string) string {
	return exactMark + strings.ReplaceAll(plainDashes.Replace(Fold(name)), " ", "")
}

// Add gives a thing its name. If another has that very name, Add returns it instead.
func (n Names[T]) Add(name string, thing T) T {
	if other, taken := n[ExactKey(name)]; taken {
		return other
	}
	n[ExactKey(name)] = thing
	n.claim(RowKey(name), thing)
	return thing
}

// AddAlias gives a thing a further name, which yields to any thing's own.
func (n Names[T]) AddAlias(alias string, thing T) { n.claim(aliasMark+RowKey(alias), thing) }

func (n Names[T]) claim(key string, thing T) {
	if other, taken := n[key]; taken && other != thing {
		var shared T
		thing = shared
	}
	n[key] = thing
}

// Find returns the thing that a name leads to, or the zero T.
func (n Names[T]) Find(name string) T {
	if thing, found := n[ExactKey(name)]; found {
		return thing
	}
	key := RowKey(name)
	if thing, found := n[key]; found {
		return thing
	}
	return n[aliasMark+key]
}

// Knows reports whether any name or alias has this RowKey.
func (n Names[T]) Knows(rowKey string) bool {
	_, isName := n[rowKey]
	_, isAlias := n[aliasMark+rowKey]
	return isName || isAlias
}
