package optimise

// The odds of a sum of independent terms are a convolution, which is far quicker
// than a world for each pair of values. Two rolls that are compared are a sum
// too: their difference. Terms are independent if they share no pool, as a
// formula changes nothing else; and numbers can be added in any order.

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/stdlib"
)

func (p *program) convolve() {
	for _, root := range p.roots {
		*root = p.convolved(*root)
	}
}

func (p *program) convolved(e *check.Expr) *check.Expr {
	switch {
	case !e.Random:
		return e
	case isSum(e) && e.Type.Base == check.Number:
		return p.sum(e)
	case e.Op == check.Apply && e.Func.Compares && isRoll(e.Args[0]) && isRoll(e.Args[1]):
		gap := p.sum(operate("-", number, e.Span, e.Args[0], e.Args[1]))
		return apply(e.Func, yesNo, e.Span, gap, integer(0))
	}
	return mapArgs(e, p.convolved)
}

func isRoll(e *check.Expr) bool {
	return e.Type.Base == check.Number && (e.Op == check.Dice || e.Random && isSum(e))
}

// A term is a part of a sum.
type term struct {
	*check.Expr
	sign string // "+" or "-"
}

// terms lists what a sum adds up, going into those of its parts that roll.
func terms(list []term, e *check.Expr, sign string) []term {
	if !e.Random || !isSum(e) {
		return append(list, term{e, sign})
	}
	list = terms(list, e.Args[0], sign)
	if sign == e.Func.Name { // two minuses make a plus
		return terms(list, e.Args[1], "+")
	}
	return terms(list, e.Args[1], "-")
}

// sum gathers the terms that roll, if there are several.
func (p *program) sum(e *check.Expr) *check.Expr {
	all := terms(nil, e, "+")
	rolled := slices.DeleteFunc(slices.Clone(all), func(t term) bool { return !t.Random })
	if len(rolled) < 2 || slices.ContainsFunc(rolled, isEntangled) {
		return p.withinTerms(e)
	}
	p.passes.Fire(Convolution)
	args := make([]*check.Expr, len(rolled))
	for i, t := range rolled {
		args[i] = p.convolved(t.Expr)
		if t.sign == "-" {
			args[i] = apply(stdlib.Negate, number, t.Span, args[i])
		}
	}
	sum := check.NewExpr(check.Sum, number, e.Span, args...)
	for _, t := range all {
		if !t.Random {
			sum = operate(t.sign, number, e.Span, sum, t.Expr)
		}
	}
	return sum
}

func (p *program) withinTerms(e *check.Expr) *check.Expr {
	if !e.Random || !isSum(e) {
		return p.convolved(e)
	}
	return mapArgs(e, p.withinTerms)
}

// isEntangled reports whether a term cannot be worked out in a call of its own.
func isEntangled(t term) bool {
	return contains(t.Expr, func(e *check.Expr) bool { return e.Op == check.Require || readsPool(e) })
}
