package query

import (
	"context"
	"math"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/exact"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/stdlib/value"
)

const (
	mostSamples   = 100_000
	fewestSamples = 100
	sampleShare   = 0.3

	// A case's samples are drawn in this many batches, each with dice of its own,
	// so that the answer is the same however the batches fall to cores.
	batches = 50
)

// counts has how often each result came up, with each set of refusals.
type counts []struct {
	index  value.Index
	counts []int64
}

func (c counts) add(result int, key []value.Value, n int64) (added bool) {
	i, added := c[result].index.Add(key)
	if added {
		c[result].counts = append(c[result].counts, 0)
	}
	c[result].counts[i] += n
	return added
}

// A sampler plays a question over and over, on one goroutine.
type sampler struct {
	*question
	program *lower.Program
	paths   *machine.Paths
	last    *answer.Case // that the paths are of
}

// draw plays one batch, and returns the work that it took.
func (s *sampler) draw(c *answer.Case, stream uint64, samples int, work int64) (counts, int64, error) {
	meter := budget.New(s.ctx, work, s.Memory/2)
	m := machine.New(s.plan, s.state, meter)
	player := machine.NewPlayer(m, s.program, machine.NewRandom(s.Seed, stream), nil)
	tally := make(counts, len(s.plan.Results))
	if s.last != c {
		s.paths = &machine.Paths{}
		s.last = c
	}
	err := m.Guard(func() {
		var ends []*machine.Fork
		key := make([]value.Value, 2)
		count := func(end *machine.Fork, n int64) {
			for i, result := range end.Ending[1:] {
				key[0] = end.Ending[0]
				key[1] = result
				if tally.add(i, key, n) {
					meter.Hold(100 + value.Bytes(result))
					meter.Spend(100 + value.Bytes(result))
				}
			}
			meter.Spend(4 * len(end.Ending))
		}
		for range samples {
			end := s.paths.Play(player, c.With)
			end.Count++
			if end.Count == 1 { // at once, so that the order is the same whatever is remembered
				count(end, 1)
			}
			if end.Count == 1 && end.IsRemembered {
				ends = append(ends, end)
			}
		}
		for _, end := range ends {
			count(end, end.Count-1)
			end.Count = 0
		}
	})
	s.noteReads(m.Env.Reads.Slots)
	s.spent.Add(meter.Spent())
	return tally, meter.Spent(), s.inCase(err, c.With)
}

// cost finds about how much work one sample takes, from a few of some cases. Plays may differ widely in length,
// so it tries more where the cost is what will limit their number.
func (s *sampler) cost(cases []*answer.Case, allowed int64) (int64, error) {
	const fewest, shareOfTrial = 10, 40
	most := int64(1)
	for _, i := range slices.Compact([]int{0, len(cases) / 2, len(cases) - 1}) {
		if _, _, err := s.draw(cases[i], 0, 1, allowed/3); err != nil { // the first also pays for lowering
			return 0, err
		}
		trial := int64(fewest)
		_, work, err := s.draw(cases[i], math.MaxUint64, fewest, allowed/3)
		if affordable := allowed * fewest / (work + 1) / int64(len(cases)); err == nil && affordable < 2*mostSamples {
			trial = max(affordable/shareOfTrial, fewest)
			_, work, err = s.draw(cases[i], math.MaxUint64-1, int(trial), allowed/3)
		}
		if err != nil {
			return 0, err
		}
		most = max(most, work/trial)
	}
	return most, nil
}

// estimate samples every case that has no answer yet.
func (q *question) estimate(all []answer.Case) error {
	var cases []*answer.Case
	for i := range all {
		if all[i].Method == "" {
			cases = append(cases, &all[i])
		}
	}
	if cases == nil {
		return nil
	}
	if q.plan.Aim != nil {
		return q.inCase(q.tooLargeForBest(), cases[0].With)
	}
	if q.mayNotFallBack && q.Samples == 0 {
		return machine.TooMuch(q.plan.Span)
	}
	program, err := q.compile(lower.ForSamples, q.plan, q.plan.Results)
	if err != nil {
		return err
	}
	allowed := int64(sampleShare * float64(q.Work))
	cost, err := (&sampler{question: q, program: program}).cost(cases, allowed)
	if err != nil {
		return err
	}
	samples := q.Samples
	if samples == 0 {
		samples = int(min(mostSamples, allowed/cost/int64(len(cases))))
		samples -= samples % fewestSamples
		if samples == 0 {
			return machine.TooMuch(q.plan.Span)
		}
	}
	// Cases and samples differ in cost, so the estimate of it gets some slack.
	limit := q.spent.Load() + max(3*allowed, 4*cost*int64(samples)*int64(len(cases))*int64(min(q.Samples, 1)))
	n := max(min(batches/len(cases), samples/fewestSamples), 1)
	drawn := make([]counts, len(cases)*n)
	waiting := make([]atomic.Int32, len(cases))
	var done atomic.Int64
	return inParallel(len(drawn), func() func(int) error {
		s := &sampler{question: q, program: program}
		return func(job int) (err error) {
			i, batch := job/n, job%n
			size := (batch+1)*samples/n - batch*samples/n
			drawn[job], _, err = s.draw(cases[i], uint64(job+1), size, limit-q.spent.Load())
			if err != nil {
				return err
			}
			if q.Progress != nil {
				q.Progress(answer.Estimate, float64(done.Add(1))/float64(len(drawn)))
			}
			if int(waiting[i].Add(1)) == n {
				return q.sumUp(cases[i], samples, drawn[i*n:][:n])
			}
			return nil
		}
	})
}

func (q *question) sumUp(c *answer.Case, samples int, batches []counts) error {
	c.Method = answer.Estimate
	c.Samples = samples
	whole := batches[0]
	for result, asked := range q.plan.Results {
		for _, batch := range batches[1:] {
			for i, n := range batch[result].counts {
				whole.add(result, batch[result].index.Key(i), n)
			}
		}
		endings := make([]exact.Ending, len(whole[result].counts))
		for i, n := range whole[result].counts {
			endings[i] = exact.Ending{Values: whole[result].index.Key(i), Weight: big.NewInt(n)}
		}
		sum := new(summariser).summarise(endings, asked)
		if sum.Distribution == nil {
			c.Results = nil
			if len(q.odds.Cases) > 1 {
				break
			}
			return asked.Given.Span.Errorf("This was never met in the samples.").
				Try("Ask for more samples, or use a likelier condition.")
		}
		if q.held.Add(int64(sum.bytes)) > 3*q.Memory/2 {
			return machine.TooMuch(q.plan.Span)
		}
		parts := []*answer.Distribution{sum.Distribution}
		if sum.Grid != nil {
			parts = append([]*answer.Distribution{sum.Grid.Down}, sum.Grid.Columns...)
		}
		for _, d := range parts {
			q.prepareMean(d, result)
		}
		c.Results = append(c.Results, sum.Distribution)
		if result == 0 {
			sum.fill(c)
		}
	}
	clear(batches)
	return nil
}

func (q *question) prepareMean(d *answer.Distribution, result int) {
	if d.Sort() < answer.Numbers {
		return
	}
	if limits := q.limits()[result]; limits.IsFinite() {
		d.Limits = &[2]float64{limits.Low, limits.High}
	}
	const roughly = 100_000
	d.SettleMean(&dist.Calc{Meter: budget.New(context.Background(), math.MaxInt64, 0)}, roughly)
}
