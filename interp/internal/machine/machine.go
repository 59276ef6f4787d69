// Package machine is the one stepper. Advance runs a procedure as far as its
// next roll, call or end. A Player then picks one outcome; package exact
// takes them all.
package machine

import (
	"errors"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// A Write is a slot of the state and a value for it.
type Write struct {
	Slot  int
	Value value.Value
}

// A Machine steps through one Program, for one goroutine.
type Machine struct {
	*lower.Env
	Program *lower.Program
	// Journal has what each slot held before it was stored to.
	Journal []Write
	// While Aside is a slot of the frame, whole numbers tallied there go to Shift instead.
	Aside int
	Shift int64
	// At is the last step that could loop or recurse, to blame for running too long.
	At lang.Span

	story *Story
}

// New returns a machine over its own copy of a state.
func New(program *lower.Program, state []value.Value, meter *budget.Meter) *Machine {
	env := program.Env
	env.State = make([]value.Value, program.Plan.Slots)
	env.Stamps = make([]uint32, program.Plan.Slots)
	env.Meter = meter
	env.Epoch = 1
	env.Reads = nil
	copy(env.State, state)
	return &Machine{Env: env, Program: program, Aside: -1, At: program.Plan.Span}
}

// Write sets a slot of the state, so that Undo can put it back.
func (m *Machine) Write(slot int, v value.Value) {
	m.Journal = append(m.Journal, Write{slot, m.State[slot]})
	m.State[slot] = v
}

// Undo takes back every Write after the first few.
func (m *Machine) Undo(kept int) {
	for i := len(m.Journal) - 1; i >= kept; i-- {
		m.State[m.Journal[i].Slot] = m.Journal[i].Value
	}
	m.Journal = m.Journal[:kept]
}

// Advance runs the frame in Locals from one step, and returns the step that it stopped at.
func (m *Machine) Advance(steps []lower.Step, pc int) int {
	for {
		step := &steps[pc]
		m.Meter.Spend(1)
		next := pc + 1
		switch step.Op {
		case lower.Eval:
			m.Locals[step.Dests[0]] = m.Eval(step.Args[0])
		case lower.Jump:
			next = step.Target
		case lower.Unless:
			if !Must(stdlib.Truth(m.Eval(step.Args[0]))).At(step) {
				next = step.Target
			}
		case lower.IfGiven:
			if m.Eval(step.Args[0]) != nil {
				next = step.Target
			}
		case lower.Switch:
			row := Must(stdlib.AsRow(m.Eval(step.Args[0]), step.Column.Name)).At(step)
			m.Locals[step.Dests[0]] = row.Cells[step.Column.Index]
			if m.Locals[step.Dests[0]] == nil {
				next = step.Targets[row.Index]
			}
		case lower.Store:
			v := m.Eval(step.Args[0])
			m.Meter.Spend(20)
			m.Write(lower.Slot(step.Field, m.Eval(step.Args[1]), step.Span), v)
		case lower.Tally:
			m.tally(step)
		case lower.Count:
			m.Locals[step.Dests[0]] = value.Int(Must(stdlib.Count(m.Eval(step.Args[0]), step.Text)).At(step))
		case lower.Next, lower.Fold:
			if m.loop(step) {
				next = step.Target
			}
		case lower.Read, lower.Join:
			if !m.onFaces(step) {
				return pc
			}
		default:
			if step.Op.IsStop() {
				return pc
			}
			if m.story != nil {
				m.story.tell(m, step)
			}
		}
		pc = next
	}
}

// A Result is a value, or why there is none.
type Result[T any] struct {
	value T
	err   error
}

// Must wraps what a function returned, for At.
func Must[T any](v T, err error) Result[T] { return Result[T]{v, err} }

// At returns the value, or aborts with an error that points at a step.
func (r Result[T]) At(step *lower.Step) T {
	if r.err != nil {
		lower.Fail(step.Span, r.err)
	}
	return r.value
}

// Larger amounts than this would leave a total kept aside mostly gaps.
const largestShift = 10_000

func (m *Machine) tally(step *lower.Step) {
	amount, slot := stdlib.Addend(m.Eval(step.Args[0])), step.Dests[0]
	if n, ok := value.Whole(amount); ok && slot == m.Aside && max(n, -n) <= largestShift {
		m.Shift += n
	} else if amount != value.None {
		m.Locals[slot] = Must(stdlib.Add(m.Locals[slot], amount)).At(step)
		m.Charge(m.Locals[slot])
	}
}

// loop takes one step through a list, and reports whether that is the end.
func (m *Machine) loop(step *lower.Step) (done bool) {
	m.At = step.Span
	if step.Op == lower.Fold {
		result := m.Eval(step.Args[2])
		next, done, err := step.Fold.Step(m.Eval(step.Args[0]), m.Eval(step.Args[1]), result)
		m.Meter.Spend(10)
		m.Locals[step.Dests[0]] = Must(next, err).At(step)
		m.Charge(next)
		return done
	}
	items := Must(stdlib.Items(m.Eval(step.Args[0]))).At(step)
	i, _ := value.Whole(m.Eval(step.Args[1]))
	if int(i) < len(items) {
		m.Locals[step.Dests[0]] = items[i]
		m.Locals[step.Dests[1]] = value.Int(i + 1)
		return false
	}
	return true
}

// Unseen is a pool whose dice have not all been looked at. Only odds have those.
type Unseen interface {
	value.Value
	IsUnseen()
}

var errNoFaces = errors.New("This needs dice, but their faces were not kept. A field or a parameter holds only their sum.")

// Faces reads a pool whose faces are known.
func Faces(v value.Value, step *lower.Step) *value.List {
	pool, ok := v.(*value.List)
	switch {
	case value.Same(v, value.Int(0)): // the 0 of "2d6 when hit otherwise 0" is no dice
		return value.Empty
	case v == value.None:
		Must(stdlib.Items(v)).At(step)
	case !ok:
		lower.Fail(step.Span, errNoFaces)
	}
	return pool
}

// onFaces carries out a Read or a Join, unless it has dice that are unseen.
func (m *Machine) onFaces(step *lower.Step) bool {
	first := m.Eval(step.Args[0])
	if _, unseen := first.(Unseen); unseen {
		return false
	}
	if first == value.None && step.Op == lower.Read && step.IsCopy {
		m.Locals[step.Dests[0]] = value.None
		return true
	}
	pool := Faces(first, step)
	m.Meter.Spend(5 + 16*len(pool.Items))
	if step.Op == lower.Read {
		keeps, scores := m.Reading(step)
		m.Locals[step.Dests[0]] = Must(step.Reading.Read(pool, keeps, scores)).At(step)
		return true
	}
	second := m.Eval(step.Args[1])
	if _, unseen := second.(Unseen); unseen {
		return false
	}
	m.Locals[step.Dests[0]] = Must(stdlib.JoinPools(pool, Faces(second, step))).At(step)
	m.Charge(m.Locals[step.Dests[0]])
	return true
}

// Reading works out what a Read keeps, and any scores.
func (m *Machine) Reading(step *lower.Step) (keeps []dice.Suffix, scores stdlib.Scores) {
	for i, op := range step.Keeps {
		keeps = append(keeps, dice.Suffix{Op: op, N: Must(stdlib.Count(m.Eval(step.Args[1+i]), "dice to keep")).At(step)})
	}
	if last := len(step.Args) - 1; last > len(keeps) {
		scores = stdlib.Scores{Faces: m.Eval(step.Args[last-1]).(*value.List).Items, Scores: m.Eval(step.Args[last]).(*value.List).Items}
	}
	return keeps, scores
}

// Spec reads one term of a Roll from the front of its numbers, and returns the rest.
func (m *Machine) Spec(step *lower.Step, term lower.Term, numbers []value.Value) (dice.Spec, []value.Value) {
	count := Must(stdlib.Count(numbers[0], "dice")).At(step)
	sides := Must(stdlib.Count(numbers[1], "sides")).At(step)
	suffixes := make([]dice.Suffix, len(term.Suffixes))
	for i, op := range term.Suffixes {
		suffixes[i] = dice.Suffix{Op: op, N: Must(stdlib.Count(numbers[2+i], "dice")).At(step)}
	}
	spec := dice.Spec{Count: int(count), Die: dice.Die{Shape: term.Shape, Sides: sides}, Suffixes: suffixes}
	return Must(spec, spec.Check()).At(step), numbers[2+len(term.Suffixes):]
}

// Repetitions reads how many times a Rolls works its formula out.
func Repetitions(v value.Value, step *lower.Step) int {
	n := int(Must(stdlib.Count(v, "rolls")).At(step))
	return Must(n, dice.Spec{Count: n, Die: dice.Die{Sides: 1}}.Check()).At(step)
}

// TooDeep is the error for calls that go on calling.
func TooDeep(step *lower.Step) error {
	return step.Span.Errorf("%s is used within itself, or within others, past the limit of 1,000 deep.", step.Proc.Name).
		Try("Give it a way to end, such as a condition or a row that does not roll again.")
}

// TooMuch is the error for work that the budget does not cover.
func TooMuch(at lang.Span) error {
	return at.Errorf("This is past the limit on one command's work and memory, which is about 10 seconds and 1 GB.").
		Try("Check that every loop can end, or ask for less. The flag --budget raises the limit.")
}

// Guard runs some work on the machine, and returns the error that aborted it, if any.
func (m *Machine) Guard(work func()) error {
	err := budget.Run(work)
	if errors.Is(err, budget.ErrSpent) {
		return TooMuch(m.At)
	}
	return err
}
