package lower

import (
	"slices"

	"github.com/houserule/houserule/lang/check"
)

// A roll and the rules that read it become a procedure of their own. Its
// outcomes are then remembered by just the numbers that go into it, and a
// hundred faces of a d100 come out of it as two worlds.

const longestOutline = 30

// rules lowers an action's body.
func (b *builder) rules(body []*check.Stmt) {
	body = slices.DeleteFunc(slices.Clone(body), func(s *check.Stmt) bool { return !b.needs.runs(s) })
	lastUse := map[*check.Local]int{}
	for i, s := range body {
		s.Walk(func(e *check.Expr) {
			if e.Op == check.Get {
				lastUse[e.Local] = i
			}
		})
	}
	for _, local := range b.outputs {
		lastUse[local] = len(body)
	}
	for i := 0; i < len(body); {
		n := b.outlineLength(body[i:], func(local *check.Local, after int) bool { return lastUse[local] > i+after })
		if n == 0 {
			b.block(body[i : i+1])
			i++
			continue
		}
		b.outline(body[i:i+n], func(local *check.Local) bool { return lastUse[local] >= i+n })
		i += n
	}
}

// outlineLength says how many rules to take: up to where no rolled number is
// needed any more, or several have been combined, or failing that, to the last that lets go of one.
func (b *builder) outlineLength(rules []*check.Stmt, isNeeded func(local *check.Local, after int) bool) (n int) {
	var rolled []*check.Local
	for i, s := range rules[:min(len(rules), longestOutline)] {
		if b.traced || s.Verb != check.Assign || s.Rule == nil || i == 0 && !s.Expr.Random {
			break
		}
		usesRoll, usesPool := s.Expr.Random, false
		s.Expr.Walk(func(e *check.Expr) {
			usesRoll, usesPool = usesRoll || slices.Contains(rolled, e.Local), usesPool || b.pooled[e.Local]
		})
		if usesPool { // what is learnt of an earlier pool must stay in its own slot
			break
		}
		before := len(rolled)
		rolled = slices.DeleteFunc(rolled, func(local *check.Local) bool { return !isNeeded(local, i) })
		if len(rolled) < before || i == 0 && s.Expr.Op != check.Dice && s.Expr.Op != check.Call {
			n = i + 1
		}
		if before-len(rolled) > 1 { // pairs of rolls have just become one number
			break
		}
		if usesRoll && s.Local.Type.Base == check.Number {
			rolled = append(rolled, s.Local)
		}
		if len(rolled) == 0 {
			break
		}
	}
	return n
}

func (b *builder) outline(rules []*check.Stmt, isNeeded func(*check.Local) bool) {
	c := b.capturing(rules[0].Expr)
	for _, s := range rules {
		c.own[s.Local] = true
	}
	for _, s := range rules {
		c.hoist(s.Expr)
		c.capture(s.Expr)
	}
	c.inner.block(rules)
	call, end := Step{Op: Call, Proc: c.inner.proc, Args: c.args, Span: rules[0].Span}, Step{Op: Return, Span: rules[0].Span}
	for _, s := range rules {
		if isNeeded(s.Local) {
			end.Args, call.Dests = append(end.Args, c.inner.bound[s.Local]), append(call.Dests, b.slotOf(s.Local))
			b.pooled[s.Local] = c.inner.pooled[s.Local]
		}
	}
	c.inner.emit(end)
	b.emit(call)
}

// A capturer gives an inner procedure, as arguments, what it reads of the outer one.
type capturer struct {
	outer, inner *builder
	own          map[*check.Local]bool // the inner one has these already
	args         []*Operand
}

func (b *builder) capturing(e *check.Expr) *capturer {
	inner := b.builder(&Proc{Name: b.rule, Span: e.Span, IsRandom: e.Random, Aside: -1})
	inner.hoisted = map[*check.Expr]*Operand{}
	return &capturer{outer: b, inner: inner, own: map[*check.Local]bool{}}
}

// hoist has the outer procedure work out the parts that are sure to be needed
// and owe nothing to the dice, so that only their values matter to the inner one.
func (c *capturer) hoist(e *check.Expr) {
	isOuter := !e.Random && !e.Type.Pool
	if isOuter {
		e.Walk(func(part *check.Expr) {
			isOuter = isOuter && (part.Op != check.Get || c.outer.bound[part.Local] != nil)
		})
	}
	switch {
	case e.Op == check.Const || e.Op == check.Get:
	case isOuter:
		c.args = append(c.args, c.outer.simple(c.outer.value(e)))
		c.inner.hoisted[e] = slotOperand(c.inner.newSlot())
	case e.Op == check.Choose || e.Op == check.Rolls || e.Op == check.Hold:
		c.hoist(e.Args[0])
	case e.Op == check.Apply || e.Op == check.Join || e.Op == check.Dice || e.Op == check.Call:
		for _, arg := range e.Args {
			c.hoist(arg)
		}
	}
}

func (c *capturer) capture(e *check.Expr) {
	b, local := c.outer, e.Local
	switch {
	case c.inner.hoisted[e] != nil:
		return
	case local == nil || c.own[local]:
	case e.Op != check.Get:
		c.own[local] = true
	default:
		if c.own[local], c.inner.pooled[local] = true, b.pooled[local]; b.pooled[local] {
			c.args = append(c.args, b.owned(poolRef{slot: b.bound[local].slot}, e.Span))
		} else {
			c.args = append(c.args, b.local(local, e.Span))
		}
		c.inner.slotOf(local)
	}
	for _, arg := range e.Args {
		if arg != nil {
			c.capture(arg)
		}
	}
}

// rolls makes a procedure of the formula that is worked out several times.
func (b *builder) rolls(e *check.Expr, faces bool) *Operand {
	count, formula := b.simple(b.value(e.Args[0])), e.Args[1]
	formula.Walk(func(part *check.Expr) { // a refused step's result ends the whole of what is asked
		if part.Op == check.Require && part.Args[0].Op == check.Get && b.missing != nil && b.bound[part.Args[0].Local] != nil {
			*b.missing = append(*b.missing, b.unless(b.bound[part.Args[0].Local], part.Span))
		}
	})
	c := b.capturing(formula)
	c.capture(formula)
	c.inner.muted = true
	c.inner.returning(&check.Expr{Op: check.Attempt, Span: formula.Span, Args: []*check.Expr{formula}}, false)
	return b.into(Step{Op: Rolls, Proc: c.inner.proc, Args: append([]*Operand{count}, c.args...), Faces: faces, Zero: e.Type.Zero(), Span: e.Span})
}
