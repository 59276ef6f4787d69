package lower

import (
	"slices"

	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib"
)

// The odds of a sum of independent things are a convolution, which is far
// quicker than a world for each pair of values.

// A signed is a term of a sum.
type signed struct {
	*check.Expr
	subtract bool
}

func (t signed) operator() *stdlib.Func {
	if t.subtract {
		return stdlib.Operators["-"]
	}
	return stdlib.Operators["+"]
}

func isSum(e *check.Expr) bool {
	return e.Op == check.Join || e.Op == check.Apply && (e.Func == stdlib.Operators["+"] || e.Func == stdlib.Operators["-"])
}

// terms lists what a sum adds up, going into those of its parts that roll.
func (b *builder) terms(list []signed, e *check.Expr, subtract bool) []signed {
	if !e.Random || !isSum(e) {
		return append(list, signed{e, subtract})
	}
	b.searched[e] = true
	list = b.terms(list, e.Args[0], subtract)
	return b.terms(list, e.Args[1], subtract != (e.Func == stdlib.Operators["-"]))
}

// randomSum lowers a sum in which two or more terms roll. It returns nil for anything else.
func (b *builder) randomSum(e *check.Expr) *Operand {
	if b.traced || !e.Random || b.searched[e] || e.Type.Base != check.Number {
		return nil
	}
	terms := b.terms(nil, e, false)
	delete(b.searched, e) // it may be lowered again, in another procedure
	fixed := slices.DeleteFunc(slices.Clone(terms), func(t signed) bool { return t.Random })
	random := slices.DeleteFunc(terms, func(t signed) bool { return !t.Random })
	var sum *Operand
	switch {
	case len(random) < 2 || slices.ContainsFunc(random, b.isEntangled):
		return nil
	case slices.ContainsFunc(random, func(t signed) bool { return !isPlainRoll(t.Expr) }):
		sum = b.asideSum(e, random)
	default:
		sum = b.roll(random, false)
	}
	for _, term := range fixed {
		sum = b.Env.apply(term.operator(), e.Span, b.simple(sum), b.value(term.Expr))
	}
	return sum
}

// randomGap lowers the difference of two rolls that are compared, or returns nil.
func (b *builder) randomGap(e *check.Expr) *Operand {
	isRoll := func(side *check.Expr) bool { return side.Op == check.Dice || side.Random && isSum(side) }
	if e.Op != check.Apply || e.Type.Base != check.YesNo || e.Func != stdlib.Operators[e.Func.Name] || e.Func.Name == "in" ||
		!isRoll(e.Args[0]) || !isRoll(e.Args[1]) || e.Args[0].Type.Base != check.Number || e.Args[1].Type.Base != check.Number {
		return nil
	}
	gap := *e
	gap.Func, gap.Type = stdlib.Operators["-"], check.Type{Base: check.Number}
	return b.randomSum(&gap)
}

func isPlainRoll(e *check.Expr) bool {
	return e.Op == check.Dice && !slices.ContainsFunc(e.Args, func(arg *check.Expr) bool { return arg.Random })
}

// isEntangled reports whether a term cannot be worked out in a procedure of its own.
func (b *builder) isEntangled(t signed) (entangled bool) {
	t.Walk(func(e *check.Expr) {
		entangled = entangled || e.Op == check.Require || e.Op == check.Between || b.pooled[e.Local] || b.hoisted[e] != nil && !isPlainRoll(t.Expr)
	})
	return entangled
}

// asideSum adds terms up in a procedure that keeps its running total aside.
func (b *builder) asideSum(e *check.Expr, terms []signed) *Operand {
	c := b.capturing(e)
	for _, term := range terms {
		c.capture(term.Expr)
	}
	inner, proc := c.inner, c.inner.proc
	total := inner.copied(zero)
	for _, term := range terms {
		amount := b.Env.apply(term.operator(), term.Span, zero, inner.value(term.Expr))
		inner.emit(Step{Op: Tally, Args: []*Operand{amount, total}, Dests: []int{total.slot}, Span: term.Span})
		if term.Op == check.Call && term.Function.Recursive {
			proc.Recursions++
		}
	}
	proc.Aside = total.slot
	inner.emit(Step{Op: Gather, Args: []*Operand{total}, Dests: []int{total.slot}, Span: e.Span})
	inner.emit(Step{Op: Return, Args: []*Operand{total}, Span: e.Span})
	return b.into(Step{Op: Call, Proc: proc, Args: c.args, Span: e.Span})
}
