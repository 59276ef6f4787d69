package exact

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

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
			for i, weight := range c.weights {
				a.restore(c, i)
				a.carryOn(step.Target, weight, dist.One, c.total)
			}
		case lower.Gather:
			a.gather(c, step)
		case lower.Chain:
			a.chain(c, step)
		default:
			a.branch(c, step)
		}
		a.retire(c)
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
	ways, common := make([]*outcomes, len(c.weights)), dist.One
	for i := range ways {
		reach := a.reach
		if !a.isMain && step.Proc != nil {
			reach *= c.weights[i].Chance(c.total) * float64(max(a.proc.Recursions, 1))
		}
		a.restore(c, i)
		ways[i] = a.outcomesOf(step, reach)
		if i == 0 || ways[i].total != ways[i-1].total {
			common = a.calc.LCM(common, ways[i].total)
		}
		a.isCut = a.isCut || ways[i].isCut
		a.isShort = a.isShort || ways[i].reach > 0
	}
	total := new(big.Int).Mul(c.total, common)
	var scale *big.Int
	for i, o := range ways {
		if i == 0 || o.total != ways[i-1].total {
			scale = a.calc.Quo(common, o.total)
		}
		for j, factor := range o.weights {
			if scale != dist.One {
				factor = a.scratch[1].Mul(factor, scale)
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
	if a.retracing {
		a.trail = &trail{before: a.trail, step: step}
		if o.trails != nil {
			a.trail.within = o.trails[j]
		} else if len(o.keys) > 1 {
			a.trail.result = key[1]
		}
	}
	if key[0] != done {
		if _, refused := key[0].(*lower.Refusal); !refused {
			return 0, key[0]
		}
		a.frame[step.Dests[0]] = key[0]
		return step.Target, nil
	}
	for k, slot := range step.Dests[len(step.Dests)-o.results:] {
		a.frame[slot] = key[1+k]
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
	var room [8]value.Value
	args := room[:0]
	for _, arg := range step.Args {
		args = append(args, a.env.Eval(arg))
	}
	if step.Op == lower.Call || step.Op == lower.Do {
		return a.call(step, args, reach)
	}
	memo := a.memo(step, false, args)
	if known := a.recall(memo, reach); known != nil {
		return known
	}
	kept := slices.Clone(args)
	o := a.logging(func() *outcomes {
		switch step.Op {
		case lower.Roll:
			return a.roll(step, kept)
		case lower.Rolls:
			return a.rolls(step, kept, reach)
		case lower.Read:
			return a.read(step, kept[0].(*unseen))
		}
		return a.join(step, kept)
	})
	a.store(memo, o)
	return o
}
