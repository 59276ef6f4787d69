package exact

// Most sweeps do one action. Many of their cases come to the same first roll in it, and so to the same outcomes,
// and what the question then makes of those is worked out once.

import (
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/stdlib/value"
)

// loneAction returns Main's one step that can go several ways, if that does an action.
func loneAction(main *lower.Proc) (lone *lower.Step) {
	for i, step := range main.Steps {
		switch {
		case step.Op == lower.Do && lone == nil:
			lone = &main.Steps[i]
		case step.Op.IsStop() && step.Op != lower.Return:
			return nil
		}
	}
	return lone
}

// enterMain works out the case for some values of the sweeps.
func (e *Engine) enterMain(args []value.Value) *outcomes {
	a := e.activate(e.program.Main, args, 1)
	defer a.end()
	pc := a.advance(0)
	a.journal = len(e.machine.Journal) // what is stored before the first roll is the same in every world
	if len(args) == 0 || &a.steps[pc] != e.loneAction {
		return a.finish(pc)
	}
	a.foreseen = a.outcomesOf(e.loneAction, 1)
	a.machine.Shift = 0 // which was the action's
	if a.foreseen.origin == nil {
		return a.finish(pc)
	}
	var room [16]value.Value
	key := append(room[:0], &a.foreseen.origin.identity)
	for _, write := range a.foreseen.before {
		key = append(key, value.Int(int64(write.Slot)), write.Value)
	}
	return a.finishOnce(pc, key...)
}
