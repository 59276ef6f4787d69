package figure

import (
	"strings"

	"github.com/houserule/houserule/lang"
)

// LongestName is how many characters of a name a chart has room for.
const LongestName = 40

// Safe replaces each character that could drive a terminal or reorder its text.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && lang.IsUnsafe(r) {
			return '\uFFFD'
		}
		return r
	}, text)
}

// Clip makes text safe and short, on one line.
func Clip(text string, longest int) string {
	runes := []rune(strings.Join(strings.Fields(Safe(text)), " "))
	if len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return string(runes)
}
