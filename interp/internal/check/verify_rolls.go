package check

// Dice roll each time they are written, and a rule keeps its roll. This file finds
// where a GM seems to expect otherwise: one roll written twice as if it were one
// roll, or a roll that is kept, read twice as if it were two. Checking notes how each piece of
// syntax has to do with dice; these passes then compare pieces by their text, as a GM would.

import (
	"fmt"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// A rolling says how a name, a cell or a call has to do with dice.
type rolling uint8

const (
	rollsAfresh rolling = iota + 1
	rollsRow
	keepsRoll // a rule, or a value's parameter
	isShared  // between a question and its given
	keepsCell // of a row that a rule holds
)

func (c *checker) noteRolling(syntax *lang.Expr, e *Expr) {
	isValue := e.Op == Call && e.Random && e.Function.Value != nil && e.Function.Value.Decl.Params == nil
	switch {
	case e.Type.Base == Row && e.Random && (isValue || syntax.Form == lang.Call && syntax.Text == "roll"):
		c.rollings[syntax] = rollsRow
	case isValue:
		c.rollings[syntax] = rollsAfresh
	case e.Op == Get && e.Local.keepsRoll():
		c.rollings[syntax] = keepsRoll
	}
}

func (l *Local) keepsRoll() bool { return l.Type.Pool || l.isRolled }

func (c *checker) isRoll(e *lang.Expr) bool {
	return e.Form == lang.Dice && c.rollings[e] != isShared || c.rollings[e] == rollsAfresh || c.rollings[e] == rollsRow
}

// rollKey is the same for d6 and 1D6, and for d% and d100.
func rollKey(e *lang.Expr) string {
	key := value.Fold(e.Bare().String())
	if strings.HasPrefix(key, "1d") {
		return key[1:]
	}
	return key
}

// rollsIn lists the rolls of a formula, which may be nil, but for those that it says are separate.
func (c *checker) rollsIn(formula *lang.Expr) (rolls []*lang.Expr) {
	formula.Walk(func(e *lang.Expr) bool {
		if c.isRoll(e) {
			rolls = append(rolls, e)
			return false
		}
		return e.Form != lang.Call || e.Text != "rolls"
	})
	return rolls
}

// A rollSet has the first of each roll, or of each comparison with one.
type rollSet map[string]*lang.Expr

// add puts some rolls in the set, and returns what takes them out again.
func (s rollSet) add(rolls []*lang.Expr) (undo func()) {
	var added []string
	for _, roll := range rolls {
		if key := rollKey(roll); s[key] == nil {
			s[key] = roll
			added = append(added, key)
		}
	}
	return func() {
		for _, key := range added {
			delete(s, key)
		}
	}
}

// rolledAgain reports a roll that has a twin. A variant's dice are never meant as its parent's.
func (c *checker) rolledAgain(roll, twin *lang.Expr, hint string) {
	if twin == nil || twin.Span.Source != roll.Span.Source {
		return
	}
	written := quote(roll.Span)
	switch {
	case hint != "":
	case c.command != nil:
		hint = "For one roll, write map([" + written + "], FORMULA)[1], with `it` for the roll in the formula."
	default:
		hint = "For one roll, give it a rule, as in `rule natural = " + written + "`, and use that name in both places."
	}
	again := "rolls(1, " + written + ")"
	if c.rollings[roll] == rollsRow {
		again += "[1]"
	}
	c.errorf(roll.Span, "%s is written twice, so it is rolled twice, and the two can differ.", written).
		Try("%s For two rolls, write the second as %s.", hint, again).Note(twin.Span, "The other is here.")
}

func (c *checker) checkRollsOf(d *lang.Decl) {
	rows := rollSet{}
	d.Formulas(func(formula *lang.Expr) {
		if d.Keyword != lang.Action {
			rows = rollSet{}
		}
		c.checkRolls(formula, rows)
	})
	earlier := rollSet{}
	note := func(formula *lang.Expr) {
		for _, roll := range c.rollsIn(formula) {
			earlier[rollKey(roll)] = roll
		}
	}
	for _, line := range d.Lines {
		note(line.Expr)
		for _, s := range line.Statements {
			if s.Keyword == lang.Set {
				note(s.Expr)
			}
		}
		c.checkStatements(line, earlier)
	}
}

// checkStatements looks across a rule. What it says is about the rolls of earlier rules too.
func (c *checker) checkStatements(rule *lang.Line, earlier rollSet) {
	tested := rollSet{}
	tests := rollSet{}
	tested.add(c.rollsIn(rule.When))
	for _, s := range rule.Statements {
		c.checkTests(s.When, tests, s.Keyword == lang.Say)
		leave := c.enterCondition(s.When, tested, false)
		c.checkBranch(s.Expr, tested)
		leave()
		if s.Keyword == lang.Say {
			for _, roll := range c.rollsIn(s.Expr) {
				c.rolledAgain(roll, earlier[rollKey(roll)], "")
			}
		}
	}
}

func (c *checker) checkRolls(formula *lang.Expr, rows rollSet) {
	c.checkBranch(formula, rollSet{})
	c.checkCells(formula, rows)
	c.checkKept(formula)
}

// checkBranch finds the dice of a condition again in what hangs on it: d6 when d6 > 3.
func (c *checker) checkBranch(formula *lang.Expr, tested rollSet) {
	formula.Walk(func(e *lang.Expr) bool {
		switch {
		case c.isRoll(e):
			if twin := tested[rollKey(e)]; !c.isGuarded[e] || !c.isGuarded[twin] {
				c.rolledAgain(e, twin, "")
			}
		case e.Form == lang.When:
			c.checkChoice(e, tested, false)
		case isBinary(e, "and", "or"):
			c.checkTests(e, rollSet{}, false)
			eachTest(e, func(test *lang.Expr) { c.checkBranch(test, tested) })
		default:
			return e.Form != lang.Call || e.Text != "rolls"
		}
		return false
	})
}

func (c *checker) checkChoice(choice *lang.Expr, tested rollSet, isChained bool) {
	// Dice that come after an `and` are mostly for different cases, so that only one of two is rolled.
	for test := choice.Args[1].Bare(); isBinary(test, "and"); test = test.Args[0].Bare() {
		for _, roll := range c.rollsIn(test.Args[1]) {
			c.isGuarded[roll] = true
		}
	}
	defer c.enterCondition(choice.Args[1], tested, isChained)()
	c.checkBranch(choice.Args[0], tested)
	for _, other := range choice.Args[2:] {
		if other.Form == lang.When {
			c.checkChoice(other, tested, true)
		} else {
			c.checkBranch(other, tested)
		}
	}
}

// enterCondition looks at a condition, which may be nil, and has its rolls tested until it is left. Within
// another's branch, dice that are more than a bare comparison are a new roll: a save after a hit.
func (c *checker) enterCondition(condition *lang.Expr, tested rollSet, isChained bool) (leave func()) {
	if isChained || condition != nil && condition.Bare().Form == lang.Binary && c.isRoll(condition.Bare().Args[0]) {
		c.checkBranch(condition, tested)
	} else {
		c.checkBranch(condition, rollSet{})
	}
	return tested.add(c.rollsIn(condition))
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

// checkTests finds one roll compared in two ways: d6 == 1 or d6 == 2. The very same
// test twice is plainly two tries, unless the second is only to tell of the first.
func (c *checker) checkTests(condition *lang.Expr, tests rollSet, isTold bool) {
	eachTest(condition, func(test *lang.Expr) {
		if test.Form != lang.Binary {
			return
		}
		side := test.Args[0]
		if c.rollsIn(side) == nil {
			side = test.Args[1]
		}
		rolls := c.rollsIn(side)
		if len(rolls) != 1 {
			return
		}
		twin := tests[rollKey(side)]
		switch {
		case twin == nil:
			tests[rollKey(side)] = test
		case isTold || rollKey(twin) != rollKey(test):
			c.rolledAgain(rolls[0], twin, oneTest(twin, test))
		}
	})
}

// oneTest suggests a comparison in place of two, or is "".
func oneTest(a, b *lang.Expr) string {
	first, isWhole := value.Whole(a.Args[1].Value)
	second, bothAre := value.Whole(b.Args[1].Value)
	switch signs := a.Text + " " + b.Text; {
	case !isWhole || !bothAre || a.Span.Position().Line != b.Span.Position().Line:
	case signs == "== ==":
		return fmt.Sprintf("For one roll, write %s in [%d, %d].", a.Args[0], first, second)
	case signs == "!= !=":
		return fmt.Sprintf("For one roll, write %s not in [%d, %d].", a.Args[0], first, second)
	case a.Text[0] == '>' && b.Text[0] == '<' && first < second:
		inwards := map[string]int64{">": 1, "<": -1}
		return fmt.Sprintf("For one roll, write %s in %d..%d.", a.Args[0], first+inwards[a.Text], second+inwards[b.Text])
	}
	return ""
}

// checkCells finds two cells of what looks like one row, and is rolled for each: met.who and met.number.
func (c *checker) checkCells(formula *lang.Expr, rows rollSet) {
	own := rollSet{}
	formula.Walk(func(e *lang.Expr) bool {
		if e.Form == lang.Template { // a text may well roll for each word, if it says so
			for _, piece := range e.Args {
				c.checkCells(piece, rows)
			}
			return false
		}
		if e.Form != lang.Member || c.rollings[e.Args[0]] != rollsRow {
			return true
		}
		row := e.Args[0]
		seen := rows
		if row.Form == lang.Call {
			seen = own
		}
		if twin := seen[rollKey(row)]; twin == nil {
			seen[rollKey(row)] = e
		} else if twin.Text != e.Text {
			c.rolledAgain(row, twin, "")
		}
		return true
	})
}

// checkKept finds max(harm, harm) and held.dice + held.dice, where a rule has made the roll already.
func (c *checker) checkKept(formula *lang.Expr) {
	formula.Walk(func(e *lang.Expr) bool {
		compares := isBinary(e, "-", "<", "<=", ">", ">=") || e.Form == lang.Call && (e.Text == "min" || e.Text == "max")
		if !compares && !isBinary(e, "+") && e.Form != lang.List {
			return true
		}
		seen := rollSet{}
		for _, arg := range e.Args {
			parts := c.keptParts(arg, !compares)
			for _, part := range parts {
				if seen[rollKey(part)] != nil {
					c.readAgain(part)
				}
			}
			seen.add(parts)
		}
		return true
	})
}

// keptParts lists the kept rolls that an operand is or, in a sum, the cells that it may add.
func (c *checker) keptParts(e *lang.Expr, inSum bool) []*lang.Expr {
	e = e.Bare()
	switch {
	case c.rollings[e] == keepsCell, c.rollings[e] == keepsRoll && !inSum:
		return []*lang.Expr{e}
	case inSum && e.Form == lang.When:
		return c.keptParts(e.Args[0], inSum)
	case inSum && isBinary(e, "+") && c.hasKeptCells:
		return append(c.keptParts(e.Args[0], inSum), c.keptParts(e.Args[1], inSum)...)
	}
	return nil
}

func (c *checker) readAgain(kept *lang.Expr) {
	written := quote(kept.Span)
	hint := "For another roll, write the dice again, or rolls(2, DICE)."
	if c.rollings[kept] == keepsCell {
		hint = "For two rolls, write rolls(2, " + written + "), inside max( ) for the better. " +
			"For the one twice, write 2 * " + written + "."
	}
	c.errorf(kept.Span, "`%s` has been rolled already, so it is the same each time that it is read.", written).
		Try("%s", hint)
}

// checkRepeated looks at the formula of rolls( ), which is no use unless it rolls.
func (c *checker) checkRepeated(syntax *lang.Expr, formula *Expr) {
	if formula.Random {
		return
	}
	syntax.Walk(func(e *lang.Expr) bool {
		if c.rollings[e] == keepsRoll {
			c.errorf(e.Span, "`%s` has been rolled already, so every one of these would be the same.", quote(e.Span)).
				Try("For separate rolls, write the dice here. For that one roll several times over, multiply it.")
		}
		return true
	})
}

// rollable returns a row whose cell is about to be read. Under rolls( ) that rolls the cell afresh.
func (c *checker) rollable(row, cell *Expr, syntax *lang.Expr, s *scope) *Expr {
	switch {
	case !cell.Random || cell.Op != Call || !cell.Function.rolls():
	case s.repeated != nil && c.rollsIn(s.repeated) == nil:
		return NewApply(stdlib.Unfixed, rowOf(row.Type.Table), row.Span, row)
	case s.repeated != nil && row.Type.held:
		const message = "`%s` has been rolled already. It could be rolled afresh with these other dice, or stay as it is."
		c.errorf(syntax.Span, message, quote(syntax.Span)).
			Try("To roll it afresh, write rolls(1, %s). To keep it, give it a rule of its own.", quote(syntax.Span))
	case row.Type.held:
		c.rollings[syntax] = keepsCell
		c.hasKeptCells = true
	}
	return row
}

func (f *Function) rolls() bool { return f.Body == nil || f.Body.Random }
