// Package lint finds the mistakes in a ruleset that do not stop it from loading.
//
// It warns only of what is sure. It reasons about ranges and literals, and
// takes anything harder to be possible.
package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// Warnings returns the likely mistakes in a ruleset that checked without
// errors, in reading order. All point into its own file, never into a parent.
func Warnings(rules *check.Ruleset, verbs []string) lang.Errors {
	l := &linter{
		rules: rules, verbs: verbs, choices: map[*lang.Expr]*lang.Expr{},
		columns: map[*check.Column]fact{}, values: map[*check.Function]fact{},
		inRules: map[string]bool{}, inTests: map[string]bool{},
	}
	for _, d := range rules.File.Decls {
		l.survey(d)
		l.hiddenName(d)
		l.oddCells(d)
	}
	l.unusedNames()
	l.unrolledRows()
	l.deadRules()
	slices.SortStableFunc(l.warnings, func(a, b *lang.Error) int { return a.Span.Start - b.Span.Start })
	return l.warnings
}

type linter struct {
	verbs    []string // the words that start commands
	rules    *check.Ruleset
	warnings lang.Errors
	choices  map[*lang.Expr]*lang.Expr // each `A when C otherwise B`, by its condition
	columns  map[*check.Column]fact
	values   map[*check.Function]fact
	// The folded names that are mentioned outside their own declarations.
	inRules map[string]bool // apart from the table in roll(table)
	inTests map[string]bool
}

// isOwn reports whether a span is in the file that the GM can change.
func (l *linter) isOwn(at lang.Span) bool {
	return at.Source != nil && at.Source == l.rules.File.Source
}

// warn returns a warning, which is kept unless it is about an inherited line.
func (l *linter) warn(at lang.Span, format string, args ...any) *lang.Error {
	warning := at.Errorf(format, args...)
	if l.isOwn(at) {
		l.warnings.Add(warning)
	}
	return warning
}

// survey notes the choices in a declaration, and the names that it mentions.
func (l *linter) survey(d *lang.Decl) {
	d.Formulas(func(formula *lang.Expr) {
		formula.Walk(func(e *lang.Expr) bool {
			isName := e.Form == lang.Word || e.Form == lang.Member || e.Form == lang.Call || e.Form == lang.Phrase
			if isName && (d.Keyword != lang.Value || e.Text != d.Name.Key) {
				l.inRules[value.Fold(e.Text)] = true
			} else if e.Form == lang.When {
				l.choices[e.Args[1]] = e
			}
			return e.Form != lang.Call || e.Text != "roll" || len(e.Args) != 1 || e.Args[0].Form != lang.Word
		})
	})
	for _, command := range d.Commands {
		for word := range strings.FieldsFuncSeq(command.Text(), endsWord) {
			l.inTests[value.Fold(word)] = true
		}
	}
}

func endsWord(r rune) bool {
	return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

func (l *linter) unusedNames() {
	for _, ruling := range l.rules.Rulings {
		if name := ruling.Head.Name; !l.inRules[name.Key] {
			l.warn(name.Span, "No rule reads the ruling %s, so switching it changes nothing.", name).
				Try("Use it in the rule that it decides, or delete it.")
		}
	}
	for _, v := range l.rules.Values {
		name := v.Decl.Name
		if l.inRules[name.Key] || l.inTests[name.Key] || l.isForAsking(v) {
			continue
		}
		hint := "Use it in a rule, or delete it. If it is there to be asked about, ask about it in a test."
		if v.Kind != nil {
			hint = "Use it in a rule, or delete it. If it is there to be shown, say what it means in a comment right above it."
		}
		l.warn(name.Span, "Nothing uses the value %s.", name).Try("%s", hint)
	}
}

// isForAsking reports whether a value is there for the prompt rather than for
// rules: a kind's that is explained, or any formula in a ruleset with no actions.
func (l *linter) isForAsking(v *check.Value) bool {
	return v.Kind != nil && v.Decl.Help != "" || len(l.rules.Actions) == 0 && v.Decl.Expr.Form != lang.Literal
}

func (l *linter) hiddenName(d *lang.Decl) {
	if !slices.Contains(l.verbs, d.Name.Key) {
		return
	}
	if way := map[lang.Keyword]string{lang.Action: "do", lang.Value: "roll"}[d.Keyword]; way != "" {
		l.warn(d.Name.Span, "The command %s hides the %s of that name at the prompt.", d.Name.Key, d.Keyword).
			Try("Call the %s something else, or reach it by typing: %s %s", d.Keyword, way, d.Name)
	}
}

// unrolledRows looks at tables that are only ever rolled. Where rules pick rows
// themselves, as in table[d20 + level], the dice in the header are no limit.
func (l *linter) unrolledRows() {
	for _, t := range l.rules.Tables {
		if t.Totals == nil || t.Decl.Header[0].Expr == nil || l.inRules[t.Decl.Name.Key] {
			continue
		}
		dice := t.Decl.Header[0]
		low := t.Totals[0].Low.At
		high := t.Totals[len(t.Totals)-1].High.At
		for _, row := range t.Decl.Rows {
			if check.Covers(t.Totals, row) {
				continue
			}
			at := row.Cells[0].Span
			if !l.isOwn(at) {
				at = dice.Span
			}
			l.warn(at, "The row %s of %s can never be rolled on %s.", row.Cells[0].Text, t.Name, dice.Text).
				Try("Its totals run from %s to %s. Change the dice in the header, or renumber the row.", low, high)
		}
	}
}

// oddCells finds a cell such as 1d1O, which turns a column of dice into text that is never rolled.
func (l *linter) oddCells(d *lang.Decl) {
	for i := 1; i < len(d.Header); i++ {
		var odd []*lang.Cell
		dice := 0
		for _, row := range d.Rows {
			cell := row.Cells[i]
			if _, isText := cell.Expr.Value.(*value.Text); isText {
				odd = append(odd, cell)
			} else if cell.Expr.Form == lang.Dice || cell.Expr.Form == lang.Binary {
				dice++
			}
		}
		if len(odd) > 0 && dice >= len(odd) {
			const message = "`%s` is text, so the column %s is all text, and none of its dice are rolled."
			l.warn(odd[0].Span, message, odd[0].Text, d.Header[i].Text).
				Try("Write dice as in 3d6 * 10. If the column is meant as text, put its dice in quotes.")
		}
	}
}
