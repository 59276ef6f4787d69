package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// uses holds the folded names that are mentioned outside their own declarations.
type uses struct {
	inRules map[string]bool // apart from the table in roll(table)
	inTests map[string]bool
}

func usesIn(file *lang.File) uses {
	u := uses{map[string]bool{}, map[string]bool{}}
	for _, d := range file.Decls {
		d.Formulas(func(formula *lang.Expr) {
			formula.Walk(func(e *lang.Expr) bool {
				isName := e.Form == lang.Word || e.Form == lang.Member || e.Form == lang.Call || e.Form == lang.Phrase
				if isName && (d.Keyword != lang.Value || e.Text != d.Name.Key) {
					u.inRules[value.Fold(e.Text)] = true
				}
				return e.Form != lang.Call || e.Text != "roll" || len(e.Args) != 1 || e.Args[0].Form != lang.Word
			})
		})
		for _, command := range d.Commands {
			for word := range strings.FieldsFuncSeq(command.Text(), endsWord) {
				u.inTests[value.Fold(word)] = true
			}
		}
	}
	return u
}

func endsWord(r rune) bool {
	return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

func (l *linter) unusedNames(u uses) {
	for _, ruling := range l.rules.Rulings {
		if name := ruling.Head.Name; !u.inRules[name.Key] {
			l.warn(name.Span, "No rule reads the ruling %s, so switching it changes nothing.", name).
				Try("Use it in the rule that it decides, or delete it.")
		}
	}
	for _, v := range l.rules.Values {
		name := v.Decl.Name
		if u.inRules[name.Key] || u.inTests[name.Key] || l.isForAsking(v) {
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
func (l *linter) unrolledRows(u uses) {
	for _, t := range l.rules.Tables {
		if t.Totals == nil || t.Decl.Header[0].Expr == nil || u.inRules[t.Decl.Name.Key] {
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
