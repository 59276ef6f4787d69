// Package exact finds the chance of every way that a program can end. It
// drives the same stepper as play does, but takes every outcome of each roll,
// and merges the worlds that have come to be the same.
package exact

import (
	"errors"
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
	*machine.Machine
	calc        dist.Calc
	state       []value.Value
	lastReads   []int
	caches      map[site]*cache
	cached      int // bytes
	epochs      uint32
	calls       []call // in progress, outermost first
	key         []value.Value
	scratch     [2]big.Int
	spare       []*crowd
	unseenCount uint64
	recent      [61]value.Value // lists and texts lately counted against memory
	// While retracing, each world remembers the rolls that led to it.
	retracing bool
	trail     *trail
}

// New returns an engine that follows endless tails to a chance of 2^-precision.
func New(program *lower.Program, state []value.Value, meter *budget.Meter, precision int) *Engine {
	e := &Engine{
		Machine: machine.New(program, state, meter), calc: dist.Calc{Meter: meter, Precision: precision},
		caches: map[site]*cache{}, epochs: 1,
	}
	e.state = slices.Clone(e.State)
	return e
}

// An Ending is one way that Main can end.
type Ending struct {
	Values []value.Value // nil if a loop never ends
	Weight *big.Int
}

// Endings are all of those. Their weights add up to less than Total only if IsCut.
type Endings struct {
	All   []Ending
	Total *big.Int
	IsCut bool
	Reads []int // the slots of the state that mattered
}

// Run finds the endings for some values of the sweeps. The error is
// budget.ErrSpent, the context's, or a *lang.Error with rolls that lead to it.
func (e *Engine) Run(args []value.Value) (Endings, error) {
	var ends *outcomes
	attempt := func() error {
		if e.cached > mostCached || e.retracing {
			e.Forget()
		}
		room, cached := e.Meter.Room(), e.cached
		copy(e.State, e.state)
		e.Journal = e.Journal[:0]
		e.Reads = e.Reads[:0]
		e.calls = e.calls[:0]
		err := budget.Run(func() { ends = e.runMain(args) })
		e.Meter.SetRoom(room - int64(e.cached-cached))
		if err != nil {
			e.Forget() // some entries were left half made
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
	e.Meter.Release(e.cached)
	e.caches = map[site]*cache{}
	e.cached = 0
}

func (e *Engine) runMain(args []value.Value) *outcomes {
	e.trail = nil
	if e.lastReads == nil {
		e.lastReads = e.Program.LastReads()
	}
	reads := e.beginReads()
	a := e.activate(e.Program.Main, args, 1)
	pc := a.advance(0)
	a.journal = len(e.Journal) // what is stored before the first roll is the same in every world
	ends := a.finish(pc)
	ends.reads = e.endReads(reads)
	return ends
}

// How a procedure can end, besides with a *lower.Refusal.
var (
	done    value.Value = &lower.Signal{Name: "done"}
	endless value.Value = &lower.Signal{Name: "endless"}
)

// outcomes are the ways that a step can go.
type outcomes struct {
	// A key is how it ended, then the results, then a value or nil for each of the stored slots.
	keys     [][]value.Value
	weights  []*big.Int
	total    *big.Int
	results  int
	stored   []int
	before   []machine.Write // made before the first roll, and so in every outcome
	reads    []int
	isCut    bool
	isOpen   bool // some outcome is that of a call still in progress
	isShared bool // the keys and weights belong to other outcomes
	// reach is 0 unless a recursion was cut short, on the grounds that this was the chance of getting here.
	reach  float64
	trails []*trail
}

func (o *outcomes) add(weight *big.Int, results ...value.Value) {
	o.keys = append(o.keys, append([]value.Value{done}, results...))
	o.weights = append(o.weights, weight)
	o.results = len(results)
}

func certain(results ...value.Value) *outcomes {
	o := &outcomes{total: dist.One}
	o.add(dist.One, results...)
	return o
}

// ofSum lists the outcomes of a whole number.
func ofSum(sum dist.Sum) *outcomes {
	n := len(sum.Weights)
	o := &outcomes{total: sum.Total, results: 1, keys: make([][]value.Value, 0, n), weights: make([]*big.Int, 0, n)}
	storage := make([]value.Value, 0, 2*n)
	for i := range sum.Weights {
		if sum.Weights[i].Sign() != 0 {
			storage = append(storage, done, value.Int(sum.Min+int64(i)))
			o.keys = append(o.keys, storage[len(storage)-2:])
			o.weights = append(o.weights, &sum.Weights[i])
		}
	}
	return o
}

func (o *outcomes) bytes() int {
	if o.isShared {
		return 250
	}
	return 200 + len(o.keys)*(100+16*(o.results+len(o.stored))+o.total.BitLen()/8)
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
