package check

// Range analysis is abstract interpretation over value.Range. Expr.Range is its one set of
// transfer functions. Each client answers for the names that it knows, and hands every other
// part back: lint under the conditions that hold, package ranges over a whole plan, and
// staticRange from declarations alone. What nobody knows is anything, so it is sound by default.

import (
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// Range covers what e can come to, given what its parts can.
func (e *Expr) Range(of func(*Expr) value.Range) value.Range {
	switch e.Op {
	case Const:
		r := value.RangeOf(e.Value)
		if e.Type.Pool { // one that has been played is a list of faces
			r.Amount = r.Amount.Or(r.Sum())
		}
		return r
	case Choose:
		return of(e.Args[1]).Or(of(e.Args[2]))
	case Let, Require:
		return of(e.Args[1])
	case Attempt, Hold:
		return of(e.Args[0]).OrNone()
	case Cell:
		cells := e.Column.constants
		for _, formula := range e.Args[1:] {
			if formula != nil {
				cells = cells.Or(of(formula))
			}
		}
		return cells
	case Apply:
		return e.resultRange(e.PartRanges(of))
	case Each:
		if e.Func.Form == stdlib.Mapping {
			return e.resultRange(e.PartRanges(of))
		}
		return e.resultRange([]value.Range{of(e.Args[0]), {}})
	case Dice:
		return stdlib.RollRange(e.Shape, e.Suffixes, e.PartRanges(of), num.Natural)
	case Rolls:
		count := of(e.Args[0]).Amount
		each := of(e.Args[1])
		pool := each.Listed(count)
		pool.Amount = each.Amount.Mul(count).Or(num.Zero)
		return pool
	case Join:
		return stdlib.Operators["+"].Range(e.PartRanges(of)...)
	case Keep, AsPool:
		pool := of(e.Args[0])
		if e.Op == Keep {
			pool.Length = pool.Count().Min(of(e.Args[1]).Amount)
		}
		pool.Amount = pool.Sum()
		return pool
	case Derive: // the checker makes only filters
		pool := of(e.Args[0])
		pool.Amount = pool.Sum()
		return pool
	case Throw: // RollRange covers a plain die, so the pool that they come from covers them
		pool := of(e.Args[0].Args[0])
		pool.Amount = pool.Sum()
		return pool
	case Decide:
		return of(e.Args[0]).Element()
	case Deal:
		return of(e.Args[0]).Element().Listed(of(e.Args[1]).Amount)
	case Read:
		return e.Reading.Range(of(e.Args[0]))
	}
	return value.Range{}
}

// PartRanges returns the range of each of e's Args.
func (e *Expr) PartRanges(of func(*Expr) value.Range) []value.Range { return lang.Each(e.Args, of) }

func (e *Expr) resultRange(args []value.Range) value.Range {
	switch base := e.Type.Base; {
	case base == YesNo:
		return value.RangeOf(value.Yes, value.None)
	case base == Text || base == Row || base == Character || base == Nothing:
		return value.RangeOf(value.None)
	case e.Reads != nil:
		return e.Reads.constants
	case e.Func.Range == nil:
		return value.Range{}
	case !e.Func.Scales || base == Number && e.Args[0].Type.Base == Number && e.Args[1].Type.Base == Number:
		return e.Func.Range(args...)
	}
	for i, arg := range e.Args {
		args[i].Amount = args[i].Amount.Div(arg.Type.unit())
	}
	return value.Amounts(e.Func.Range(args...).Amount.Mul(e.Type.unit()))
}

// unit is how many of a type's units make 1.
func (t Type) unit() num.Interval {
	switch t.Base {
	case Number:
		return num.Span(1, 1)
	case Percent:
		return num.Span(100, 100)
	}
	return num.Span(1, 100)
}

// Allowed covers the amounts between two bounds. One that may be none is no limit.
func Allowed(low, high value.Range) (allowed num.Interval) {
	if low.NeverNone && !low.Amount.IsEmpty() {
		allowed.Low = low.Amount.Low
	}
	if high.NeverNone && !high.Amount.IsEmpty() {
		allowed.High = high.Amount.High
	}
	return allowed
}

// staticRange covers an amount in every play. The search for blank cells takes a key with
// an upper limit to reach each row below that, so whatever may skip numbers is given none.
func staticRange(e *Expr) value.Range {
	switch {
	case !e.Type.isAmount():
		return value.Range{}
	case e.Op == Get:
		return e.Local.Range
	case e.Op == Load:
		return e.Field.Range
	case e.Op == Call && (e.Function.Value == nil || e.Function.Value.Decl.Params != nil): // or a setting may replace it
		return e.Function.resultRange
	}
	r := e.Range(staticRange)
	switch {
	case e.Op == Const, e.Op == Choose, e.Op == Join, e.Op == Apply && e.Func.IsGapless:
	case e.Op == Dice && e.Shape == dice.Plain && len(e.Suffixes) == 0:
	case e.Op == Dice, e.Op == Apply && e.Func.Scales:
		r.Amount.High = num.End{}
	default:
		r.Amount = num.Interval{IsWhole: r.Amount.IsWhole}
	}
	return r
}

// amountRange is staticRange, but keeps the limits of a table's cells.
func amountRange(e *Expr) value.Range {
	switch {
	case !e.Type.isAmount():
	case e.Op == Get && e.Local.amounts != nil:
		return *e.Local.amounts
	case e.Op == Choose, e.Op == Apply && (e.Func.IsGapless || e.Reads != nil):
		return e.Range(amountRange)
	}
	return staticRange(e)
}

// setRange is for a local that only ever holds what e comes to.
func (l *Local) setRange(e *Expr) {
	l.Range = staticRange(e)
	if amounts := amountRange(e); amounts != l.Range {
		l.amounts = new(amounts)
	}
}

// staysWithin proves of the usual stores, such as max(0, hp - damage), that they are within two
// constant bounds. A question must otherwise work them out, even if nothing reads the field.
func staysWithin(e *Expr, low, high value.Value) bool {
	r := amountRange(e)
	allowed := Allowed(value.RangeOf(low), value.RangeOf(high))
	allowed.IsWhole = true
	return e.Type.Base == Number && r.NeverNone && allowed.Or(r.Amount) == allowed
}
