package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// A blank cell that a rule needs as a number is found by partial evaluation:
// each action is run once for each row that has blanks, with that row wherever
// any row of its table could be, and all else unknown. A condition that the row
// settles, such as a test for none, is followed. One that hangs on dice goes
// both ways. Any other may be the GM's way of keeping clear of the blank, so
// what it guards is left to be reported when it is played.

const blankHint = "Fill it in, with 0 for no amount, or test for it in the rule, as in: 0 when x == none otherwise x"

// operand marks something that must not be none, and has a blank cell named if it is played.
func (c *checker) operand(e *Expr) *Expr {
	if !c.hasBlanks {
		return e
	}
	marked := *e
	marked.isOperand = true
	if column := e.Reads; column != nil && column.hasBlanks {
		filled := stdlib.Filled(column.Index, func(row *value.Row) error {
			at := &place{column, row.Index}
			position := at.cell().Span.Position()
			return fmt.Errorf("%s (%s:%d) is blank, but this needs a number. %s",
				at, position.File, position.Line, blankHint)
		})
		row := e.Args[0]
		marked.Args = slices.Concat([]*Expr{apply(filled, row.Type, e.Span, row)}, e.Args[1:])
	}
	return &marked
}

// A doubt is why something has no known value. Of two, the greater prevails.
type doubt uint8

const (
	byGame  doubt = iota // it hangs on fields or parameters
	byRules              // it may well be settled by the row, but is too hard to work out
	byDice
)

// A guess is what something comes to in a trial.
type guess struct {
	value value.Value // nil if it is not known
	doubt doubt
	blank *place // the cell that gave this none
}

// A trial runs rules for one row.
type trial struct {
	*checker
	table         *Table
	row           *value.Row
	locals        map[*Local]guess
	fieldsHoldRow bool // any field for a row of the table may hold this one
	isUnsure      bool // it has passed a condition that may hang on the key of a row
	depth         int
	fuel          *int
}

func (c *checker) reportBlanks() {
	if !c.hasBlanks || len(c.errs) > 0 {
		return
	}
	fuel := mostParts
	for _, t := range c.Tables {
		columns := slices.DeleteFunc(slices.Clone(t.Columns), func(col *Column) bool { return !col.hasBlanks })
		for _, row := range t.Rows {
			isBlank := func(col *Column) bool { return row.Cells[col.Index] == value.None }
			if fuel > 0 && slices.ContainsFunc(columns, isBlank) {
				trial{checker: c, table: t, row: row, fuel: &fuel}.all()
			}
		}
	}
}

func (t trial) all() {
	*t.fuel -= len(t.order) + len(t.Actions)
	for _, key := range t.order {
		// Other values may be used only under a guard.
		if v := key.value; v != nil && v.Kind == nil && v.Decl.Params == nil {
			t.locals = map[*Local]guess{}
			t.eval(t.added[key].Body)
		}
	}
	for _, a := range t.Actions {
		t.locals = map[*Local]guess{}
		t.isUnsure = false
		t.fieldsHoldRow = true
		for _, p := range a.Params {
			if p.Type.Base == Row && p.Type.Table == t.table && (p.Line.In == nil || p.Line.In.Form == lang.Word) {
				t.locals[p.Local] = guess{value: t.row}
			}
		}
		t.run(a.Body)
	}
}

// run reports whether the statements after these are known to be reached.
func (t *trial) run(body []*Stmt) bool {
	for _, s := range body {
		switch s.Verb {
		case Assign:
			t.locals[s.Local] = t.eval(s.Expr)
		case Say:
			t.eval(s.Expr)
		case Store:
			t.eval(s.Expr)
			t.fieldsHoldRow = t.fieldsHoldRow && s.Field.Type.Table != t.table
		case If:
			if !t.runIf(s) {
				return false
			}
		case Refuse, Stop, Do, Repeat: // another action may refuse the row
			return false
		}
	}
	return true
}

func (t *trial) runIf(s *Stmt) bool {
	condition := t.eval(s.Expr)
	if condition.value != nil {
		return condition.value != value.Yes || t.run(s.Body)
	}
	t.isUnsure = true
	if condition.doubt == byDice {
		t.run(s.Body)
	}
	for _, inner := range s.Body {
		if inner.Verb == Assign {
			t.locals[inner.Local] = guess{doubt: condition.doubt}
		}
	}
	return condition.doubt != byRules
}

func (t *trial) eval(e *Expr) guess {
	const deepestTrial = 200
	*t.fuel--
	if e == nil || *t.fuel < 0 || t.depth > deepestTrial {
		return guess{doubt: byRules}
	}
	t.depth++
	g := t.evalOp(e)
	t.depth--
	if e.isOperand && g.blank != nil {
		t.errorf(g.blank.cell().Span, "%s is blank, but a rule needs it as a number.", g.blank).
			Try("%s", blankHint).Note(e.Span, "It is needed here.")
	}
	return g
}

func (t *trial) evalOp(e *Expr) guess {
	switch e.Op {
	case Const:
		return guess{value: e.Value}
	case Get:
		return t.locals[e.Local]
	case Load:
		if t.fieldsHoldRow && e.Type.Base == Row && e.Type.Table == t.table && !e.Field.Bounded {
			return guess{value: t.row}
		}
		return guess{}
	case Let:
		t.locals[e.Local] = t.eval(e.Args[0])
		return t.eval(e.Args[1])
	case Hold:
		return t.eval(e.Args[0])
	case Choose:
		return t.choose(e)
	case Call:
		return t.call(e)
	case Apply:
		return t.apply(e)
	case Dice, Join:
		t.evalAll(e.Args)
	case Rolls:
		if count, _ := value.Whole(t.eval(e.Args[0]).value); count > 0 {
			t.eval(e.Args[1])
		}
	case Each:
		if e.Args[0].Value == t.table.all && !e.Func.MayEndEarly() {
			t.locals[e.Local] = guess{value: t.row}
			t.eval(e.Args[1])
		}
	}
	if e.Random {
		return guess{doubt: byDice}
	}
	return guess{doubt: byRules}
}

// evalAll also returns the greatest doubt, which is byRules if there is none.
func (t *trial) evalAll(args []*Expr) (guesses []guess, greatest doubt) {
	isKnown := true
	for _, arg := range args {
		g := t.eval(arg)
		guesses = append(guesses, g)
		if g.value == nil {
			isKnown = false
			greatest = max(greatest, g.doubt)
		}
	}
	if isKnown {
		return guesses, byRules
	}
	return guesses, greatest
}

func (t *trial) choose(e *Expr) guess {
	condition := t.eval(e.Args[0])
	switch {
	case condition.value == value.Yes:
		return t.eval(e.Args[1])
	case condition.value != nil:
		return t.eval(e.Args[2])
	}
	t.isUnsure = true
	if condition.doubt != byDice && e.Type.Base != YesNo || condition.doubt == byRules {
		return guess{doubt: condition.doubt}
	}
	// Under the GM's condition, the sides of an and or an or are worked out only for their values.
	errs := t.errs
	sides, greatest := t.evalAll(e.Args[1:])
	if condition.doubt != byDice {
		t.errs = errs
	}
	switch {
	case sides[0].blank != nil || sides[1].blank != nil:
		return guess{value: value.None, blank: cmp.Or(sides[0].blank, sides[1].blank)}
	case sides[0].value == nil || sides[1].value == nil:
		return guess{doubt: max(condition.doubt, greatest)}
	case value.Same(sides[0].value, sides[1].value):
		return sides[0]
	}
	return guess{doubt: condition.doubt}
}

func (t *trial) call(e *Expr) guess {
	args, greatest := t.evalAll(e.Args)
	if e.Reads != nil {
		return t.cell(e, args[0])
	}
	if e.Function.Recursive || e.Function.Body == nil {
		return guess{doubt: max(greatest, byRules)}
	}
	if e.Function.Value == nil && e.Type.Base == Row && e.Type.Table == t.table && t.covers(t.table.Totals...) {
		return guess{value: t.row} // a roll on the table
	}
	for i, param := range e.Function.Params {
		t.locals[param] = args[i]
	}
	return t.eval(e.Function.Body)
}

func (t *trial) cell(e *Expr, of guess) guess {
	row, isKnown := of.value.(*value.Row)
	switch {
	case !isKnown:
		return guess{doubt: of.doubt}
	case row.Cells[e.Reads.Index] == value.None:
		return guess{value: value.None, blank: &place{e.Reads, row.Index}}
	case e.Random:
		return guess{value: row.Cells[e.Reads.Index], doubt: byDice}
	}
	return guess{value: row.Cells[e.Reads.Index], doubt: byRules}
}

// covers reports whether one of some totals leads to the row.
func (t *trial) covers(totals ...num.Interval) bool {
	return Covers(totals, t.table.Decl.Rows[t.row.Index])
}

func (t *trial) apply(e *Expr) guess {
	args, greatest := t.evalAll(e.Args)
	switch {
	case e.Reads != nil:
		return t.cell(e, args[0])
	case e.Func == stdlib.Same || e.Func.IsCheck && e.Type.Base == Row:
		return args[0]
	case e.Func == t.table.lookUp && !t.isUnsure:
		if keys := staticRange(e.Args[0]); keys.NeverNone && keys.Amount.IsWhole && keys.Amount.High.IsSet && t.covers(keys.Amount) {
			return guess{value: t.row}
		}
	case slices.ContainsFunc(args, func(arg guess) bool { return arg.value == nil }):
	case e.Func == stdlib.Not || e.Func == stdlib.NameOf:
		if v, err := e.Func.One(args[0].value); err == nil {
			return guess{value: v}
		}
	case e.Func.Compares || e.Func == stdlib.Operators["in"]:
		if v, err := e.Func.Two(args[0].value, args[1].value); err == nil {
			return guess{value: v}
		}
	}
	return guess{doubt: greatest}
}
