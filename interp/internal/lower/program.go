// Package lower compiles a checked command to procedures of small steps. Dice are
// lifted out of expressions, so each step is one roll, one call, or one operand
// that expr works out. A Program never changes, and serves any number of goroutines.
package lower

import (
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// An Op is what a step does.
type Op uint8

// The Ops that the stepper carries out by itself.
const (
	Eval     Op = iota // Dests[0] = Args[0]
	Jump               // to Target
	Unless             // jump if Args[0] is no
	IfGiven            // jump if the parameter Args[0] has a value
	Switch             // jump to Targets[index of row Args[0]], or set Dests[0] to its cell and go on
	Store              // Field of Args[1], if any, = Args[0]
	Tally              // Dests[0] += Args[0]
	Count              // check that Args[0] can be a count of Text, and put it in Dests[0]
	Next               // Dests[0] = the next element of Args[0], counted in Dests[1], or jump
	Fold               // take Args[2], for item Args[1], into Args[0] and Dests[0]; jump if that is the end
	Say                // Args[0]
	Begin              // trace: Stmt starts
	Conclude           // trace: the value of what was begun is Args[0]
	End                // trace
	EndSetup           // the plan's setup is over
	firstStop
)

// The Ops at which the stepper stops, for play to pick one outcome and odds to take them all.
const (
	Roll   Op = firstStop + iota // Dests[0] = the sum of Terms, or their faces
	Rolls                        // Dests[0] = Args[0] calls of Proc on Args[1:], summed or as faces
	Read                         // Dests[0] = a Reading of View, whose pools stay in their slots
	Deal                         // Dests[0] = Args[1] of the list Args[0] at random, in order or as faces
	Call                         // Dests[0] = Proc on Args
	Do                           // Dests[1:] = Proc on Args; if it refuses, Dests[0] = why, and jump
	Decide                       // Dests[0] = one of the options of a Choice, whose Args are those of check.Decide
	Best                         // from here to the end, each choice is the best
	Again                        // jump back, once all worlds have got this far; any Args[0] is how many more times
	Chain                        // the head of a loop with no count, which ends before Target
	Gather                       // the end of the steps, where a total kept aside joins its slot
	Return                       // Args
	Refuse                       // with Args[0]
)

// IsStop reports whether the Op may need its driver.
func (op Op) IsStop() bool { return op >= firstStop }

// A Step is one small thing to do.
type Step struct {
	Op       Op
	IsTail   bool // the Call's result is returned as it is
	Faces    bool
	IsSeries bool // each of the Rolls is the same plain dice, give or take a number
	Reading  stdlib.Reading

	Span    lang.Span
	Args    []*Operand
	Dests   []int // slots of the frame
	Target  int
	Targets []int

	Proc   *Proc
	Field  *check.Field
	Column *check.Column
	Choice *check.Choice
	Fold   *stdlib.Fold
	Terms  []Term      // nil if Args[0] lists the codes of the dice
	Zero   value.Value // the sum of no Rolls
	View   *View
	Pools  []int // the slots of its leaves, each once
	// Bar, if set, is all that the sum is compared with. It is among the Args.
	Bar  *Operand
	Text string // what a roll is for, or what is counted
	Stmt *check.Stmt

	// Live has the slots that may be read from here on. ForOdds fills it in for stops, or for
	// every step if the program HasGraph.
	Live []int
}

// A Term is some dice in a sum. Its numbers come from the step's Args, in order.
type Term struct {
	Shape    dice.Shape
	Suffixes []dice.Op
	Subtract bool
}

// A Proc is an action, a value, a column or a whole command. Its arguments are its first slots.
type Proc struct {
	Name     string
	Span     lang.Span
	Action   *check.Action
	Function *check.Function
	// IsPure is set if neither it nor anything that it calls rolls dice or does an action.
	IsPure bool
	// Aside is the slot of a total that nothing reads before Gather, or -1.
	Aside int
	// Recursions counts the calls that each run makes to a value that uses itself, where that is known.
	Recursions int

	Steps []Step
	Slots int // in its frame

	// The rest is known only if the program HasGraph.
	MayChoose   bool
	IsRecursive bool
	// MayRefuse says, for each step, whether the action can still be refused from there.
	MayRefuse []bool
	// Names has what the ruleset or the question calls each slot, if anything.
	Names map[int]string

	mayLoop bool // with no count
}

// A Program is a compiled command.
//
// Main takes a value for each sweep. It returns its Refusals or none, and then
// each result, or Excluded where `given` is not met.
type Program struct {
	Plan   *check.Plan
	Passes optimise.Passes
	Main   *Proc
	Procs  []*Proc // Main and all that it can call, but for those that a Library had already
	// HasGraph is set if its odds need a graph of states: it has a loop with no count, or an aim.
	HasGraph bool
	// Totals has the slot of each of the plan's, or -1.
	Totals []int
	// Usual names the choices that it leaves to their usual option.
	Usual []string
	// Rerolls is set if a pool's dice may be thrown again, so that it must remember their sizes.
	Rerolls bool
	// LastReads has, for each slot of the state, the last step of Main from which it may be read, or -1.
	LastReads []int
	// LastReadOf has the same for each field that is read at all, for characters who are made later.
	LastReadOf map[*check.Field]int
}

// IsTotalAside reports whether a result is just the total that Main keeps aside.
func (p *Program) IsTotalAside(result int) bool {
	return result < len(p.Totals) && p.Totals[result] >= 0 && p.Totals[result] == p.Main.Aside
}

// Counter is the slot in which an Again that has Args counts down.
func (s *Step) Counter() int { return s.Args[0].slot }
