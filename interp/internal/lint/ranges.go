package lint

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// A fact is what something can be, and the line that says so.
type fact struct {
	possible
	from lang.Span
}

// declared is what the line of a field or a parameter allows.
func declared(d check.Domain, line lang.Span) fact {
	switch {
	case d.Choices != nil:
		return fact{oneOf(d.Choices...), line}
	case d.Range != value.Range{}:
		return fact{within(d.Range), line}
	}
	return fact{}
}

// cellsOf covers a column of constants.
func (l *linter) cellsOf(column *check.Column) fact {
	known, ok := l.columns[column]
	if ok || len(column.Table.Rows) == 0 {
		return known
	}
	cells := lang.Each(column.Table.Rows, func(row *value.Row) value.Value { return row.Cells[column.Index] })
	l.columns[column] = fact{oneOf(cells...), column.Table.Decl.Span}
	return l.columns[column]
}

// rangeOf covers what an expression can come to at this point.
func (r *reasoner) rangeOf(e *check.Expr) possible {
	r.fuel--
	if r.fuel < 0 {
		return possible{}
	}
	e = r.definition(e)
	switch known := r.factOf(r.terms[e]); {
	case e.Op == check.Const:
		return oneOf(e.Value)
	case known != nil:
		return r.consult(*known)
	case e.Op == check.Get:
		return r.consult(r.params[e.Local])
	case e.Op == check.Load && e.Field.Head != nil:
		return r.consult(declared(e.Field.Domain, e.Field.Head.Span))
	case e.Op == check.Call:
		return r.consult(r.valueOf(e.Function))
	case e.Op == check.Choose:
		return r.rangeOf(e.Args[1]).or(r.rangeOf(e.Args[2]))
	case e.Reads != nil:
		return r.consult(r.cellsOf(e.Reads))
	case e.Type.Base != check.Number && e.Type.Base != check.Percent:
		return possible{}
	}
	return within(e.Range(func(part *check.Expr) value.Range {
		p := r.rangeOf(part)
		return value.Range{Amount: p.Interval, NeverNone: p.isAmount}
	}))
}

// valueOf covers what a value can come to, whoever asks and with whatever arguments.
func (r *reasoner) valueOf(f *check.Function) fact {
	known, ok := r.values[f]
	if ok || f.Value == nil || f.Recursive {
		return known
	}
	r.values[f] = known
	alone := &reasoner{linter: r.linter, fuel: fuel}
	alone.rely(f.Value.Decl.Span)
	r.values[f] = fact{alone.rangeOf(f.Body), alone.ownCause}
	return r.values[f]
}

// Lists longer than this are not followed.
const mostChoices = 32

// A possible refines an interval with the few values that something is among, or is not.
// The zero possible is anything.
type possible struct {
	num.Interval               // where it lies, if it is a number or a percentage
	isAmount     bool          // it is one of those, and never none
	choices      []value.Value // if not nil, it is one of these
	never        []value.Value
}

func within(r value.Range) possible { return possible{Interval: r.Amount, isAmount: r.NeverNone} }

// oneOf keeps the list that it is given.
func oneOf(choices ...value.Value) possible {
	p := possible{Interval: num.Never, isAmount: true}
	for _, choice := range choices {
		if n, _, ok := value.Amount(choice); ok {
			p.Interval = p.Or(num.Exactly(n))
		} else {
			p.isAmount = false
		}
	}
	if p.IsEmpty() && !p.isAmount { // a sum with it is an error, and no reason for a warning
		p.Interval = num.Interval{}
	}
	isLong := func(v value.Value) bool { return value.Bytes(v) > 1000 }
	if len(choices) <= mostChoices && !slices.ContainsFunc(choices, isLong) {
		p.choices = choices
		if choices == nil {
			p.choices = []value.Value{}
		}
	}
	return p
}

func holds(list []value.Value, v value.Value) bool {
	return slices.ContainsFunc(list, func(other value.Value) bool { return stdlib.Equal(v, other) })
}

func (p possible) allows(v value.Value) bool {
	if p.choices != nil && !holds(p.choices, v) || holds(p.never, v) {
		return false
	}
	n, _, ok := value.Amount(v)
	if !ok {
		return !p.isAmount
	}
	return p.Has(n)
}

func (p possible) isEmpty() bool {
	if p.choices != nil {
		return len(p.choices) == 0
	}
	return p.isAmount && p.IsEmpty()
}

// and covers what is possible in both.
func (p possible) and(q possible) possible {
	if p.choices == nil {
		p, q = q, p
	}
	if p.choices != nil {
		isRuledOut := func(v value.Value) bool { return !q.allows(v) }
		if !slices.ContainsFunc(p.choices, isRuledOut) {
			return p
		}
		return oneOf(slices.DeleteFunc(slices.Clone(p.choices), isRuledOut)...)
	}
	both := possible{Interval: p.And(q.Interval), isAmount: p.isAmount || q.isAmount}
	for _, v := range slices.Concat(p.never, q.never) {
		if len(both.never) < mostChoices && !holds(both.never, v) {
			both.never = append(both.never, v)
		}
	}
	for _, end := range []*num.End{&both.Low, &both.High} {
		for both.IsWhole && end.IsSet && holds(both.never, value.Of(end.At)) {
			end.IsStrict = true
			both.Interval = both.And(num.Interval{})
		}
	}
	return both
}

// or covers what is possible in either.
func (p possible) or(q possible) possible {
	if p.choices != nil && q.choices != nil {
		return oneOf(slices.Concat(p.choices, q.choices)...)
	}
	return possible{Interval: p.Or(q.Interval), isAmount: p.isAmount && q.isAmount}
}

// satisfying covers every x for which `x op p` can hold.
func (p possible) satisfying(op string) possible {
	x := possible{isAmount: true}
	switch op {
	case "==":
		return p
	case "!=":
		if len(p.choices) == 1 {
			return possible{never: p.choices}
		}
		return possible{}
	case "<", "<=":
		x.High = p.High
		x.High.IsStrict = x.High.IsStrict || op == "<"
	default:
		x.Low = p.Low
		x.Low.IsStrict = x.Low.IsStrict || op == ">"
	}
	return x
}
