// Package query answers a checked question: it goes through the sweeps,
// chooses a method for each case, and sums the endings up.
package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/big"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/interp/internal/ranges"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// MaxCases is the most combinations that a question may sweep.
const MaxCases = 100_000

// Options say how hard to try.
type Options struct {
	Work, Memory int64
	Samples      int // if set, sample this many whatever the question
	Seed         uint64
	MeanOnly     bool // the odds of numbers will not be written out
	Passes       optimise.Passes
	// Progress, if set, hears from any goroutine how far a method has got, from 0 to 1.
	Progress func(method answer.Method, done float64)

	mayNotFallBack bool // to an estimate
}

// A Reply is the odds, and what it took to find them.
type Reply struct {
	*answer.Odds
	Reads []int // the slots of the state that mattered, in order
	Spent int64
}

type question struct {
	Options
	ctx    context.Context
	plan   *check.Plan
	state  []value.Value
	odds   *answer.Odds
	spent  atomic.Int64
	held   atomic.Int64 // by the answer so far
	solved atomic.Int64
	// limits has the range of each result, which only answers that are not exact need.
	limits func() []ranges.Range
	// plans has the optimised plan for each result alone.
	plans []func() *check.Plan

	lock  sync.Mutex
	reads map[int]bool
}

// Ask answers a question about a state, which it leaves as it is.
func Ask(ctx context.Context, plan *check.Plan, state []value.Value, options Options) (Reply, error) {
	reply, err := ask(ctx, plan, state, options)
	const carefulShare = 10
	if !errors.As(err, new(*lang.Error)) || reply.Spent > options.Work/carefulShare {
		return reply, err
	}
	// The error may lie where no play goes. If there is a quick way to tell, that decides.
	options.Passes = options.Passes.Without(optimise.Speculative...)
	options.Work /= carefulShare
	options.mayNotFallBack = true // samples could miss a real error
	careful, carefulErr := ask(ctx, plan, state, options)
	if carefulErr != nil {
		return reply, err
	}
	return careful, nil
}

func ask(ctx context.Context, plan *check.Plan, state []value.Value, options Options) (Reply, error) {
	q := &question{Options: options, ctx: ctx, plan: plan, state: state, odds: &answer.Odds{}, reads: map[int]bool{}}
	q.limits = sync.OnceValue(q.findLimits)
	for i := range plan.Results {
		q.plans = append(q.plans, sync.OnceValue(func() *check.Plan {
			return optimise.Plan(plan, plan.Results[i:i+1], options.Passes)
		}))
	}
	err := q.listCases()
	switch {
	case err != nil:
	case plan.Target != nil:
		err = q.reach()
	default:
		err = q.answer(q.odds.Cases)
	}
	return Reply{Odds: q.odds, Reads: slices.Sorted(maps.Keys(q.reads)), Spent: q.spent.Load()}, err
}

func (q *question) findLimits() []ranges.Range {
	var sweeps [][]value.Value
	for _, sweep := range q.odds.Sweeps {
		sweeps = append(sweeps, sweep.Values)
	}
	return ranges.Of(q.plan, q.state, sweeps, budget.New(q.ctx, q.Work/20, q.Memory))
}

// listCases works out the sweeps and the target, and makes an empty case for each combination.
func (q *question) listCases() error {
	var constants []check.Result
	for _, sweep := range q.plan.Sweeps {
		constants = append(constants, check.Result{Expr: sweep.List})
	}
	if q.plan.Target != nil {
		constants = append(constants, check.Result{Expr: q.plan.Target})
	}
	var values []value.Value
	if constants != nil {
		plan := optimise.Plan(&check.Plan{Span: q.plan.Span, Slots: q.plan.Slots}, constants, q.Passes)
		m := machine.New(lower.Ask(plan, q.Passes), q.state, budget.New(q.ctx, q.Work/4, q.Memory))
		if err := m.Guard(func() { values = machine.NewPlayer(m, machine.NewRandom(0, 0), nil).Run(nil)[1:] }); err != nil {
			return err
		}
	}
	count := 1
	for i, sweep := range q.plan.Sweeps {
		list, _ := value.Plain(values[i]).(*value.List)
		if list == nil || len(list.Items) == 0 {
			return sweep.List.Span.Errorf("There are no values here to try for %s.", sweep.Name).Try("A range goes from low to high, as in 1..5.")
		}
		count *= len(list.Items)
		if count > MaxCases {
			return sweep.List.Span.Errorf("These sweeps are past the limit of 100,000 cases.").Try("Try fewer values, or fewer things at once.")
		}
		q.odds.Sweeps = append(q.odds.Sweeps, answer.Sweep{Name: sweep.Name, Values: list.Items})
	}
	if q.plan.Target != nil {
		q.odds.Reaching = values[len(values)-1]
	}
	n := len(q.odds.Sweeps)
	storage := make([]value.Value, count*n)
	q.odds.Cases = make([]answer.Case, count)
	for i := range q.odds.Cases {
		with, rest := storage[i*n:][:n:n], i
		for j, sweep := range slices.Backward(q.odds.Sweeps) {
			with[j] = sweep.Values[rest%len(sweep.Values)]
			rest = rest / len(sweep.Values)
		}
		q.odds.Cases[i].With = with
	}
	return nil
}

// The budget is shared out in a way that does not depend on the number of
// cores, so a question gets the same method on every machine.
const (
	blocks     = 8
	exactShare = 0.6
)

// answer fills in some cases: exactly while the budget lasts, and then by sampling.
func (q *question) answer(cases []answer.Case) error {
	if q.Samples == 0 {
		left := q.exactWorkLeft()
		n := min(len(cases), blocks)
		err := inParallel(n, func() func(int) error {
			return func(i int) error {
				return q.solver(left/int64(n), q.Memory/int64(n)).solveAll(cases[i*len(cases)/n : (i+1)*len(cases)/n])
			}
		})
		// What the easy blocks did not need goes to the cases that ran out.
		if err == nil && n > 1 && q.exactWorkLeft() > left/int64(n) {
			err = q.solver(q.exactWorkLeft(), q.Memory-q.held.Load()).solveAll(cases)
		}
		if err != nil {
			return err
		}
	}
	return q.estimate(cases)
}

func (q *question) exactWorkLeft() int64 { return int64(exactShare*float64(q.Work)) - q.spent.Load() }

// inParallel does jobs in order on all cores, each of which has its own worker.
// It returns the error of the first job that has one.
func inParallel(jobs int, newWorker func() func(job int) error) error {
	if jobs == 1 {
		return newWorker()(0)
	}
	var next atomic.Int64
	var wait sync.WaitGroup
	var lock sync.Mutex
	var failure error
	failed, crashes := jobs, make(chan func(), jobs)
	for range min(jobs, runtime.GOMAXPROCS(0)) {
		wait.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					stack := debug.Stack()
					crashes <- func() { panic(fmt.Sprintf("%v\n%s", cause, stack)) }
				}
			}()
			work := newWorker()
			for job := int(next.Add(1) - 1); job < jobs; job = int(next.Add(1) - 1) {
				if err := work(job); err != nil {
					next.Store(int64(jobs))
					lock.Lock()
					if job < failed {
						failed = job
						failure = err
					}
					lock.Unlock()
				}
			}
		})
	}
	wait.Wait()
	if len(crashes) > 0 { // on the caller's goroutine, where a game can still be saved
		(<-crashes)()
	}
	return failure
}

func (q *question) noteReads(slots iter.Seq[int]) {
	q.lock.Lock()
	defer q.lock.Unlock()
	for slot := range slots {
		q.reads[slot] = true
	}
}

// reach keeps only the first case whose chance or mean is at least the target.
func (q *question) reach() error {
	at := q.plan.Target.Span
	if len(q.odds.Sweeps) != 1 || len(q.plan.Results) != 1 {
		return at.Errorf("`reaching` looks through one sweep for one result.").Try("For example: odds works after cast fireball with level=1..20 reaching 90%%")
	}
	cases := q.odds.Cases
	q.odds.Cases = nil
	solver := q.solver(q.exactWorkLeft(), q.Memory)
	for i := range cases {
		var err error
		if q.Samples == 0 {
			err = solver.solveAll(cases[i : i+1])
		}
		if err == nil && cases[i].Method == "" {
			err = q.estimate(cases[i:])
		}
		if err != nil {
			return err
		}
		if cases[i].Results == nil {
			continue
		}
		target, err := Comparable(cases[i].Results[0], q.odds.Reaching)
		if err != nil {
			return at.Errorf("%s", err)
		}
		q.odds.Searched = cases[i].Method.Or(q.odds.Searched)
		if target != nil && Compare(&cases[i], target) >= 0 {
			q.odds.Cases = cases[i : i+1]
			break
		}
	}
	return nil
}

// Comparable returns a target in the units of a distribution's mean, or nil if
// there is nothing but none to compare it with.
func Comparable(d *answer.Distribution, target value.Value) (*big.Rat, error) {
	n, isPercent, ok := value.Amount(target)
	switch sort := d.Sort(); {
	case len(d.Values) == 1 && d.Values[0] == value.None:
		return nil, nil
	case !ok || sort == answer.Labels:
		return nil, errors.New("Only a chance or a mean can be compared with this. Ask about a number, or a condition such as outcome == \"normal\".")
	case sort == answer.YesNo && isPercent:
		return new(big.Rat).Quo(n.Rat(), big.NewRat(100, 1)), nil
	case sort == answer.YesNo && n.Cmp(value.Int(1).Num) > 0:
		return nil, errors.New("A chance is at most 1. Give this a % sign, as in " + target.String() + "%.")
	case sort != answer.YesNo && isPercent != (sort == answer.Percentages):
		return nil, errors.New("This mixes a percentage with a plain number. For a chance, ask about a condition such as damage >= 10.")
	}
	return n.Rat(), nil
}

// Compare says whether the mean of a case's first result is below, at or above a target.
func Compare(c *answer.Case, target *big.Rat) int {
	const tolerance = 1e-11
	mean := c.Results[0].Mean()
	if c.Method != answer.Bounded {
		return mean.Cmp(target)
	}
	off, _ := new(big.Rat).Sub(mean, target).Float64()
	size, _ := target.Float64()
	if max(off, -off) <= tolerance*max(1, size, -size) {
		return 0
	}
	return cmp.Compare(off, 0)
}
