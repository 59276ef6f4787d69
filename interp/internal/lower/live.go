package lower

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/optimise"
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

// A flowGraph has, for each step, the ways of getting to it.
type flowGraph [][]edge

type edge struct {
	from int
	set  []int
}

func newFlowGraph(steps []Step) flowGraph {
	g := make(flowGraph, len(steps))
	for i := range steps {
		edges(steps, i, func(to int, set []int) { g[to] = append(g[to], edge{i, set}) })
	}
	return g
}

// backFrom visits each step that can lead to one of some uses without setting a slot.
// It marks them in seen, which may have the marks of other slots.
func (g flowGraph) backFrom(uses []int, slot int, seen []int, visit func(step int)) {
	for todo := uses; len(todo) > 0; {
		i := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if seen[i] == slot+1 {
			continue
		}
		seen[i] = slot + 1
		visit(i)
		for _, e := range g[i] {
			if !slices.Contains(e.set, slot) {
				todo = append(todo, e.from)
			}
		}
	}
}

// FindLive fills in Live for each of a procedure's stops.
func (p *Program) FindLive(proc *Proc) {
	if proc.hasLive {
		return
	}
	steps, slots := proc.Steps()
	uses := make([][]int, slots)
	for i := range steps {
		steps[i].Live = nil
		for _, arg := range steps[i].Args {
			for _, slot := range arg.slots() {
				uses[slot] = append(uses[slot], i)
			}
		}
	}
	graph := newFlowGraph(steps)
	seen := make([]int, len(steps))
	findsDead := p.Passes.Use(optimise.DeadLocals)
	for slot := range uses {
		keep := func(i int) {
			p.Env.Meter.Spend(2)
			if steps[i].Op.IsStop() {
				p.Env.Meter.Spend(32)
				steps[i].Live = append(steps[i].Live, slot)
			}
		}
		if findsDead {
			graph.backFrom(uses[slot], slot, seen, keep)
			continue
		}
		for i := range steps {
			keep(i)
		}
	}
	proc.hasLive = true
}

// LastReads gives, for each slot of the state, the last step of Main from which it may still be read, or -1.
func (p *Program) LastReads() []int {
	steps, _ := p.Main.Steps()
	if !p.Passes.IsOn(optimise.DeadFields) {
		return slices.Repeat([]int{len(steps)}, p.Plan.Slots)
	}
	// Steps jump back only in loops, so the last use of a field stands for any before it.
	lastUse := map[*check.Field]int{}
	called := map[*Proc]bool{}
	for i := range slices.Backward(steps) {
		eachField(steps[i:i+1], called, func(f *check.Field) { lastUse[f] = max(lastUse[f], i) })
	}
	last := slices.Repeat([]int{-1}, p.Plan.Slots)
	for f, use := range lastUse {
		end := loopEnd(steps, use)
		if f.Kind == nil {
			last[f.Slot] = end
			continue
		}
		for _, who := range p.Plan.Characters {
			if who.Kind == f.Kind.Name {
				last[who.Slot(f.Slot)] = end
			}
		}
	}
	return last
}

// loopEnd returns the last step of the outermost loop around a step, or the step itself.
func loopEnd(steps []Step, at int) int {
	for i, step := range slices.Backward(steps[at:]) {
		if (step.Op == Jump || step.Op == Again) && step.Target <= at {
			return at + i
		}
	}
	return at
}

// eachField visits the fields that some steps read, and those of procedures that are not yet in called.
func eachField(steps []Step, called map[*Proc]bool, visit func(*check.Field)) {
	for todo := [][]Step{steps}; len(todo) > 0; todo = todo[1:] {
		for i := range todo[0] {
			step := &todo[0][i]
			for _, arg := range step.Args {
				for _, f := range arg.fields {
					visit(f)
				}
			}
			if step.Proc != nil && !called[step.Proc] {
				called[step.Proc] = true
				inner, _ := step.Proc.Steps()
				todo = append(todo, inner)
			}
		}
	}
}
