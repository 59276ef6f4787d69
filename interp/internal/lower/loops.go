package lower

// This file lowers steps and the loops around them.

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// A loop is one that is being lowered.
type loop struct {
	// wasted is the slot for how this repetition has gone: none until an action is
	// tried, yes while all have been refused, and no once one was carried out.
	wasted       int
	untilRefused bool
	refusals     []int // jumps to take when one comes
}

var (
	wastedUnlessDone = &stdlib.Func{Name: "unless done", IsQuick: true, One: func(v value.Value) (value.Value, error) {
		return value.Bool(v != value.No), nil
	}}
	isNotWasted = &stdlib.Func{Name: "not wasted", IsQuick: true, One: func(v value.Value) (value.Value, error) {
		return value.Bool(v != value.Yes), nil
	}}
)

func (b *builder) do(s *check.Stmt) {
	step := s.Step
	exprs := step.Args
	if step.Actor != nil {
		exprs = append([]*check.Expr{step.Actor}, exprs...)
	}
	args := b.values(exprs)
	why := b.newSlot()
	dests := []int{why}
	for _, result := range step.Action.Results {
		slot := why // if nothing reads it
		if i := slices.IndexFunc(step.Outputs, func(o check.Output) bool { return o.From == result }); i >= 0 {
			slot = b.slotOf(step.Outputs[i].To)
		}
		dests = append(dests, slot)
	}
	refused := b.emit(Step{Op: Do, Proc: b.compiler.action(step.Action), Args: args, Dests: dests, Span: s.Span, Stmt: s})
	b.noteRan(step, yes)
	for _, l := range b.loops {
		b.move(l.wasted, no)
	}
	b.block(s.Body)
	end := b.emit(Step{Op: Jump})

	b.land(refused)
	b.noteRan(step, no)
	for _, o := range step.Outputs {
		b.move(b.slotOf(o.To), none)
	}
	for _, l := range b.loops {
		b.move(l.wasted, apply(wastedUnlessDone, s.Span, slotOperand(l.wasted)))
	}
	b.refused(slotOperand(why), s)
	b.land(end)
}

func (b *builder) noteRan(step *check.Step, ran *Operand) {
	if step.Ran != nil {
		b.move(b.slotOf(step.Ran), ran)
	}
}

// refused lowers what follows a refusal: it ends the nearest `until refused`,
// or refuses the action that it is in, or in a command is noted and passed over.
func (b *builder) refused(why *Operand, s *check.Stmt) {
	for _, l := range slices.Backward(b.loops) {
		if l.untilRefused {
			l.refusals = append(l.refusals, b.emit(Step{Op: Jump}))
			return
		}
	}
	if b.proc == b.Main {
		b.move(b.refusals, apply(addRefusal, s.Span, slotOperand(b.refusals), why))
	} else {
		b.emit(Step{Op: Refuse, Args: []*Operand{why}, Span: s.Span})
	}
}

func (b *builder) repeat(s *check.Stmt) {
	spec := s.Loop
	head, back := b.loopHead(s)
	exits := []int{head}
	l := &loop{wasted: b.copied(none).slot, untilRefused: spec.UntilRefused}
	b.loops = append(b.loops, l)
	b.block(s.Body)
	b.loops = b.loops[:len(b.loops)-1]
	wasted := b.countTry(l, s)
	if spec.In != nil { // a `for` goes on past a refusal
		b.land(wasted)
	} else {
		exits = append(exits, wasted)
	}
	if spec.Until != nil {
		muted := b.muted
		b.muted = true
		notYet := b.unless(b.isYes(spec.Until), spec.Until.Span)
		b.muted = muted
		exits = append(exits, b.emit(Step{Op: Jump}))
		b.land(notYet)
	}
	b.emit(Step{Op: back, Target: head, Span: s.Span})
	if l.refusals != nil {
		b.land(l.refusals...)
		exits = append(exits, b.countTry(l, s))
	}
	b.land(exits...)
}

// countTry counts a repetition, and returns the jump that is taken instead if it was wasted.
func (b *builder) countTry(l *loop, s *check.Stmt) (wasted int) {
	wasted = b.unless(apply(isNotWasted, s.Span, slotOperand(l.wasted)), s.Span)
	if s.Loop.Tries != nil {
		b.add(b.slotOf(s.Loop.Tries), one, s.Span)
	}
	return wasted
}

// loopHead lowers the top of a loop, which jumps when the loop is over, and says how to get back to it.
func (b *builder) loopHead(s *check.Stmt) (head int, back Op) {
	switch spec := s.Loop; {
	case spec.In != nil:
		list := b.simple(b.value(spec.In))
		index := b.copied(zero)
		dests := []int{b.slotOf(spec.For), index.slot}
		return b.emit(Step{Op: Next, Args: []*Operand{list, index}, Dests: dests, Span: spec.In.Span}), Again
	case spec.Times != nil:
		left := b.into(Step{Op: Count, Args: []*Operand{b.value(spec.Times)}, Text: "times", Span: spec.Times.Span})
		head = b.unless(operate(">", s.Span, left, zero), s.Span)
		b.move(left.slot, operate("-", s.Span, left, one))
		return head, Again
	}
	return b.emit(Step{Op: Chain, Span: s.Span}), Jump
}
