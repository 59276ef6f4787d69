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
	return answer.Block{Heading: title(file), Text: file.Help, Items: each(file.Credits, func(credit string) string { return "Source: " + credit })}
}

// overview lists all that the ruleset declares.
func (g Guide) overview() answer.Page {
	page := answer.Page{about(g.Game.Rules.File)}
	for _, section := range []struct {
		heading string
		keyword lang.Keyword
	}{{"Actions", lang.Action}, {"Kinds", lang.Kind}, {"World", lang.World}, {"Tables", lang.Table}, {"Values", lang.Value}, {"Rulings", lang.Ruling}} {
		if list := g.summaries(section.keyword); list.Rows != nil {
			list.Heading = section.heading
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
	found := g.entriesCalled(name)
	for _, decl := range g.Game.Rules.File.Decls {
		if decl.Keyword == lang.Default && (decl.Name.Key == value.Fold(name) || value.Fold(name) == "default") {
			found = append(found, entry{name: decl.Name.String(), decl: decl})
		}
	}
	for _, e := range found {
		span, comment := e.head().Span, lang.Comment(e.head().Help)
		if e.row != nil {
			span = e.decl.Rows[e.row.Index].Span
			comment = ""
		}
		place := span.Position()
		page = append(page, answer.Block{
			Heading: e.title(), Text: place.File + ":" + strconv.Itoa(place.Line),
			Code: strings.Split(comment+strings.Join(e.source(), "\n"), "\n"),
		})
	}
	if page == nil {
		return nil, cmd.Rest.Errorf("Nothing in %s is called %s.", g.Game.Rules.File.Name, name).Try("%s", spelling.Hint(name, "It has", g.RuleNames()))
	}
	return page, nil
}

// Rulings lists them, each as it now stands.
func (g Guide) Rulings(cmd *lang.Command) (page answer.Page, err error) {
	if g.Game.Rules.File.Name == "" {
		return nil, noRuleset(cmd)
	}
	for _, e := range g.entries() {
		if e.decl.Keyword == lang.Ruling {
			page = append(page, answer.Block{Heading: e.name, Text: e.decl.Help, Rows: g.rulingRows(e)})
		}
	}
	if page == nil {
		return answer.Page{{Text: g.Game.Rules.File.Name + " has no rulings."}}, nil
	}
	return append(page, answer.Block{Text: "Switch one with: set NAME = CHOICE"}), nil
}

func (g Guide) rulingRows(e entry) [][]string {
	rows := [][]string{{"now", value.Quote(g.Game.State[e.field.Slot])}, {"default", e.decl.Expr.String()}}
	if e.decl.Choices != nil {
		rows = append(rows, []string{"choices", e.decl.Choices.String()})
	}
	return rows
}
