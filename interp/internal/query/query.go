// Package query answers a checked question: it goes through the sweeps,
// chooses a method for each case, and sums the endings up.
package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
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
	// Dump, if set, is given the steps of each result, and the number of worlds that its odds took.
	Dump     io.Writer
	MeanOnly bool // the odds of numbers will not be written out
	OfMedian bool // a target is for the median
	// IsSweptOutside is set if the caller has the sweep that a target is sought in, should the plan have none.
	IsSweptOutside bool
	Passes         optimise.Passes
	// Progress, if set, hears from any goroutine how far a method has got, from 0 to 1.
	Progress func(method answer.Method, done float64)
	Crew     Crew // or nil

	mayNotFallBack bool // to an estimate
}

// A Reply is the odds, and what it took to find them.
type Reply struct {
	*answer.Odds
	Reads []int // the slots of the state that mattered, in order
	Spent int64
	// Culprit is what did most to make the question too large to be exact, if it was, and that is known.
	Culprit lang.Span
	// Usual names the choices that were left to their usual option.
	Usual []string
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
	worlds atomic.Int64
	// limits has the range of each result, which only answers that are not exact need.
	limits func() []ranges.Range
	// programs has one for each result alone, so that none splits the worlds of another.
	programs []func() (*lower.Program, error)
	bare     func() (*lower.Program, error) // has no result at all

	lock    sync.Mutex
	reads   map[int]bool
	culprit lang.Span
	usual   []string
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
	if careful, err := ask(ctx, plan, state, options); err == nil {
		return careful, nil
	}
	return reply, err
}

func ask(ctx context.Context, plan *check.Plan, state []value.Value, options Options) (Reply, error) {
	q := &question{Options: options, ctx: ctx, plan: plan, state: state, reads: map[int]bool{}}
	q.odds = &answer.Odds{MeanOnly: options.MeanOnly, OfMedian: options.OfMedian}
	q.limits = sync.OnceValue(func() []ranges.Range {
		sweeps := lang.Each(q.odds.Sweeps, func(sweep answer.Sweep) []value.Value { return sweep.Values })
		measured := *plan
		measured.Results = lang.Each(plan.Results, func(r check.Result) check.Result {
			if r.Pair != nil { // only the first of a grid has a mean
				r.Expr = r.Expr.Args[0]
			}
			return r
		})
		return ranges.Of(&measured, q.state, sweeps, budget.New(q.ctx, q.Work/20, q.Memory))
	})
	program := func(results ...check.Result) func() (*lower.Program, error) {
		return sync.OnceValues(func() (*lower.Program, error) { return q.compile(lower.ForOdds, plan, results) })
	}
	q.programs = lang.Each(plan.Results, func(r check.Result) func() (*lower.Program, error) { return program(r) })
	q.bare = program(check.NoResult(check.Result{}))
	if plan.Aim != nil { // all the results are of one play, which is never sampled
		q.programs = []func() (*lower.Program, error){program(plan.Results...)}
		q.Samples = 0
	}
	err := q.listCases()
	switch {
	case err != nil:
	case plan.Target != nil && (len(plan.Sweeps) > 0 || !q.IsSweptOutside):
		err = q.reach()
	default:
		err = q.answer(q.odds.Cases)
	}
	if q.Dump != nil && err == nil {
		for _, compiled := range q.programs {
			program, _ := compiled()
			fmt.Fprint(q.Dump, program)
		}
		fmt.Fprintln(q.Dump, q.worlds.Load(), "worlds")
	}
	return Reply{q.odds, slices.Sorted(maps.Keys(q.reads)), q.spent.Load(), q.culprit, q.usual}, err
}

type compiler func(*check.Plan, optimise.Passes, *budget.Meter) *lower.Program

func (q *question) compile(lowered compiler, plan *check.Plan, results []check.Result) (p *lower.Program, err error) {
	meter := budget.New(q.ctx, q.Work, q.Memory)
	err = budget.Run(func() { p = lowered(optimise.Plan(plan, results, q.Passes), q.Passes, meter) })
	q.spent.Add(meter.Spent())
	if errors.Is(err, budget.ErrSpent) {
		return nil, machine.TooMuch(plan.Span)
	}
	if err == nil {
		q.lock.Lock()
		defer q.lock.Unlock()
		q.usual = append(q.usual, p.Usual...)
	}
	return p, err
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
		all := make([]block, n)
		for i := range all {
			all[i] = block{cases[i*len(cases)/n : (i+1)*len(cases)/n], left / int64(n), q.Memory / int64(n)}
		}
		err := q.solveBlocks(all)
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

func (q *question) exactWorkLeft() int64 { return q.exactWork() - q.spent.Load() }

func (q *question) exactWork() int64 {
	if q.plan.Aim != nil {
		return q.Work
	}
	return int64(exactShare * float64(q.Work))
}

func (q *question) noteReads(slots []int) {
	q.lock.Lock()
	defer q.lock.Unlock()
	for _, slot := range slots {
		q.reads[slot] = true
	}
}

// noteCulprit keeps the one that is written first, so that it does not hang on which core was quicker.
func (q *question) noteCulprit(at lang.Span) {
	q.lock.Lock()
	defer q.lock.Unlock()
	if at.Source != nil && (q.culprit.Source == nil || at.Start < q.culprit.Start) {
		q.culprit = at
	}
}

// inParallel does jobs in order on all cores, each of which has its own worker.
// It returns the error of the first job that has one.
func inParallel(jobs int, newWorker func() func(job int) error) error {
	if jobs == 1 {
		return newWorker()(0)
	}
	var next atomic.Int64
	var wait sync.WaitGroup
	errs := make([]error, jobs)
	crashes := make(chan string, jobs)
	for range min(jobs, runtime.GOMAXPROCS(0)) {
		wait.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					crashes <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
				}
			}()
			work := newWorker()
			for job := int(next.Add(1) - 1); job < jobs; job = int(next.Add(1) - 1) {
				errs[job] = work(job)
				if errs[job] != nil {
					next.Store(int64(jobs))
				}
			}
		})
	}
	wait.Wait()
	if len(crashes) > 0 { // on the caller's goroutine, where a game can still be saved
		panic(<-crashes)
	}
	return cmp.Or(errs...)
}
