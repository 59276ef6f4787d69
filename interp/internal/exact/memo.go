package exact

import (
	"math/big"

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

// A memo remembers outcomes for one set of arguments.
type memo struct {
	machine.Memo[*outcomes]
	depth int // while it is being called, its place in Engine.calls plus one
	self  selfCall
}

func (e *Engine) memo(step *lower.Step, toEnd bool, args []value.Value) *memo {
	table := e.memos[site{step, toEnd}]
	if table == nil {
		table = &machine.Memos[memo]{}
		e.memos[site{step, toEnd}] = table
	}
	e.meter.Spend(10 + 2*len(args))
	found, isNew := table.For(args)
	if isNew {
		e.keep(200 + 16*len(args) + e.newBytes(args))
	}
	return found
}

func (e *Engine) keep(bytes int) {
	e.memoBytes += bytes
	e.meter.Hold(bytes)
}

// recall returns what is known for the present state, or nil. Outcomes that
// were cut short for being unlikely are no good where they are much likelier.
func (e *Engine) recall(memo *memo, reach float64) *outcomes {
	known, isKnown := memo.Recall(e.env)
	if !isKnown || known.reach > 0 && reach > 2*known.reach || !e.program.Passes.Use(optimise.Memoisation) {
		return nil
	}
	return known
}

func (e *Engine) store(memo *memo, o *outcomes) {
	replaced, bytes := memo.Store(e.env, o.reads, o)
	if replaced != nil {
		bytes -= replaced.bytes()
	}
	e.keep(o.bytes() + bytes)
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
	keys    [][]value.Value
	weights []*big.Int
	total   *big.Int
	results int
	stored  []int
	before  []machine.Write // made before the first roll, and so in every outcome
	reads   []int
	isCut   bool
	isOpen  bool // some outcome is that of a call still in progress
	// origin is set if the keys and weights belong to other outcomes, which have an identity.
	origin   *outcomes
	identity identity
	// reach is 0 unless a recursion was cut short, on the grounds that this was the chance of getting here.
	reach float64
	// rounding bounds what floating point has done to the chances, all together.
	rounding float64
	trails   []*trail
	// later is set in place of keys for a Read, whose outcomes hang on what has been seen so far.
	later *history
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
	if o.origin != nil {
		return 250
	}
	return 200 + len(o.keys)*(100+16*(o.results+len(o.stored))+o.total.BitLen()/8)
}
