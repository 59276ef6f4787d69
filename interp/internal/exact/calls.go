package exact

import (
	"math"
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib/value"
)

const (
	// A recursion that may yet end is followed at least this deep, to keep it exact.
	shallowestCut = 120
	deepestCall   = 40_000
)

// A call is one that is in progress.
type call struct {
	entry *entry
	reach float64
	// first is the outermost call whose result is this one's, as it is.
	first int
}

// An again is the outcome "whatever this outer call comes to". It is how
// "roll again" is solved rather than followed for ever.
type again struct{ lower.Signal }

func (g *again) Same(v value.Value) bool { return v == value.Value(g) }

func (e *Engine) call(step *lower.Step, args []value.Value, reach float64) *outcomes {
	steps, _ := step.Proc.Steps()
	entry := e.entry(&steps[0], true, args)
	if known := e.recall(entry, reach); known != nil {
		return known
	}
	depth := len(e.calls)
	this := call{entry, reach, depth}
	if step.IsTail && depth > 0 {
		this.first = e.calls[depth-1].first
	}
	// An action called within itself may find the state changed, but a value cannot.
	repeats := entry.depth > 0 && step.Proc.Action == nil
	if repeats && entry.depth > this.first {
		return &outcomes{keys: [][]value.Value{{&entry.again}}, weights: []*big.Int{dist.One}, total: dist.One, isOpen: true}
	}
	if e.isNegligible(reach) && (repeats || depth > shallowestCut) {
		return &outcomes{total: dist.One, isCut: true, reach: max(reach, math.SmallestNonzeroFloat64)}
	}
	if depth >= deepestCall || depth >= check.MaxCalls && reach > 0.999*e.calls[depth-check.MaxCalls/2].reach {
		budget.Abort(machine.TooDeep(step))
	}
	outer, caller := entry.depth, e.trail
	e.calls = append(e.calls, this)
	entry.depth = depth + 1
	reads := e.beginReads()
	ends := e.enter(step.Proc, args, reach)
	e.calls = e.calls[:depth]
	entry.depth = outer
	e.trail = caller
	ends.reads = e.endReads(reads)
	ends.resolve(entry, step)
	if !ends.isOpen {
		e.store(entry, ends)
	}
	return ends
}

func (e *Engine) isNegligible(chance float64) bool { return chance < math.Ldexp(1, -e.calc.Precision) }

// resolve shares out the chance of coming back to this very call among the
// other outcomes, and notes whether any still waits on a call further out.
func (o *outcomes) resolve(entry *entry, step *lower.Step) {
	o.isOpen = false
	for i := len(o.keys) - 1; i >= 0; i-- {
		switch tag, _ := o.keys[i][0].(*again); tag {
		case nil:
		case &entry.again:
			o.total = new(big.Int).Sub(o.total, o.weights[i])
			o.keys = slices.Delete(o.keys, i, i+1)
			o.weights = slices.Delete(o.weights, i, i+1)
			if o.trails != nil {
				o.trails = slices.Delete(o.trails, i, i+1)
			}
		default:
			o.isOpen = true
		}
	}
	if o.total.Sign() == 0 {
		budget.Abort(machine.TooDeep(step))
	}
}

// enter works a call out. An action is remembered again at its first roll,
// where many different calls have come to the same thing.
func (e *Engine) enter(proc *lower.Proc, args []value.Value, reach float64) *outcomes {
	a := e.activate(proc, args, reach)
	if e.retracing {
		e.trail = &trail{before: e.trail, isCall: true}
	}
	pc := a.advance(0)
	if proc.Action == nil || !e.Program.Passes.IsOn(optimise.Memoisation) {
		return a.finish(pc)
	}
	for a.steps[pc].Op == lower.Call && !a.steps[pc].Proc.IsRandom {
		pc, _ = a.take(a.outcomesOf(&a.steps[pc], reach), 0, pc)
		pc = a.advance(pc)
	}
	step := &a.steps[pc]
	if step.Op == lower.Return || step.Op == lower.Refuse {
		return a.finish(pc)
	}
	written := a.journal
	before := slices.Clone(e.Journal[written:])
	for i, write := range before {
		before[i].Value = e.State[write.Slot]
	}
	a.journal = len(e.Journal)
	var room [16]value.Value
	live := room[:0]
	for _, slot := range step.Live {
		live = append(live, a.frame[slot])
	}
	entry := e.entry(step, true, append(live, nil))
	rest := e.recall(entry, reach)
	if rest == nil {
		reads := e.beginReads()
		rest = a.finish(pc)
		rest.reads = e.endReads(reads)
		e.store(entry, rest)
	}
	e.Undo(written)
	whole := *rest
	whole.before = before
	whole.isShared = true
	return &whole
}
