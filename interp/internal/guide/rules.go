package guide

import (
	"strconv"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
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
		if list := g.summaries(keyword); list.Rows != nil {
			list.Heading = heading
			page = append(page, list)
		}
	}
	return append(page, answer.Block{Text: "Type help NAME for what one of these means, or rules NAME for its text."})
}

// summaries lists one sort of declaration, each with the first sentence of its help.
func (g Guide) summaries(keyword lang.Keyword) (list answer.Block) {
	for _, decl := range g.Game.Rules.File.Decls {
		if decl.Keyword != keyword {
			continue
		}
		sentence, _, isCut := strings.Cut(decl.Help, ". ")
		if isCut {
			sentence += "."
		}
		list.Rows = append(list.Rows, []string{decl.Name.String(), sentence})
	}
	return list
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
			Heading: sym.title(), Text: place.File + ":" + strconv.Itoa(place.Line),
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
