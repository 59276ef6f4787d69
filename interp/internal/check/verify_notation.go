package check

// This file finds formulas that are sound here, but that mean something else in
// rulebooks and other dice tools. Each error names both readings.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// checkNotation looks at one part of a formula. What is wanted can rule a reading out.
func (c *checker) checkNotation(e *lang.Expr, want Type, s *scope) {
	switch {
	case e.Form == lang.Word:
		c.checkDashedName(e, s, func(key string) bool { return c.isName(key, e.At, s) })
	case e.Form == lang.Dice:
		c.checkLoneKeep(e)
	case e.Form == lang.Call:
		c.checkListCall(e)
	case e.Form == lang.Literal:
		c.checkNumeral(e)
	case isBinary(e, "/"):
		c.checkSlash(e)
	case isBinary(e, "+", "-"):
		c.checkDashedRange(e)
		c.checkMultipliedBonus(e)
	case isBinary(e, "==", "!=", "in", "not in"):
		c.checkListedFaces(e)
	}
	if isBinary(e, "==", "!=", "<", "<=", ">", ">=") {
		c.checkCounting(e, want)
	}
}

func isBinary(e *lang.Expr, signs ...string) bool {
	return e.Form == lang.Binary && slices.Contains(signs, e.Text)
}

func isClosedUp(e *lang.Expr) bool { return !strings.ContainsFunc(e.Span.Text(), lang.IsBlank) }

// literalPair reads 19-20, 19/20 or 19..20.
func literalPair(e *lang.Expr, sign string) (first, second int64, ok bool) {
	if e.Text != sign || len(e.Args) != 2 || slices.Contains(e.Args, nil) || e.Args[1].Span.Text() == "00" {
		return 0, 0, false
	}
	first, isWhole := value.Whole(e.Args[0].Value)
	second, bothAre := value.Whole(e.Args[1].Value)
	return first, second, isWhole && bothAre
}

// checkDashedRange objects to 1-5, which in a table would be a range.
func (c *checker) checkDashedRange(e *lang.Expr) {
	if low, high, ok := literalPair(e, "-"); ok && low < high && isClosedUp(e) {
		c.errorf(e.Span, "`%s` could be a range or a subtraction.", quote(e.Span)).
			Try("A range has two dots, as in %d..%d. Otherwise write %d.", low, high, low-high)
	}
}

// checkDashedName objects to con-damage and foe.con-damage, where con_damage is there as well as con.
func (c *checker) checkDashedName(word *lang.Expr, s *scope, isThere func(key string) bool) {
	next := word.At.HyphenedTo()
	if next.Key == "" || !isThere(word.Text) || !c.isName(next.Key, word.At, s) {
		return
	}
	if joined := word.Text + "_" + next.Key; isThere(joined) {
		both := word.At.To(next.Span)
		c.errorf(both, "`%s` could be the name %s, or a subtraction.", quote(both), joined).
			Try("Write %s. To subtract, put spaces round the -.", joined)
	}
}

// checkNumeral finds the 00 of a percentile table, and the .5 of 1...5.
func (c *checker) checkNumeral(e *lang.Expr) {
	switch written := e.Span.Text(); {
	case written == "00":
		c.errorf(e.Span, "00 could be the 100 of percentile dice, or nought.").Try("Write 100, or 0.")
	case strings.HasPrefix(written, ".") && strings.HasSuffix(e.Span.Source.Text[:e.Span.Start], ".."):
		c.errorf(e.Span, "This range ends at 0%s.", written).Try("A range has two dots, as in 1..6.")
	}
}

// checkSlash finds 1d6/1d8 and +7/+2, which in a rulebook are one or the other.
func (c *checker) checkSlash(e *lang.Expr) {
	right := e.Args[1]
	isRoll := right.Form == lang.Dice && (e.Args[0].Form == lang.Dice || strings.HasPrefix(right.Span.Text(), "1"))
	if isClosedUp(e) && (isRoll || right.Form == lang.Unary && right.Text == "+") {
		c.errorf(e.Span, "`%s` could be a choice of two, or a division.", quote(e.Span)).
			Try("For a choice, write one of them, or A when CONDITION otherwise B. To divide, put spaces round the /.")
	}
}

// checkMultipliedBonus finds 1d4+1 × 10, which in a treasure table multiplies the whole.
func (c *checker) checkMultipliedBonus(e *lang.Expr) {
	if bonus, by, ok := literalPair(e.Args[1], "*"); ok && by >= 10 && e.Args[0].Form == lang.Dice {
		c.errorf(e.Span, "In `%s`, the %d could multiply the whole, or just the %d.", quote(e.Span), by, bonus).
			Try("Write (%s %s %d) * %d, or %[1]s %[2]s %[5]d.", e.Args[0], e.Text, bonus, by, bonus*by)
	}
}

// checkListedFaces finds d20 == 19-20, d20 == 19/20 and d20 in 20..19.
func (c *checker) checkListedFaces(e *lang.Expr) {
	roll, faces := e.Args[0], e.Args[1].Bare()
	in := " in "
	if e.Text == "!=" || e.Text == "not in" {
		in = " not in "
	}
	if low, high, ok := literalPair(faces, "-"); ok && low < high {
		c.errorf(faces.Span, "`%s` could be a range or a subtraction.", quote(faces.Span)).
			Try("For a range, write %s%s%d..%d. Otherwise write %d.", quote(roll.Span), in, low, high, low-high)
	}
	if high, low, ok := literalPair(faces, ".."); ok && low < high {
		c.errorf(faces.Span, "`%s` runs backwards, so nothing is in it.", quote(faces.Span)).
			Try("Put the lower end first: %d..%d", low, high)
	}
	if one, other, ok := literalPair(faces, "/"); ok && roll.Form == lang.Dice && one < other {
		c.errorf(faces.Span, "`%s` is a fraction, which %s never comes to.", quote(faces.Span), quote(roll.Span)).
			Try("For either number, write %s%s[%d, %d].", quote(roll.Span), in, one, other)
	}
}

// checkCounting finds 8d6>4, which in other tools counts the dice that succeed, and d10!>8, which explodes on them.
func (c *checker) checkCounting(e *lang.Expr, want Type) {
	roll := e.Args[0]
	mark, isWhole := value.Whole(e.Args[1].Value)
	if roll.Form != lang.Dice || !isWhole {
		return
	}
	spec, isLiteral := literalSpec(roll)
	sides, hasSides := value.Whole(roll.Args[1].Value)
	isFace := roll.Shape == dice.Plain && (!hasSides || mark <= sides)
	keeps := slices.DeleteFunc(spec.Suffixes, func(s dice.Suffix) bool { return !s.Op.Keeps() })
	kept := stdlib.Kept(dice.Window{To: spec.Count}, keeps)
	count := int64(kept.To - kept.From)
	isSeveral := !isLiteral || count > 1
	explodes := slices.ContainsFunc(roll.Suffixes, dice.Op.Explodes)
	compounds := slices.Contains(roll.Suffixes, dice.Compound)
	isOrdering := e.Text[0] == '<' || e.Text[0] == '>'
	looksForeign := isClosedUp(e) && isOrdering && want.Base != YesNo &&
		(isFace && (isSeveral || explodes) || compounds && isSeveral)
	isForegone := isFace && isLiteral && count > 1 && mark >= 1 && mark < count
	if !looksForeign && !isForegone {
		return
	}
	pool := strings.Replace(quote(roll.Span), "!", "x", 1)
	if compounds {
		pool = quote(roll.Span)
	}
	sum := "To compare the sum, put spaces round the sign: " + quote(roll.Span)
	if isForegone {
		sum = "The sum is never that low, but to compare it anyway: sum(" + quote(roll.Span) + ")"
	}
	c.errorf(e.Span, "`%s` could compare each die, or their sum.", quote(e.Span)).
		Try("To count the dice that pass, write count(%s, it %s %d). %s %[2]s %[3]d.", pool, e.Text, mark, sum)
}

// checkLoneKeep finds d20kh1, which is no advantage.
func (c *checker) checkLoneKeep(roll *lang.Expr) {
	spec, ok := literalSpec(roll)
	if ok && spec.Count == 1 && len(spec.Suffixes) > 0 && spec.Suffixes[0].Op[0] == 'k' && spec.Suffixes[0].N > 0 {
		c.errorf(roll.Span, "`%s` rolls one die, so there is nothing to choose between.", quote(roll.Span)).
			Try("To keep one of two, write 2%s%s1. For one die, write %[1]s.", spec.Die, spec.Suffixes[0].Op)
	}
}

// checkListCall finds highest(d20, d20) and count(pool, pool >= 5).
func (c *checker) checkListCall(call *lang.Expr) {
	f := stdlib.Lookup(call.Text)
	if f == nil || len(call.Args) != 2 || c.globals[call.Text].value != nil {
		return
	}
	list, second := call.Args[0], call.Args[1]
	spec, isLiteral := literalSpec(list)
	switch {
	case f.Form == stdlib.Keeping && list.Form == lang.Literal && second.Form == lang.Dice:
		c.errorf(list.Span, "In %s( ), the dice come first.", f.Name).Try("Write %s(%s, %s).", f.Name, second, list)
	case f.Form == stdlib.Keeping && (second.Form == lang.Dice || isLiteral && spec.Count == 1 && spec.Suffixes == nil):
		better := map[dice.Op]string{dice.KeepHighest: "max", dice.KeepLowest: "min"}[f.Keeps]
		c.errorf(second.Span, "In %s( ), `%s` is how many dice to keep.", f.Name, quote(second.Span)).
			Try("To compare the two, write %s(%s, %s). If it is a number of dice, put it and the pool each in brackets.",
				better, list, second)
	case f.Fold != nil && second.Form == lang.Binary && rollKey(second.Args[0]) == rollKey(list) && !mentionsIt(second):
		c.errorf(second.Args[0].Span, "This is the whole of `%s`, and not each in turn.", quote(list.Span)).
			Try("For each in turn, write `it`. For the whole, write sum(%s).", list)
	}
}

func mentionsIt(e *lang.Expr) bool { return e.Has(func(e *lang.Expr) bool { return e.IsWord("it") }) }

// checkLoopExtent finds Ann hit Bob then Bob hit Ann until …, which repeats only Bob's blow.
func (c *checker) checkLoopExtent(before, loop *lang.Step) {
	condition := cmp.Or(loop.Until, loop.While)
	isOwn := func(e *lang.Expr) bool { return e.IsWord(before.Args[0].Value.Text) }
	if !before.IsLoop() && len(before.Args) > 1 && len(loop.Args) > 1 && c.actionNamed(loop.Args[1]) != nil &&
		c.actionNamed(loop.Args[1]) == c.actionNamed(before.Args[1]) && condition.Has(isOwn) {
		c.errorf(condition.Span, "This could repeat both steps, or just the last.").
			Try("Put brackets round what repeats, as in (A then B) until …, or A then (B until …).")
	}
}
