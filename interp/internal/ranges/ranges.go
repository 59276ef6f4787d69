// Package ranges finds how large a question's results can be, by interval analysis.
// No sample, and no tail that is followed only so far, can show that a huge prize
// is not just out of sight; the rules can.
//
// It goes through the plan once, with a range in place of each value, taking both
// sides of every choice. A local or a field only ever gains values, whoever sets
// it, so its range holds all that it has been so far in any play. A loop goes round
// as often as it could, or until nothing grows; if that takes long, whatever still
// grows is taken to have no limit. Exploding dice stop at a chance of 1e-12.
package ranges

import (
	"math"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/stdlib/value"
)

// A variable is something that holds values: exactly one of these.
type variable struct {
	local    *check.Local
	field    *check.Field
	function *check.Function // what it gives
	column   *check.Column   // what rules have fixed in the rows that they hold
	action   *check.Action
}

type analysis struct {
	plan      *check.Plan
	meter     *budget.Meter
	variables map[variable]summary
	growth    int // how many times a variable has grown
	isRunning map[variable]bool
	recurses  map[variable]bool
	widens    bool
}

// Of returns the range of each result of a plan, over all the values of its sweeps.
// If the meter runs out, they have no limits.
func Of(plan *check.Plan, state []value.Value, sweeps [][]value.Value, meter *budget.Meter) []Range {
	a := &analysis{
		plan: plan, meter: meter,
		variables: map[variable]summary{}, isRunning: map[variable]bool{}, recurses: map[variable]bool{},
	}
	found := make([]Range, len(plan.Results))
	for i := range found {
		found[i] = anything
	}
	_ = budget.Run(func() {
		a.start(state)
		for i, values := range sweeps {
			for _, v := range values {
				a.grow(variable{local: plan.Sweeps[i].Local}, summarise(v))
			}
		}
		a.block(plan.Setup)
		a.block(plan.Body)
		for i, r := range plan.Results {
			found[i] = a.expr(r.Expr).amount
		}
	})
	return found
}

func (a *analysis) start(state []value.Value) {
	rules := a.plan.Rules
	load := func(fields []*check.Field, who *value.Character) {
		for _, f := range fields {
			a.grow(variable{field: f}, summarise(state[who.Slot(f.Slot)]))
		}
	}
	load(rules.Rulings, nil)
	load(rules.World.Fields, nil)
	for _, who := range a.plan.Characters {
		load(rules.Kind(who.Kind).Fields, who)
	}
}

func (a *analysis) read(v variable) summary {
	if s, ok := a.variables[v]; ok {
		return s
	}
	return nothing
}

func (a *analysis) grow(v variable, more summary) { a.growWithin(v, more, anything) }

func (a *analysis) growWithin(v variable, more summary, allowed Range) {
	old := a.read(v)
	grown := old.or(more)
	if a.widens {
		grown = grown.widened(old)
	}
	grown.amount = Range{max(grown.amount.Low, allowed.Low), min(grown.amount.High, allowed.High)}
	grown = grown.or(old)
	if grown != old {
		a.variables[v] = grown
		a.growth++
	}
}

// repeat does something up to a number of times, or until it makes no difference.
func (a *analysis) repeat(most float64, once func()) {
	const patience, longest = 4, 100_000
	widens := a.widens
	for n := 0.0; n < most; n++ {
		a.widens = widens || n >= patience && most > longest
		before := a.growth
		once()
		if a.growth == before {
			break
		}
	}
	a.widens = widens
}

// call goes through a function or an action, and round again if it uses itself.
func (a *analysis) call(callee variable, once func()) {
	if a.isRunning[callee] {
		a.recurses[callee] = true
		return
	}
	a.isRunning[callee] = true
	once()
	if a.recurses[callee] {
		a.repeat(math.Inf(1), once)
	}
	a.isRunning[callee] = false
}

func (a *analysis) block(stmts []*check.Stmt) {
	for _, s := range stmts {
		local := variable{local: s.Local}
		switch s.Verb {
		case check.Assign:
			a.grow(local, a.expr(s.Expr))
		case check.Tally:
			a.grow(local, amount(a.read(local).amount.plus(a.expr(s.Expr).amount)))
		case check.Store:
			a.store(s)
		case check.If:
			a.block(s.Body)
		case check.Do:
			a.step(s.Step)
			a.block(s.Body)
		case check.Repeat:
			a.loop(s)
		}
	}
}

func (a *analysis) store(s *check.Stmt) {
	allowed := anything
	if ends := s.Field.Bounds(); len(ends) == 2 { // an open end is none
		low := a.expr(ends[0]).amount
		high := a.expr(ends[1]).amount
		if !low.isNever() {
			allowed.Low = low.Low
		}
		if !high.isNever() {
			allowed.High = high.High
		}
	}
	a.growWithin(variable{field: s.Field}, a.expr(s.Expr), allowed)
}

func (a *analysis) step(step *check.Step) {
	action := step.Action
	for i, arg := range step.Args {
		if arg != nil {
			a.grow(variable{local: action.Params[i].Local}, a.expr(arg))
		}
	}
	a.call(variable{action: action}, func() {
		for _, p := range action.Params {
			if p.Default != nil {
				a.grow(variable{local: p.Local}, a.expr(p.Default))
			}
		}
		a.block(action.Body)
	})
	for _, o := range step.Outputs {
		a.grow(variable{local: o.To}, a.read(variable{local: o.From}))
	}
}

func (a *analysis) loop(s *check.Stmt) {
	loop := s.Loop
	most := math.Inf(1)
	switch {
	case loop.In != nil:
		list := a.expr(loop.In)
		most = list.length.High
		a.grow(variable{local: loop.For}, list.element())
	case loop.Times != nil:
		most = a.expr(loop.Times).amount.High
	}
	a.grow(variable{local: loop.Tries}, amount(Range{0, max(most, 0)}))
	a.repeat(most, func() { a.block(s.Body) })
}
