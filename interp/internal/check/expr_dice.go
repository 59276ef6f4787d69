package check

import (
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// dice checks a roll.
func (c *checker) dice(syntax *lang.Expr, s *scope) *Expr {
	args := make([]*Expr, len(syntax.Args))
	for i, arg := range syntax.Args {
		args[i] = integer(1, syntax.Span)
		if arg != nil {
			args[i] = c.plainNumber(arg, s)
		}
	}
	if spec, ok := literalSpec(syntax); ok {
		c.checkRoll(spec, syntax.Span)
	}
	sides, _ := value.Whole(args[1].Value)
	e := NewExpr(Dice, Type{Base: Number, Pool: true, percentile: sides == 100}, syntax.Span, args...)
	e.Shape = syntax.Shape
	e.Suffixes = syntax.Suffixes
	e.Random = true
	if at := slices.Index(e.Suffixes, dice.Explode); at >= 0 {
		e.Type.ambiguous = syntax
		if at < len(e.Suffixes)-1 {
			c.faceUse(e)
		}
	}
	return e
}

func (c *checker) checkRoll(spec dice.Spec, at lang.Span) {
	if err := spec.Check(); err != nil {
		c.errorf(at, "%s", err)
	}
	for _, suffix := range spec.Suffixes {
		if suffix.Op == dice.Reroll && !spec.Die.Has(suffix.N) {
			c.errorf(at, "A %s never shows %d, so r%[2]d would reroll nothing.", spec.Die, suffix.N).
				Try("Name one face to reroll.")
		}
	}
}

// faceUse reports a plain ! on dice whose faces are looked at.
func (c *checker) faceUse(pool *Expr) {
	if roll := pool.Type.ambiguous; roll != nil && pool.Type.Pool {
		const message = "In `%s`, ! could mean two things, as the dice are kept or counted one by one."
		err := c.errorf(roll.Span, message, quote(roll.Span)).
			Try("Write !! to add each extra roll to the same die, or x to add it as a new die.")
		if pool.Span != roll.Span {
			err.Note(pool.Span, "The faces are used here.")
		}
	}
}

func (c *checker) rolls(syntax *lang.Expr, s *scope) *Expr {
	count := c.plainNumber(syntax.Args[0], s)
	each := c.repeatable(syntax.Args[1], s)
	t := summand(each.Type)
	if each.Type.isAmount() {
		each = c.operand(each)
	}
	e := NewExpr(Rolls, t, syntax.Span, count, each)
	e.Type.Pool = true
	if t.isAmount() || t.vague() {
		e.Type.ofYesNo = each.Type.Base == YesNo
		return e
	}
	return asList(e) // rows and texts have no sum
}

func read(reading stdlib.Reading, t Type, at lang.Span, args ...*Expr) *Expr {
	e := NewExpr(Read, t, at, args...)
	e.Reading = reading
	return e
}

// asList returns the faces of a pool as a list, and a list as it is.
func asList(from *Expr) *Expr {
	if !from.Type.Pool {
		return from
	}
	face := from.Type
	if face.ofYesNo {
		face = yesNo
	}
	return read(stdlib.ReadFaces, listOf(face), from.Span, from)
}

func asPool(from *Expr) *Expr {
	if from.Type.Pool {
		return from
	}
	t := summand(from.Type.element())
	t.Pool = true
	return NewExpr(AsPool, t, from.Span, from)
}

func keep(op dice.Op, pool, count *Expr, at lang.Span) *Expr {
	e := NewExpr(Keep, pool.Type, at, pool, count)
	e.Suffixes = []dice.Op{op}
	return e
}
