package exact

// Best play. All of the question from its first choice on is one graph, whose ends are worth what the
// first result comes to there. Package graph picks an option for each state, which makes it a Markov
// chain like any other. A choice is made at a state, so it goes by all that has been rolled and no more.

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/advice"
	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/graph"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// Best is the answer to a question that has an aim.
type Best struct {
	Results []Endings // for each of the plan's, as if it were the only one
	Advice  advice.Advice
}

// Best is Run for a program that has an aim.
func (e *Engine) Best(args []value.Value) (Best, error) {
	e.best = Best{}
	ends, err := e.Run(args)
	for i := range e.best.Results {
		e.best.Results[i].Reads = ends.Reads
	}
	return e.best, err
}

// A contest is the game that an aim makes of a question.
type contest struct {
	*tracer
	aim       *check.Aim
	asked     check.Result
	q         graph.Question
	entries   []graph.Entry
	graph     *graph.Graph
	ends      map[graph.State]ending
	order     []graph.State // of the ends
	sort      advice.Sort
	leftOut   num.Num // what an end is worth that the mean leaves out
	leavesOut bool
}

// An ending is what Main returns at an end, and the amount of the aim if that counts towards its mean.
type ending struct {
	values []value.Value
	amount num.Num
	counts bool
}

func (a *activation) playBest(worlds *frontier, step *lower.Step) {
	program := a.engine.program
	c := &contest{tracer: a.newTracer(worlds, step.Target, program.Totals), aim: program.Plan.Aim}
	defer c.release()
	c.forgets = true
	c.asked = program.Plan.Results[0]
	c.q = c.question()
	c.entries = c.q.Entries()
	c.graph = c.explore(c.laneOf(0), c.q, c.mostStrays)
	defer c.graph.Release()
	c.readEnds()
	play, first := c.solve()
	best := Best{Results: []Endings{first}}
	for result := 1; result < len(program.Plan.Results); result++ {
		x := c.explorer(c.laneOf(result), nil)
		x.Explore(c.graph.Explored())
		best.Results = append(best.Results, c.endings(x.Graph, &play, result))
		x.Graph.Release()
	}
	best.Advice = advice.For(c.game(&play), a.engine.Advises)
	a.engine.best = best
}

// laneOf says which of the totals a result is, or -1.
func (c *contest) laneOf(result int) int {
	if result >= len(c.totals) || c.totals[result] < 0 {
		return -1
	}
	return slices.Index(c.totals, c.totals[result])
}

// mostStrays is the highest chance of getting past what is explored that any play has.
func (c *contest) mostStrays(g *graph.Graph) (chance float64) {
	worth := func(end graph.State) num.Num {
		if int(end) >= g.Explored() {
			return num.Int(1)
		}
		return num.Num{}
	}
	play, err := g.Best(graph.Game{Worth: worth, IsOpposed: func(graph.State) bool { return false }}, c.entries)
	if err != nil {
		return 1
	}
	for _, e := range c.entries {
		chance += float64(e.Chance * play.Values[e.State])
	}
	return chance
}

func (c *contest) readEnds() {
	c.ends = map[graph.State]ending{}
	for s := graph.Endless + 1; int(s) < c.graph.Explored(); s++ {
		if c.graph.Options(s) == 0 {
			at := c.load(c.space.Label(s))
			c.ends[s] = ending{values: at.appendArgs(nil, &at.steps[at.pc])}
			c.order = append(c.order, s)
		}
	}
	c.sort = advice.Numbers
	isYesNo := func(s graph.State) bool { return c.ends[s].values[1] == value.Yes || c.ends[s].values[1] == value.No }
	if c.asked.Expr.Type.Base == check.YesNo || slices.ContainsFunc(c.order, isYesNo) {
		c.sort = advice.Chances
	}
	for _, s := range c.order {
		end := c.ends[s]
		aim := end.values[1]
		amount, isPercent, isAmount := value.Amount(stdlib.Addend(aim))
		if !isAmount && aim != value.None && aim != lower.Excluded {
			const message = "`%s` can be %s, so there cannot be more or less of it."
			budget.Abort(c.asked.Syntax.Span.Errorf(message, c.asked.Text, value.Describe(aim)).
				Try("Aim for a number, or for a condition such as %s == …", c.asked.Text))
		}
		if isPercent {
			c.sort = advice.Percentages
		}
		end.amount = amount
		end.counts = isAmount || c.sort == advice.Chances && aim == value.None
		c.leavesOut = c.leavesOut || !end.counts
		c.ends[s] = end
	}
}

// rules gives the game its values. For the least chance, the sides change places, so that never ending stays worth 0.
func (c *contest) rules() graph.Game {
	isChance := c.sort == advice.Chances
	game := graph.Game{Sign: 1, MustEnd: !isChance}
	if c.aim.IsLeast && !isChance {
		game.Sign = -1
	}
	game.IsOpposed = func(s graph.State) bool {
		return c.aim.IsOpposed(c.choices[c.space.Label(s)].Chooser) != (isChance && c.aim.IsLeast)
	}
	game.Worth = func(s graph.State) num.Num {
		end, isKnown := c.ends[s]
		if isKnown && !end.counts {
			end.amount = c.leftOut
		}
		return end.amount.Mul(num.Int(game.Sign))
	}
	return game
}

// solve finds the best play, and the odds of the aim under it.
//
// A mean leaves out none, and what fails a `given`. So those ends are worth just the mean itself, which is
// found by trying: first the worst that it could be, and then each time the last that was got (Dinkelbach).
func (c *contest) solve() (play graph.Play, ends Endings) {
	const mostTries = 50
	c.leftOut = c.worst()
	for try := range mostTries {
		next := c.bestPlay()
		nextEnds := c.endings(c.graph, &next, 0)
		mean, isSome := c.meanOf(nextEnds)
		if !isSome && try > 0 {
			return play, ends
		}
		play = next
		ends = nextEnds
		gap := mean.Sub(c.leftOut).Abs()
		if !c.leavesOut || !isSome || gap.Sign() == 0 || ends.IsCut && gap.Float() < 1e-13*max(1, mean.Abs().Float()) {
			return play, ends
		}
		c.leftOut = mean
	}
	budget.Abort(budget.ErrSpent)
	return play, ends
}

func (c *contest) worst() (worst num.Num) {
	for _, end := range c.ends {
		if c.aim.IsLeast == (end.amount.Cmp(worst) > 0) {
			worst = end.amount
		}
	}
	switch {
	case c.aim.IsLeast:
		return worst.Add(num.Int(1))
	case c.sort == advice.Chances:
		return worst
	}
	return worst.Sub(num.Int(1))
}

func (c *contest) meanOf(ends Endings) (mean num.Num, isSome bool) {
	if !c.leavesOut {
		return mean, true
	}
	var sum, counted num.Num
	for _, end := range ends.All {
		aim := value.None
		if end.Values != nil {
			aim = end.Values[1]
		} else if c.asked.Given != nil {
			continue
		}
		if amount, _, ok := value.Amount(stdlib.Addend(aim)); ok || aim == value.None && c.sort == advice.Chances {
			weight := num.FromRat(new(big.Rat).SetInt(end.Weight))
			sum = sum.Add(weight.Mul(amount))
			counted = counted.Add(weight)
		}
	}
	if counted.Sign() == 0 {
		return mean, false
	}
	return sum.Div(counted), true
}

func (c *contest) bestPlay() graph.Play {
	play, err := c.graph.Best(c.rules(), c.entries)
	isDoomed := func(e graph.Entry) bool { return math.IsInf(float64(play.Values[e.State]), 0) }
	if err == nil && slices.ContainsFunc(c.entries, isDoomed) {
		budget.Abort(c.noBest("No way of choosing is sure to end these steps, so `%s` has no best mean."))
	}
	if err == nil {
		err = play.Settle(c.entries)
	}
	if errors.Is(err, graph.ErrUnlimited) {
		size := map[bool]string{false: "large", true: "low"}[c.aim.IsLeast]
		budget.Abort(c.noBest("`%s` can be made as " + size + " as one likes, by going on longer, so there is no best play."))
	}
	return play
}

func (c *contest) noBest(message string) *lang.Error {
	c.root.engine.trail = nil
	return c.asked.Syntax.Span.Errorf(message, c.asked.Text).
		Try("Give the steps a limit, as in `20 times` before the `until`, or aim for a chance, as in %s >= 10.", c.asked.Text)
}

// endings returns those of one result under some play, on a graph that has its total, if it is one.
func (c *contest) endings(g *graph.Graph, play *graph.Play, result int) Endings {
	chain := g.Following(play.Picks)
	if !play.IsExact {
		chain.Fractions = nil
	}
	ends := chain.Ends(c.q)
	calc := c.root.calc
	endings := Endings{Total: commonTotal(calc, ends), Rounding: ends.Rounding + c.root.rounding}
	endings.IsCut = c.root.isCut || ends.Rounding > 0 || g.Explored() < g.States
	for _, end := range ends.All {
		calc.Scale(end.Poly, calc.Quo(endings.Total, end.Total))
		values := c.ends[end.State].values
		if end.State == graph.Endless {
			never := Ending{Weight: end.Poly.Sum()}
			if result == 0 && c.sort == advice.Chances {
				never.CountsAs = value.No
			}
			endings.All = append(endings.All, never)
		}
		for i := 0; i < len(end.Weights) && values != nil; i++ {
			v := values[1+result]
			if shift := end.Min + int64(i); shift != 0 {
				v = lower.Must(stdlib.Add(v, value.Int(shift))).At(c.asked.Syntax.Span)
			}
			if end.Weights[i].Sign() > 0 {
				calc.Meter.Spend(20)
				endings.All = append(endings.All, Ending{Values: []value.Value{values[0], v}, Weight: &end.Weights[i]})
			}
		}
	}
	if !play.IsExact {
		endings.Rounding += c.shortfall(play)
	}
	if !(endings.Rounding <= graph.MostRounding) {
		budget.Abort(budget.ErrSpent)
	}
	return endings
}

// shortfall bounds how far some picks fall short of the best, as a share of the value or of 1.
func (c *contest) shortfall(play *graph.Play) float64 {
	var value graph.Real
	for _, e := range c.entries {
		value += e.Chance * play.Values[e.State]
	}
	return 2 * float64(play.Rounding) / max(1, math.Abs(float64(value)))
}
