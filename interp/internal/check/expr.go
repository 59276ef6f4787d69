package check

import (
	"cmp"
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// expr checks an expression. What is wanted lets a text name a row; the caller
// still has to see that it got it.
func (c *checker) expr(syntax *lang.Expr, want Type, s *scope) *Expr {
	if e := c.sharedRoll(syntax, s); e != nil {
		return e
	}
	c.depth++
	budget.Descend(c.depth)
	c.count(1, syntax.Span)
	c.checkNotation(syntax, want, s)
	e := c.form(syntax, want, s)
	c.noteRolling(syntax, e)
	c.depth--
	if IsShown(syntax) {
		return noted(e, syntax)
	}
	return e
}

// infer checks an expression of which nothing in particular is wanted.
func (c *checker) infer(syntax *lang.Expr, s *scope) *Expr { return c.expr(syntax, unknown, s) }

// noted has a play record what an expression comes to.
func noted(e *Expr, syntax *lang.Expr) *Expr {
	if e.Shown != nil && e.Shown != syntax { // as for a name in brackets, which is both
		e = NewApply(stdlib.Same, e.Type.summed(), e.Span, e)
	}
	if e.Span != syntax.Span { // it was not made for this syntax, so others may have it too
		e = new(*e)
	}
	e.Shown = syntax
	return e
}

// IsShown picks the parts that `why` replaces by their values.
func IsShown(syntax *lang.Expr) bool {
	if syntax.Form == lang.Call {
		f := stdlib.Lookup(syntax.Text)
		return f == nil || !f.TakesAmounts(len(syntax.Args))
	}
	return slices.Contains([]lang.Form{lang.Word, lang.Member, lang.Index, lang.Dice, lang.Every, lang.For}, syntax.Form)
}

func (c *checker) form(syntax *lang.Expr, want Type, s *scope) *Expr {
	switch syntax.Form {
	case lang.Literal:
		e := constant(syntax.Value, c.typeOf(syntax.Value), syntax.Span)
		if want.Base == Row && e.Type.Base == Text {
			return c.row(want.Table, e)
		}
		return e
	case lang.Word:
		if c.isUnquoted(syntax, want, s) {
			return c.bareWords(syntax, want, s)
		}
		return c.name(syntax.Text, syntax.Span, s)
	case lang.Phrase:
		return c.bareWords(syntax, want, s)
	case lang.Template:
		return c.template(syntax, s)
	case lang.Formula, lang.Brackets:
		return c.expr(syntax.Args[0], want, s)
	case lang.List:
		return c.list(syntax, func(item *lang.Expr) *Expr { return c.expr(item, want.element(), s) })
	case lang.Unary:
		return c.unary(syntax, s)
	case lang.Binary:
		return c.binary(syntax, want, s)
	case lang.Range:
		return c.rangeList(syntax, s)
	case lang.When:
		return c.choice(syntax, want, s)
	case lang.Member:
		return c.member(syntax, nil, s)
	case lang.Index:
		list := c.infer(syntax.Args[0], s)
		return c.index(list, c.key(syntax.Args[1], list, s), syntax.Span, s)
	case lang.Call:
		return c.call(syntax, s)
	case lang.Every:
		return c.every(syntax)
	case lang.For:
		return c.comprehension(syntax, want, s)
	}
	return c.dice(syntax, s)
}

func (c *checker) list(syntax *lang.Expr, check func(*lang.Expr) *Expr) *Expr {
	elem := Type{Base: Nothing}
	items := make([]*Expr, len(syntax.Args))
	for i, arg := range syntax.Args {
		items[i] = check(arg)
		elem = c.merge(elem, items[i], "This list")
		if arg.Form == lang.Range && len(items) > 1 {
			c.errorf(arg.Span, "A range inside a list makes a list within a list.").
				Try("Join them instead, as in (1..3) + [10].")
		}
	}
	if !slices.ContainsFunc(items, func(item *Expr) bool { return item.Op != Const || item.Type.Pool }) {
		return constant(value.NewList(valuesOf(items)), listOf(elem), syntax.Span)
	}
	return NewApply(stdlib.MakeList, listOf(elem), syntax.Span, items...)
}

// merge widens a type to cover one more alternative.
func (c *checker) merge(t Type, e *Expr, what string) Type {
	merged, ok := either(t, e.Type)
	switch {
	case t.isSpoiltAmount() && e.Type.isAmount():
		c.blameCell(NewExpr(Get, t, e.Span))
	case t.isAmount() && e.Type.isSpoiltAmount():
		c.blameCell(e)
	case !ok:
		c.errorf(e.Span, "%s mixes percentages with plain numbers: `%s` is %s.", what, quote(e.Span), leaf(e.Type)).
			Try("Give each a %% sign, as in 0%%, or none of them.")
	default:
		return merged
	}
	return pending
}

func leaf(t Type) Type {
	for t.Base == List {
		t = *t.Elem
	}
	return t
}

func (c *checker) choice(syntax *lang.Expr, want Type, s *scope) *Expr {
	chosen := c.expr(syntax.Args[0], want, s)
	condition := noted(c.condition(syntax.Args[1], s), syntax.Args[1])
	other := none()
	if len(syntax.Args) > 2 {
		if chosen.Type.Base == Row {
			want = chosen.Type
		}
		other = c.expr(syntax.Args[2], want, s)
		if other.Type.Base == Row && chosen.Type.Base == Text {
			chosen = c.row(other.Type.Table, chosen)
		}
	}
	return c.chosen(condition, chosen, other, syntax.Span)
}

func (c *checker) chosen(condition, chosen, other *Expr, at lang.Span) *Expr {
	isFaces := func(pool, list *Expr) bool {
		return pool.Type.isDice() && list.Type.Base == List && fits(*list.Type.Elem, pool.Type.summed())
	}
	switch {
	case isFaces(chosen, other) || isFaces(other, chosen):
		chosen = asPool(chosen)
		other = asPool(other)
	case chosen.Type.givesFaces(other.Type) && !chosen.Type.isDice():
		other = asParameter(other)
	case other.Type.givesFaces(chosen.Type) && !other.Type.isDice():
		chosen = asParameter(chosen)
	}
	t := c.merge(chosen.Type, other, "This choice")
	t.Pool = t.Pool || chosen.Type.Pool && other.Type.Pool
	isPoolOrZero := chosen.Type.Pool && isZero(other.Value) || other.Type.Pool && isZero(chosen.Value)
	t.Pool = t.Pool || t.Base == Number && isPoolOrZero
	t.origin = chosen.Type.origin.and(other.Type.origin)
	return NewExpr(Choose, t, at, condition, chosen, other)
}

// isZero spots the number that can stand for a pool of no dice.
func isZero(v value.Value) bool { return value.Same(v, value.Int(0)) }

const notCondition = "A condition must be yes or no, but `%s` is %s."

func (c *checker) condition(syntax *lang.Expr, s *scope) *Expr {
	e := c.expr(c.asOutcome(syntax, s), yesNo, s)
	if e.Type.Base == YesNo || e.Type.vague() {
		return e
	}
	if at := e.Type.blame; at != nil {
		c.errorf(at.cell().Span, "%s, `%s`, is text, but its column is used as a condition.", at, at.quoted()).
			Try("Write yes or no in every cell.").Note(e.Span, "It is used here.")
		return broken(e.Span)
	}
	written := quote(syntax.Span)
	hint := map[Base]string{
		Number: "Compare it, as in " + written + " > 0.", Percent: "Roll against it, as in d100 <= " + written + ".",
		List: "Test it, as in len(" + written + ") > 0.", Text: "Compare in full each time, as in x == \"a\" or x == \"b\".",
	}[e.Type.Base]
	if syntax.Form == lang.Literal && e.Type.Base == Number {
		hint = "Compare in full each time, as in x == 1 or x == " + written + ", or write x in [1, " + written + "]."
	}
	c.errorf(syntax.Span, notCondition, written, e.Type).
		Try("%s", cmp.Or(hint, "Test it, as in "+written+" != none."))
	return broken(e.Span)
}

// amount checks something that must be a number or a percentage.
func (c *checker) amount(e *Expr) *Expr {
	switch t := e.Type; {
	case t.isAmount() || t.vague():
		return c.operand(e)
	case t.Base == Nothing && e.Reads != nil: // a column with nothing in it
		amount := *e
		amount.Type = number
		return c.operand(&amount)
	case t.blame != nil:
		return c.blameCell(e)
	}
	written := quote(e.Span)
	hint := map[Base]string{
		YesNo:     "To count it, write (1 when " + written + " otherwise 0).",
		List:      "Use sum(…), len(…) or one element, such as " + written + "[1].",
		Text:      `Leave the quotes off a number. To build a text, use braces: "level {level}".`,
		Row:       "Read one of its columns, as in " + written + ".COLUMN.",
		MixedRow:  "Read one of its columns, as in " + written + ".COLUMN.",
		Character: "Read one of its fields, as in " + written + ".FIELD.",
		Nothing:   "Use 0 for no amount.",
		Steps:     "Read one of its results, as in " + written + ".RESULT.",
	}[e.Type.Base]
	return failed(c.errorf(e.Span, "This needs a number, but `%s` is %s.", written, e.Type).Try("%s", hint))
}

// plainNumber checks a count, a power or the like.
func (c *checker) plainNumber(syntax *lang.Expr, s *scope) *Expr {
	e := c.amount(c.expr(syntax, number, s))
	if e.Type.Base == Percent {
		c.errorf(e.Span, "This needs a plain number, but `%s` is a percentage.", quote(e.Span)).
			Try("For a share of a number, write it as 50%% of the number.")
	}
	return e
}

// conform checks that e can be stored in, or passed as, what is named.
func (c *checker) conform(e *Expr, want Type, name string) *Expr {
	got := e.Type
	switch {
	case want.Base == Row && (got.Base == Text || got.Base == Number && len(want.Table.Bands) > 0):
		return c.row(want.Table, e)
	case got.givesFaces(want) && want.Table == nil && fits(got, *want.Elem):
		c.faceUse(e)
		return asList(e)
	case want.Base == Text && got.isNamed():
		return NewApply(stdlib.NameOf, text, e.Span, e)
	case want.Base == Text && e.Op == Const && got.Base == Text && want.Texts != nil:
		key := value.RowKey(e.Value.String())
		if !slices.ContainsFunc(want.Texts, func(choice string) bool { return value.RowKey(choice) == key }) {
			c.offer(e.Span, "text", want.Texts, nil)
			c.errorf(e.Span, "%s cannot be %s.", name, value.Quote(e.Value)).
				Try("%s", spelling.List("The choices are", want.Texts))
		}
		return e
	case fits(got, want):
		return e
	case got.blame != nil && want.isAmount():
		return c.blameCell(e)
	}
	err := c.errorf(e.Span, "%s holds %s, but `%s` is %s.", name, describe(want), quote(e.Span), describe(got))
	switch {
	case want.Base == List && fits(got, *want.Elem):
		err.Try("Put it in brackets to make a list of one: [%s]", quote(e.Span))
	case got.isAmount() && want.isAmount():
		err.Try("%s", percentHint(e, want.Base == Percent))
	case got.Base == List && c.command != nil && !e.hasChance():
		err.Try("Only odds and mean try several values. To do each in turn, end the step with: for x in %s", quote(e.Span))
	default:
		err.Try("Give it %s instead.", describe(want))
	}
	return broken(e.Span)
}

func describe(t Type) string {
	if t.Base == List && t.Elem.Base > Nothing {
		return "a list with each " + t.Elem.String()
	}
	return t.String()
}

func fits(got, want Type) bool {
	switch {
	case got.Base <= Nothing || want.Base <= Nothing || want.Base == Row && got.Base == Text:
		return true
	case got.Base == List && want.Base == List:
		return fits(*got.Elem, *want.Elem)
	case got.isRow() && want.isRow():
		return slices.ContainsFunc(got.tables(), func(t *Table) bool { return slices.Contains(want.tables(), t) })
	case got.Base == Character && want.Base == Character:
		return got.Kind == want.Kind || want.Kind.Includes(got.Kind.Name)
	}
	return got.Base == want.Base
}
