package exact

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib/value"
)

// A crowd is the worlds that wait at one step. A world's key is the live slots
// of its frame, then what it has stored. Its weight is spread over the total
// that is kept aside, so that the total splits no worlds.
type crowd struct {
	pc      int
	index   value.Index
	weights []dist.Poly
	total   *big.Int
	trails  []*trail
	bytes   int

	// batch is the denominator that newcomers last came with, and scale brings that up to total.
	batch, scale *big.Int
}

// An activation is one call of a procedure, in all its worlds at once.
type activation struct {
	*Engine
	proc    *lower.Proc
	steps   []lower.Step
	frame   []value.Value
	isMain  bool
	reach   float64
	waiting []*crowd // by step; those that have ended come after the last

	// stored has the slots of the state that any world has changed, and original what they held.
	stored   []int
	original []value.Value
	journal  int
	results  int
	isCut    bool
	isShort  bool // a recursion was cut short
}

func (e *Engine) activate(proc *lower.Proc, args []value.Value, reach float64) *activation {
	e.Program.FindLive(proc)
	steps, slots := proc.Steps()
	e.Meter.Spend(40 + slots)
	a := &activation{Engine: e, proc: proc, steps: steps, frame: make([]value.Value, slots), isMain: proc == e.Program.Main, reach: reach, journal: len(e.Journal)}
	copy(a.frame, args)
	return a
}

// advance runs the world that is in the frame to its next stop.
func (a *activation) advance(pc int) int {
	a.Locals = a.frame
	a.Aside = a.proc.Aside
	a.Shift = 0
	return a.Advance(a.steps, pc)
}

// restore puts a world into the frame and the state.
func (a *activation) restore(c *crowd, i int) {
	key, live := c.index.Key(i), a.steps[c.pc].Live
	for j, slot := range live {
		a.frame[slot] = key[j]
	}
	a.restoreStored(key[len(live):])
	a.Locals = a.frame
	if a.retracing {
		a.trail = c.trails[i]
	}
}

func (a *activation) restoreStored(values []value.Value) {
	a.Meter.Spend(len(a.stored))
	for j, slot := range a.stored {
		if j < len(values) && values[j] != nil {
			a.State[slot] = values[j]
		} else {
			a.State[slot] = a.original[j]
		}
	}
}

// capture returns the key of the world in the frame, which has stopped at a
// step, and where it is to wait. With a tag, the world has ended that way.
func (a *activation) capture(pc int, tag value.Value) (key []value.Value, at int) {
	key = a.key[:0]
	at = len(a.steps)
	switch step := &a.steps[pc]; {
	case tag != nil:
		key = append(key, tag)
	case step.Op == lower.Refuse:
		key = append(key, a.Eval(step.Args[0]))
	case step.Op == lower.Return:
		key = append(key, done)
		a.results = len(step.Args)
		for _, arg := range step.Args {
			key = append(key, a.Eval(arg))
		}
	default:
		for _, slot := range step.Live {
			key = append(key, a.frame[slot])
		}
		at = pc
	}
	for _, write := range a.Journal[a.journal:] {
		a.Meter.Spend(len(a.stored) / 16)
		if !slices.Contains(a.stored, write.Slot) {
			a.stored = append(a.stored, write.Slot)
			a.original = append(a.original, write.Value)
		}
	}
	a.Journal = a.Journal[:a.journal]
	if at == pc || key[0] == done && !a.isMain {
		key = a.appendStored(key, pc)
	}
	a.key = key
	return key, at
}

// appendStored adds what the world has changed, with nil for what it has not,
// or what Main will not read again.
func (a *activation) appendStored(key []value.Value, pc int) []value.Value {
	fixed := len(key)
	state, original := a.State, a.original
	for j, slot := range a.stored {
		v := state[slot]
		switch {
		case a.isMain && a.lastReads[slot] < pc:
			a.Program.Passes.Fire(optimise.DeadFields)
			v = nil
		case value.Same(v, original[j]):
			v = nil
			if !a.isMain { // "unchanged" may hold only for this starting value
				a.MarkRead(slot)
			}
		}
		key = append(key, v)
	}
	for len(key) > fixed && key[len(key)-1] == nil {
		key = key[:len(key)-1]
	}
	return key
}

// admit finds a world's place in the crowd at a step. Weight that comes over
// the given denominator is to be multiplied by the crowd's scale.
func (a *activation) admit(key []value.Value, pc int, total *big.Int) (*crowd, *dist.Poly) {
	at, found := slices.BinarySearchFunc(a.waiting, pc, func(c *crowd, pc int) int { return c.pc - pc })
	if !found {
		a.waiting = slices.Insert(a.waiting, at, a.newCrowd(pc, total))
	}
	c := a.waiting[at]
	if c.batch != total {
		common := a.calc.LCM(c.total, total)
		if up := a.calc.Quo(common, c.total); up != dist.One {
			for _, w := range c.weights {
				a.calc.Scale(w, up)
			}
		}
		c.total = common
		c.batch = total
		c.scale = a.calc.Quo(common, total)
	}
	a.Meter.Spend(6 + 2*len(key))
	i, added := c.index.Add(key)
	if added {
		a.Meter.Spend(20 + len(c.weights)>>13) // large crowds fall out of the processor's caches
		c.weights = slices.Grow(c.weights, 1)[:i+1]
		c.weights[i].Clear()
		a.hold(c, 140+16*len(key)+a.newBytes(key))
		if a.retracing {
			c.trails = append(c.trails, a.trail)
		}
	}
	return c, &c.weights[i]
}

// newCrowd uses the memory of one that has moved on, if there is one. Those
// that have ended are kept as outcomes, so they start afresh.
func (a *activation) newCrowd(pc int, total *big.Int) *crowd {
	last := len(a.spare) - 1
	if last < 0 || pc == len(a.steps) {
		return &crowd{pc: pc, total: total, batch: total, scale: dist.One}
	}
	c := a.spare[last]
	a.spare = a.spare[:last]
	c.index.Clear()
	*c = crowd{pc: pc, index: c.index, weights: c.weights[:0], total: total, batch: total, scale: dist.One}
	return c
}

// retire is for a crowd that has moved on.
func (e *Engine) retire(c *crowd) {
	const mostKept, largestKept = 4, 4 << 20
	e.Meter.Release(c.bytes)
	if len(e.spare) < mostKept && c.bytes < largestKept {
		e.spare = append(e.spare, c)
	}
}

// newBytes guesses how much of a key's lists and texts no other world shares.
func (e *Engine) newBytes(key []value.Value) (bytes int) {
	for _, v := range key {
		if n, isNumber := v.(*value.Number); v == nil || isNumber && !n.IsLarge() {
			continue
		}
		if recent := &e.recent[v.Hash()%uint64(len(e.recent))]; *recent != v {
			*recent = v
			bytes = bytes + value.Bytes(v)
		}
	}
	return bytes
}

func (a *activation) hold(c *crowd, bytes int) {
	c.bytes += bytes
	a.Meter.Hold(bytes)
}

// arrive adds weight, times a factor and over a denominator, to a world.
func (a *activation) arrive(key []value.Value, pc int, weight dist.Poly, factor, total *big.Int) {
	c, sum := a.admit(key, pc, total)
	if c.scale != dist.One {
		factor = a.scratch[0].Mul(factor, c.scale)
	}
	width := len(sum.Weights)
	a.calc.AddScaled(sum, weight, a.Shift, factor)
	if grown := len(sum.Weights) - width; grown > 0 {
		a.hold(c, grown*(48+c.total.BitLen()/8))
	}
}

var unit = dist.Point(0, dist.One)

// finish follows the one world in the frame, which is at a stop, to all its ends.
func (a *activation) finish(pc int) *outcomes {
	key, at := a.capture(pc, nil)
	a.arrive(key, at, unit, dist.One, dist.One)
	a.flow(-1, len(a.steps))
	a.restoreStored(nil)
	ends := &outcomes{total: dist.One, results: a.results, stored: a.stored, isCut: a.isCut}
	if a.isShort {
		ends.reach = a.reach
	}
	if len(a.waiting) == 0 {
		return ends
	}
	c := a.waiting[0]
	a.round(c)
	a.Meter.Release(c.bytes)
	for i, weight := range c.weights {
		if a.isShort && a.isNegligible(a.reach*weight.Chance(c.total)) { // or a recursion's outcomes would double at each level
			c.weights[i].Clear()
		} else if len(weight.Weights) > 1 { // a loop that never ends has its total still aside
			c.weights[i] = dist.Point(0, weight.Sum())
		}
	}
	ends.total = c.total
	if !a.isMain {
		ends.total = a.calc.Reduce(c.weights, c.total)
	}
	ends.keys = make([][]value.Value, 0, len(c.weights))
	ends.weights = make([]*big.Int, 0, len(c.weights))
	for i, weight := range c.weights {
		if len(weight.Weights) > 0 {
			ends.keys = append(ends.keys, c.index.Key(i))
			ends.weights = append(ends.weights, &weight.Weights[0])
			if a.retracing {
				ends.trails = append(ends.trails, c.trails[i])
			}
		}
	}
	return ends
}

// round keeps weights short once a tail has been cut, and the answer can no longer be exact.
func (a *activation) round(c *crowd) {
	if a.isCut && c.total.BitLen() > 3*(a.calc.Precision+dist.Guard) {
		for i, weight := range c.weights {
			c.weights[i] = a.calc.Rounded(weight, c.total)
		}
		c.total = a.calc.Unit()
	}
}
