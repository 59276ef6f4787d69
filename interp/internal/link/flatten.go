package link

import (
	"math"
	"strings"
	"unicode"

	"github.com/houserule/houserule/lang"
)

// Flatten writes the tree as one file that needs no other. It leaves out
// whatever Check would find fault with in reading and merging.
func (t *Tree) Flatten() string {
	file := t.merge(math.MaxInt).file()
	var out strings.Builder
	heading := strings.Trim(strings.Map(inName, file.Name), "-")
	if file.Title != "" {
		heading = strings.TrimSpace(heading + " " + lang.Quote(file.Title))
	}
	if heading != "" {
		out.WriteString(lang.Comment(file.Help) + "ruleset " + heading + "\n")
	}
	for _, credit := range file.Credits {
		out.WriteString("source " + lang.Quote(credit) + "\n")
	}
	var last lang.Keyword
	for _, d := range file.Decls {
		if out.Len() > 0 && (d.Keyword != last || d.Expr == nil) {
			out.WriteByte('\n')
		}
		out.WriteString(lang.Comment(d.Help) + d.String() + "\n")
		last = d.Keyword
	}
	return out.String()
}

// inName fits a character to a ruleset's name. A name that came from a file's may have any.
func inName(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' {
		return unicode.ToLower(r)
	}
	return '-'
}
