package query

// Where threads share no memory, as in a browser, several sessions are given the same rules, seed and commands. They
// come to the same sweeps, each cut into the same blocks with the same budgets, so any of them can solve a block for
// all. Each solves its own share, and then whatever it has not heard of, from the far end, so none depends on another.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/dist"
)

// A Crew joins a session to others that have the same rules, options and commands. Its methods are called in turn.
type Crew interface {
	// Begin is called as each sweep begins, and gives the session's place. Member 0 leads, and only its answer is wanted.
	Begin() (member, members int)
	// End is called when the sweep has nothing more to share.
	End()
	// Start is called before each part of it. One that is due is in another member's share, and a helper may wait for it.
	Start(part string, isDue bool)
	// Tell offers the others a part of the sweep.
	Tell(part string, solved []byte)
	// Hear returns a part of the sweep, or nil if it has not come.
	Hear(part string) []byte
}

// A block is some cases of a sweep, and its share of the budget.
type block struct {
	cases        []answer.Case
	work, memory int64
}

// solveBlocks returns the error of the first block that has one.
func (q *question) solveBlocks(all []block) error {
	member, members := 0, 1
	if q.Crew != nil && len(all) > 1 {
		member, members = q.Crew.Begin()
		defer q.Crew.End()
	}
	if members == 1 {
		return inParallel(len(all), func() func(int) error {
			return func(i int) error { return q.solver(all[i].work, all[i].memory).solveAll(all[i].cases) }
		})
	}
	var own, others []int
	for i := range all {
		if i%members == member {
			own = append(own, i)
		} else {
			others = slices.Insert(others, 0, i)
		}
	}
	errs := make([]error, len(all))
	for _, i := range slices.Concat(own, others) {
		if cmp.Or(errs[:i]...) == nil {
			errs[i] = q.solveWithCrew(all[i], i, i%members != member)
		}
		if member > 0 && !isSolved(all[i].cases) { // what follows cannot be shared, and may take much memory
			return context.Canceled
		}
	}
	return cmp.Or(errs...)
}

func isSolved(cases []answer.Case) bool {
	return !slices.ContainsFunc(cases, func(c answer.Case) bool { return c.Method == "" })
}

func (q *question) solveWithCrew(b block, place int, isDue bool) error {
	name := fmt.Sprint(place, len(b.cases), b.work, b.memory)
	q.Crew.Start(name, isDue)
	s := q.solver(b.work, b.memory)
	report := s.meter.OnPoll
	s.meter.OnPoll = func() {
		if q.Crew.Hear(name) != nil { // another member has finished first
			budget.Abort(context.Canceled)
		}
		report()
	}
	var err error
	if q.Crew.Hear(name) == nil {
		err = s.solveAll(b.cases)
	}
	if heard := q.Crew.Hear(name); heard != nil {
		return s.take(b.cases, heard)
	}
	if err == nil && isSolved(b.cases) && !s.isPrivate {
		packer := coder{rules: q.plan.Rules}
		packer.block(b.cases, &s.used)
		if !packer.isStuck {
			q.Crew.Tell(name, packer.data)
		}
	}
	return err
}

// take leaves the question as solving the cases would have, however far that had got.
func (s *solver) take(cases []answer.Case, solved []byte) error {
	begun := s.used
	for i, c := range cases {
		if c.Method == "" {
			s.uncounted++
		}
		cases[i] = answer.Case{With: c.With}
	}
	unpacker := coder{rules: s.plan.Rules, data: solved, isReading: true}
	unpacker.block(cases, &s.used)
	calc := &dist.Calc{Meter: budget.New(context.Background(), math.MaxInt64, 0)}
	for _, d := range unpacker.known[1:] {
		d.SettleMean(calc, math.MaxInt64)
	}
	s.addUsageSince(begun)
	s.noteReads(s.used.reads)
	for _, compiled := range s.programs {
		if _, err := compiled(); err != nil {
			return err
		}
	}
	return nil
}
