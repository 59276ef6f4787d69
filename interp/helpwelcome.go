package interp

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
)

// Bundled is a table of the rulesets that are built in, with the variants last.
func Bundled() answer.Block {
	var whole, variants [][]string
	for _, name := range rulesets.Names() {
		source, _, _ := Read(name) // it is compiled in
		file, _ := lang.Parse(source)
		if len(file.Extends) == 0 {
			whole = append(whole, []string{name, file.Title})
		} else {
			parents := strings.Join(each(file.Extends, lang.Name.String), " and ")
			variants = append(variants, []string{name, "For " + parents + ": " + file.Title})
		}
	}
	return answer.Block{Rows: append(whole, variants...)}
}

// Welcome says what is in play, and offers three things to type that work as they stand.
func (s *Session) Welcome() answer.Page {
	page := answer.Page{{Heading: s.title()}}
	ideas := []string{"roll 3d6", "odds 4d6kh3 >= 15", "rules"}
	if s.rules.Name() == "" {
		page[0].Text, page[0].Rows = "These rulesets are built in:", Bundled().Rows
		ideas[2] = "load " + longestBundled()
	} else if step := s.stepOf(s.game.Rules.Actions...); step != "" {
		action, _, _ := strings.Cut(strings.TrimPrefix(step, "default "), " ")
		ideas = slices.Concat(s.withOdds(step), []string{"help " + action, "rules"})
		ideas = slices.DeleteFunc(ideas, func(command string) bool { return command == "" })[:3]
	}
	return append(page,
		answer.Block{Text: "Try typing:", Code: ideas},
		answer.Block{Text: "Tab completes a word, help lists the commands, and quit leaves."})
}

func (s *Session) title() string {
	switch file := s.game.Rules.File; {
	case file.Name == "":
		return "houserule: play house rules, and ask for their exact odds"
	case file.Title == "":
		return file.Name
	default:
		return file.Name + ": " + file.Title
	}
}

// longestBundled is the ruleset that has most to show.
func longestBundled() string {
	size := func(name string) int {
		source, _, _ := Read(name) // it is compiled in
		return len(source.Text)
	}
	return slices.MaxFunc(rulesets.Names(), func(a, b string) int { return size(a) - size(b) })
}
