package guide

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/rulesets"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// Help shows this many things of one name, and this many rows of a table.
const (
	mostMeanings = 4
	mostRows     = 40
)

func (g Guide) contents() answer.Page {
	page := append(g.summaries("Actions in "+g.Game.Rules.File.Name, lang.Action), g.commandList()...)
	return append(page, answer.Block{Text: "Type help NAME for any of these, or for anything that the ruleset names."})
}

// Help explains every meaning of a name, the ruleset's own first. With no name it lists the commands.
func (g Guide) Help(at lang.Span) (page answer.Page, err error) {
	if at.Unquoted() == "" {
		return g.contents(), nil
	}
	name := strings.TrimSuffix(value.Fold(at.Unquoted()), "()")
	found := g.symbolsCalled(name)
	for _, sym := range found[:min(len(found), mostMeanings)] {
		page = append(page, g.explain(sym)...)
	}
	if more := len(found) - mostMeanings; more > 0 {
		page = append(page, answer.Block{Text: fmt.Sprintf("For %d more of this name, type: rules %s", more, name)})
	}
	page = append(page, g.topicPage(name)...)
	if f := stdlib.Lookup(name); f != nil {
		page = append(page, g.function(f)...)
	}
	if page != nil {
		return page, nil
	}
	return g.helpByName(at)
}

// helpByName serves characters and whole rulesets, and otherwise finds the nearest name.
func (g Guide) helpByName(at lang.Span) (answer.Page, error) {
	name := at.Unquoted()
	if who := g.Game.Character(name); who != nil {
		examples := []string{"show " + who.Name, "help " + who.Kind}
		return answer.Page{{Heading: who.Name + ": a " + who.Kind, Code: examples}}, nil
	}
	if value.Fold(name) == value.Fold(g.Game.Rules.File.Name) {
		return g.overview(), nil
	}
	if name := value.Fold(name); rulesets.Has(name) {
		return answer.Page{about(bundled(name)), {Text: "To play it:", Code: []string{"load " + name}}}, nil
	}
	hint := "Type help for a list."
	if nearest := spelling.Nearest(name, append(g.HelpNames(), rulesets.Names()...)); nearest != "" {
		hint = "Did you mean " + nearest + "?"
	}
	return nil, at.Errorf("There is no help on %s.", name).Try("%s", hint)
}

func (g Guide) function(f *stdlib.Func) answer.Page {
	example := f.Example
	switch f.Form {
	case stdlib.Totalling:
		var questions []string
		for _, action := range g.Game.Rules.Actions {
			for _, result := range action.Gives {
				questions = append(questions, fmt.Sprintf("odds %s(%s) after %s 2 times", f.Name, result.Name, action.Example()))
			}
		}
		example = g.firstWorking(questions...)
	case stdlib.Drawing:
		example = g.firstWorking(framed(f.Name+"(", g.Game.Rules.TableNames(), ")")...)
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

// explain tells what the ruleset's own comments say of a symbol.
func (g Guide) explain(sym symbol) answer.Page {
	page := answer.Page{{Heading: sym.title(), Text: sym.head().Help}}
	first := &page[0]
	switch keyword := sym.head().Keyword; {
	case sym.row != nil:
		first.Text = ""
		for i, cell := range sym.decl.Rows[sym.row.Index].Cells[1:] {
			first.Rows = append(first.Rows, []string{sym.decl.Header[i+1].Text, cell.Text})
		}
	case keyword == lang.Table:
		first.Header = cellTexts(sym.decl.Header)
		for _, row := range sym.decl.Rows[:min(len(sym.decl.Rows), mostRows)] {
			first.Rows = append(first.Rows, cellTexts(row.Cells))
		}
		if len(sym.decl.Rows) > mostRows {
			page = append(page, answer.Block{Text: fmt.Sprintf("For all %d rows, type: rules %s", len(sym.decl.Rows), sym.name)})
		}
	case keyword == lang.Ruling:
		first.Rows = g.rulingRows(sym)
	case keyword == lang.Action:
		page = append(page, actionParts(g.Game.Rules.Action(sym.name))...)
	case keyword == lang.Kind || keyword == lang.World:
		page = append(page, lineTable("It has", sym.decl.Lines)...)
	default:
		first.Code = sym.source()
	}
	return append(page, answer.Block{Text: "For example:", Code: g.examples(sym)})
}

func actionParts(action *check.Action) answer.Page {
	page := lineTable("It takes", lang.Each(action.Params, func(p *check.Param) *lang.Line { return p.Line }))
	rows := lang.Each(action.Gives, func(result *check.Local) []string { return []string{result.Name, result.Line.Help} })
	return append(page, table(answer.Block{Text: "It gives:", Rows: rows})...)
}

// lineTable lists fields or parameters, each with its help, its domain and its default.
func lineTable(lead string, lines []*lang.Line) answer.Page {
	var rows [][]string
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
		rows = append(rows, []string{line.Name.String(), text})
	}
	return table(answer.Block{Text: lead + ":", Rows: rows})
}

//go:embed help.txt
var helpText string

// A topic is a page of help that is the same in every ruleset.
type topic struct {
	summary string // "" for a command
	names   []string
	page    answer.Page
}

var topics = sync.OnceValue(func() (list []topic) {
	for _, section := range strings.Split(helpText, "\n== ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		names, summary, _ := strings.Cut(strings.TrimSpace(lines[0]), ": ")
		t := topic{names: strings.Fields(names), summary: summary, page: answer.Page{{}}}
		for _, line := range lines[1:] {
			t.add(strings.TrimSpace(line))
		}
		list = append(list, t)
	}
	return list
})

func (t *topic) add(line string) {
	last := &t.page[len(t.page)-1]
	switch {
	case strings.HasPrefix(line, "| "):
		last.Rows = append(last.Rows, strings.Split(line[len("| "):], " | "))
	case strings.HasPrefix(line, "> ") && last.Code == nil && !strings.HasPrefix(last.Text, "For example"):
		t.page = append(t.page, answer.Block{Text: "For example:", Code: []string{line[len("> "):]}})
	case strings.HasPrefix(line, "> "):
		last.Code = append(last.Code, line[len("> "):])
	case last.Text == "" && last.Rows == nil:
		last.Text = line
	default:
		t.page = append(t.page, answer.Block{Text: line})
	}
}

// HelpNames lists all that help explains.
func (g Guide) HelpNames() []string { return slices.Concat(topicNames(), g.verbs(), g.RuleNames()) }

// topicNames lists the pages and the functions.
func topicNames() []string {
	names := []string{"functions", "rulesets"}
	for _, t := range topics() {
		names = append(names, t.names...)
	}
	return append(names, stdlib.Names()...)
}

// topicPage returns nil for a name that is no topic.
func (g Guide) topicPage(name string) answer.Page {
	switch name {
	case "functions":
		rows := lang.Each(stdlib.Functions, func(f *stdlib.Func) []string { return []string{f.Example, f.Help} })
		return answer.Page{{Heading: "Functions", Rows: rows}}
	case "rulesets":
		return answer.Page{{Heading: "The bundled rulesets", Text: "Play one with: load NAME", Rows: Bundled().Rows}}
	}
	for _, t := range topics() {
		if slices.Contains(t.names, name) {
			page := slices.Clone(t.page)
			page[0].Heading = t.names[0] + ": " + cmp.Or(t.summary, g.command(t.names[0]).Summary)
			return page
		}
	}
	if c := g.command(name); c.Name != "" {
		example := []string{cmp.Or(c.Example, name)}
		return answer.Page{{Heading: name + ": " + c.Summary, Text: "For example:", Code: example}}
	}
	return nil
}

// commandList has a table for each group of commands, and one of the other topics.
func (g Guide) commandList() (page answer.Page) {
	list := func(group, name, summary string) {
		at := slices.IndexFunc(page, func(block answer.Block) bool { return block.Heading == group })
		if at < 0 {
			at = len(page)
			page = append(page, answer.Block{Heading: group})
		}
		page[at].Rows = append(page[at].Rows, []string{name, summary})
	}
	for _, c := range g.Commands {
		list(c.Group, c.Name, c.Summary)
	}
	for _, t := range topics() {
		if t.summary != "" {
			list("Topics", t.names[0], t.summary)
		}
	}
	list("Topics", "functions", "All that an expression can call")
	list("Topics", "rulesets", "The ones that are built in")
	return page
}
