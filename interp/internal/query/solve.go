package query

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/exact"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// Tails are followed to a chance of 2^-precision, and further until what was
// cut is under the tolerance and the mean has settled to it.
var precisions = [...]int{52, 80, 160, 512}

const tolerance = 1e-12

// A solver works cases out exactly, on one goroutine.
type solver struct {
	*question
	meter      *budget.Meter
	used       usage
	engines    [][len(precisions)]*exact.Engine
	summariser summariser
	lastReads  []int
	uncounted  int64 // cases that it has solved
	// bests has the best play in the case in hand, at each precision that has been tried.
	bests [len(precisions)]*exact.Best
	// isPrivate is set once its cases and its usage no longer tell all that it has done, so a crew cannot take them.
	isPrivate bool
}

// A usage is what a solver has added to its question's counts.
type usage struct {
	spent, held int64
	reads       []int
}

func (q *question) solver(work, memory int64) *solver {
	s := &solver{question: q, meter: budget.New(q.ctx, work, memory)}
	s.engines = make([][len(precisions)]*exact.Engine, len(q.plan.Results))
	s.meter.OnPoll = func() {
		if q.Progress != nil {
			cases := float64(s.countSolved()) / float64(len(q.odds.Cases)+1)
			q.Progress(answer.Exact, max(cases, float64(q.spent.Load()+s.meter.Spent()-s.used.spent)/float64(q.exactWork())))
		}
	}
	return s
}

// solveAll fills in those cases, not yet answered, that the budget allows.
func (s *solver) solveAll(cases []answer.Case) error {
	defer func(begun usage) {
		s.used.spent = s.meter.Spent()
		s.addUsageSince(begun)
	}(s.used)
	for i := 0; i < len(cases) && s.meter.Left() > 0; i++ {
		if cases[i].Method != "" {
			continue
		}
		solved, err := s.solve(cases[i].With)
		if err == nil {
			cases[i] = solved
			s.uncounted++
		} else if !errors.Is(err, budget.ErrSpent) {
			return s.inCase(err, cases[i].With)
		}
	}
	return nil
}

// addUsageSince adds to the question's counts. All the cores share those, so it is not done for each case.
func (s *solver) addUsageSince(begun usage) {
	s.countSolved()
	s.spent.Add(s.used.spent - begun.spent)
	s.held.Add(s.used.held - begun.held)
}

func (s *solver) countSolved() (inAll int64) {
	inAll = s.solved.Add(s.uncounted)
	s.uncounted = 0
	return inAll
}

// inCase says which case of a sweep an error came up in.
func (q *question) inCase(err error, with []value.Value) error {
	if fault, ok := errors.AsType[*lang.Error](err); ok && len(with) > 0 {
		settings := ""
		for i, v := range with {
			settings += " " + q.odds.Sweeps[i].Name + "=" + value.Quote(v)
		}
		fault.Note(lang.Span{}, "That is with%s.", settings)
	}
	return err
}

func (s *solver) solve(with []value.Value) (answer.Case, error) {
	c := answer.Case{With: with, Method: answer.Exact, Results: make([]*answer.Distribution, len(s.engines))}
	clear(s.bests[:])
	for i := range s.engines {
		sum, err := s.converge(i, with)
		if err != nil {
			return c, err
		}
		if sum.cut != nil || sum.isRounded {
			c.Method = answer.Bounded
		}
		if sum.cut != nil && sum.Distribution != nil && sum.Grid != nil {
			sum.unsettleGrid()
		}
		c.Results[i] = sum.Distribution
		c.Rounding = max(c.Rounding, sum.rounding)
		if i == 0 {
			sum.fill(&c)
		}
	}
	if slices.Contains(c.Results, nil) { // given is never met
		c.Results = nil
	}
	s.advise(&c)
	return c, nil
}

// converge works one result out, cutting less and less of any endless tail.
//
// What was cut off can move the mean by at most its chance times the largest value that
// the rules allow. Where they set no limit, the largest that was seen has to do.
func (s *solver) converge(result int, with []value.Value) (best summary, err error) {
	lastMean := math.NaN()
	var isUsable, isSteady bool
	for level := range precisions {
		sum, err := s.run(result, level, with)
		if errors.Is(err, budget.ErrSpent) && isUsable {
			break
		}
		if err != nil || sum.cut == nil {
			return sum, err
		}
		if sum.Distribution == nil {
			continue
		}
		cut := dist.Ratio(sum.cut, sum.Total)
		mean, largest := sum.scale()
		allowed := tolerance * max(1, math.Abs(mean))
		best = sum
		isUsable = cut < tolerance
		isSteady = cut*largest < allowed || math.Abs(mean-lastMean) < allowed
		hidden := 0.0
		if (sum.Sort() >= answer.Numbers || sum.Grid != nil) && s.limits()[result].IsFinite() {
			hidden = cut * s.limits()[result].Size()
		}
		if isUsable && isSteady && hidden < allowed {
			return sum, nil
		}
		isSteady = isSteady && hidden < allowed*1e6 // still too little to show
		lastMean = mean
	}
	if !isUsable {
		return best, budget.ErrSpent
	}
	best.Unsettled = !isSteady
	return best, nil
}

// precision leaves less to spare for the chance of a bare roll, which has no large values and is made once.
func (q *question) precision(result, level int) int {
	const ofBareChance = 45
	if level == 0 && len(q.plan.Body) == 0 && q.plan.Results[result].Expr.Type.Base == check.YesNo {
		return ofBareChance
	}
	return precisions[level]
}

// use runs the engine of one of the programs, at one precision.
func (s *solver) use(program, level int, run func(*exact.Engine) error) error {
	if s.engines[program][level] == nil {
		compiled, err := s.programs[program]()
		if err != nil {
			return err
		}
		s.engines[program][level] = exact.New(compiled, s.state, s.meter, s.precision(program, level))
	}
	engine := s.engines[program][level]
	engine.Worlds = 0
	err := run(engine)
	if s.Dump != nil {
		s.worlds.Add(int64(engine.Worlds))
	}
	if errors.Is(err, budget.ErrSpent) {
		s.noteCulprit(engine.Culprit())
	}
	if len(s.odds.Cases) == 1 {
		engine.Forget()
	}
	return err
}

func (s *solver) endings(result, level int, with []value.Value) (ends exact.Endings, err error) {
	if s.plan.Aim != nil {
		return s.atBest(result, level, with)
	}
	err = s.use(result, level, func(engine *exact.Engine) (err error) {
		engine.NeedsMeanOnly = s.MeanOnly && !s.OfMedian
		engine.NeverEnds = func(allowance int64) (float64, bool) { return s.neverEnds(result, with, allowance) }
		ends, err = engine.Run(with)
		return err
	})
	return ends, err
}

// neverEnds finds the chance of that from the same steps with no result, which may leave out a field
// that grows. It is 0 where that would be no help.
func (s *solver) neverEnds(result int, with []value.Value, allowance int64) (chance float64, isKnown bool) {
	whole, _ := s.programs[result]()
	bare, err := s.bare()
	s.isPrivate = true // compiling that is work too
	kept := func(p *lower.Program) int { return p.Count(lower.Store) + p.Count(lower.Tally) }
	if err != nil || whole.Count(lower.Chain) > 1 || kept(bare) >= kept(whole)-min(whole.Count(lower.Gather), 1) {
		return 0, true
	}
	meter := budget.New(s.ctx, min(allowance, s.meter.Left()), s.meter.Room())
	ends, err := exact.New(bare, s.state, meter, precisions[0]).Run(with)
	s.meter.Spend(int(meter.Spent()))
	for _, end := range ends.All {
		if end.Values == nil {
			chance = dist.Ratio(end.Weight, ends.Total)
		}
	}
	return chance, err == nil
}

func (s *solver) run(result, level int, with []value.Value) (summary, error) {
	asked := s.plan.Results[result]
	ends, err := s.endings(result, level, with)
	if err != nil {
		return summary{}, err
	}
	if !slices.Equal(ends.Reads, s.lastReads) {
		s.noteReads(ends.Reads)
		s.lastReads = ends.Reads
		for _, slot := range ends.Reads {
			if !slices.Contains(s.used.reads, slot) {
				s.used.reads = append(s.used.reads, slot)
			}
		}
	}
	sum := s.summariser.summarise(ends.All, asked)
	sum.rounding = ends.Rounding
	if ends.IsMeanOnly && sum.Distribution != nil {
		sum.Distribution = new(*sum.Distribution) // it may be shared
		sum.IsMeanOnly = true
	}
	if ends.IsCut {
		cut := new(big.Int).Set(ends.Total)
		for _, end := range ends.All {
			cut.Sub(cut, end.Weight)
		}
		if cut.Sign() != 0 {
			sum.cut = cut
		}
	}
	// The answer itself takes memory, which a long sweep must not run out of.
	s.used.held += int64(sum.bytes)
	if sum.Distribution == nil {
		return sum, nil
	}
	// Count what is still to do for the answer. Fractions too long for the budget are given as decimals.
	err = budget.Run(func() {
		s.meter.Hold(sum.bytes)
		words := len(sum.Total.Bits())
		s.meter.Spend((40+words)*len(sum.Values) + 20*words + words*words) // to sort the values, and give decimals
		writing := (10 + 30*words + words*words/8) * len(sum.Values)       // every chance as a fraction in lowest terms
		switch {
		case s.MeanOnly && sum.Sort() != answer.Labels || sum.cut != nil:
		case int64(writing) > s.meter.Left():
			sum.isRounded = true
		default:
			s.meter.Spend(writing)
		}
		if sum.SettleMean(&dist.Calc{Meter: s.meter}, s.meter.Left()/2) {
			sum.isRounded = true
			s.isPrivate = true
		}
	})
	return sum, err
}
