package lint

import (
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// A fact is what something can be, and the line that says so.
type fact struct {
	possible
	from lang.Span
}

// givens are the facts that hold everywhere in a ruleset.
type givens struct {
	fields  map[*check.Field]fact
	params  map[*check.Local]fact
	columns map[columnKey]fact
	values  map[*check.Function]fact // filled in as they are met
}

type columnKey struct {
	table *check.Table
	name  string
}

func (l *linter) givens() *givens {
	g := &givens{map[*check.Field]fact{}, map[*check.Local]fact{}, map[columnKey]fact{}, map[*check.Function]fact{}}
	rulings := l.rules.Rulings
	for _, d := range l.rules.File.Decls {
		if d.Keyword == lang.Ruling {
			g.fields[rulings[0]] = declared(&lang.Line{Head: d.Head, Expr: d.Expr, In: d.Choices}, rulings[0].Type)
			rulings = rulings[1:]
		}
	}
	for _, k := range append([]*check.Kind{l.rules.World}, l.rules.Kinds...) {
		for i, f := range k.Fields {
			g.fields[f] = declared(k.Decl.Lines[i], f.Type)
		}
	}
	for _, a := range l.rules.Actions {
		for _, p := range a.Params {
			g.params[p.Local] = declared(p.Line, p.Type)
		}
	}
	for _, t := range l.rules.Tables {
		for _, column := range t.Columns {
			g.columns[columnKey{t, value.ColumnKey(column.Name)}] = cellsOf(column)
		}
	}
	return g
}

// declared reads the literals after `in`.
func declared(line *lang.Line, t check.Type) fact {
	if line.In == nil || t.Base != check.Number && t.Base != check.Percent && t.Base != check.Text {
		return fact{}
	}
	var p possible
	switch in := line.In.Bare(); in.Form {
	case lang.Range:
		p = possible{low: literal(in.Args[0]).low, high: literal(in.Args[1]).high, isAmount: true, isWhole: t.Base == check.Number}
	case lang.List:
		p = oneOf()
		for _, item := range in.Args {
			p = p.or(literal(item))
		}
	}
	// What starts as none may be none, whatever its range.
	if isRequired := line.Keyword == lang.Takes && line.Expr == nil; !isRequired && literal(line.Expr).allows(value.None) {
		p.isAmount = false
		if p.choices != nil {
			p = p.or(oneOf(value.None))
		}
	}
	return fact{p, line.Span}
}

func literal(e *lang.Expr) possible {
	switch {
	case e == nil:
	case e.Form == lang.Literal:
		return oneOf(e.Value)
	case e.Form == lang.Unary && e.Text == "-":
		return literal(e.Args[0]).negated()
	}
	return possible{}
}

func cellsOf(column *check.Column) fact {
	cells := make([]value.Value, len(column.Table.Rows))
	for i, row := range column.Table.Rows {
		cells[i] = row.Cells[column.Index]
		if cells[i] == nil {
			return fact{}
		}
	}
	if len(cells) == 0 {
		return fact{}
	}
	return fact{oneOf(cells...), column.Table.Decl.Span}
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
	switch e.Op {
	case check.Get:
		return r.consult(r.givens.params[e.Local])
	case check.Load:
		return r.consult(r.givens.fields[e.Field])
	case check.Call:
		return r.consult(r.valueOf(e.Function))
	case check.Choose:
		return r.rangeOf(e.Args[1]).or(r.rangeOf(e.Args[2]))
	case check.Join:
		return r.rangeOf(e.Args[0]).plus(r.rangeOf(e.Args[1]))
	case check.Dice:
		return r.diceRange(e)
	case check.Apply:
		return r.operationRange(e)
	}
	return possible{}
}

// valueOf covers what a value can come to, whoever asks and with whatever arguments.
func (r *reasoner) valueOf(f *check.Function) fact {
	known, ok := r.givens.values[f]
	if ok || f.Value == nil || f.Recursive {
		return known
	}
	r.givens.values[f] = known
	alone := &reasoner{linter: r.linter, givens: r.givens, fuel: fuel}
	alone.rely(f.Value.Decl.Span)
	known = fact{alone.rangeOf(f.Body), alone.ownCause}
	r.givens.values[f] = known
	return known
}

func (r *reasoner) diceRange(e *check.Expr) possible {
	count, sides := r.rangeOf(e.Args[0]), r.rangeOf(e.Args[1])
	most, ok := sides.high.at.Int64()
	if !ok || !sides.high.isSet || most < 1 {
		return possible{}
	}
	die := dice.Die{Shape: e.Shape, Sides: most}
	face := possible{low: endAt(num.Int(die.Low())), high: endAt(num.Int(die.High())), isWhole: true}
	for _, op := range e.Suffixes {
		if op.Explodes() {
			return possible{}
		}
		if op.Keeps() {
			count.low = endAt(num.Int(0))
		}
	}
	return count.times(face)
}

func (r *reasoner) operationRange(e *check.Expr) possible {
	if e.Shown != nil && e.Shown.Form == lang.Member && len(e.Args) == 1 && e.Args[0].Type.Base == check.Row && e.Func != stdlib.Same {
		return r.consult(r.givens.columns[columnKey{e.Args[0].Type.Table, value.ColumnKey(e.Shown.Text)}])
	}
	if e.Type.Base != check.Number && e.Type.Base != check.Percent {
		return possible{}
	}
	arg := func(i int) possible { return r.rangeOf(e.Args[i]) }
	switch e.Func {
	case stdlib.Points:
		return arg(0).amounts()
	case stdlib.Negate:
		return arg(0).negated()
	case stdlib.Operators["+"]:
		return arg(0).plus(arg(1))
	case stdlib.Operators["-"]:
		return arg(0).plus(arg(1).negated())
	case stdlib.Operators["*"]:
		if e.Args[0].Type.Base == check.Number || e.Args[1].Type.Base == check.Number {
			return arg(0).times(arg(1))
		}
	case stdlib.Larger:
		return arg(0).larger(arg(1))
	case stdlib.Smaller:
		return arg(0).negated().larger(arg(1).negated()).negated()
	}
	return possible{}
}
