package lower

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
)

// A poolRef is some of the dice in a slot.
//
// When the odds are wanted, that slot holds dice not yet looked at, and each
// Read writes back what it learnt. So a pool is never copied: whoever needs
// one of their own takes a slot that no local has, or reads the faces.
type poolRef struct {
	slot   int
	isFree bool // no local has this slot
	keeps  []dice.Op
	counts []*Operand
}

func (b *builder) pool(e *check.Expr) poolRef {
	switch e.Op {
	case check.Get:
		if e.Local.Type.Pool {
			return poolRef{slot: b.slotOf(e.Local)}
		}
	case check.Require:
		*b.missing = append(*b.missing, b.unless(b.value(e.Args[0]), e.Span))
		return b.pool(e.Args[1])
	case check.Keep:
		ref := b.pool(e.Args[0])
		ref.keeps = append(slices.Clip(ref.keeps), e.Suffixes[0])
		ref.counts = append(slices.Clip(ref.counts), b.simple(b.value(e.Args[1])))
		return ref
	}
	var faces *Operand
	switch e.Op {
	case check.Const:
		faces = constantOperand(e.Value)
	case check.AsPool:
		faces = apply(stdlib.Lookup("sort"), e.Span, b.value(e.Args[0]))
	case check.Join:
		faces = b.into(Step{Op: Join, Args: []*Operand{b.either(e.Args[0], true), b.either(e.Args[1], true)}, Span: e.Span})
	default:
		faces = b.sumOrFaces(e, true)
	}
	return poolRef{slot: b.copied(faces).slot, isFree: true}
}

// shared returns a slot that has just the dice of a pool.
func (b *builder) shared(ref poolRef, at lang.Span) *Operand {
	if ref.keeps == nil {
		return slotOperand(ref.slot)
	}
	return b.read(ref, stdlib.ReadFaces, nil, at)
}

// owned is shared, for a slot that no local has.
func (b *builder) owned(ref poolRef, at lang.Span) *Operand {
	if ref.isFree {
		return b.shared(ref, at)
	}
	return b.read(ref, stdlib.ReadFaces, nil, at)
}

func (b *builder) read(ref poolRef, reading stdlib.Reading, scores []*Operand, at lang.Span) *Operand {
	isCopy := ref.keeps == nil && scores == nil && (reading == stdlib.ReadSum || reading == stdlib.ReadFaces)
	args := slices.Concat([]*Operand{slotOperand(ref.slot)}, ref.counts, scores)
	dests := []int{ref.slot}
	return b.into(Step{Op: Read, Reading: reading, Keeps: ref.keeps, Args: args, Dests: dests, Span: at, IsCopy: isCopy})
}

func (b *builder) reading(e *check.Expr) *Operand {
	if e.Reading == stdlib.ReadSum && len(e.Args) == 1 {
		return b.value(e.Args[0])
	}
	ref := b.pool(e.Args[0])
	var scores []*Operand
	if len(e.Args) > 1 {
		faces := b.read(ref, stdlib.ReadPossible, nil, e.Span)
		scores = []*Operand{faces, b.simple(b.each(stdlib.Lookup("map").Fold, faces, e))}
	}
	return b.read(ref, e.Reading, scores, e.Span)
}

// roll rolls some dice, of which any may be negated, and adds them up.
func (b *builder) roll(terms []*check.Expr, faces bool) *Operand {
	step := Step{Op: Roll, Faces: faces, Text: b.rule, Span: terms[0].Span.To(terms[len(terms)-1].Span)}
	var numbers []*check.Expr
	for _, term := range terms {
		roll := unsigned(term)
		numbers = append(numbers, roll.Args...)
		step.Terms = append(step.Terms, Term{roll.Shape, roll.Suffixes, roll != term})
	}
	step.Args = b.values(numbers)
	return b.into(step)
}

func unsigned(e *check.Expr) *check.Expr {
	if e.Func == stdlib.Negate {
		return e.Args[0]
	}
	return e
}
