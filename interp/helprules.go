package interp

import (
	"strconv"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

func (s *Session) about() answer.Block {
	file := s.game.Rules.File
	return answer.Block{Heading: s.title(), Text: file.Help, Items: each(file.Credits, func(credit string) string { return "Source: " + credit })}
}

// overview lists all that the ruleset declares.
func (s *Session) overview() answer.Page {
	page := answer.Page{s.about()}
	for _, section := range []struct {
		heading string
		keyword lang.Keyword
	}{{"Actions", lang.Action}, {"Kinds", lang.Kind}, {"World", lang.World}, {"Tables", lang.Table}, {"Values", lang.Value}, {"Rulings", lang.Ruling}} {
		if list := s.summaries(section.keyword); list.Rows != nil {
			list.Heading = section.heading
			page = append(page, list)
		}
	}
	return append(page, answer.Block{Text: "Type help NAME for what one of these means, or rules NAME for its text."})
}

// summaries lists one sort of declaration, each with the first sentence of its help.
func (s *Session) summaries(keyword lang.Keyword) (list answer.Block) {
	for _, decl := range s.game.Rules.File.Decls {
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

// ruleText gives the text of everything with a name, and where it was written.
func (s *Session) ruleText(at lang.Span) (page answer.Page, err error) {
	name := at.Unquoted()
	found := s.entriesCalled(name)
	for _, decl := range s.game.Rules.File.Decls {
		if decl.Keyword == lang.Default && (decl.Name.Key == value.Fold(name) || value.Fold(name) == "default") {
			found = append(found, entry{name: decl.Name.String(), decl: decl})
		}
	}
	for _, e := range found {
		span, comment := e.head().Span, lang.Comment(e.head().Help)
		if e.row != nil {
			span, comment = e.decl.Rows[e.row.Index].Span, ""
		}
		place := span.Position()
		page = append(page, answer.Block{
			Heading: e.title(), Text: place.File + ":" + strconv.Itoa(place.Line),
			Code: strings.Split(comment+strings.Join(e.source(), "\n"), "\n"),
		})
	}
	if page == nil {
		return nil, at.Errorf("Nothing in %s is called %s.", s.rules.Name(), name).Try("%s", spelling.Hint(name, "It has", entryNames(s.entries())))
	}
	return page, nil
}

func (s *Session) rulingList() (page answer.Page) {
	for _, e := range s.entries() {
		if e.decl.Keyword == lang.Ruling {
			page = append(page, answer.Block{Heading: e.name, Text: e.decl.Help, Rows: s.rulingRows(e)})
		}
	}
	if page == nil {
		return answer.Page{{Text: s.rules.Name() + " has no rulings."}}
	}
	return append(page, answer.Block{Text: "Switch one with: set NAME = CHOICE"})
}

func (s *Session) rulingRows(e entry) [][]string {
	rows := [][]string{{"now", value.Quote(s.game.State[e.field.Slot])}, {"default", e.decl.Expr.String()}}
	if e.decl.Choices != nil {
		rows = append(rows, []string{"choices", e.decl.Choices.String()})
	}
	return rows
}
