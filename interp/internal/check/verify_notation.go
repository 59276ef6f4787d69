package check

// This file finds formulas that are sound here, but that mean something else in
// rulebooks and other dice tools. Each error names both readings.

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// checkNotation looks at one part of a formula. What is wanted can rule a reading out.
func (c *checker) checkNotation(e *lang.Expr, want Type) {
	switch {
	case e.Form == lang.Dice:
		c.checkLoneKeep(e)
	case e.Form == lang.Call:
		c.checkListCall(e)
	case isBinary(e, "-"):
		c.checkDashedRange(e)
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

// literalPair reads 19-20 or 19/20.
func literalPair(e *lang.Expr, sign string) (first, second int64, ok bool) {
	if !isBinary(e, sign) {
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

// checkListedFaces finds d20 == 19-20 and d20 == 19/20.
func (c *checker) checkListedFaces(e *lang.Expr) {
	roll, faces := e.Args[0], e.Args[1].Bare()
	in := " in "
	if e.Text == "!=" || e.Text == "not in" {
		in = " not in "
	}
	if low, high, ok := literalPair(faces, "-"); ok && (low < high || high == 0) {
		last := high
		if high == 0 { // as in 96-00
			last = 100
		}
		c.errorf(faces.Span, "`%s` could be a range or a subtraction.", quote(faces.Span)).
			Try("For a range, write %s%s%d..%d. Otherwise write %d.", quote(roll.Span), in, low, last, low-high)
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
	case f.Form == stdlib.Keeping && (second.Form == lang.Dice || isLiteral && spec.Count == 1 && spec.Suffixes == nil):
		better := map[dice.Op]string{dice.KeepHighest: "max", dice.KeepLowest: "min"}[f.Keeps]
		c.errorf(second.Span, "In %s( ), `%s` is how many dice to keep.", f.Name, quote(second.Span)).
			Try("To compare the two, write %s(%s, %s). "+
				"If it is a number of dice, put the pool in brackets and this too.", better, list, second)
	case f.Fold != nil && second.Form == lang.Binary && rollKey(second.Args[0]) == rollKey(list) && !mentionsIt(second):
		c.errorf(second.Args[0].Span, "This is the whole of `%s`, and not each in turn.", quote(list.Span)).
			Try("For each in turn, write `it`. For the whole, write sum(%s).", list)
	}
}

func mentionsIt(e *lang.Expr) (found bool) {
	e.Walk(func(part *lang.Expr) bool {
		found = found || part.IsWord("it")
		return !found
	})
	return found
}
