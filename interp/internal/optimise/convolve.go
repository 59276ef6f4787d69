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
	var visit func(*check.Expr) *check.Expr
	visit = func(e *check.Expr) *check.Expr {
		switch {
		case !e.Random:
			return e
		case isSum(e) && e.Type.Base == check.Number:
			return p.sum(e, visit)
		case comparesRolls(e):
			gap := p.sum(operate("-", number, e.Span, e.Args[0], e.Args[1]), visit)
			return apply(e.Func, yesNo, e.Span, gap, integer(0))
		}
		return mapArgs(e, visit)
	}
	for _, root := range p.roots {
		*root = visit(*root)
	}
}

func comparesRolls(e *check.Expr) bool {
	isRoll := func(side *check.Expr) bool {
		return side.Type.Base == check.Number && (side.Op == check.Dice || side.Random && isSum(side))
	}
	return e.Op == check.Apply && e.Func.Compares && isRoll(e.Args[0]) && isRoll(e.Args[1])
}

// A term is a part of a sum.
type term struct {
	*check.Expr
	isSubtracted bool
}

// terms lists what a sum adds up, going into those of its parts that roll.
func terms(list []term, e *check.Expr, isSubtracted bool) []term {
	if !e.Random || !isSum(e) {
		return append(list, term{e, isSubtracted})
	}
	list = terms(list, e.Args[0], isSubtracted)
	return terms(list, e.Args[1], isSubtracted != isDifference(e))
}

// sum gathers the terms that roll, if there are several. It passes each term through visit.
func (p *program) sum(e *check.Expr, visit func(*check.Expr) *check.Expr) *check.Expr {
	all := terms(nil, e, false)
	rolled := slices.DeleteFunc(slices.Clone(all), func(t term) bool { return !t.Random })
	if len(rolled) < 2 || slices.ContainsFunc(rolled, isEntangled) {
		return visitTerms(e, visit)
	}
	p.passes.Fire(Convolution)
	args := make([]*check.Expr, len(rolled))
	for i, t := range rolled {
		args[i] = visit(t.Expr)
		if t.isSubtracted {
			args[i] = apply(stdlib.Negate, number, t.Span, args[i])
		}
	}
	sum := check.NewExpr(check.Sum, number, e.Span, args...)
	for _, t := range all {
		switch {
		case t.Random:
		case t.isSubtracted:
			sum = operate("-", number, e.Span, sum, t.Expr)
		default:
			sum = operate("+", number, e.Span, sum, t.Expr)
		}
	}
	return sum
}

func visitTerms(e *check.Expr, visit func(*check.Expr) *check.Expr) *check.Expr {
	if !e.Random || !isSum(e) {
		return visit(e)
	}
	return mapArgs(e, func(arg *check.Expr) *check.Expr { return visitTerms(arg, visit) })
}

// isEntangled reports whether a term cannot be worked out in a call of its own.
func isEntangled(t term) bool {
	return contains(t.Expr, func(e *check.Expr) bool { return e.Op == check.Require || readsPool(e) })
}
