package check

// This file finds one roll that is compared in two ways, as in d6 == 1 or d6 == 2.

import (
	"fmt"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// A test is a comparison with one roll in it.
type test struct {
	*lang.Expr
	side, roll *lang.Expr
}

func (c *checker) asTest(e *lang.Expr) (t test, ok bool) {
	if !isBinary(e, "==", "!=", "<", "<=", ">", ">=", "in", "not in") {
		return t, false
	}
	for _, side := range e.Args {
		if rolls := c.rollsIn(side); rolls != nil {
			return test{e, side.Bare(), rolls[0]}, len(rolls) == 1
		}
	}
	return t, false
}

func (t test) isSame(other test) bool  { return rollKey(t.Expr) == rollKey(other.Expr) }
func (t test) isAlike(other test) bool { return rollKey(t.side) == rollKey(other.side) }

// isBare reports whether the roll alone is compared with a written number, as for a natural 20.
func (t test) isBare() bool { return t.side == t.roll && t.Args[1].Form == lang.Literal }

// leansWith reports whether two tests are both for high rolls, or both for low.
func (t test) leansWith(other test) bool {
	return t.Text[0] == other.Text[0] && (t.Text[0] == '<' || t.Text[0] == '>')
}

// areOneInCondition takes d6 >= 3 and d6 >= 4 for two rolls, since for one, half of it would be idle.
func areOneInCondition(a, b test) bool {
	if a.isAlike(b) {
		return !a.isSame(b) && !a.leansWith(b)
	}
	return a.isBare() || b.isBare()
}

// areOneInRules takes separate rules to roll for themselves, unless they name the roll, or read like one table of it.
func (c *checker) areOneInRules(a, b test) bool {
	isNatural := func(t test) bool {
		return t.isBare() && t.Text == "==" && t.roll.Form == lang.Dice && t.Args[1].Value.Same(t.roll.Args[1].Value)
	}
	switch {
	case a.isSame(b):
		return false
	case a.roll.Form == lang.Word:
		return true
	case a.isBare() && b.isBare():
		return !a.leansWith(b)
	}
	return isNatural(a) || isNatural(b)
}

// eachTest visits the parts of a condition that and, or and not join.
func eachTest(condition *lang.Expr, visit func(*lang.Expr)) {
	condition.Walk(func(e *lang.Expr) bool {
		joins := e.Form == lang.Brackets || isBinary(e, "and", "or") || e.Form == lang.Unary && e.Text == "not"
		if !joins {
			visit(e)
		}
		return joins
	})
}

// checkTests sets each test in a condition, which may be nil, beside the first that had the same dice.
func (c *checker) checkTests(condition *lang.Expr, first rollSet, areOne func(a, b test) bool) {
	eachTest(condition, func(e *lang.Expr) {
		t, ok := c.asTest(e)
		if !ok {
			return
		}
		key := rollKey(t.roll)
		if first[key] == nil {
			first[key] = e
		} else if twin, _ := c.asTest(first[key]); areOne(twin, t) {
			c.rolledAgain(t.roll, twin.Expr, oneTest(twin, t))
		}
	})
}

// oneTest suggests a comparison in place of two, or is "".
func oneTest(a, b test) string {
	first, isWhole := value.Whole(a.Args[1].Value)
	second, bothAre := value.Whole(b.Args[1].Value)
	switch signs := a.Text + " " + b.Text; {
	case !isWhole || !bothAre || !a.isAlike(b) || a.Span.Position().Line != b.Span.Position().Line:
	case signs == "== ==":
		return fmt.Sprintf("For one roll, write %s in [%d, %d].", a.side, first, second)
	case signs == "!= !=":
		return fmt.Sprintf("For one roll, write %s not in [%d, %d].", a.side, first, second)
	case a.Text[0] == '>' && b.Text[0] == '<' && first < second:
		inwards := map[string]int64{">": 1, "<": -1}
		return fmt.Sprintf("For one roll, write %s in %d..%d.", a.side, first+inwards[a.Text], second+inwards[b.Text])
	}
	return ""
}
