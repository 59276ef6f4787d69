package spelling

import (
	"unicode"
	"unicode/utf8"
)

// Capital gives a text a capital first letter.
func Capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToTitle(first)) + text[size:]
}
