// Package explain turns the record of a play into words: the few lines that
// tell a cast, and the whole account that `why` gives.
package explain

import (
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// A filler writes an event's formulas with their numbers filled in.
type filler struct {
	values map[*lang.Expr]value.Value
}

// newFiller reads an event's notes, leaving out those that skip picks.
func newFiller(event *machine.Event, skip func(*check.Expr) bool) filler {
	f := filler{map[*lang.Expr]value.Value{}}
	for _, note := range event.Notes {
		if skip == nil || !skip(note.Expr) {
			f.values[note.Expr.Shown] = note.Value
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
		switch f.values[condition] {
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

var opposites = map[string]string{
	"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "in": "not in", "not in": "in",
}

func negated(condition *lang.Expr) string {
	switch e := condition.Bare(); {
	case e.Form == lang.Unary:
		return e.Args[0].String()
	case e.Form == lang.Binary && opposites[e.Text] != "":
		return e.Args[0].String() + " " + opposites[e.Text] + " " + e.Args[1].String()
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
		if v := f.values[part]; v != nil && check.IsShown(part) {
			return value.Quote(v), true
		}
		if part.Form == lang.Member { // Fireball.damage is not something that one could write
			return part.String(), true
		}
		if part.Form == lang.Brackets && f.values[part.Args[0]] != nil && check.IsShown(part.Args[0]) {
			return f.fill(part.Args[0]), true
		}
		branch, _ := f.chosen(part)
		switch {
		case branch == part:
			return "", false
		case branch != nil && part.Form != lang.When && branch.Form == lang.Binary:
			return "(" + f.fill(branch) + ")", true
		}
		return f.fill(branch), true
	})
}

// Shown is a result as a reader expects it: dice as their sum, and rows plain.
func Shown(v value.Value, t check.Type) value.Value {
	if pool, ok := v.(*value.List); ok && t.Pool {
		if sum, err := stdlib.Sum(pool); err == nil {
			v = sum
		}
	}
	return value.Plain(v)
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
		if child.Stmt != nil && child.Stmt.Syntax != nil && child.Value == value.Yes {
			reads(child, visit)
		}
	}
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
