package lint

import (
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// A diceWatch walks formulas, knowing the dice in the conditions that lead to each part.
type diceWatch struct {
	*linter
	tested map[string]*lang.Expr
}

// diceRolledTwice finds `d6 when d6 > 3`, which looks like one roll and is two.
func (l *linter) diceRolledTwice(d *lang.Decl) {
	w := diceWatch{l, map[string]*lang.Expr{}}
	formulas(d, w.formula)
	for _, line := range d.Lines {
		w.under(line.When, func() {
			for _, s := range line.Statements {
				w.under(s.When, func() { w.formula(s.Expr) })
			}
		})
	}
}

func (w diceWatch) formula(formula *lang.Expr) {
	formula.Walk(func(e *lang.Expr) bool {
		switch e.Form {
		case lang.Dice:
			w.rolledAgain(e)
		case lang.Binary:
			w.comparedTwice(e)
		case lang.When:
			w.under(e.Args[1], func() {
				if w.formula(e.Args[0]); len(e.Args) > 2 {
					w.formula(e.Args[2])
				}
			})
		}
		return e.Form != lang.When
	})
}

// comparedTwice finds `d6 == 1 or d6 == 2`. With the same number twice, it is plainly two rolls.
func (w diceWatch) comparedTwice(e *lang.Expr) {
	isTest := func(e *lang.Expr) bool {
		return e.Form == lang.Binary && e.Text == "==" && e.Args[0].Form == lang.Dice && e.Args[1].Form == lang.Literal
	}
	a, b := e.Args[0], e.Args[1]
	if e.Text == "or" && isTest(a) && isTest(b) && diceKey(a.Args[0]) == diceKey(b.Args[0]) && !value.Same(a.Args[1].Value, b.Args[1].Value) {
		w.warn(b.Args[0].Span, "%s is rolled again here, so the two sides of `or` see different rolls.", b.Args[0]).
			Try("Give the roll a name, as in `rule natural = %s`, and use that name in both places. If two rolls are meant, name just one.", b.Args[0])
	}
}

// under looks at the branches of a condition, which may be nil.
func (w diceWatch) under(condition *lang.Expr, branches func()) {
	// Only a bare comparison, as in `otherwise B when d6 <= 4`, reads as more about the
	// same roll. Dice deeper in a later condition are usually meant as a new one.
	if condition != nil && condition.Bare().Form == lang.Binary && condition.Bare().Args[0].Form == lang.Dice {
		w.rolledAgain(condition.Bare().Args[0])
	}
	var added []string
	condition.Walk(func(e *lang.Expr) bool {
		if e.Form != lang.Dice {
			return true
		}
		if key := diceKey(e); w.tested[key] == nil {
			w.tested[key], added = e, append(added, key)
		}
		return false
	})
	branches()
	for _, key := range added {
		delete(w.tested, key)
	}
}

func (w diceWatch) rolledAgain(dice *lang.Expr) {
	if len(w.tested) == 0 {
		return
	}
	first := w.tested[diceKey(dice)]
	if first == nil {
		return
	}
	at, other := dice.Span, first.Span
	if !w.isOwn(at) {
		at, other = other, at
	}
	w.warn(at, "%s is rolled once for the condition and again for its branch, so the two can differ.", dice).
		Try("Give the roll a name, as in `rule natural = %s`, and use that name in both places. If two rolls are meant, name just one.", dice).
		Note(other, "The other roll is here.")
}

// diceKey is the same for d6 and 1D6, and for d% and d100.
func diceKey(e *lang.Expr) string {
	key := value.Fold(e.String())
	if strings.HasPrefix(key, "1d") {
		return key[1:]
	}
	return key
}
