package exact

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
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

// newFrontier uses the memory of one that has moved on, if there is one. Those
// that have ended are kept as outcomes, so they start afresh.
func (a *activation) newFrontier(pc int, total *big.Int) *frontier {
	last := len(a.spare) - 1
	if last < 0 || pc == len(a.steps) {
		return &frontier{pc: pc, total: total, batch: total, scale: dist.One}
	}
	c := a.spare[last]
	a.spare = a.spare[:last]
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
	a.meter.Spend(6 + 2*len(key))
	i, added := c.index.Add(key)
	if added {
		a.meter.Spend(20 + len(c.weights)>>13) // large frontiers fall out of the processor's caches
		c.weights = slices.Grow(c.weights, 1)[:i+1]
		c.weights[i].Clear()
		a.Worlds++
		a.hold(c, 140+16*len(key)+a.newBytes(key))
		if a.retracing {
			c.trails = append(c.trails, a.trail)
		}
	}
	sum := &c.weights[i]
	if c.scale != dist.One {
		factor = a.scratch[0].Mul(factor, c.scale)
	}
	width := len(sum.Weights)
	a.calc.AddScaled(sum, weight, a.machine.Shift, factor)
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
