package exact

import (
	"math"
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/interp/internal/pools"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

func (e *Engine) roll(step *lower.Step, numbers []value.Value) *outcomes {
	if !e.takesShortcut(step) {
		return e.everyRoll(step, numbers)
	}
	sum, explodes := dist.Certain(0), false
	for _, term := range step.Terms {
		var spec dice.Spec
		spec, numbers = machine.Spec(step, term, numbers)
		explodes = explodes || spec.Count > 0 && slices.ContainsFunc(term.Suffixes, dice.Op.Explodes)
		if step.Faces {
			branches := pools.Of(spec, e.calc)
			o := &outcomes{total: dist.One, isCut: explodes}
			for _, b := range branches {
				o.total = e.calc.LCM(o.total, b.Total)
			}
			for _, b := range branches {
				o.add(new(big.Int).Mul(b.Weight, e.calc.Quo(o.total, b.Total)), e.newUnseen(b.Pool, nil, explodes))
			}
			return o
		}
		sum = pools.AddTo(spec, e.calc, sum, term.Subtract)
		if explodes {
			sum = dist.Sum{Poly: e.calc.Rounded(sum.Poly, sum.Total), Total: e.calc.Unit()}
		}
	}
	o := ofSum(sum)
	o.isCut = explodes
	return o
}

// rolls is several separate workings of one formula.
func (e *Engine) rolls(step *lower.Step, args []value.Value, reach float64) *outcomes {
	n := machine.Repetitions(args[0], step)
	if n == 0 && step.Faces {
		return certain(value.Empty)
	} else if n == 0 {
		return certain(step.Zero)
	}
	one := e.call(step, args[1:], reach)
	var all *outcomes
	switch {
	case !e.takesShortcut(step):
		all = e.everyWorking(n, one, step)
	case step.Faces:
		all = certain(e.poolOf(n, one))
	default:
		all = e.sumOf(n, one, step)
	}
	all.isCut = one.isCut
	all.reach = one.reach
	return all
}

// Whole numbers up to this size can be added a million at a time in one word.
const largestFace = 1 << 40

func smallWhole(v value.Value) (int64, bool) {
	n, ok := value.Whole(v)
	return n, ok && max(n, -n) <= largestFace
}

// poolOf returns n dice that each fall as one does. Faces that are not whole
// numbers go by their places in a list of labels.
func (e *Engine) poolOf(n int, one *outcomes) *unseen {
	var labels []value.Value
	order := make([]int, len(one.keys))
	for i, key := range one.keys {
		order[i] = i
		if _, ok := smallWhole(key[1]); !ok && labels == nil {
			labels = make([]value.Value, len(one.keys))
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return value.Compare(one.keys[i][1], one.keys[j][1]) })
	law := &pools.Law{Total: one.total}
	for place, i := range order {
		face, _ := smallWhole(one.keys[i][1])
		if labels != nil {
			face = int64(place)
			labels[place] = one.keys[i][1]
		}
		law.Faces = append(law.Faces, face)
		law.Weights = append(law.Weights, one.weights[i])
	}
	return e.newUnseen(pools.NewPool(pools.Group{Count: n, Law: law}), labels, one.isCut)
}

func (e *Engine) sumOf(n int, one *outcomes, step *lower.Step) *outcomes {
	if sum, ok := e.asSum(one); ok {
		sum = e.calc.Times(n, sum)
		if one.isCut {
			sum = dist.Sum{Poly: e.calc.Rounded(sum.Poly, sum.Total), Total: e.calc.Unit()}
		}
		return ofSum(sum)
	}
	// Fractions, percentages and numbers far apart are added one working at a time.
	sums := certain(step.Zero)
	for range n {
		sums = e.pairs(sums, one, func(soFar, more value.Value) value.Value {
			terms := []value.Value{soFar, more}
			if soFar == step.Zero { // which may be of another sort
				terms = terms[1:]
			}
			return lower.Must(stdlib.SumOf(terms, step.Zero)).At(step.Span)
		})
	}
	return sums
}

// asSum returns outcomes as the distribution of a whole number, if they lie close together.
func (e *Engine) asSum(o *outcomes) (dist.Sum, bool) {
	const widestGap = 50
	faces := make([]int64, len(o.keys))
	for i, key := range o.keys {
		var ok bool
		faces[i], ok = smallWhole(stdlib.Addend(key[1]))
		if !ok {
			return dist.Sum{}, false
		}
	}
	if len(faces) == 0 || slices.Max(faces)-slices.Min(faces) > widestGap*int64(len(faces)) {
		return dist.Sum{}, false
	}
	sum := dist.Sum{Poly: dist.Poly{Min: slices.Min(faces)}, Total: o.total}
	sum.Weights = make([]big.Int, slices.Max(faces)-sum.Min+1)
	for i, face := range faces {
		e.calc.AddProduct(&sum.Weights[face-sum.Min], o.weights[i], dist.One)
	}
	return sum, true
}

// What follows finds the odds of dice by rolling them every way that they can fall,
// with the code that play uses. It is what the shortcuts are checked against.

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
