package interp

import (
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
)

// Bundled is a table of the rulesets that are built in.
func Bundled() answer.Block {
	var list answer.Block
	for _, name := range rulesets.Names() {
		source, _, _ := Read(name) // it is compiled in
		file, _ := lang.Parse(source)
		title := file.Title
		if len(file.Extends) > 0 {
			title += " (a variant of " + strings.Join(each(file.Extends, lang.Name.String), " and ") + ")"
		}
		list.Rows = append(list.Rows, []string{name, title})
	}
	return list
}

// Welcome says what is in play, and offers three things to type.
func (s *Session) Welcome() answer.Page { return nil }

func each[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
