// Package handout makes a players' reference from a ruleset: what its comments
// say, its rules in plain words, its tables, and the odds of its actions.
package handout

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/repl/render"
)

// A Handout is plain text in sections, ready to be set as Markdown or HTML.
type Handout struct {
	Title, Subtitle, Help string
	Credits               []string
	Chapters              []Chapter
}

// A Chapter gathers the sections of one sort, such as the actions.
type Chapter struct {
	Title    string
	Sections []Section
}

// A Section is about one thing. Those of its fields that are set are shown in this order.
type Section struct {
	Title, Help string
	Lists       []List
	Header      []string
	Rows        [][]string
	OddsNotes   []string
	Charts      []Chart
}

// A List explains some names of one sort, such as "Rule".
type List struct {
	Title, Sort string
	Entries     []Entry
}

// An Entry is a name, what its comment says, and its definition read aloud.
type Entry struct {
	Name, Help string
	Reading    []string
}

// Options are those of a handout's questions, and whether its rulings are a campaign's.
type Options struct {
	interp.Options
	ForCampaign bool
}

// New writes the reference. The error is the context's.
func New(ctx context.Context, rules *interp.Ruleset, options Options) (*Handout, error) {
	file := rules.Syntax()
	h := &Handout{
		Title:    title(render.Safe(strings.ReplaceAll(rules.Name(), "-", " "))),
		Subtitle: file.Title, Help: file.Help, Credits: file.Credits,
	}
	kinds := each(append(declared(file, lang.Kind), declared(file, lang.World)...), func(d *lang.Decl) Section {
		return kindSection(d, file)
	})
	asker := newOracle(rules, options.Options)
	actions := each(declared(file, lang.Action), func(d *lang.Decl) Section {
		section := actionSection(d)
		section.OddsNotes, section.Charts = asker.odds(ctx, d)
		return section
	})
	tables := each(declared(file, lang.Table), tableSection)
	h.add("Rulings", rulings(rules, options.ForCampaign))
	h.add("Characters", kinds)
	h.add("Actions", actions)
	h.add("Values", values(file))
	h.add("Tables", tables)
	return h, ctx.Err()
}

func (h *Handout) add(title string, sections []Section) {
	if len(sections) > 0 {
		h.Chapters = append(h.Chapters, Chapter{title, sections})
	}
}

func (s *Section) add(title, sort string, entries []Entry) {
	if len(entries) > 0 {
		s.Lists = append(s.Lists, List{title, sort, entries})
	}
}

func capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToTitle(first)) + text[size:]
}

func title(name string) string { return capital(spaced(name)) }

func declared(file *lang.File, keyword lang.Keyword) []*lang.Decl {
	return slices.DeleteFunc(slices.Clone(file.Decls), func(d *lang.Decl) bool { return d.Keyword != keyword })
}

// valuesOf returns a kind's values or, for "", those of no kind.
func valuesOf(file *lang.File, kind string) []*lang.Decl {
	return slices.DeleteFunc(declared(file, lang.Value), func(d *lang.Decl) bool { return d.Owner.Key != kind })
}

func linesOf(d *lang.Decl, keyword lang.Keyword) []*lang.Line {
	return slices.DeleteFunc(slices.Clone(d.Lines), func(l *lang.Line) bool { return l.Keyword != keyword })
}

func listSection(help, sort string, entries []Entry) []Section {
	if len(entries) == 0 {
		return nil
	}
	return []Section{{Help: help, Lists: []List{{Sort: sort, Entries: entries}}}}
}

func values(file *lang.File) []Section {
	return listSection("", "Value", each(valuesOf(file, ""), definition))
}

func rulings(rules *interp.Ruleset, forCampaign bool) []Section {
	inForce := map[string]string{}
	for i, v := range rules.Rulings() {
		inForce[declared(rules.Syntax(), lang.Ruling)[i].Name.Key] = v.String()
	}
	entries := each(declared(rules.Syntax(), lang.Ruling), func(d *lang.Decl) Entry {
		e := definition(d)
		e.Reading[0] = sentence("Unless the GM says otherwise, " + aloud(d.Expr))
		if forCampaign {
			e.Reading[0] = sentence("In this campaign, “" + inForce[d.Name.Key] + "”")
		}
		return e
	})
	return listSection("Where the rules can be read in more than one way, the GM chooses.", "Ruling", entries)
}

func definition(d *lang.Decl) Entry {
	e := Entry{title(d.Name.String()), d.Help, []string{formulaAloud(d.Expr)}}
	if d.Choices != nil {
		e.Reading = append(e.Reading, sentence("It can be "+allowed(d.Choices)))
	}
	if d.Params != nil {
		e.Name += "(" + strings.Join(each(d.Params, func(n lang.Name) string { return spaced(n.String()) }), ", ") + ")"
	}
	return e
}

func each[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func kindSection(k *lang.Decl, file *lang.File) Section {
	s := Section{Title: title(k.Name.String()), Help: k.Help}
	s.add("What is kept track of", "Field", each(k.Lines, func(line *lang.Line) Entry { return stored(line, "Starts as ") }))
	s.add("What follows from that", "Value", each(valuesOf(file, k.Name.Key), definition))
	return s
}

// stored explains a field or a parameter.
func stored(line *lang.Line, beforeDefault string) Entry {
	var parts []string
	if line.Of.Key != "" {
		parts = append(parts, "A list of "+strings.TrimSuffix(spaced(line.Of.String()), "s")+"s")
	}
	if line.In != nil {
		parts = append(parts, allowed(line.In))
	}
	if line.Per.Key != "" {
		parts = append(parts, "One for each of the "+spaced(line.Per.String()))
	}
	if line.Expr != nil {
		parts = append(parts, beforeDefault+aloud(line.Expr))
	}
	return Entry{title(line.Name.String()), line.Help, []string{strings.Join(each(parts, sentence), " ")}}
}

func actionSection(a *lang.Decl) Section {
	s := Section{Title: title(a.Name.String()), Help: a.Help}
	if a.Owner.Key != "" {
		s.Title += " (" + spaced(a.Owner.String()) + ")"
	}
	if lines := linesOf(a, lang.Gives); len(lines) > 0 {
		gives := each(lines, func(l *lang.Line) string { return "“" + spaced(l.Name.String()) + "”" })
		s.Help = strings.TrimSpace(s.Help + " It tells you " + spelling.Join(gives, "and") + ".")
	}
	s.add("You choose", "Choice", each(linesOf(a, lang.Takes), func(p *lang.Line) Entry { return stored(p, "Unless you say otherwise, ") }))
	s.add("Then, in order", "Rule", each(linesOf(a, lang.Rule), func(l *lang.Line) Entry {
		return Entry{title(l.Name.String()), l.Help, ruleAloud(l)}
	}))
	return s
}

func tableSection(d *lang.Decl) Section {
	return Section{
		Title: title(d.Name.String()), Help: d.Help,
		Header: each(d.Header, func(c *lang.Cell) string { return spaced(c.Text) }),
		Rows:   each(d.Rows, func(row *lang.Row) []string { return each(row.Cells, cellAloud) }),
	}
}

func cellAloud(c *lang.Cell) string {
	switch c.Expr.Form {
	case lang.Template:
		return filledIn(c.Expr)
	case lang.Formula:
		return aloud(c.Expr.Bare())
	}
	return cmp.Or(c.Text, "-")
}
