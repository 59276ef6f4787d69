// Package exact finds the chance of every way that a program can end.
//
// It drives the same stepper as play does, but takes every outcome of each roll. A
// world is a frame and a state, with a weight. Worlds wait at the step where they
// stopped, and the earliest step moves on first, so all that will reach a step meet
// there, and those that have become the same merge. Weights are whole numbers over
// one denominator; whatever is missing from their sum is a tail that was cut off.
package exact

import (
	"errors"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// An Engine answers for one Program, on one goroutine. What it learns from
// one case it keeps for the next.
type Engine struct {
	// Worlds counts those that it has made, which is what the passes keep down.
	Worlds int
	// NeedsMeanOnly lets a total come out with any distribution that has the right mean.
	NeedsMeanOnly bool
	// NeverEnds, if set, tries to find the chance that the program's one loop never ends, in some work.
	NeverEnds func(allowance int64) (chance float64, isKnown bool)
	// Advises has best play come with a plan.
	Advises bool

	program *lower.Program
	machine *machine.Machine
	player  *machine.Player // for pure calls
	env     *lower.Env
	meter   *budget.Meter
	calc    *dist.Calc
	start   []value.Value // the state
	// loneAction is nil unless Main does just one, and rolls nothing itself.
	loneAction *lower.Step
	// For compaction:
	unordered map[int]bool // the slots of lists whose order nobody sees
	sortsBags bool         // some world has had characters who are in no other list
	lastReads []int        // the steps of Main after which some field is dead

	memos      map[site]*machine.Memos[memo]
	memoBytes  int
	calls      []call // in progress, outermost first
	blame      blame
	identities uint64
	reveals    map[reveal]*lower.Step
	// Of the run in hand:
	isMeanOnly bool
	best       Best
	// While retracing an error, each world remembers the rolls that led to it.
	retracing bool
	trail     *trail

	key       []value.Value
	gathering gathering
	scratch   [2]big.Int
	spare     []*frontier
	ended     []*activation
	recent    [61]value.Value // lists and texts lately counted against memory
}

// New returns an engine that follows endless tails to a chance of 2^-precision.
func New(program *lower.Program, state []value.Value, meter *budget.Meter, precision int) *Engine {
	m := machine.New(program.Plan, state, meter)
	e := &Engine{
		program: program, machine: m, env: m.Env, meter: meter, start: slices.Clone(m.Env.State),
		calc: &dist.Calc{Meter: meter, Precision: precision}, memos: map[site]*machine.Memos[memo]{},
		reveals:   map[reveal]*lower.Step{},
		unordered: map[int]bool{}, lastReads: slices.Compact(slices.Sorted(maps.Values(program.LastReadOf))),
	}
	e.loneAction = loneAction(program.Main)
	e.player = machine.NewPlayer(m, program, nil, nil)
	e.player.RemembersAll = true
	for f := range program.Plan.Unordered {
		for _, slot := range program.Plan.SlotsOf(f) {
			e.unordered[slot] = true
		}
	}
	return e
}

// An Ending is one way that Main can end.
type Ending struct {
	Values []value.Value // nil if a loop never ends
	Weight *big.Int
	// CountsAs is the result of never ending, if that is not none.
	CountsAs value.Value
}

// Endings are all of those. Their weights add up to less than Total only if IsCut.
type Endings struct {
	All   []Ending
	Total *big.Int
	IsCut bool
	Reads []int // the slots of the state that mattered
	// Rounding bounds what floating point has done to the chances, all together.
	Rounding   float64
	IsMeanOnly bool
}

// Run finds the endings for some values of the sweeps. The error is
// budget.ErrSpent, the context's, or a *lang.Error with rolls that lead to it.
func (e *Engine) Run(args []value.Value) (Endings, error) {
	var ends *outcomes
	attempt := func() error {
		if e.memoBytes > mostCached || e.retracing {
			e.Forget()
		}
		room, cached := e.meter.Room(), e.memoBytes+e.player.Remembered()
		clear(e.env.State[copy(e.env.State, e.start):])
		e.machine.Journal = e.machine.Journal[:0]
		e.env.Reads.Slots = e.env.Reads.Slots[:0]
		e.calls = e.calls[:0]
		e.trail = nil
		e.blame = blame{}
		e.isMeanOnly = false
		err := budget.Run(func() { ends = e.logging(func() *outcomes { return e.enterMain(args) }) })
		e.blame.wasForeseen = e.meter.Left() >= 0 && e.meter.Room() >= 0
		e.meter.SetRoom(room - int64(e.memoBytes+e.player.Remembered()-cached))
		if err != nil {
			e.Forget() // some memos were left half made
		}
		return err
	}
	if err := attempt(); err != nil {
		var fault *lang.Error
		if errors.As(err, &fault) {
			e.retracing = true
			if errors.As(attempt(), new(*lang.Error)) && e.trail.String() != "" {
				fault.Note(lang.Span{}, "It happens when %s.", e.trail)
			}
			e.retracing = false
		}
		return Endings{}, err
	}
	endings := Endings{All: make([]Ending, len(ends.keys)), Total: ends.total, IsCut: ends.isCut, Reads: ends.reads}
	endings.Rounding = ends.rounding
	endings.IsMeanOnly = e.isMeanOnly
	for i, key := range ends.keys {
		endings.All[i].Weight = ends.weights[i]
		if key[0] == done {
			endings.All[i].Values = key[1:]
		}
	}
	return endings, nil
}

// Forget empties the caches and gives back their memory.
func (e *Engine) Forget() {
	e.player.Forget()
	e.meter.Release(e.memoBytes)
	e.memos = map[site]*machine.Memos[memo]{}
	e.memoBytes = 0
}

// A trail is the rolls that led to a world, latest first.
type trail struct {
	before, within *trail
	step           *lower.Step
	result         value.Value
	isCall         bool // where a call began
}

// rolls lists them, going back only to the start of the call if it is one that has ended.
func (t *trail) rolls(ended bool) (rolls []string) {
	for ; t != nil && len(rolls) < 20 && (!ended || !t.isCall); t = t.before {
		rolls = append(rolls, t.within.rolls(true)...)
		if _, unseen := t.result.(machine.Unseen); t.result != nil && !unseen {
			rolls = append(rolls, strings.Join(strings.Fields(t.step.Span.Text()), " ")+" comes to "+value.Quote(t.result))
		}
	}
	return rolls
}

func (t *trail) String() string {
	const most = 8
	rolls := t.rolls(false)
	if len(rolls) > most {
		rolls = append(rolls[:most], "other rolls come first")
	}
	slices.Reverse(rolls)
	return strings.Join(rolls, ", then ")
}
