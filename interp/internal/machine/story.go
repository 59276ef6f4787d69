package machine

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// MaxSaid is the most lines that one command may say.
const MaxSaid = 10_000

// One action keeps no more events than this, however much it loops.
const mostEvents = 5000

// An Event is an action, a rule, a statement or a use of a value, as it went.
type Event struct {
	Stmt     *check.Stmt     // nil for the use of a value or a column
	Function *check.Function // for those
	Parent   *Event
	Children []*Event

	// Value is what a rule, a value or a condition came to.
	Value value.Value
	Notes []Note
	Rolls []*Rolled

	// For an action: its arguments (the actor first), and then one of Results or Refusal.
	Args, Results []value.Value
	Refusal       value.Value
	// For an action that the command itself does:
	Said     []string
	AllRolls []*Rolled
	Before   []Write // what each slot that it stored to held

	said int
}

// A Note is the value of one part of a formula.
type Note struct {
	Expr  *check.Expr
	Value value.Value
}

// Rolled is some dice and every face that they showed.
type Rolled struct {
	Dice  string
	Faces []int64
}

// A Table is where a story's dice come from once its setup is over.
type Table interface {
	dice.Source
	// Announce comes before the faces of each roll.
	Announce(spec dice.Spec, purpose string)
}

// A Story records a play as it goes.
type Story struct {
	Table Table
	// OnAct hears of each action that the command itself does, as it ends.
	OnAct func(*Event)
	// Root has what happened outside actions.
	Root Event
	// Opening is the state when the setup was over.
	Opening []value.Value
	// Setup is how many entries of the journal the setup made.
	Setup int

	offstage dice.Source
	current  *Event
	act      *Event
	rolled   *Rolled
	said     []string
	spoken   int
	events   int
}

func (s *Story) isOn() bool { return s.current != nil }

// Face implements dice.Source.
func (s *Story) Face(die dice.Die) int64 {
	if !s.isOn() {
		return s.offstage.Face(die)
	}
	face := s.Table.Face(die)
	s.rolled.Faces = append(s.rolled.Faces, face)
	return face
}

func (s *Story) beginRoll(m *Machine, spec dice.Spec, step *lower.Step) {
	if !s.isOn() {
		return
	}
	m.Env.Meter.Spend(100 + 8*spec.Count)
	event := s.current
	for event.Function != nil { // a roll is for its rule, even from within a value or a cell
		event = event.Parent
	}
	purpose := step.Text
	if event.Stmt != nil && event.Stmt.Verb == check.Assign {
		purpose = event.Stmt.Local.Name
	}
	s.Table.Announce(spec, purpose)
	s.rolled = &Rolled{Dice: spec.String()}
	if spec.Count > 0 {
		s.current.Rolls = append(s.current.Rolls, s.rolled)
		s.act.AllRolls = append(s.act.AllRolls, s.rolled)
	}
}

func (s *Story) note(e *check.Expr, v value.Value) {
	if s.isOn() && len(s.current.Notes) < mostEvents {
		s.current.Notes = append(s.current.Notes, Note{e, v})
	}
}

func (s *Story) begin(m *Machine, event *Event) {
	m.Env.Meter.Spend(30)
	s.events++
	if s.events <= mostEvents {
		s.current.Children = append(s.current.Children, event)
	}
	event.Parent = s.current
	s.current = event
}

func (s *Story) tell(m *Machine, step *lower.Step) {
	switch {
	case step.Op == lower.EndSetup:
		s.current = &s.Root
		s.act = &s.Root
		s.Opening = slices.Clone(m.Env.State)
		s.Setup = len(m.Journal)
	case !s.isOn():
	case step.Op == lower.Begin:
		s.begin(m, &Event{Stmt: step.Stmt})
	case step.Op == lower.Conclude:
		s.current.Value = m.Env.Eval(step.Args[0])
	case step.Op == lower.End:
		s.current = s.current.Parent
	case step.Op == lower.Say:
		line := m.Env.Eval(step.Args[0])
		s.spoken++
		if s.spoken > MaxSaid {
			budget.Abort(step.Span.Errorf("This is past the limit of 10,000 lines said by one command."))
		}
		if line != value.None {
			s.said = append(s.said, line.String())
			m.Env.Meter.Spend(4 * len(s.said[len(s.said)-1]))
		}
	}
}

// enter starts the event of a call, or returns nil if it has none.
func (s *Story) enter(m *Machine, step *lower.Step, args []value.Value) *Event {
	if !s.isOn() || step.Op == lower.Rolls {
		return nil
	}
	event := &Event{Stmt: step.Stmt, Function: step.Proc.Function, Args: slices.Clone(args), said: len(s.said)}
	if step.Op == lower.Do && s.act == &s.Root {
		event.Parent = s.current
		s.current = event
		s.act = event
		s.events = 0
	} else {
		s.begin(m, event)
	}
	return event
}

func (s *Story) leave(m *Machine, event *Event, results []value.Value, refusal value.Value, written int) {
	s.current = event.Parent
	event.Refusal = refusal
	switch {
	case event.Function != nil:
		event.Value = results[0]
	case refusal != nil:
		s.said = s.said[:event.said]
	default:
		event.Results = append([]value.Value{}, results...)
	}
	if event == s.act {
		event.Said = s.said
		event.Before = slices.Clone(m.Journal[written:])
		s.said = nil
		s.act = &s.Root
		m.Journal = m.Journal[:written] // nothing can take back an action that is over
		m.Env.Meter.Spend(200)
		s.OnAct(event)
	}
}
