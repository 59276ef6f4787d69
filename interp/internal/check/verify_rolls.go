package check

// Dice roll each time they are written, and a rule keeps its roll. This file finds
// where a GM seems to expect otherwise: one roll written twice as if it were one
// roll, or a roll that is kept, read twice as if it were two. Checking notes how each piece of
// syntax has to do with dice; these passes then compare pieces by their text, as a GM would.

import (
	"cmp"
	"slices"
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
	deals     // a draw, a pick or a reroll, which stands where dice would
	keepsRoll // a rule, or a value's parameter
	isShared  // between a question and its given
	keepsCell // of a row that a rule holds
)

func (c *checker) noteRolling(syntax *lang.Expr, e *Expr) {
	isValue := e.Op == Call && e.Random && e.Function.Value != nil && e.Function.Value.Decl.Params == nil
	isDeal := c.rollings[syntax] == deals
	switch {
	case e.Type.isRow() && e.Random && (isValue || isCall(syntax, "roll") || isDeal || syntax.Form == lang.Index):
		c.rollings[syntax] = rollsRow
	case isValue:
		c.rollings[syntax] = rollsAfresh
	case e.Op == Get && (e.Local.Type.isDice() || e.Local.isRolled || e.Local.Line != nil && c.hasDice(e.Local.Line.Expr)),
		e.Op == Load && e.Field.Default != nil && e.Field.Default.rolls():
		c.rollings[syntax] = keepsRoll
	}
}

func isCall(e *lang.Expr, names ...string) bool {
	return e.Form == lang.Call && slices.Contains(names, e.Text)
}

// isLikeDice reports whether a roll is written out in place, and so is plainly new in each formula.
func (c *checker) isLikeDice(e *lang.Expr) bool { return e.Form == lang.Dice || c.rollings[e] == deals }

func (c *checker) hasDice(e *lang.Expr) bool { return e.Has(c.isLikeDice) }

func (c *checker) isRoll(e *lang.Expr) bool {
	return c.isLikeDice(e) && c.rollings[e] != isShared || c.rollings[e] == rollsAfresh || c.rollings[e] == rollsRow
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
		return !isCall(e, "rolls", "roll")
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
	const inQuestion = "For one roll, write x in both places, and end the question: with x="
	written := quote(roll.Span)
	switch {
	case hint != "":
	case c.command != nil && roll.Form == lang.Call:
		hint = inQuestion + written
	case c.command != nil:
		hint = inQuestion + strings.ReplaceAll(written, " ", "")
	default:
		hint = "For one roll, give it a rule, as in `rule natural = " + written + "`, and use that name in both places."
	}
	c.errorf(roll.Span, "%s is written twice, so it is rolled twice, and the two can differ.", written).
		Try("%s For two rolls, write the second as roll(%s).", hint, written).Note(twin.Span, "The other is here.")
}

func (c *checker) checkRollsOf(d *lang.Decl) {
	seen := rollSet{}
	d.Formulas(func(formula *lang.Expr) {
		if d.Keyword != lang.Action {
			clear(seen)
		}
		c.checkRolls(formula, seen)
	})
	tests := rollSet{}
	earlier := rollSet{}
	note := func(formula *lang.Expr) {
		for _, roll := range amountsIn(formula, c.isRoll) {
			earlier[rollKey(roll)] = roll
		}
	}
	for _, line := range d.Lines {
		c.checkTests(cmp.Or(line.When, line.Expr), tests, c.areOneInRules)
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
		c.checkTests(s.When, tests, func(a, b test) bool {
			// The very same test twice is plainly two tries, unless the second is only to tell of the first.
			return (a.isAlike(b) || a.isBare() || b.isBare()) && (s.Keyword == lang.Say || !a.isSame(b))
		})
		leave := c.enterCondition(s.When, tested, false)
		c.checkBranch(s.Expr, tested)
		leave()
		if s.Keyword == lang.Say {
			for _, roll := range amountsIn(s.Expr, c.isRoll) {
				c.rolledAgain(roll, earlier[rollKey(roll)], "")
			}
		}
	}
}

func (c *checker) checkRolls(formula *lang.Expr, seen rollSet) {
	if !formula.Has(func(e *lang.Expr) bool { return e.Form == lang.Dice || c.rollings[e] != 0 }) {
		return
	}
	c.checkBranch(formula, rollSet{})
	c.checkParts(formula, seen, false)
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
			return c.rollings[e] == deals && tested[rollKey(e)] == nil // it may have dice inside
		case e.Form == lang.When:
			c.checkChoice(e, tested, false)
		case isBinary(e, "and", "or"):
			c.checkTests(e, rollSet{}, areOneInCondition)
			eachTest(e, func(test *lang.Expr) { c.checkBranch(test, tested) })
		default:
			return !isCall(e, "rolls", "roll")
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

// checkParts finds two parts of what looks like one roll, and is rolled for each: the cells met.who and
// met.number, or the readings max(2d6) and min(2d6). Bare dice count only within one formula.
func (c *checker) checkParts(formula *lang.Expr, inAction rollSet, inText bool) {
	inFormula := rollSet{}
	formula.Walk(func(e *lang.Expr) bool {
		if e.Form == lang.Template && !inText {
			c.checkParts(e, inAction, true)
			return false
		}
		f := stdlib.Lookup(e.Text)
		isReading := e.Form == lang.Call && f != nil && f.ReadsFaces(len(e.Args))
		isCard := e.Form == lang.Index && c.rollings[e.Args[0]] == deals
		if e.Form != lang.Member && !isReading && !isCard || !c.isRoll(e.Args[0]) {
			return true
		}
		roll := e.Args[0]
		seen := inAction
		switch {
		case inText && roll.Form != lang.Word: // a text may well roll for each word, if it says so
			return true
		case c.isLikeDice(roll):
			seen = inFormula
		}
		twin := seen[rollKey(roll)]
		switch {
		case twin == nil:
			seen[rollKey(roll)] = e
		case rollKey(twin) != rollKey(e) && (twin.Text != e.Text || f == nil || f.Fold != nil):
			c.rolledAgain(roll, twin, "")
		}
		return true
	})
}

// checkKept finds max(harm, harm) and held.dice + held.dice, where a rule has made the roll already.
func (c *checker) checkKept(formula *lang.Expr) {
	formula.Walk(func(e *lang.Expr) bool {
		compares := isBinary(e, "-", "<", "<=", ">", ">=") || isCall(e, "min", "max")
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
	case inSum && c.hasKeptCells:
		return amountsIn(e, func(e *lang.Expr) bool { return c.rollings[e] == keepsCell })
	}
	return nil
}

// amountsIn lists those of the terms that a formula may add up, or a text may show, that pass a test.
func amountsIn(formula *lang.Expr, passes func(*lang.Expr) bool) (found []*lang.Expr) {
	formula.Walk(func(e *lang.Expr) bool {
		switch {
		case passes(e):
			found = append(found, e)
		case e.Form == lang.When:
			found = append(found, amountsIn(e.Args[0], passes)...)
		default:
			isExtreme := isCall(e, "min", "max") && len(e.Args) > 1
			return e.Bare() != e || e.Form == lang.Template || isBinary(e, "+", "-") || isExtreme
		}
		return false
	})
	return found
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

// repeatable checks the formula of roll( ) or rolls( ).
func (c *checker) repeatable(syntax *lang.Expr, s *scope) *Expr {
	inner := *s
	inner.repeated = syntax
	e := c.infer(syntax, &inner)
	c.checkRepeated(syntax, e)
	return e
}

// checkRepeated looks at a formula that is worked out again and again, which is no use unless it rolls.
func (c *checker) checkRepeated(syntax *lang.Expr, formula *Expr) {
	if formula.Random || formula.Type.isTable {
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
			Try("To roll it afresh, write roll(%s). To keep it, give it a rule of its own.", quote(syntax.Span))
	case row.Type.held:
		c.rollings[syntax] = keepsCell
		c.hasKeptCells = true
	}
	return row
}

func (f *Function) rolls() bool { return f.Body == nil || f.Body.Random }

// checkLoopDice finds count(2d10, it < d6), which rolls the d6 for each d10, and count(1..3, hit), which does not.
func (c *checker) checkLoopDice(call *lang.Expr, list, formula *Expr) {
	syntax := call.Args[1]
	if !mentionsIt(syntax) && call.Args[0].Form == lang.Range {
		c.checkRepeated(syntax, formula)
	}
	if t, ok := c.asTest(syntax); ok && list.Type.isDice() && (t.Args[0].IsWord("it") || t.Args[1].IsWord("it")) {
		written := quote(t.roll.Span)
		c.errorf(t.roll.Span, "%s is rolled again for each of the dice, but it could be meant as one roll.", written).
			Try("For one roll, give it a rule, or in a question write x, and end with: with x=%s. "+
				"For a roll each, write roll(%[1]s).", written)
	}
}
