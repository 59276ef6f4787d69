package exact

// This file runs the step at one place, and gives what follows as nodes of the diagram.

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/explore"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// A decision is a choice at one place.
type decision struct {
	lower.Offer
	place int32
}

// Trace implements explore.Tracer.
func (t *tracer) Trace(place int32, path *explore.Path) (reads []int, next explore.Node) {
	c := t.load(place)
	t.retrace(path)
	reads = c.env.Reads.During(func() { next = t.run(c, place) })
	if !c.touches[c.pc] {
		return nil, next
	}
	return slices.DeleteFunc(reads, func(slot int) bool { return t.isFixed[slot] }), next
}

func (t *tracer) run(c cursor, place int32) explore.Node {
	step := &c.steps[c.pc]
	if step.Op == lower.Decide || step.Op == lower.Do && step.Proc.MayChoose && !step.IsTrial() {
		if at := slices.IndexFunc(step.Live, func(slot int) bool { return machine.IsUnseen(c.frame[slot]) }); at >= 0 {
			return t.reveal(c, place, step.Live[at])
		}
	}
	switch {
	case step.Op == lower.Chain || step.Op == lower.Best:
		return t.settle(c.at(c.pc + 1))
	case step.Op == lower.Decide:
		return t.decide(c, place)
	case step.Op == lower.Do && t.enters(step):
		return t.call(c)
	case step.Op == lower.Return || step.Op == lower.Refuse:
		return t.leave(c)
	}
	written, total := len(c.machine.Journal), t.totalOf(c)
	c.machine.Shift = 0
	c.machine.Aside = -1
	if total >= 0 {
		c.machine.Aside = t.totals[total]
	}
	next, isDone := c.step(c.pc)
	shift := c.machine.Shift
	switch {
	case shift != 0:
		return t.space.Add(total, shift, t.settle(c.at(next)))
	case isDone:
		return t.afterWrites(c.at(next), written)
	}
	o := c.outcomesOf(step, c.reach)
	return t.branch(place, o, func(j int) explore.Node {
		next, tag := c.take(o, j, c.pc)
		if tag != nil {
			return explore.Endless
		}
		return t.afterWrites(c.at(next), written)
	})
}

// afterWrites turns what has just been written into stores, and leaves the state as it was before.
func (t *tracer) afterWrites(c cursor, written int) explore.Node {
	var changes []explore.Change
	var before []value.Value
	for _, write := range c.machine.Journal[written:] {
		changes = append(changes, explore.Change{Slot: write.Slot, Value: c.env.State[write.Slot]})
		if c.keepsUndo() {
			c.env.Reads.Mark(write.Slot)
			before = append(before, value.Int(int64(write.Slot)), write.Value)
		}
	}
	c.machine.Undo(written)
	c.undo = withOlder(c.undo, before)
	next := t.settle(c)
	for _, change := range changes {
		next = t.space.Store(change, next)
	}
	return next
}

// withOlder adds to an undo each pair of a slot and a value, unless it has what the slot held earlier still.
func withOlder(undo *value.List, pairs []value.Value) *value.List {
	if len(pairs) == 0 {
		return undo
	}
	all := slices.Clone(undo.Items)
	for pair := range slices.Chunk(pairs, 2) {
		isKnown := false
		for known := range slices.Chunk(all, 2) {
			isKnown = isKnown || known[0].Same(pair[0])
		}
		if !isKnown {
			all = append(all, pair...)
		}
	}
	return value.NewList(all)
}

// branch follows each of some outcomes from a place. Those that come to the same node are one branch.
func (t *tracer) branch(place int32, o *outcomes, follow func(j int) explore.Node) explore.Node {
	if o.rounding > 0 { // a loop may come here any number of times, so there would be no bound
		budget.Abort(budget.ErrSpent)
	}
	e := t.root.engine
	t.root.isShort = t.root.isShort || o.reach > 0
	var branches []explore.Branch
	var trails []*trail
	places := map[explore.Node]int{}
	lost, before := new(big.Int).Set(o.total), e.trail
	forecast := t.root.newForecast(len(o.keys))
	for j, weight := range o.weights {
		t.root.count(&forecast)
		t.load(place)
		e.trail = before
		next := follow(j)
		lost.Sub(lost, weight)
		if at, isKnown := places[next]; isKnown {
			branches[at].Weight = new(big.Int).Add(branches[at].Weight, weight)
			continue
		}
		places[next] = len(branches)
		branches = append(branches, explore.Branch{Next: next, Weight: weight})
		if e.retracing {
			trails = append(trails, e.trail)
		}
	}
	if lost.Sign() > 0 {
		branches = append(branches, explore.Branch{Next: explore.Lost, Weight: lost})
		trails = append(trails, nil)
	}
	node := t.space.Chance(branches, o.total)
	if e.retracing && len(branches) > 1 {
		t.trails[node] = trails
	}
	return node
}

// reveal looks at all of a pool, since whoever chooses has seen it, and comes back to the same step.
func (t *tracer) reveal(c cursor, place int32, slot int) explore.Node {
	at := reveal{&c.steps[c.pc], slot}
	if c.engine.reveals[at] == nil {
		c.engine.reveals[at] = lower.Reveal(slot, at.before)
	}
	step := c.engine.reveals[at]
	o := c.outcomesOf(step, c.reach)
	return t.branch(place, o, func(j int) explore.Node {
		c.learn(step, o.keys[j][1:])
		return t.nodeAt(c)
	})
}

// A reveal is a pool that is looked at before a step.
type reveal struct {
	before *lower.Step
	slot   int
}

func (t *tracer) decide(c cursor, place int32) explore.Node {
	step := &c.steps[c.pc]
	offer := lower.Must(lower.NewOffer(step.Choice, c.appendArgs(nil, step))).At(step.Span)
	take := func(option value.Value) explore.Node {
		t.load(place)
		c.frame[step.Dests[0]] = option
		return t.settle(c.at(c.pc + 1))
	}
	if offer.Given >= 0 {
		label := offer.Label(offer.Options[0])
		isOwn := !c.engine.program.Plan.Aim.IsOpposed(offer.Chooser)
		if offer.Open != nil && isOwn && !slices.Contains(t.forced[offer.Name], label) {
			t.forced[offer.Name] = append(t.forced[offer.Name], label)
		}
		return take(offer.Options[offer.Given])
	}
	t.choices = append(t.choices, decision{offer, place})
	return t.space.Choice(int32(len(t.choices)-1), lang.Each(offer.Options, take))
}

func (t *tracer) call(c cursor) explore.Node {
	step := &c.steps[c.pc]
	args := c.appendArgs(nil, step)
	for _, slot := range step.Live { // calls are alike to their caller if what it needs afterwards is
		_, isNeeded := slices.BinarySearch(c.steps[c.pc+1].Live, slot)
		if _, isNeededIfRefused := slices.BinarySearch(c.steps[step.Target].Live, slot); !isNeeded && !isNeededIfRefused {
			c.frame[slot] = nil
		}
	}
	caller := t.placeOf(c)
	callee := cursor{routine: t.routineOf(step.Proc), isGuarded: c.at(c.pc + 1).keepsUndo()}
	clear(callee.frame[copy(callee.frame, args):])
	return t.space.Call(caller, t.settle(callee))
}

// leave ends an action. A return is its undo, and then a key as outcomes have them.
func (t *tracer) leave(c cursor) explore.Node {
	step := &c.steps[c.pc]
	key := c.appendArgs([]value.Value{c.undo, done}, step)
	if step.Op == lower.Refuse {
		key = []value.Value{value.Empty, key[2]}
	}
	at, isNew := t.add(&t.returns, key)
	if isNew {
		t.backs = append(t.backs, t.space.Return(at))
	}
	next := t.backs[at]
	if step.Op == lower.Refuse {
		for pair := range slices.Chunk(c.undo.Items, 2) {
			slot, _ := value.Whole(pair[0])
			next = t.space.Store(explore.Change{Slot: int(slot), Value: pair[1]}, next)
		}
	}
	return next
}

// Resume implements explore.Tracer.
func (t *tracer) Resume(place, returned int32, path *explore.Path) explore.Node {
	c := t.load(place)
	key := t.returns.Key(int(returned))
	t.retrace(path)
	ending := &outcomes{keys: [][]value.Value{key[1:]}, results: len(key) - 2}
	c.pc, _ = c.take(ending, 0, c.pc)
	c.undo = withOlder(c.undo, key[0].(*value.List).Items)
	return t.settle(c)
}

// retrace gives the engine the last rolls of a path as its trail.
func (t *tracer) retrace(path *explore.Path) {
	const most = 20
	e := t.root.engine
	if !e.retracing {
		return
	}
	var rolls []*trail
	for ; path.Node != 0 && len(rolls) < most; path = path.Before {
		rolls = append(rolls, t.trails[path.Node][path.Branch])
	}
	e.trail = nil
	if path.Node == 0 {
		e.trail = t.worlds.trails[path.Branch]
	}
	for _, roll := range slices.Backward(rolls) {
		if roll != nil {
			e.trail = &trail{before: e.trail, within: roll.within, step: roll.step, result: roll.result}
		}
	}
}
