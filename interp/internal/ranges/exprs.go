package ranges

import (
	"math"
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

func (a *analysis) expr(e *check.Expr) summary {
	a.meter.Spend(10)
	switch e.Op {
	case check.Const:
		a.meter.Spend(value.Bytes(e.Value) / 10)
		return summarise(e.Value)
	case check.Get:
		return a.read(variable{local: e.Local})
	case check.Load:
		return a.read(variable{field: e.Field})
	case check.Choose:
		return a.expr(e.Args[1]).or(a.expr(e.Args[2]))
	case check.Let:
		a.grow(variable{local: e.Local}, a.expr(e.Args[0]))
		return a.expr(e.Args[1])
	case check.Attempt, check.Require:
		return a.expr(e.Args[len(e.Args)-1])
	case check.Call:
		return a.function(e)
	case check.Cell:
		return a.cells(e)
	case check.Hold:
		for _, cell := range e.Args[1:] {
			a.grow(variable{column: cell.Column}, a.expr(cell))
		}
		return a.expr(e.Args[0])
	case check.Apply:
		return a.apply(e)
	case check.Each:
		return a.each(e)
	}
	return a.pool(e)
}

func (a *analysis) function(call *check.Expr) summary {
	f := a.plan.Callee(call)
	for i, arg := range call.Args {
		a.grow(variable{local: f.Params[i]}, a.expr(arg))
	}
	result := variable{function: f}
	a.call(result, func() { a.grow(result, a.expr(f.Body)) })
	return a.read(result)
}

func (a *analysis) cells(e *check.Expr) summary {
	all := a.read(variable{column: e.Column})
	for i, formula := range e.Args[1:] {
		a.meter.Spend(5)
		if formula != nil {
			all = all.or(a.expr(formula))
		} else {
			all = all.or(summarise(e.Column.Table.Rows[i].Cells[e.Column.Index]))
		}
	}
	return all
}

func (a *analysis) pool(e *check.Expr) summary {
	first := a.expr(e.Args[0])
	switch e.Op {
	case check.Dice:
		return roll(e, first.amount, a.expr(e.Args[1]).amount)
	case check.Rolls:
		each := a.expr(e.Args[1])
		pool := listOf(each, first.amount.High)
		pool.amount = each.amount.times(first.amount).or(zero)
		return pool
	case check.Join:
		second := a.expr(e.Args[1])
		pool := joined(first, second)
		pool.amount = first.amount.plus(second.amount)
		return pool
	case check.Keep:
		first.length = Range{0, min(first.length.High, a.expr(e.Args[1]).amount.High)}
		fallthrough
	case check.AsPool:
		first.amount = first.sum()
		return first
	case check.Read:
		return read(e.Reading, first)
	}
	return unknown
}

func joined(a, b summary) summary {
	return summary{never, a.item.or(b.item), Range{0, max(a.length.High, 0) + max(b.length.High, 0)}}
}

func roll(e *check.Expr, count, sides Range) summary {
	if count.isNever() || sides.isNever() {
		return nothing
	}
	face := Range{1, sides.High}
	if e.Shape == dice.Fudge {
		face = Range{-1, 1}
	}
	count.Low = max(count.Low, 0)
	if slices.ContainsFunc(e.Suffixes, dice.Op.Keeps) {
		count.Low = 0
	}
	for _, suffix := range e.Suffixes {
		rolls := 1 + math.Ceil(40/math.Log2(max(sides.Low, 2)))
		switch {
		case suffix == dice.Spawn:
			count.High *= rolls
		case suffix.Explodes():
			face.High *= rolls
		}
	}
	return summary{face.times(count), face, count}
}

func read(reading stdlib.Reading, pool summary) summary {
	switch reading {
	case stdlib.ReadSum:
		return pool
	case stdlib.ReadOnly:
		return pool.element()
	case stdlib.ReadFaces:
		return summary{never, pool.item, pool.length.or(zero)}
	}
	return amount(pool.length.or(zero))
}

func (a *analysis) each(e *check.Expr) summary {
	list := a.expr(e.Args[0])
	a.grow(variable{local: e.Local}, list.element())
	switch e.Func.Name {
	case "map":
		return listOf(a.expr(e.Args[1]), list.length.High)
	case "filter":
		return list
	case "first":
		return list.element()
	case "count":
		return amount(list.length.or(zero))
	}
	return ofType(e.Type)
}

func ofType(t check.Type) summary {
	switch t.Base {
	case check.YesNo:
		return amount(Range{0, 1})
	case check.Text, check.Row, check.Character, check.Nothing:
		return nothing
	}
	return unknown
}

func (a *analysis) apply(e *check.Expr) summary {
	args := make([]summary, len(e.Args))
	for i, arg := range e.Args {
		args[i] = a.expr(arg) // even a row's, as it may hold cells
	}
	if known := ofType(e.Type); known != unknown {
		return known
	}
	switch x := args[0]; {
	case e.Args[0].Type.Base == check.Row && e.Func.One != nil:
		return a.overRows(e.Args[0].Type.Table, e)
	case e.Func == stdlib.MakeList:
		return listOf(anyOf(args), float64(len(args)))
	case e.Func.IsCheck && e.Type.Table != nil: // one value may stand for all the rows
		return x.or(listOf(x, float64(len(e.Type.Table.Rows))))
	case e.Func.IsCheck, e.Func == stdlib.Same, e.Func == stdlib.Points:
		return x
	case e.Func == stdlib.Element:
		return x.element()
	case e.Func == stdlib.WithElement:
		return x.or(listOf(args[2], 0))
	case len(args) == 1:
		return unary(e.Func, x)
	case e.Func == stdlib.Lookup("clamp"):
		return amount(corners(corners(x.amount, args[1].amount, math.Max), args[2].amount, math.Min))
	case len(args) == 2:
		return binary(e, x, args[1])
	}
	return unknown
}

func anyOf(choices []summary) summary {
	all := nothing
	for _, choice := range choices {
		all = all.or(choice)
	}
	return all
}

// overRows is for a function of a row, such as reading one of its cells.
func (a *analysis) overRows(table *check.Table, e *check.Expr) summary {
	all := nothing
	a.meter.Spend(5 * len(table.Rows))
	for _, row := range table.Rows {
		if v, err := e.Func.One(row); err == nil {
			all = all.or(summarise(v))
		}
	}
	return all
}

func unary(f *stdlib.Func, x summary) summary {
	switch f {
	case stdlib.Negate:
		return amount(x.amount.negated())
	case stdlib.Lookup("floor"), stdlib.Lookup("ceil"), stdlib.Lookup("round"):
		return amount(Range{math.Floor(x.amount.Low), math.Ceil(x.amount.High)})
	case stdlib.Lookup("abs"):
		return amount(Range{0, x.amount.Size()})
	case stdlib.Lookup("min"), stdlib.Lookup("max"):
		return amount(x.item)
	case stdlib.Lookup("len"):
		return amount(x.length)
	case stdlib.Lookup("sum"):
		return amount(x.sum())
	case stdlib.Lookup("sort"):
		return x
	}
	return unknown
}

func binary(e *check.Expr, first, second summary) summary {
	x, y := first.amount, second.amount
	switch e.Func {
	case stdlib.Operators["+"]:
		sum := joined(first, second)
		sum.amount = x.plus(y)
		return sum
	case stdlib.Operators["-"]:
		first.amount = x.plus(y.negated())
		return first
	case stdlib.Operators[".."]:
		return listOf(amount(Range{x.Low, y.High}), max(y.High-x.Low+1, 0))
	case stdlib.Smaller:
		return amount(corners(x, y, math.Min))
	case stdlib.Larger:
		return amount(corners(x, y, math.Max))
	case stdlib.Lookup("mod"):
		return amount(y.or(zero))
	}
	// The others work in shares, so that 50% is a half.
	x = x.over(scale(e.Args[0].Type))
	y = y.over(scale(e.Args[1].Type))
	result := anything
	switch e.Func {
	case stdlib.Operators["*"], stdlib.Operators["of"]:
		result = x.times(y)
	case stdlib.Operators["/"]:
		result = x.over(y)
	case stdlib.Operators["^"]:
		result = x.power(y)
	}
	return amount(result.times(scale(e.Type)))
}

// scale is how many of a type's units make 1.
func scale(t check.Type) Range {
	switch t.Base {
	case check.Number:
		return Range{1, 1}
	case check.Percent:
		return Range{100, 100}
	}
	return Range{1, 100}
}
