package exact

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// A frontier is the worlds that wait at one step. A world's key is the live slots
// of its frame, then what it has stored. Its weight is spread over the total
// that is kept aside, so that the total splits no worlds.
type frontier struct {
	pc      int
	index   value.Index
	weights []dist.Poly
	total   *big.Int
	trails  []*trail
	bytes   int

	// batch is the denominator that newcomers last came with, and scale brings that up to total.
	batch, scale *big.Int
}

// newFrontier uses the memory of one that has moved on, if there is one.
func (a *activation) newFrontier(pc int, total *big.Int) *frontier {
	last := len(a.engine.spare) - 1
	if last < 0 {
		return &frontier{pc: pc, total: total, batch: total, scale: dist.One}
	}
	c := a.engine.spare[last]
	a.engine.spare = a.engine.spare[:last]
	c.index.Clear()
	*c = frontier{pc: pc, index: c.index, weights: c.weights[:0], total: total, batch: total, scale: dist.One}
	return c
}

// retire is for a frontier that has moved on.
func (e *Engine) retire(c *frontier) {
	const mostKept, largestKept = 4, 4 << 20
	e.meter.Release(c.bytes)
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
			bytes += value.Bytes(v)
		}
	}
	return bytes
}

func (a *activation) hold(c *frontier, bytes int) {
	c.bytes += bytes
	a.meter.Hold(bytes)
}

// arrive adds weight, times a factor and over a denominator, to a world.
func (a *activation) arrive(key []value.Value, pc int, weight dist.Poly, factor, total *big.Int) {
	at, found := slices.BinarySearchFunc(a.waiting, pc, func(c *frontier, pc int) int { return c.pc - pc })
	if !found {
		a.waiting = slices.Insert(a.waiting, at, a.newFrontier(pc, total))
	}
	c := a.waiting[at]
	a.addWeight(c, a.worldIn(c, key), weight, a.machine.Shift, factor, total)
}

// worldIn returns the place of a world in a frontier, where it has no weight if it is new.
func (a *activation) worldIn(c *frontier, key []value.Value) int {
	a.meter.Spend(6 + 2*len(key))
	i, added := c.index.Add(key)
	if added {
		a.meter.Spend(20 + len(c.weights)>>13) // large frontiers fall out of the processor's caches
		if i == cap(c.weights) {               // append alone grows large slices too slowly
			c.weights = slices.Grow(c.weights, i+1)
		}
		c.weights = c.weights[:i+1]
		c.weights[i].Clear()
		a.engine.Worlds++
		a.hold(c, 140+16*len(key)+a.engine.newBytes(key))
		if a.engine.retracing {
			c.trails = append(c.trails, a.engine.trail)
		}
	}
	return i
}

func (a *activation) addWeight(c *frontier, i int, weight dist.Poly, shift int64, factor, total *big.Int) {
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
	sum := &c.weights[i]
	if c.scale != dist.One {
		factor = a.engine.scratch[0].Mul(factor, c.scale)
	}
	width := len(sum.Weights)
	a.calc.AddScaled(sum, weight, shift, factor)
	if grown := len(sum.Weights) - width; grown > 0 {
		a.hold(c, grown*(48+c.total.BitLen()/8))
	}
}

// round keeps weights short once a tail has been cut, and the answer can no longer be exact.
func (a *activation) round(c *frontier) {
	if a.isCut && c.total.BitLen() > 3*(a.calc.Precision+dist.Guard) {
		for i, weight := range c.weights {
			c.weights[i] = a.calc.Rounded(weight, c.total)
		}
		c.total = a.calc.Unit()
	}
}

// flow moves on every world that waits between two steps, the earliest step
// first, so that all the worlds that will reach a step meet there.
func (a *activation) flow(after, before int) {
	for {
		i := slices.IndexFunc(a.waiting, func(c *frontier) bool { return c.pc > after })
		if i < 0 || a.waiting[i].pc >= before {
			return
		}
		c := a.waiting[i]
		a.waiting = slices.Delete(a.waiting, i, i+1)
		a.round(c)
		switch step := &a.steps[c.pc]; step.Op {
		case lower.Again:
			a.machine.At = step.Span
			if a.runLaps(c, step) {
				break
			}
			a.endLap(c, step)
			for i, weight := range c.weights {
				a.restore(c, i)
				a.carryOn(step.Target, weight, dist.One, c.total)
			}
		case lower.Gather:
			a.gather(c, step)
		case lower.Chain:
			a.chain(c, step)
		case lower.Best:
			a.playBest(c, step)
		default:
			a.branch(c, step)
		}
		a.engine.retire(c)
	}
}

// carryOn runs the world in the frame from a step, and has it wait where it stops.
func (a *activation) carryOn(pc int, weight dist.Poly, factor, total *big.Int) {
	if len(weight.Weights) > 0 {
		key, at := a.capture(a.advance(pc), nil)
		a.arrive(key, at, weight, factor, total)
	}
}

// gather splits each world by the total that was kept aside.
func (a *activation) gather(c *frontier, step *lower.Step) {
	for i, weight := range c.weights {
		for j := range weight.Weights {
			if weight.Weights[j].Sign() == 0 {
				continue
			}
			a.restore(c, i)
			if shift, slot := weight.Min+int64(j), step.Dests[0]; shift != 0 {
				a.frame[slot] = lower.Must(stdlib.Add(a.frame[slot], value.Int(shift))).At(step.Span)
			}
			a.carryOn(c.pc+1, dist.Poly{Weights: weight.Weights[j : j+1]}, dist.One, c.total)
		}
	}
}

// branch takes every outcome of a roll or a call, in every world.
func (a *activation) branch(c *frontier, step *lower.Step) {
	var room [4]*outcomes
	ways := append(room[:0], make([]*outcomes, len(c.weights))...)
	common := dist.One
	pairs, rounding := 0, 0.0
	for i := range ways {
		reach := a.reach
		if !a.isMain && step.Proc != nil {
			reach *= c.weights[i].Chance(c.total) * float64(max(a.proc.Recursions, 1))
		}
		a.restore(c, i)
		ways[i] = a.outcomesOf(step, reach)
		pairs += len(ways[i].keys)
		if i == 0 || ways[i].total != ways[i-1].total {
			common = a.calc.LCM(common, ways[i].total)
		}
		a.isCut = a.isCut || ways[i].isCut
		a.isShort = a.isShort || ways[i].reach > 0
		rounding = max(rounding, ways[i].rounding)
	}
	a.rounding += rounding
	total := common
	if c.total != dist.One {
		total = new(big.Int).Mul(c.total, common)
	}
	forecast := a.newForecast(pairs)
	var scale *big.Int
	for i, o := range ways {
		if i == 0 || o.total != ways[i-1].total {
			scale = a.calc.Quo(common, o.total)
		}
		for j, factor := range o.weights {
			a.count(&forecast)
			if scale != dist.One {
				factor = a.engine.scratch[1].Mul(factor, scale)
			}
			if w := c.weights[i].Weights; a.isCut && len(w) == 1 && a.calc.IsNegligible(w[0].BitLen()+factor.BitLen(), total) {
				continue
			}
			a.restore(c, i)
			if pc, tag := a.take(o, j, c.pc); tag == nil {
				a.carryOn(pc, c.weights[i], factor, total)
			} else {
				key, at := a.capture(c.pc, tag)
				a.machine.Shift = 0
				a.arrive(key, at, c.weights[i], factor, total)
			}
		}
	}
}

// take makes one outcome of the step at pc come true. It returns the next
// step, or a tag if this world has no more of them.
func (a *activation) take(o *outcomes, j, pc int) (next int, tag value.Value) {
	step, key := &a.steps[pc], o.keys[j]
	if a.engine.retracing {
		a.engine.trail = &trail{before: a.engine.trail, step: step}
		if o.trails != nil {
			a.engine.trail.within = o.trails[j]
		} else if len(o.keys) > 1 {
			a.engine.trail.result = key[1]
		}
	}
	if key[0] != done {
		if _, refused := key[0].(*lower.Refusal); !refused {
			return 0, key[0]
		}
		a.frame[step.Dests[0]] = key[0]
		return step.Target, nil
	}
	if step.Op == lower.Read {
		a.learn(step, key[1:])
		return pc + 1, nil
	}
	dests := step.Dests[len(step.Dests)-o.results:]
	for k, slot := range dests {
		a.frame[slot] = rehomed(key[1+k], key[1:], dests)
	}
	for _, write := range o.before {
		a.machine.Write(write.Slot, write.Value)
	}
	for k, v := range key[1+o.results:] {
		if v != nil {
			a.machine.Write(o.stored[k], v)
		}
	}
	return pc + 1, nil
}

// outcomesOf finds the ways that a stop can go for the world in the frame.
func (a *activation) outcomesOf(step *lower.Step, reach float64) *outcomes {
	if o := a.foreseen; o != nil {
		a.foreseen = nil
		return o
	}
	var room [8]value.Value
	args := a.appendArgs(room[:0], step)
	switch step.Op {
	case lower.Call, lower.Do:
		return a.engine.call(step, args, reach)
	case lower.Read:
		return a.engine.rolling(step, func() *outcomes { return a.read(step, args) })
	}
	memo := a.engine.memo(step, false, args)
	if known := a.engine.recall(memo, reach); known != nil {
		return known
	}
	kept := slices.Clone(args)
	find := func() *outcomes {
		switch step.Op {
		case lower.Roll:
			return a.engine.roll(step, kept)
		case lower.Rolls:
			return a.engine.rolls(step, kept, reach)
		}
		return a.engine.deal(step, kept)
	}
	o := a.engine.rolling(step, func() *outcomes { return a.engine.logging(find) })
	a.engine.store(memo, o)
	return o
}
