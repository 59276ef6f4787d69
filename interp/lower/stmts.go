package lower

import (
	"slices"

	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

func (b *builder) block(stmts []*check.Stmt) {
	for _, s := range stmts {
		if !b.needs.runs(s) {
			continue
		}
		if s.Rule != nil {
			b.rule = s.Rule.Name.String()
		} else if s.Verb == check.Store && b.proc == b.Main {
			b.rule = s.Field.Name
		}
		isShown := b.shows(s)
		if isShown {
			b.emit(Step{Op: Begin, Stmt: s})
		}
		b.statement(s)
		if isShown {
			b.emit(Step{Op: End})
		}
	}
}

// shows reports whether the trace has an event for a statement.
func (b *builder) shows(s *check.Stmt) bool { return b.traced && (s.Rule != nil || s.Syntax != nil) }

// settle tells the trace what a rule or its condition came to.
func (b *builder) settle(s *check.Stmt, o *Operand) *Operand {
	if b.shows(s) {
		o = b.simple(o)
		b.emit(Step{Op: Settle, Args: []*Operand{o}})
	}
	return o
}

func (b *builder) statement(s *check.Stmt) {
	switch s.Verb {
	case check.Assign:
		faces := b.needs.faces(s.Local)
		v := b.settle(s, b.either(s.Expr, faces))
		b.move(b.slotOf(s.Local), v)
		if b.pooled[s.Local] = faces; b.tallies != nil {
			b.tally(s.Local).isRead = len(b.loops) > 0 // starting again is as bad as being read
		}
	case check.Store:
		if !b.needs.keeps(s) { // only its range is checked
			b.copied(b.value(s.Expr))
			return
		}
		args := b.values([]*check.Expr{s.Expr, s.Owner})
		b.emit(Step{Op: Store, Field: s.Field, Args: []*Operand{b.stored(s, args[0]), args[1]}, Span: s.Span})
	case check.Forget:
		b.emit(Step{Op: Store, Field: s.Field, Args: []*Operand{none, constantOperand(nil)}})
	case check.Tally:
		b.add(s.Local, b.value(s.Expr), s)
	case check.Say:
		b.emit(Step{Op: Say, Args: []*Operand{b.value(s.Expr)}, Span: s.Span})
	case check.Refuse:
		varies := s.Expr.Op != check.Const
		refusal := &stdlib.Func{One: func(v value.Value) (value.Value, error) { return &Refusal{s.Span, v.String(), varies}, nil }}
		b.emit(Step{Op: Refuse, Args: []*Operand{b.Env.apply(refusal, s.Span, b.value(s.Expr))}, Span: s.Span})
	case check.Stop:
		b.finish(s.Span)
	case check.If:
		condition := b.settle(s, b.value(s.Expr))
		if condition.constant == value.Yes {
			b.block(s.Body)
			return
		}
		skip := b.unless(condition, s.Expr.Span)
		b.block(s.Body)
		b.land(skip)
	case check.Do:
		b.do(s)
	case check.Repeat:
		b.repeat(s)
	}
}

// A tally is a total or a count of tries in Main.
type tally struct {
	order  int // 0 until something adds to it
	isRead bool
	isWide bool
}

func (b *builder) tally(local *check.Local) *tally {
	if b.tallies[local] == nil {
		b.tallies[local] = &tally{}
	}
	return b.tallies[local]
}

func (b *builder) add(local *check.Local, amount *Operand, s *check.Stmt) {
	slot := b.slotOf(local)
	if b.emit(Step{Op: Tally, Args: []*Operand{amount, slotOperand(slot)}, Dests: []int{slot}, Span: s.Span}); b.tallies != nil {
		t := b.tally(local)
		t.order, t.isWide = b.here(), s.Verb == check.Tally && s.Expr.Args[0].Type.Base != check.YesNo
	}
}

// chooseAside picks the total that would split the most worlds.
func (b *builder) chooseAside() {
	var best *tally
	for local, t := range b.tallies {
		if t.order > 0 && !t.isRead && (best == nil || t.isWide && !best.isWide || t.isWide == best.isWide && t.order < best.order) {
			best, b.Main.Aside = t, b.slotOf(local)
		}
	}
}

// A loop is one that is being lowered.
type loop struct {
	acted        int // the slot for whether this repetition has done anything
	untilRefused bool
	refusals     []int // jumps to take when one comes
}

func (b *builder) do(s *check.Stmt) {
	step := s.Step
	exprs := step.Args
	if step.Actor != nil {
		exprs = append([]*check.Expr{step.Actor}, exprs...)
	}
	args := b.values(exprs)
	why := b.newSlot()
	dests := []int{why}
	var kept []int
	for _, from := range b.Outputs(step.Action) {
		i := slices.IndexFunc(step.Outputs, func(o check.Output) bool { return o.From == from && b.needs.has(need{local: o.To}) })
		if i < 0 {
			dests = append(dests, why) // nothing reads it
			continue
		}
		to := step.Outputs[i].To
		b.pooled[to] = b.exportsFaces(from)
		dests, kept = append(dests, b.slotOf(to)), append(kept, b.slotOf(to))
	}
	refused := b.emit(Step{Op: Do, Proc: b.Program.action(step.Action), Args: args, Dests: dests, Span: s.Span, Stmt: s})
	ran := func(o *Operand) {
		if b.needs.has(need{local: step.Ran}) {
			b.move(b.slotOf(step.Ran), o)
		}
	}
	ran(yes)
	for _, l := range b.loops {
		b.move(l.acted, yes)
	}
	b.block(s.Body)
	end := b.emit(Step{Op: Jump})
	b.land(refused)
	ran(no)
	for _, slot := range kept {
		b.move(slot, none)
	}
	b.refused(slotOperand(why), s)
	b.land(end)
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
	if b.proc != b.Main {
		b.emit(Step{Op: Refuse, Args: []*Operand{why}, Span: s.Span})
		return
	}
	first := slotOperand(b.refusal)
	b.move(b.refusal, b.Env.choose(s.Span, b.Env.apply(stdlib.Operators["=="], s.Span, first, none), why, first))
}

func (b *builder) repeat(s *check.Stmt) {
	spec := s.Loop
	l := &loop{acted: b.newSlot(), untilRefused: spec.UntilRefused}
	head, exits, back := b.loopHead(s)
	b.move(l.acted, no)
	b.loops = append(b.loops, l)
	b.block(s.Body)
	b.loops = b.loops[:len(b.loops)-1]
	countTry := func() int {
		idle := b.unless(slotOperand(l.acted), s.Span)
		if b.needs.has(need{local: spec.Tries}) {
			b.add(spec.Tries, one, s)
		}
		return idle
	}
	if idle := countTry(); spec.In != nil {
		b.land(idle)
	} else {
		exits = append(exits, idle)
	}
	if spec.Until != nil {
		muted := b.muted
		b.muted = true
		notYet := b.unless(b.isYes(spec.Until), spec.Until.Span)
		exits, b.muted = append(exits, b.emit(Step{Op: Jump})), muted
		b.land(notYet)
	}
	b.emit(Step{Op: back, Target: head, Span: s.Span})
	if b.land(l.refusals...); l.refusals != nil {
		exits = append(exits, countTry())
	}
	b.land(exits...)
	if len(b.loops) == 0 {
		b.extendReads(head)
	}
}

// loopHead lowers the top of a loop, and says how to get back to it.
func (b *builder) loopHead(s *check.Stmt) (head int, exits []int, back Op) {
	switch spec := s.Loop; {
	case spec.In != nil:
		list, index := b.simple(b.value(spec.In)), b.copied(zero)
		head = b.emit(Step{Op: Next, Args: []*Operand{list, index}, Dests: []int{b.slotOf(spec.For), index.slot}, Span: spec.In.Span})
		return head, []int{head}, Again
	case spec.Times != nil:
		left := b.into(Step{Op: Count, Args: []*Operand{b.value(spec.Times)}, Text: "times", Span: spec.Times.Span})
		head = b.unless(b.Env.apply(stdlib.Operators[">"], s.Span, left, zero), s.Span)
		b.move(left.slot, b.Env.apply(stdlib.Operators["-"], s.Span, left, one))
		return head, []int{head}, Again
	}
	head = b.emit(Step{Op: Chain, Span: s.Span})
	return head, []int{head}, Jump
}
