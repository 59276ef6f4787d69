package optimise

// Loop fusion folds a list as it is made, so that no world has to hold it.
//
// Over a pool, a count or a sum whose formula rolls nothing becomes a score for
// each face, which the engine adds up without listing the rolls. It works out the
// score of every face that the dice have, so it can meet an error that no play
// does; see Speculative.

import (
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

func (p *program) fuse() {
	p.rewrite(func(e *check.Expr) *check.Expr {
		out := fused(e)
		if out != e {
			p.passes.Fire(Fusion)
		}
		return out
	})
}

func fused(e *check.Expr) *check.Expr {
	overFaces := e.Op == check.Each && isOverFaces(e)
	switch {
	case overFaces && calls(e, "count"):
		return score(e, oneIf(e.Args[1]))
	case overFaces && calls(e, "any"):
		return operate(">", yesNo, e.Span, score(e, oneIf(e.Args[1])), integer(0))
	case overFaces && calls(e, "all"):
		fails := oneIf(apply(stdlib.Not, yesNo, e.Args[1].Span, e.Args[1]))
		return operate("==", yesNo, e.Span, score(e, fails), integer(0))
	case e.Op != check.Apply || len(e.Args) != 1 || e.Args[0].Op != check.Each:
		return e
	}
	loop := e.Args[0]
	isMap := calls(loop, "map")
	isFilter := calls(loop, "filter")
	addsFaces := calls(e, "sum") && e.Type.Base == check.Number && isOverFaces(loop)
	var fold *stdlib.Func
	switch {
	case addsFaces && isMap:
		return score(loop, loop.Args[1])
	case addsFaces && isFilter:
		return score(loop, check.NewExpr(check.Choose, number, e.Span, loop.Args[1], get(loop.Local, e.Span), integer(0)))
	case isFilter && calls(e, "len"):
		fold = stdlib.Lookup("count")
	case isMap && calls(e, "sum"):
		fold = stdlib.Reducing(stdlib.Operators["+"], value.Int(0))
	case isMap && calls(e, "min"):
		fold = stdlib.Reducing(stdlib.Smaller, value.None)
	case isMap && calls(e, "max"):
		fold = stdlib.Reducing(stdlib.Larger, value.None)
	default:
		return e
	}
	out := *loop
	out.Func = fold
	out.Type = e.Type
	return fused(&out) // a count may be over faces
}

// isOverFaces reports whether a loop goes through a pool and rolls nothing itself.
func isOverFaces(loop *check.Expr) bool {
	list := loop.Args[0]
	return list.Op == check.Read && list.Reading == stdlib.ReadFaces && !loop.Args[1].Random
}

// score adds a formula up over the pool that a loop goes through.
func score(loop, formula *check.Expr) *check.Expr {
	var over func(pool *check.Expr) *check.Expr
	over = func(pool *check.Expr) *check.Expr {
		if pool.Op == check.Join {
			return operate("+", number, loop.Span, over(pool.Args[0]), over(pool.Args[1]))
		}
		e := check.NewExpr(check.Read, number, loop.Span, pool, formula)
		e.Reading = stdlib.ReadSum
		e.Local = loop.Local
		return e
	}
	return over(loop.Args[0].Args[0])
}
