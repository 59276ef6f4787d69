package exact

// A loop with no count is a Markov chain. Package explore finds its states, from the worlds that
// come to its head, and package graph finds where their weight ends up.

import (
	"math/big"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/explore"
	"github.com/houserule/houserule/interp/internal/graph"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib/value"
)

// A loop is explored at least this far before any state is cut off as too
// unlikely, so that one that is finite comes out exact.
const (
	fewestStates = 4096
	leastWork    = 3_000_000
)

// chain takes a frontier through such a loop.
func (a *activation) chain(c *frontier, step *lower.Step) {
	t := a.newTracer(c, step.Target, []int{a.proc.Aside})
	defer t.release()
	q := t.question()
	q.NeedsMeanOnly = a.isMain && a.engine.NeedsMeanOnly && a.engine.program.IsTotalAside(0)
	g := t.explore(0, q, func(g *graph.Graph) float64 { return t.strays(g, q) })
	defer g.Release()
	ends := g.Ends(q)
	a.rounding += ends.Rounding
	a.engine.isMeanOnly = a.engine.isMeanOnly || ends.IsMeanOnly
	a.isCut = a.isCut || ends.Rounding > 0 || g.Explored() < g.States
	total := commonTotal(a.calc, ends)
	for _, end := range ends.All {
		factor := a.calc.Quo(total, end.Total)
		switch {
		case end.State == graph.Endless:
			a.machine.Shift = 0
			a.arrive([]value.Value{endless}, len(a.steps), end.Poly, factor, total)
		case int(end.State) < g.Explored():
			t.retrace(t.space.PathTo(end.State))
			a.carryOn(t.enter(t.space.Label(end.State), t.space.Changes(end.State)).pc, end.Poly, factor, total)
		}
	}
}

func commonTotal(calc *dist.Calc, ends graph.Ends) *big.Int {
	total := dist.One
	for _, end := range ends.All {
		total = calc.LCM(total, end.Total)
	}
	return total
}

// question asks where the worlds that come in end up.
func (t *tracer) question() graph.Question {
	q := graph.Question{Total: t.worlds.total, Calc: t.root.calc}
	for i, weight := range t.worlds.weights {
		if len(weight.Weights) > 0 {
			t.root.restore(t.worlds, i)
			changes := t.stored()
			node := t.nodeAfterRestoring(cursor{routine: t.routines[0], pc: t.worlds.pc})
			q.Starts = append(q.Starts, graph.Start{State: t.space.Start(node, changes, i), Weight: weight})
		}
	}
	return q
}

// explore builds the graph for one of the totals, until the chance that it strays past what is explored is a tail.
func (t *tracer) explore(total int, q graph.Question, strays func(*graph.Graph) float64) *graph.Graph {
	a := t.root
	x := t.explorer(total, q.Entries())
	lastFrontier := 0
	forecast := a.newLoopForecast(x)
	for most := max(64, 2*x.Graph.States); ; most *= 2 {
		a.machine.At = a.steps[t.worlds.pc].Span
		a.engine.blame.loop(&a.steps[t.worlds.pc], x.Graph.States)
		x.Explore(most)
		if x.IsDone() {
			break
		}
		frontier := x.Graph.States - x.Graph.Explored()
		isClosing := frontier < lastFrontier // so it is likely to end by itself
		lastFrontier = frontier
		if isClosing || most < fewestStates && forecast.work() < leastWork {
			forecast.endRound()
			continue
		}
		t.learnEndless(x, q, forecast.work())
		if (x.Strays() <= q.Tail() || x.Graph.NeverEnds > 0) && strays(x.Graph) <= q.Tail() {
			break
		}
		forecast.check()
	}
	a.engine.Worlds += x.Graph.States
	return x.Graph
}

func (t *tracer) explorer(total int, entries []graph.Entry) *explore.Explorer {
	x := t.space.Explorer(total, entries)
	if t.root.engine.program.Passes.Use(optimise.WholeChances) {
		x.Graph.Denominator = 1
	}
	return x
}

// strays is the chance of getting past what is explored. What is known never to end does not count.
func (t *tracer) strays(g *graph.Graph, q graph.Question) float64 {
	const roughly = 0.01 // which is quick, and mostly shows that too much strays
	if strays, _ := g.Strays(g.Flow(q.Entries(), false, roughly)); float64(strays) > q.Tail() && g.NeverEnds == 0 {
		return float64(strays)
	}
	flow := g.Flow(q.Entries(), false, q.Tail())
	strays, endless := g.Strays(flow)
	if endless > 0 && strays < closeEnough+flow.Rounding {
		return 0
	}
	return float64(strays)
}

// Two chances that were found in floating point can be told apart no more finely than this.
const closeEnough = 1e-14

// learnEndless asks how likely the question's one loop is never to end. If some field grows for ever
// when it does not, that is all of what strays, however far it is explored.
func (t *tracer) learnEndless(x *explore.Explorer, q graph.Question, allowance int64) {
	if e := t.root.engine; t.root.isMain && e.NeverEnds != nil && !t.knowsEndless {
		var chance float64
		chance, t.knowsEndless = e.NeverEnds(allowance)
		x.Graph.NeverEnds = chance / dist.Ratio(q.Weight(), q.Total)
	}
}
