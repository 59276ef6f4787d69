package exact

// This file finds the odds of dice by rolling them every way that they can fall,
// with the code that play uses. It is what the shortcuts are checked against.

import (
	"math"
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

func (e *Engine) takesShortcut(step *lower.Step) bool {
	if step.Faces {
		return e.program.Passes.Use(optimise.LazyPools)
	}
	return e.program.Passes.Use(optimise.DiceAlgebra)
}

// An odometer is a dice.Source that gives every sequence of faces in turn.
type odometer struct {
	faces, sides []int64
	used         int
	bits         float64 // of chance, in the faces used
	mostBits     float64 // past which dice show their lowest face, so that explosions end
}

func (o *odometer) Face(die dice.Die) int64 {
	o.bits += math.Log2(float64(die.Sides))
	if o.bits > o.mostBits {
		return die.Low()
	}
	if o.used == len(o.faces) {
		o.faces = append(o.faces, 0)
		o.sides = append(o.sides, die.Sides)
	}
	o.used++
	return die.Low() + o.faces[o.used-1]
}

func (o *odometer) next() bool {
	o.used = 0
	o.bits = 0
	for n := len(o.faces); n > 0; n-- {
		o.faces[n-1]++
		if o.faces[n-1] < o.sides[n-1] {
			o.faces = o.faces[:n]
			o.sides = o.sides[:n]
			return true
		}
	}
	return false
}

func (e *Engine) everyRoll(step *lower.Step, numbers []value.Value) *outcomes {
	source := &odometer{mostBits: float64(e.calc.Precision)}
	all := &outcomes{total: dist.One}
	var ways []*big.Int // one in how many each outcome is
	for more := true; more; more = source.next() {
		var faces []int64
		rest := numbers
		for _, term := range step.Terms {
			var spec dice.Spec
			spec, rest = machine.Spec(step, term, rest)
			for _, face := range spec.Roll(source, nil) {
				if term.Subtract {
					face = -face
				}
				faces = append(faces, face)
			}
		}
		e.meter.Spend(200 + 40*len(faces))
		if source.bits > source.mostBits {
			all.isCut = true
			continue
		}
		n := big.NewInt(1)
		for _, sides := range source.sides {
			n.Mul(n, big.NewInt(sides))
		}
		ways = append(ways, n)
		all.total = e.calc.LCM(all.total, n)
		all.add(nil, facesOrSum(stdlib.PoolOf(faces), step))
	}
	for i, n := range ways {
		all.weights[i] = e.calc.Quo(all.total, n)
	}
	return all
}

func (e *Engine) everyWorking(n int, one *outcomes, step *lower.Step) *outcomes {
	all := certain(value.Empty)
	for range n {
		all = e.pairs(all, one, func(soFar, face value.Value) value.Value {
			return stdlib.Pool(append(slices.Clone(soFar.(*value.List).Items), face))
		})
	}
	for _, key := range all.keys {
		key[1] = facesOrSum(key[1].(*value.List), step)
	}
	return all
}

func facesOrSum(pool *value.List, step *lower.Step) value.Value {
	if step.Faces {
		return pool
	}
	return lower.Must(stdlib.SumOf(pool.Items, value.Int(0))).At(step.Span)
}

// pairs combines each outcome of one thing with each of another that is independent of it.
func (e *Engine) pairs(a, b *outcomes, combine func(x, y value.Value) value.Value) *outcomes {
	var index value.Index
	o := &outcomes{total: new(big.Int).Mul(a.total, b.total), isCut: a.isCut || b.isCut}
	e.meter.Expect(20*float64(len(a.keys))*float64(len(b.keys)), 0)
	bytes := 0
	for i, x := range a.keys {
		for j, y := range b.keys {
			both := combine(x[1], y[1])
			e.meter.Spend(20)
			e.env.Charge(both)
			at, added := index.Add([]value.Value{both})
			if added {
				o.add(new(big.Int), both)
				bytes += value.Bytes(both)
				e.meter.Expect(0, float64(2*o.bytes()+bytes))
			}
			e.calc.AddProduct(o.weights[at], a.weights[i], b.weights[j])
		}
	}
	return o
}
