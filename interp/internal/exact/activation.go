package exact

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib/value"
)

// An activation is one call of a procedure, in all its worlds at once.
type activation struct {
	engine  *Engine
	machine *machine.Machine
	env     *lower.Env
	meter   *budget.Meter
	calc    *dist.Calc

	proc    *lower.Proc
	steps   []lower.Step
	frame   []value.Value
	isMain  bool
	reach   float64
	waiting []*frontier // by step; those that have ended come after the last

	// stored has the slots of the state that any world has changed, and original what they held.
	stored   []int
	original []value.Value
	journal  int
	results  int
	// The world in the frame last waited at fromStep, with these live values.
	from     []value.Value
	fromStep int

	// foreseen has the outcomes of its first stop, if they have been found already.
	foreseen *outcomes

	lap lap
	// straight has the loops whose worlds were found not to recur.
	straight []*lower.Step

	hasMade bool // some world has made a character
	isCut   bool
	isShort bool // a recursion was cut short
	// rounding adds up, over the steps so far, the most that floating point has done to any world's outcomes.
	rounding float64
}

func (e *Engine) activate(proc *lower.Proc, args []value.Value, reach float64) (a *activation) {
	e.meter.Spend(40 + proc.Slots)
	if last := len(e.ended) - 1; last >= 0 {
		a = e.ended[last]
		e.ended = e.ended[:last]
	} else {
		a = new(activation)
	}
	*a = activation{
		engine: e, machine: e.machine, env: e.env, meter: e.meter, calc: e.calc,
		proc: proc, steps: proc.Steps, frame: append(a.frame[:0], make([]value.Value, proc.Slots)...),
		waiting: a.waiting[:0], stored: a.stored[:0], original: a.original[:0],
		isMain: proc == e.program.Main, reach: reach, journal: len(e.machine.Journal),
	}
	copy(a.frame, args)
	return a
}

// end lets its memory be used again. Keys and outcomes hold copies of what was in it.
func (a *activation) end() { a.engine.ended = append(a.engine.ended, a) }

// advance runs the world that is in the frame to its next stop.
func (a *activation) advance(pc int) int {
	a.env.Locals = a.frame
	a.machine.Aside = a.proc.Aside
	a.machine.Shift = 0
	for isDone := true; isDone; {
		pc, isDone = a.step(pc)
	}
	return pc
}

// step carries out the one at pc, unless it is a stop. A call that rolls nothing is none.
func (a *activation) step(pc int) (next int, isDone bool) {
	step := &a.steps[pc]
	if step.Op != lower.Call || !step.Proc.IsPure || step.Proc.Function == nil {
		return a.machine.Step(step, pc)
	}
	var room [8]value.Value
	args := a.appendArgs(room[:0], step)
	if slices.ContainsFunc(args, machine.IsUnseen) || !a.engine.program.Passes.Use(optimise.PureCalls) {
		return pc, false
	}
	a.frame[step.Dests[0]] = a.engine.player.Pure(step, args)
	return pc + 1, true
}

func (a *activation) appendArgs(args []value.Value, step *lower.Step) []value.Value {
	for _, arg := range step.Args {
		args = append(args, a.env.Eval(arg))
	}
	return args
}

// restore puts a world into the frame and the state.
func (a *activation) restore(c *frontier, i int) {
	key, live := c.index.Key(i), a.steps[c.pc].Live
	for j, slot := range live {
		a.frame[slot] = key[j]
	}
	a.from = key[:len(live)]
	a.fromStep = c.pc
	a.restoreStored(key[len(live):])
	a.env.Locals = a.frame
	if a.engine.retracing {
		a.engine.trail = c.trails[i]
	}
}

func (a *activation) restoreStored(values []value.Value) {
	a.meter.Spend(len(a.stored))
	for j, slot := range a.stored {
		if j < len(values) && values[j] != nil {
			a.env.State[slot] = values[j]
		} else {
			a.env.State[slot] = a.original[j]
		}
	}
}

// capture returns the key of the world in the frame, which has stopped at a
// step, and where it is to wait. With a tag, the world has ended that way.
func (a *activation) capture(pc int, tag value.Value) (key []value.Value, at int) {
	isStirred := a.noteStores()
	if tag == nil && a.hasMade && a.compactsAt(pc) && (isStirred || !a.staysCompact(pc)) {
		a.compact(pc)
	}
	key = a.engine.key[:0]
	at = len(a.steps)
	switch step := &a.steps[pc]; {
	case tag != nil:
		key = append(key, tag)
	case step.Op == lower.Refuse:
		key = append(key, a.env.Eval(step.Args[0]))
	case step.Op == lower.Return:
		key = append(key, done)
		a.results = len(step.Args)
		for _, arg := range step.Args {
			key = append(key, a.env.Eval(arg))
		}
	default:
		for _, slot := range step.Live {
			key = append(key, a.frame[slot])
		}
		at = pc
	}
	if at == pc || key[0] == done && !a.isMain {
		key = a.appendStored(key, pc)
	}
	a.engine.key = key
	return key, at
}

// noteStores takes in the slots that the machine has written, and reports whether a character may have been in any.
func (a *activation) noteStores() (isStirred bool) {
	for _, write := range a.machine.Journal[a.journal:] {
		a.meter.Spend(len(a.stored) / 16)
		if !slices.Contains(a.stored, write.Slot) {
			a.stored = append(a.stored, write.Slot)
			a.original = append(a.original, write.Value)
			a.hasMade = a.hasMade || write.Slot == a.engine.program.Plan.Rules.Top.Slot
		}
		if a.hasMade && !isStirred {
			isStirred = write.Value == nil || mayRefer(write.Value) || mayRefer(a.env.State[write.Slot])
		}
	}
	a.machine.Journal = a.machine.Journal[:a.journal]
	return isStirred
}

// isDead reports whether nothing will read a slot from a step on.
func (a *activation) isDead(slot, pc int) bool {
	lastReads := a.engine.program.LastReads
	return a.isMain && slot < len(lastReads) && lastReads[slot] < pc
}

// appendStored adds what the world has changed, with nil for what it has not,
// or what Main will not read again.
func (a *activation) appendStored(key []value.Value, pc int) []value.Value {
	fixed := len(key)
	state, original := a.env.State, a.original
	for j, slot := range a.stored {
		v := state[slot]
		switch {
		case a.isDead(slot, pc):
			a.engine.program.Passes.Fire(optimise.DeadFields)
			v = nil
		case value.Same(v, original[j]):
			v = nil
			if !a.isMain { // "unchanged" may hold only for this starting value
				a.env.Reads.Mark(slot)
			}
		}
		key = append(key, v)
	}
	for len(key) > fixed && key[len(key)-1] == nil {
		key = key[:len(key)-1]
	}
	return key
}

var unit = dist.Point(0, dist.One)

// finish follows the one world in the frame, which is at a stop, to all its ends.
func (a *activation) finish(pc int) *outcomes {
	key, at := a.capture(pc, nil)
	a.arrive(key, at, unit, dist.One, dist.One)
	a.flow(-1, len(a.steps))
	a.restoreStored(nil)
	ends := &outcomes{total: dist.One, results: a.results, stored: slices.Clone(a.stored), isCut: a.isCut}
	ends.rounding = a.rounding
	if a.isShort {
		ends.reach = a.reach
	}
	if len(a.waiting) == 0 {
		return ends
	}
	c := a.waiting[0]
	a.round(c)
	defer a.engine.retire(c)
	for i, weight := range c.weights {
		// Rare outcomes go too, or a recursion's would double at each level.
		if a.isShort && a.engine.isNegligible(a.reach*weight.Chance(c.total)) {
			c.weights[i].Clear()
		} else if len(weight.Weights) > 1 { // a loop that never ends has its total still aside
			c.weights[i] = dist.Point(0, weight.Sum())
		}
	}
	ends.total = c.total
	if !a.isMain {
		ends.total = a.calc.Reduce(c.weights, c.total)
	}
	keys := c.index.Keys()
	ends.keys = keys[:0]
	ends.weights = make([]*big.Int, 0, len(c.weights))
	for i, weight := range c.weights {
		if len(weight.Weights) > 0 {
			ends.keys = append(ends.keys, keys[i])
			ends.weights = append(ends.weights, &weight.Weights[0])
			if a.engine.retracing {
				ends.trails = append(ends.trails, c.trails[i])
			}
		}
	}
	clear(c.weights) // which the outcomes now own
	return ends
}
