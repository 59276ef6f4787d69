package lower

import (
	"slices"

	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib/budget"
)

// Worlds that differ only in what will never be read again are the same world.
// This file finds what may still be read, of the frame and of the fields.

// edges calls visit for each step that can follow step i, with the slots that
// are set on the way there.
func edges(steps []Step, i int, visit func(to int, set []int)) {
	switch step := &steps[i]; step.Op {
	case Return, Refuse:
	case Jump, Again:
		visit(step.Target, nil)
	case Unless, IfGiven, Next:
		visit(step.Target, nil)
		visit(i+1, step.Dests)
	case Fold:
		visit(step.Target, step.Dests)
		visit(i+1, step.Dests)
	case Do:
		visit(step.Target, step.Dests[:1])
		visit(i+1, step.Dests[1:])
	case Switch:
		for _, target := range step.Targets {
			visit(target, step.Dests)
		}
		visit(i+1, step.Dests)
	default:
		visit(i+1, step.Dests)
	}
}

// FindLive fills in Live for each stop.
func (p *Proc) FindLive(meter *budget.Meter) {
	if p.hasLive {
		return
	}
	type edge struct {
		from int
		set  []int
	}
	steps, slots := p.Steps()
	before, uses := make([][]edge, len(steps)), make([][]int, slots)
	for i := range steps {
		steps[i].Live = nil
		edges(steps, i, func(to int, set []int) { before[to] = append(before[to], edge{i, set}) })
		for _, arg := range steps[i].Args {
			for _, slot := range arg.slots() {
				uses[slot] = append(uses[slot], i)
			}
		}
	}
	seen := make([]int, len(steps))
	for slot, todo := range uses {
		for len(todo) > 0 {
			i := todo[len(todo)-1]
			if todo = todo[:len(todo)-1]; seen[i] == slot+1 {
				continue
			}
			if seen[i] = slot + 1; steps[i].Op.IsStop() {
				meter.Spend(32)
				steps[i].Live = append(steps[i].Live, slot)
			}
			for _, e := range before[i] {
				if meter.Spend(1); !slices.Contains(e.set, slot) {
					todo = append(todo, e.from)
				}
			}
		}
	}
	p.hasLive = true
}

// A fieldRead is a place in Main where a field is read, or a procedure called.
type fieldRead struct {
	field  *check.Field
	callee *Proc
	step   int
}

func (b *builder) noteRead(read fieldRead) {
	if b.proc == b.Main {
		read.step = b.here()
		b.readsAt = append(b.readsAt, read)
	}
}

// extendReads counts what a loop reads as read until its end.
func (b *builder) extendReads(head int) {
	for i := len(b.readsAt) - 1; b.proc == b.Main && i >= 0 && b.readsAt[i].step >= head; i-- {
		b.readsAt[i].step = b.here()
	}
}

// LastReads gives, for each slot of the state, the last step of Main that may read it, or -1.
func (p *Program) LastReads() []int {
	p.Main.Steps()
	last, seen := map[*check.Field]int{}, map[*Proc]bool{}
	for _, read := range slices.Backward(p.readsAt) {
		// An expression may be put off past the rolls that are lowered after it, but never past a step.
		step := p.nextStatement(read.step)
		fields := []*check.Field{read.field}
		for todo := []*Proc{read.callee}; len(todo) > 0; todo = todo[1:] {
			if proc := todo[0]; proc != nil && !seen[proc] {
				proc.Steps()
				seen[proc], fields, todo = true, append(fields, proc.fields...), append(todo, proc.callees...)
			}
		}
		for _, f := range fields {
			if f != nil {
				last[f] = max(last[f], step)
			}
		}
	}
	steps := slices.Repeat([]int{-1}, p.Plan.Slots)
	for f, step := range last {
		if f.Kind == nil {
			steps[f.Slot] = step
		}
		for _, who := range p.Plan.Characters {
			if f.Kind != nil && who.Kind == f.Kind.Name {
				steps[who.Base+f.Slot] = step
			}
		}
	}
	return steps
}

// nextStatement finds the first step from here on that uses up what was lowered before it.
func (p *Program) nextStatement(from int) int {
	steps := p.Main.steps
	for from < len(steps)-1 && steps[from].Op != Do && steps[from].Op != Store && steps[from].Op != Return {
		from++
	}
	return from
}
