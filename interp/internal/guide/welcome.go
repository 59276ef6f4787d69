package guide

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
		file := bundled(name)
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
func (g Guide) Welcome() answer.Page {
	page := answer.Page{{Heading: title(g.Game.Rules.File)}}
	ideas := []string{"roll 3d6", "odds 4d6kh3 >= 15", "rules"}
	if g.Game.Rules.File.Name == "" {
		page[0].Text = "These rulesets are built in:"
		page[0].Rows = Bundled().Rows
		ideas[2] = "load " + longestBundled()
	} else if step := g.stepOf(g.Game.Rules.Actions...); step != "" {
		action, _, _ := strings.Cut(strings.TrimPrefix(step, "default "), " ")
		ideas = slices.Concat(g.withOdds(step), []string{"help " + action, "rules"})
		ideas = slices.DeleteFunc(ideas, func(command string) bool { return command == "" })[:3]
	}
	return append(page,
		answer.Block{Text: "Try typing:", Code: ideas},
		answer.Block{Text: "Tab completes a word, help lists the commands, and quit leaves."})
}

func title(file *lang.File) string {
	switch {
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
	return slices.MaxFunc(rulesets.Names(), func(a, b string) int { return len(rulesets.Text(a)) - len(rulesets.Text(b)) })
}

func bundled(name string) *lang.File {
	file, _ := lang.Parse(lang.NewSource(name, rulesets.Text(name))) // the tests see that it has no errors
	return file
}
