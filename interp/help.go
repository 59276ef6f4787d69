package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/rulesets"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// Help shows this many things of one name, and this many rows of a table.
const (
	mostMeanings = 4
	mostRows     = 40
)

// look carries out help, rules and rulings.
func (s *Session) look(cmd *lang.Command, a *answer.Answer) (err error) {
	switch name := cmd.Rest.Unquoted(); {
	case cmd.Verb == "help" && name == "":
		a.Page = s.contents()
	case cmd.Verb == "help":
		a.Page, err = s.help(cmd.Rest)
	case s.rules.Name() == "":
		err = cmd.Span.Errorf("No ruleset is loaded.").Try("Type `help rulesets` for a list, and then: load NAME")
	case cmd.Verb == "rulings":
		a.Page, err = s.rulingList(), nothingMore(cmd)
	case name == "":
		a.Page = s.overview()
	default:
		a.Page, err = s.ruleText(cmd.Rest)
	}
	return err
}

func (s *Session) contents() answer.Page {
	page := commandList()
	if actions := s.summaries(lang.Action); actions.Rows != nil {
		actions.Heading = "Actions in " + s.rules.Name()
		page = slices.Insert(page, 0, actions)
	}
	return append(page, answer.Block{Text: "Type help NAME for any of these, or for anything that the ruleset names."})
}

// help explains every meaning of a name, the ruleset's own first.
func (s *Session) help(at lang.Span) (page answer.Page, err error) {
	name := strings.TrimSuffix(value.Fold(at.Unquoted()), "()")
	found := s.entriesCalled(name)
	for _, e := range found[:min(len(found), mostMeanings)] {
		page = append(page, s.explain(e)...)
	}
	if more := len(found) - mostMeanings; more > 0 {
		page = append(page, answer.Block{Text: fmt.Sprintf("For %d more of this name, type: rules %s", more, name)})
	}
	page = append(page, topicPage(name)...)
	if f := stdlib.Lookup(name); f != nil {
		page = append(page, s.function(f)...)
	}
	if page != nil {
		return page, nil
	}
	return s.helpByName(at)
}

// helpByName serves characters and whole rulesets, and otherwise finds the nearest name.
func (s *Session) helpByName(at lang.Span) (answer.Page, error) {
	name := at.Unquoted()
	if who := s.game.Character(name); who != nil {
		return answer.Page{{Heading: who.Name + ": a " + who.Kind, Code: []string{"show " + who.Name, "help " + who.Kind}}}, nil
	}
	if value.Fold(name) == value.Fold(s.rules.Name()) {
		return s.overview(), nil
	}
	if isBundled(name) {
		rules, err := Load(name)
		if err != nil {
			return nil, err
		}
		return answer.Page{NewSession(rules, Options{}).about(), {Text: "To play it:", Code: []string{"load " + rules.Name()}}}, nil
	}
	hint := "Type help for a list."
	if nearest := spelling.Nearest(name, slices.Concat(entryNames(s.entries()), topicNames(), rulesets.Names())); nearest != "" {
		hint = "Did you mean " + nearest + "?"
	}
	return nil, at.Errorf("There is no help on %s.", name).Try("%s", hint)
}

func (s *Session) function(f *stdlib.Func) answer.Page {
	example := f.Example
	switch f.Form {
	case stdlib.Totalling:
		var questions []string
		for _, action := range s.game.Rules.Actions {
			for _, result := range action.Gives {
				questions = append(questions, fmt.Sprintf("odds %s(%s) after %s 2 times", f.Name, result.Name, action.Example()))
			}
		}
		example = s.firstWorking(questions...)
	case stdlib.Drawing:
		example = s.firstWorking(each(s.game.Rules.Tables, func(t *check.Table) string { return f.Name + "(" + t.Name + ")" })...)
	}
	page := answer.Page{{Heading: f.Name + ": a function", Text: f.Help}}
	switch {
	case example == "":
		return append(page, answer.Block{Text: "It is written as in " + f.Example + "."})
	case f.Gives != "":
		example += "  # " + f.Gives
	}
	return append(page, answer.Block{Text: "For example:", Code: []string{example}})
}

// explain tells what the ruleset's own comments say of an entry.
func (s *Session) explain(e entry) answer.Page {
	page := answer.Page{{Heading: e.title(), Text: e.head().Help}}
	first := &page[0]
	switch keyword := e.head().Keyword; {
	case e.row != nil:
		first.Text = ""
		for i, cell := range e.decl.Rows[e.row.Index].Cells[1:] {
			first.Rows = append(first.Rows, []string{e.decl.Header[i+1].Text, cell.Text})
		}
	case keyword == lang.Table:
		first.Header = cellTexts(e.decl.Header)
		for _, row := range e.decl.Rows[:min(len(e.decl.Rows), mostRows)] {
			first.Rows = append(first.Rows, cellTexts(row.Cells))
		}
		if len(e.decl.Rows) > mostRows {
			page = append(page, answer.Block{Text: fmt.Sprintf("For all %d rows, type: rules %s", len(e.decl.Rows), e.name)})
		}
	case keyword == lang.Ruling:
		first.Rows = s.rulingRows(e)
	case keyword == lang.Action:
		page = append(page, actionParts(s.game.Rules.Action(e.name))...)
	case keyword == lang.Kind || keyword == lang.World:
		page = append(page, lineTable("It has", e.decl.Lines)...)
	default:
		first.Code = e.source()
	}
	return append(page, answer.Block{Text: "For example:", Code: s.examples(e)})
}

func actionParts(action *check.Action) answer.Page {
	var params []*lang.Line
	for _, p := range action.Params {
		params = append(params, p.Line)
	}
	page := lineTable("It takes", params)
	gives := answer.Block{Text: "It gives:"}
	for _, result := range action.Gives {
		gives.Rows = append(gives.Rows, []string{result.Name, result.Line.Help})
	}
	if gives.Rows != nil {
		page = append(page, gives)
	}
	return page
}

// lineTable lists fields or parameters, each with its help, its domain and its default.
func lineTable(lead string, lines []*lang.Line) answer.Page {
	if len(lines) == 0 {
		return nil
	}
	table := answer.Block{Text: lead + ":"}
	for _, line := range lines {
		var terms []string
		if line.In != nil {
			terms = append(terms, "in "+line.In.String())
		}
		if line.Of.Key != "" {
			terms = append(terms, "a list of "+line.Of.String())
		}
		if line.Per.Key != "" {
			terms = append(terms, "one for each of "+line.Per.String())
		}
		if line.Expr != nil {
			terms = append(terms, line.Expr.String()+" unless given")
		}
		text := line.Help
		if terms != nil {
			text = strings.TrimSpace(text + " (" + strings.Join(terms, "; ") + ")")
		}
		table.Rows = append(table.Rows, []string{line.Name.String(), text})
	}
	return answer.Page{table}
}
