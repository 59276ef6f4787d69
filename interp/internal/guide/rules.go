package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/rulesets"
	"github.com/houserule/houserule/stdlib/value"
)

func about(file *lang.File) answer.Block {
	return answer.Block{Heading: title(file), Text: file.Help, Items: framed("Source: ", file.Credits, "")}
}

// overview lists all that the ruleset declares.
func (g Guide) overview() answer.Page {
	page := answer.Page{about(g.Game.Rules.File)}
	for _, heading := range []string{"Actions", "Kinds", "World", "Tables", "Values", "Rulings"} {
		keyword := lang.Keyword(strings.ToLower(strings.TrimSuffix(heading, "s")))
		page = append(page, g.summaries(heading, keyword)...)
	}
	return append(page, answer.Block{Text: "Type help NAME for what one of these means, or rules NAME for its text."})
}

// summaries lists one sort of declaration, each with the first sentence of its help.
func (g Guide) summaries(heading string, keyword lang.Keyword) answer.Page {
	var rows [][]string
	for _, decl := range g.Game.Rules.File.Decls {
		if decl.Keyword != keyword {
			continue
		}
		sentence, _, isCut := strings.Cut(decl.Help, ". ")
		if isCut {
			sentence += "."
		}
		rows = append(rows, []string{decl.Name.String(), sentence})
	}
	return table(answer.Block{Heading: heading, Rows: rows})
}

// table is a page of one table, or nothing if that has no rows.
func table(block answer.Block) answer.Page {
	if len(block.Rows) == 0 {
		return nil
	}
	return answer.Page{block}
}

func noRuleset(cmd *lang.Command) error {
	return cmd.Span.Errorf("No ruleset is loaded.").Try("Type `help rulesets` for a list, and then: load NAME")
}

// Rules gives the text of everything with a name, and where it was written, or else an overview.
func (g Guide) Rules(cmd *lang.Command) (page answer.Page, err error) {
	name := cmd.Subject.Span.Unquoted()
	switch {
	case g.Game.Rules.File.Name == "":
		return nil, noRuleset(cmd)
	case name == "":
		return g.overview(), nil
	}
	found := g.symbolsCalled(name)
	for _, decl := range g.Game.Rules.File.Decls {
		if decl.Keyword == lang.Default && (decl.Name.Key == value.Fold(name) || value.Fold(name) == "default") {
			found = append(found, symbol{name: decl.Name.String(), decl: decl})
		}
	}
	for _, sym := range found {
		span := sym.head().Span
		comment := lang.Comment(sym.head().Help)
		if sym.row != nil {
			span = sym.decl.Rows[sym.row.Index].Span
			comment = ""
		}
		place := span.Position()
		page = append(page, answer.Block{
			Heading: sym.title(), Text: fmt.Sprintf("%s:%d", place.File, place.Line),
			Code: strings.Split(comment+strings.Join(sym.source(), "\n"), "\n"),
		})
	}
	if page == nil {
		return nil, cmd.Rest.Errorf("Nothing in %s is called %s.", g.Game.Rules.File.Name, name).
			Try("%s", spelling.Hint(name, "It has", g.RuleNames()))
	}
	return page, nil
}

// Rulings lists them, each as it now stands.
func (g Guide) Rulings(cmd *lang.Command) (page answer.Page, err error) {
	if g.Game.Rules.File.Name == "" {
		return nil, noRuleset(cmd)
	}
	for _, sym := range g.symbols() {
		if sym.decl.Keyword == lang.Ruling {
			page = append(page, answer.Block{Heading: sym.name, Text: sym.decl.Help, Rows: g.rulingRows(sym)})
		}
	}
	if page == nil {
		return answer.Page{{Text: g.Game.Rules.File.Name + " has no rulings."}}, nil
	}
	return append(page, answer.Block{Text: "Switch one with: set NAME = CHOICE"}), nil
}

func (g Guide) rulingRows(sym symbol) [][]string {
	rows := [][]string{{"now", value.Quote(g.Game.State[sym.field.Slot])}, {"default", sym.decl.Expr.String()}}
	if sym.decl.Choices != nil {
		rows = append(rows, []string{"choices", sym.decl.Choices.String()})
	}
	return rows
}

// Bundled is a table of the rulesets that are built in, with the variants last.
func Bundled() answer.Block {
	var whole, variants [][]string
	for _, name := range rulesets.Names() {
		file := bundled(name)
		if len(file.Extends) == 0 {
			whole = append(whole, []string{name, file.Title})
		} else {
			parents := strings.Join(lang.Each(file.Extends, lang.Name.String), " and ")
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
		byLength := func(a, b string) int { return len(rulesets.Text(a)) - len(rulesets.Text(b)) }
		ideas[2] = "load " + slices.MaxFunc(rulesets.Names(), byLength) // it has most to show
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
	}
	return file.Name + ": " + file.Title
}

func bundled(name string) *lang.File {
	file, _ := lang.Parse(lang.NewSource(name, rulesets.Text(name))) // the tests see that it has no errors
	return file
}
