package exact

// Memoisation. A call does the same whenever its arguments, and the slots of the state
// that it reads, are the same. Which slots those are is found by running it.

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib/value"
)

// Caches are emptied between cases once they hold this many bytes.
const mostCached = 32 << 20

// A site is a step whose own outcomes are remembered or, with toEnd set, those
// of running from there to the end of its procedure.
type site struct {
	step  *lower.Step
	toEnd bool
}

type memoTable struct {
	index value.Index // by arguments
	memos []*memo
}

// A memo remembers outcomes for one set of arguments, by the slots of the
// state that working them out was ever seen to read.
type memo struct {
	reads []int
	index value.Index
	known []*outcomes

	depth int // while it is being called, its place in Engine.calls plus one
	self  selfCall
}

func (e *Engine) memo(step *lower.Step, toEnd bool, args []value.Value) *memo {
	c := e.memos[site{step, toEnd}]
	if c == nil {
		c = &memoTable{}
		e.memos[site{step, toEnd}] = c
	}
	e.meter.Spend(10 + 2*len(args))
	i, added := c.index.Add(args)
	if added {
		c.memos = append(c.memos, &memo{})
		e.keep(300 + 16*len(args) + e.newBytes(args))
	}
	return c.memos[i]
}

func (e *Engine) keep(bytes int) {
	e.memoBytes += bytes
	e.meter.Hold(bytes)
}

// project returns the values that a memo's outcomes depend on.
func (e *Engine) project(memo *memo) []value.Value {
	e.key = e.key[:0]
	for _, slot := range memo.reads {
		e.key = append(e.key, e.env.State[slot])
	}
	e.meter.Spend(2 * len(e.key))
	return e.key
}

// recall returns what is known for the present state, or nil. Outcomes that
// were cut short for being unlikely are no good where they are much likelier.
func (e *Engine) recall(memo *memo, reach float64) *outcomes {
	i := memo.index.Find(e.project(memo))
	if i < 0 || memo.known[i].reach > 0 && reach > 2*memo.known[i].reach || !e.program.Passes.Use(optimise.Memoisation) {
		return nil
	}
	for _, slot := range memo.known[i].reads {
		e.env.Reads.Mark(slot)
	}
	return memo.known[i]
}

func (e *Engine) store(memo *memo, o *outcomes) {
	if slices.ContainsFunc(o.reads, func(slot int) bool { return !slices.Contains(memo.reads, slot) }) {
		memo.reads = slices.Compact(slices.Sorted(slices.Values(slices.Concat(memo.reads, o.reads))))
		memo.index = value.Index{}
		memo.known = nil
	}
	key := e.project(memo)
	if i, added := memo.index.Add(key); added {
		memo.known = append(memo.known, o)
	} else {
		e.keep(-memo.known[i].bytes())
		memo.known[i] = o
	}
	e.keep(o.bytes() + 16*len(key) + e.newBytes(key))
}

// logging finds some outcomes, and notes in them which slots of the state that read.
func (e *Engine) logging(work func() *outcomes) (o *outcomes) {
	reads := e.env.Reads.During(func() { o = work() })
	o.reads = reads
	return o
}

// How a procedure can end, besides with a *lower.Refusal.
var (
	done    value.Value = &lower.Signal{Name: "done"}
	endless value.Value = &lower.Signal{Name: "endless"}
)

// outcomes are the ways that a step can go.
type outcomes struct {
	// A key is how it ended, then the results, then a value or nil for each of the stored slots.
	keys     [][]value.Value
	weights  []*big.Int
	total    *big.Int
	results  int
	stored   []int
	before   []machine.Write // made before the first roll, and so in every outcome
	reads    []int
	isCut    bool
	isOpen   bool // some outcome is that of a call still in progress
	isShared bool // the keys and weights belong to other outcomes
	// reach is 0 unless a recursion was cut short, on the grounds that this was the chance of getting here.
	reach  float64
	trails []*trail
}

func (o *outcomes) add(weight *big.Int, results ...value.Value) {
	o.keys = append(o.keys, append([]value.Value{done}, results...))
	o.weights = append(o.weights, weight)
	o.results = len(results)
}

func certain(results ...value.Value) *outcomes {
	o := &outcomes{total: dist.One}
	o.add(dist.One, results...)
	return o
}

// ofSum lists the outcomes of a whole number.
func ofSum(sum dist.Sum) *outcomes {
	n := len(sum.Weights)
	o := &outcomes{total: sum.Total, results: 1, keys: make([][]value.Value, 0, n), weights: make([]*big.Int, 0, n)}
	storage := make([]value.Value, 0, 2*n)
	for i := range sum.Weights {
		if sum.Weights[i].Sign() != 0 {
			storage = append(storage, done, value.Int(sum.Min+int64(i)))
			o.keys = append(o.keys, storage[len(storage)-2:])
			o.weights = append(o.weights, &sum.Weights[i])
		}
	}
	return o
}

func (o *outcomes) bytes() int {
	if o.isShared {
		return 250
	}
	return 200 + len(o.keys)*(100+16*(o.results+len(o.stored))+o.total.BitLen()/8)
}
