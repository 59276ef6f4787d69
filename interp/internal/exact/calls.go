package exact

// Calls and recursion. If a value ends by calling itself with the same arguments, its outcomes x
// satisfy x = a + p·x, so they are a / (1 - p): "roll again" is solved. Any other
// recursion is followed until the chance of getting there is too small to matter.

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
	memo  *memo
	reach float64
	// first is the outermost call whose result is this one's, as it is.
	first int
}

// A selfCall is the outcome "whatever this outer call comes to". It is how
// "roll again" is solved rather than followed for ever.
type selfCall struct{ lower.Signal }

func (g *selfCall) Same(v value.Value) bool { return v == value.Value(g) }

func (e *Engine) call(step *lower.Step, args []value.Value, reach float64) *outcomes {
	memo := e.memo(&step.Proc.Steps[0], true, args)
	if known := e.recall(memo, reach); known != nil {
		return known
	}
	depth := len(e.calls)
	this := call{memo, reach, depth}
	if step.IsTail && depth > 0 {
		this.first = e.calls[depth-1].first
	}
	// An action called within itself may find the state changed, but a value cannot.
	repeats := memo.depth > 0 && step.Proc.Action == nil
	if repeats && memo.depth > this.first {
		return &outcomes{keys: [][]value.Value{{&memo.self}}, weights: []*big.Int{dist.One}, total: dist.One, isOpen: true}
	}
	if e.isNegligible(reach) && (repeats || depth > shallowestCut) {
		return &outcomes{total: dist.One, isCut: true, reach: max(reach, math.SmallestNonzeroFloat64)}
	}
	if depth >= deepestCall || depth >= check.MaxCalls && reach > 0.999*e.calls[depth-check.MaxCalls/2].reach {
		budget.Abort(machine.TooDeep(step))
	}
	budget.Descend(depth)
	outer, caller := memo.depth, e.trail
	e.calls = append(e.calls, this)
	memo.depth = depth + 1
	ends := e.logging(func() *outcomes { return e.enter(step.Proc, args, reach) })
	e.calls = e.calls[:depth]
	memo.depth = outer
	e.trail = caller
	// The other outcomes share the chance of coming back to this very call. Some may wait on one further out.
	ends.isOpen = false
	for i := len(ends.keys) - 1; i >= 0; i-- {
		switch tag, _ := ends.keys[i][0].(*selfCall); tag {
		case nil:
		case &memo.self:
			ends.total = new(big.Int).Sub(ends.total, ends.weights[i])
			ends.keys = slices.Delete(ends.keys, i, i+1)
			ends.weights = slices.Delete(ends.weights, i, i+1)
			if ends.trails != nil {
				ends.trails = slices.Delete(ends.trails, i, i+1)
			}
		default:
			ends.isOpen = true
		}
	}
	if ends.total.Sign() == 0 {
		budget.Abort(machine.TooDeep(step))
	}
	// A lone action's call mostly has its case's own settings, and all from its first roll is stored already.
	if !ends.isOpen && (step != e.loneAction || ends.origin == nil) {
		e.store(memo, ends)
	}
	return ends
}

func (e *Engine) isNegligible(chance float64) bool { return chance < math.Ldexp(1, -e.calc.Precision) }

// enter works a call out. An action is remembered again at its first roll,
// where many different calls have come to the same thing.
func (e *Engine) enter(proc *lower.Proc, args []value.Value, reach float64) *outcomes {
	a := e.activate(proc, args, reach)
	defer a.end()
	if e.retracing {
		e.trail = &trail{before: e.trail, isCall: true}
	}
	pc := a.advance(0)
	if proc.Action == nil || !e.program.Passes.IsOn(optimise.Memoisation) {
		return a.finish(pc)
	}
	step := &a.steps[pc]
	isWhereCalled := pc == 0 && len(step.Live) == len(args) // which has been looked up already
	if step.Op == lower.Return || step.Op == lower.Refuse || isWhereCalled {
		return a.finish(pc)
	}
	written := a.journal
	before := slices.Clone(e.machine.Journal[written:])
	for i, write := range before {
		before[i].Value = e.env.State[write.Slot]
	}
	a.journal = len(e.machine.Journal)
	rest := a.finishOnce(pc, nil)
	e.machine.Undo(written)
	whole := *rest
	whole.before = before
	whole.origin = rest
	return &whole
}

// finishOnce is finish, remembered by the live slots and by some more values.
func (a *activation) finishOnce(pc int, more ...value.Value) *outcomes {
	e, step := a.engine, &a.steps[pc]
	var room [16]value.Value
	live := room[:0]
	for _, slot := range step.Live {
		live = append(live, a.frame[slot])
	}
	memo := e.memo(step, true, append(live, more...))
	ends := e.recall(memo, a.reach)
	if ends == nil {
		ends = e.logging(func() *outcomes { return a.finish(pc) })
		ends.identity = e.newIdentity()
		e.store(memo, ends)
	}
	return ends
}
