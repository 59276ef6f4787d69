package query

// Where threads share no memory, as in a browser, several sessions are given the same rules, seed and commands. They
// come to the same sweeps, each cut into the same blocks with the same budgets, so any of them can solve a block for
// all. None waits for another: each solves its own share, and then whatever it has not heard of, from the far end.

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
	// Tell offers the others a part of the sweep.
	Tell(part string, solved []byte)
	// Hear returns a part of the sweep, or nil if it has not come. One that is due is in another's share.
	Hear(part string, isDue bool) []byte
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
	from, to := member*len(all)/members, (member+1)*len(all)/members
	errs := make([]error, len(all))
	for turn := range all {
		i := from + turn
		if i >= to {
			i = (to - 1 - turn + len(all)) % len(all)
		}
		if cmp.Or(errs[:i]...) == nil {
			errs[i] = q.solveWithCrew(all[i], i, i < from || i >= to)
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
	s := q.solver(b.work, b.memory)
	if heard := q.Crew.Hear(name, isDue); heard != nil {
		return s.take(b.cases, heard)
	}
	err := s.solveAll(b.cases)
	if err == nil && isSolved(b.cases) && !s.isPrivate {
		packer := coder{rules: q.plan.Rules}
		packer.block(b.cases, &s.used)
		if !packer.isStuck {
			q.Crew.Tell(name, packer.data)
		}
	}
	return err
}

// take leaves the question as solving the cases would have.
func (s *solver) take(cases []answer.Case, solved []byte) error {
	unpacker := coder{rules: s.plan.Rules, data: solved, isReading: true}
	unpacker.block(cases, &s.used)
	calc := &dist.Calc{Meter: budget.New(context.Background(), math.MaxInt64, 0)}
	for _, d := range unpacker.known[1:] {
		d.SettleMean(calc, math.MaxInt64)
	}
	s.solved.Add(int64(len(cases)))
	s.held.Add(s.used.held)
	s.spent.Add(s.used.spent)
	s.noteReads(s.used.reads)
	for _, compiled := range s.programs {
		if _, err := compiled(); err != nil {
			return err
		}
	}
	return nil
}
