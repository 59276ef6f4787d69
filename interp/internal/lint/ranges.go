package lint

import (
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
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
	var cells []value.Value
	for _, row := range column.Table.Rows {
		cells = append(cells, row.Cells[column.Index])
	}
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
	if e.Op == check.Const {
		return oneOf(e.Value)
	}
	if known, ok := r.facts[r.terms[e]]; ok {
		return r.consult(known)
	}
	switch {
	case e.Op == check.Get:
		return r.consult(r.params[e.Local])
	case e.Op == check.Load:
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
	known = fact{alone.rangeOf(f.Body), alone.ownCause}
	r.values[f] = known
	return known
}
