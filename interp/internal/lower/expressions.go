package lower

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// isPure reports whether an expression lowers to one expr program and no steps.
func (c *compiler) isPure(e *check.Expr) bool {
	switch e.Op {
	case check.Const:
		return !e.Type.Pool
	case check.Get:
		return !e.Local.Type.Pool
	}
	pure, known := c.pure[e]
	if known {
		return pure
	}
	switch e.Op {
	case check.Load, check.Apply, check.Choose:
		pure = !slices.ContainsFunc(e.Args, func(arg *check.Expr) bool { return !c.isPure(arg) })
	}
	c.pure[e] = pure
	return pure
}

// values lowers expressions from left to right. One that comes before a roll
// is worked out before it, which also lets worlds merge on what it came to.
func (b *builder) values(exprs []*check.Expr) []*Operand {
	lastImpure := -1
	for i, e := range exprs {
		if e != nil && !b.isPure(e) {
			lastImpure = i
		}
	}
	operands := make([]*Operand, len(exprs))
	for i, e := range exprs {
		if e == nil {
			operands[i] = constantOperand(nil)
			continue
		}
		operands[i] = b.value(e)
		if i < lastImpure {
			operands[i] = b.simple(operands[i])
		}
	}
	return operands
}

// value lowers an expression. A pool gives its sum.
func (b *builder) value(e *check.Expr) *Operand {
	b.meter.Spend(bytesPerPart)
	o := b.unnoted(e)
	if b.traced && e.Shown != nil && !b.muted {
		o = compound(isNote, e.Span, o)
		o.noted = e
	}
	return o
}

func (b *builder) either(e *check.Expr, faces bool) *Operand {
	if faces {
		return b.owned(b.pool(e), e.Span)
	}
	return b.value(e)
}

func (b *builder) unnoted(e *check.Expr) *Operand {
	switch e.Op {
	case check.Const:
		if _, isFaces := e.Value.(*value.List); isFaces && e.Type.Pool {
			return b.read(b.pool(e), stdlib.ReadSum, e.Span)
		}
		return constantOperand(e.Value)
	case check.Get:
		return b.local(e.Local, e.Span)
	case check.Load:
		o := compound(isLoad, e.Span, b.values([]*check.Expr{e.Owner()})...)
		o.field = e.Field
		return o
	case check.Apply:
		first := b.here()
		args := b.values(e.Args)
		if e.Func.Compares && b.here() > first {
			b.setBar(e.Args[0], args[0], args[1])
		}
		return apply(e.Func, e.Span, args...)
	case check.Join:
		return apply(stdlib.Operators["+"], e.Span, b.values(e.Args)...)
	case check.Sum:
		return b.sum(e)
	case check.Hold:
		return b.hold(e)
	case check.Each:
		return b.each(e.Func.Fold, b.value(e.Args[0]), e)
	case check.Keep, check.AsPool, check.Derive:
		return b.read(b.pool(e), stdlib.ReadSum, e.Span)
	case check.Deal:
		if e.Type.Pool {
			return b.read(b.pool(e), stdlib.ReadSum, e.Span)
		}
	case check.Read:
		return b.reading(e)
	case check.Decide:
		return b.decide(e)
	case check.Attempt:
		return b.attempt(e)
	case check.Between:
		b.block(e.Around.Before)
		result := b.simple(b.value(e.Args[0]))
		b.block(e.Around.After)
		return result
	}
	return b.sumOrFaces(e, false)
}

// sumOrFaces lowers the expressions that can give either.
func (b *builder) sumOrFaces(e *check.Expr, faces bool) *Operand {
	switch e.Op {
	case check.Choose:
		return b.choose(e, faces)
	case check.Let:
		b.bind(e.Local, e.Args[0])
	case check.Require:
		*b.missing = append(*b.missing, b.unless(b.value(e.Args[0]), e.Span))
	case check.Call:
		return b.call(e, faces)
	case check.Deal:
		return b.into(Step{Op: Deal, Args: b.values(e.Args), Faces: faces && e.Type.Pool, Text: b.rule, Span: e.Span})
	case check.Dice, check.Throw:
		return b.roll([]*check.Expr{e}, faces)
	case check.Rolls:
		return b.rolls(e, faces)
	default:
		return b.value(e)
	}
	return b.either(e.Args[1], faces)
}

func (b *builder) local(local *check.Local, at lang.Span) *Operand {
	slot := b.slotOf(local)
	if local.Type.Pool {
		return b.read(leafAt(slot), stdlib.ReadSum, at)
	}
	return b.bound[local]
}

// bind names a value. A pool is not copied, so what is learnt of it under this name is known under any other.
func (b *builder) bind(local *check.Local, e *check.Expr) {
	if local.Type.Pool {
		b.bound[local] = b.shared(b.pool(e), e.Span)
	} else {
		b.bound[local] = b.simple(b.value(e))
	}
}

func (b *builder) choose(e *check.Expr, faces bool) *Operand {
	condition := b.value(e.Args[0])
	if b.isPure(e.Args[1]) && b.isPure(e.Args[2]) && !faces {
		return compound(isChoice, e.Args[0].Span, condition, b.value(e.Args[1]), b.value(e.Args[2]))
	}
	result := b.newSlot()
	otherwise := b.unless(condition, e.Args[0].Span)
	b.move(result, b.either(e.Args[1], faces))
	end := b.emit(Step{Op: Jump})
	b.land(otherwise)
	b.move(result, b.either(e.Args[2], faces))
	b.land(end)
	return slotOperand(result)
}

func (b *builder) attempt(e *check.Expr) *Operand {
	outer := b.missing
	var missing []int
	b.missing = &missing
	result := b.value(e.Args[0])
	b.missing = outer
	if missing == nil {
		return result
	}
	result = b.copied(result)
	end := b.emit(Step{Op: Jump})
	b.land(missing...)
	b.move(result.slot, none)
	b.land(end)
	return result
}

// isYes lowers a condition that is not met if it comes to none.
func (b *builder) isYes(e *check.Expr) *Operand {
	return apply(stdlib.IsMet, e.Span, b.value(e))
}

func (b *builder) call(e *check.Expr, faces bool) *Operand {
	f := b.Plan.Callee(e)
	args := make([]*Operand, len(e.Args))
	for i, arg := range e.Args {
		args[i] = b.simple(b.either(arg, f.Params[i].Type.Pool))
	}
	return b.into(Step{Op: Call, Proc: b.function(f, faces), Args: args, Span: e.Span})
}

func (b *builder) hold(e *check.Expr) *Operand {
	row := b.copied(b.value(e.Args[0]))
	b.bound[e.Local] = row
	isNone := b.unless(operate("!=", e.Span, row, none), e.Span)
	for _, cell := range e.Args[1:] {
		b.move(row.slot, apply(stdlib.Fixing(cell.Column.Index), e.Span, row, b.value(cell)))
	}
	b.land(isNone)
	return row
}

// each loops over a list, working e's formula out for each element.
func (b *builder) each(fold *stdlib.Fold, list *Operand, e *check.Expr) *Operand {
	list, it := b.simple(list), slotOperand(b.newSlot())
	soFar, index := b.copied(constantOperand(fold.Start)), b.copied(zero)
	muted := b.muted
	b.bound[e.Local] = it
	b.muted = true
	head := b.emit(Step{Op: Next, Args: []*Operand{list, index}, Dests: []int{it.slot, index.slot}, Span: e.Span})
	result := b.value(e.Args[1])
	args := []*Operand{soFar, it, result}
	done := b.emit(Step{Op: Fold, Fold: fold, Args: args, Dests: []int{soFar.slot}, Span: e.Args[1].Span})
	back := Step{Op: Jump, Target: head, Span: e.Span}
	if !b.isPure(e.Args[1]) {
		back.Op = Again
	}
	b.emit(back)
	b.land(head, done)
	b.muted = muted
	if fold.Finish != nil {
		return apply(fold.Finish, e.Span, soFar)
	}
	return soFar
}
