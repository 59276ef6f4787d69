// Package explain turns the record of a play into words: the few lines that
// tell a cast, and the whole account that `why` gives.
package explain

import (
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// A filler has what the parts of an event's formulas came to, and writes them with those filled in.
type filler map[*lang.Expr]value.Value

// newFiller reads an event's notes, leaving out those that skip picks.
func newFiller(event *machine.Event, skip func(*check.Expr) bool) filler {
	f := filler{}
	for _, note := range event.Notes {
		if skip == nil || !skip(note.Expr) {
			f[note.Expr.Shown] = note.Value
		}
	}
	return f
}

// chosen follows a choice down to the branch that was taken, as far as that is
// known. The branch is nil if none was.
func (f filler) chosen(e *lang.Expr) (branch *lang.Expr, because []string) {
	for e != nil && e.Bare().Form == lang.When {
		choice := e.Bare()
		condition := choice.Args[1]
		switch f[condition] {
		case value.Yes:
			e = choice.Args[0]
			because = []string{condition.String()}
		case value.No:
			e = nil
			because = append(because, negated(condition))
			if len(choice.Args) > 2 {
				e = choice.Args[2]
			}
		default:
			return e, because
		}
	}
	return e, because
}

func negated(condition *lang.Expr) string {
	switch e := condition.Bare(); {
	case e.Form == lang.Unary:
		return e.Args[0].String()
	case e.Form == lang.Binary && stdlib.Opposites[e.Text] != "":
		return e.Args[0].String() + " " + stdlib.Opposites[e.Text] + " " + e.Args[1].String()
	case e.Form == lang.Binary || e.Form == lang.When:
		return "not (" + e.String() + ")"
	}
	return "not " + condition.String()
}

func (f filler) fill(e *lang.Expr) string {
	if e == nil {
		return "none"
	}
	return e.Print(func(part *lang.Expr) (string, bool) {
		switch branch, _ := f.chosen(part); {
		case f[part] != nil && check.IsShown(part):
			return value.Quote(f[part]), true
		case part.Form == lang.Member: // Fireball.damage is not something that one could write
			return part.String(), true
		case part.Form == lang.Brackets && f[part.Args[0]] != nil && check.IsShown(part.Args[0]):
			return f.fill(part.Args[0]), true
		case branch == part:
			return "", false
		case branch != nil && part.Form != lang.When && branch.Form == lang.Binary:
			return "(" + f.fill(branch) + ")", true
		default:
			return f.fill(branch), true
		}
	})
}

// Shown is a result as a reader expects it: dice as their sum, and rows plain.
func Shown(v value.Value) value.Value {
	if pool, ok := v.(*value.List); ok && pool.IsPool {
		if sum, err := stdlib.Sum(pool); err == nil {
			v = sum
		}
	}
	return value.Plain(v)
}

// shownAs is Shown, but gives the faces of dice whose faces matter.
func shownAs(local *check.Local, v value.Value) value.Value {
	if pool, ok := v.(*value.List); ok && local.HasFacesRead && !slices.Contains(pool.Dice, stdlib.TotalOnly) {
		return value.Plain(pool.AsList())
	}
	return Shown(v)
}

// Rolls copies a record of dice.
func Rolls(rolled []*machine.Rolled) []answer.Rolled {
	return lang.Each(rolled, func(r *machine.Rolled) answer.Rolled { return answer.Rolled(*r) })
}

// reads calls visit for each local that an event's formulas read.
func reads(event *machine.Event, visit func(*check.Local)) {
	for _, note := range event.Notes {
		if note.Expr.Op == check.Choose {
			continue // only its evaluated parts count, and those have notes of their own
		}
		note.Expr.Walk(func(e *check.Expr) {
			if e.Op == check.Get {
				visit(e.Local)
			}
		})
	}
	for _, child := range event.Children {
		if ran(child) {
			reads(child, visit)
		}
	}
}

// ran reports whether an event is a rule's statement whose condition held.
func ran(event *machine.Event) bool {
	return event.Stmt != nil && event.Stmt.Syntax != nil && event.Value == value.Yes
}

// ruleOf returns the rule whose event this is, or nil.
func ruleOf(action *check.Action, event *machine.Event) *check.Local {
	if event.Stmt == nil || event.Stmt.Rule == nil {
		return nil
	}
	if event.Stmt.Local != nil {
		return event.Stmt.Local
	}
	return action.Result(event.Stmt.Rule.Name.Key)
}

// Values lists the names in a formula with what they came to: "points is 17".
func Values(event *machine.Event) (values []string) {
	for _, note := range event.Notes {
		part := note.Expr.Shown
		isAround := func(other machine.Note) bool { return encloses(other.Expr.Shown, part) }
		if check.IsShown(part) && !slices.ContainsFunc(event.Notes, isAround) {
			if line := part.String() + " is " + value.Quote(note.Value); !slices.Contains(values, line) {
				values = append(values, line)
			}
		}
	}
	return values
}

func encloses(outer, inner *lang.Expr) bool {
	return outer != inner && check.IsShown(outer) && outer.Span.Holds(inner.Span)
}
