package lang

// Precedence climbing. The grammar gives a flat chain of operands and operators. climb takes operators for as long
// as they bind tightly enough, and builds each right side from those that bind tighter still, so equal ones group
// to the left. Only ^ and `otherwise` group to the right.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// How tightly operators bind, loosest first.
const (
	bindsWhen = iota + 1
	bindsOr
	bindsAnd
	bindsNot
	bindsComparison
	bindsRange
	bindsSum
	bindsProduct
	bindsSign
	bindsPower
)

var bindings = map[string]int{
	"when": bindsWhen, "otherwise": bindsWhen, "or": bindsOr, "and": bindsAnd, "..": bindsRange,
	"+": bindsSum, "-": bindsSum, "*": bindsProduct, "/": bindsProduct, "of": bindsProduct, "^": bindsPower,
}

func binding(op string) int { return cmp.Or(bindings[op], bindsComparison) }

// An item is an operand, or else an operator, in a flat chain.
type item struct {
	operand *Expr
	op      token
}

// A climber applies precedence to a chain.
type climber struct {
	*builder
	items []item
}

// expr returns nil for a formula that is absent, or did not parse.
func (b *builder) expr(f *formula) *Expr {
	if f == nil || f.operands == nil {
		return nil
	}
	c := climber{b, b.flatten(make([]item, 0, 2*len(f.operands)-1), f.operands[0])}
	for _, operand := range f.operands[1:] {
		c.items = b.flatten(append(c.items, item{op: b.tokens[operand.first-1]}), operand)
	}
	e := c.choice()
	if len(c.items) > 0 {
		op := c.items[0].op
		b.failf(op.span, "This `%s` has no `when` of its own before it.", op.text).
			Try("A choice reads: A when CONDITION otherwise B when ANOTHER otherwise C")
	}
	return e
}

// loneFormula parses tokens that are one formula. Most in cells and texts are a single atom, which needs no grammar.
func (b *builder) loneFormula() *Expr {
	if len(b.tokens) > 1 || !b.tokens[0].isAtom() {
		return b.expr(parse[formulaNode](b).Chain)
	}
	if !b.isFit() {
		return nil
	}
	return b.atom(b.tokens[0])
}

func (c *climber) isAt(op string) bool { return len(c.items) > 0 && c.items[0].op.text == op }

func (c *climber) take() item {
	first := c.items[0]
	c.items = c.items[1:]
	return first
}

func (c *climber) choice() *Expr {
	chosen := c.climb(bindsOr)
	if !c.isAt("when") {
		return chosen
	}
	when := c.take().op
	args := []*Expr{chosen, c.climb(bindsOr)}
	if c.isAt("otherwise") {
		c.take()
		args = append(args, c.choice())
	} else if c.isAt("when") {
		c.failf(c.take().op.span, "This is a second `when` with no `otherwise` between.").
			Try("Put `otherwise` before the next choice, or join two conditions with `and`.")
		c.items = nil
	}
	return &Expr{Form: When, Span: chosen.Span.To(lastOf(args).Span), At: when.span, Args: args}
}

func (c *climber) climb(loosest int) *Expr {
	left := c.prefixed(loosest)
	for chained := -1; len(c.items) > 0 && binding(c.items[0].op.text) >= loosest; {
		op := c.take().op
		binds := binding(op.text)
		if op.kind == tPostfix {
			left = &Expr{Form: Range, Span: left.Span.To(op.span), At: op.span, Args: []*Expr{left, nil}}
			continue
		}
		tighter := binds + 1
		if binds == bindsPower {
			tighter = bindsSign
		}
		right := c.climb(tighter)
		if binds == chained && chained == bindsComparison {
			c.failf(op.span, "Comparisons do not chain, since a roll in the middle could be made once or twice.").
				Try("Write %s in LOW..HIGH, or join two comparisons with `and`.", left.Args[1].Span.Text())
		} else if binds == chained && chained == bindsRange {
			c.failf(op.span, "A range has just two ends.").Try("For chosen values write a list, such as [1, 5, 10].")
		}
		left = &Expr{Form: Binary, Span: left.Span.To(right.Span), Text: op.text, At: op.span, Args: []*Expr{left, right}}
		chained = binds
		if binds == bindsRange {
			left.Form = Range
		}
	}
	return left
}

func (c *climber) prefixed(loosest int) *Expr {
	first := c.take()
	if first.operand != nil {
		return first.operand
	}
	op := first.op
	e := &Expr{Form: Unary, Text: op.text, At: op.span}
	switch op.text {
	case "..":
		e.Form = Range
		e.Args = []*Expr{nil, c.climb(bindsSum)}
	case "not":
		e.Args = []*Expr{c.climb(max(loosest, bindsNot))}
	default:
		e.Args = []*Expr{c.climb(bindsSign)}
	}
	e.Span = op.span.To(lastOf(e.Args).Span)
	return e
}

// flatten appends an operand to a chain, with its prefixes and any open .. as items of their own.
func (b *builder) flatten(items []item, o operand) []item {
	for _, prefix := range b.tokens[o.first:o.primary.start] {
		items = append(items, item{op: prefix})
	}
	e := b.primary(o.primary)
	for _, postfix := range o.postfixes {
		tokens := postfix.tokens(b)
		if tokens[0].text == ".." {
			return append(items, item{operand: e}, item{op: tokens[0]})
		}
		e = b.postfix(e, tokens, Each(postfix.node.Formulas, b.expr))
	}
	return append(items, item{operand: e})
}

func (b *builder) primary(o shared[primaryNode]) *Expr {
	if o.node == nil {
		return b.atom(b.tokens[o.start])
	}
	tokens := o.tokens(b)
	span := spanOf(tokens)
	elements := b.listed(o.node.Formulas)
	switch tokens[0].text {
	case "every":
		return &Expr{Form: Every, Span: span, Text: tokens[1].text, At: tokens[1].span}
	case "(":
		return &Expr{Form: Brackets, Span: span, Args: elements}
	}
	name, in := b.loop(o.node.Formulas)
	if in == nil {
		return &Expr{Form: List, Span: span, Args: elements}
	}
	if len(elements) > 1 {
		b.failf(name.Span, "A list with `for` has just one formula.").Try("Join two lists, as in [a] + [b for x in list].")
	}
	return &Expr{Form: For, Span: span, Text: name.Key, At: name.Span, Args: []*Expr{elements[0], in}}
}

func literal(v value.Value, span Span) *Expr { return &Expr{Form: Literal, Span: span, Value: v} }

func word(name Name) *Expr { return &Expr{Form: Word, Span: name.Span, Text: name.Key, At: name.Span} }

func (b *builder) atom(t token) *Expr {
	switch t.kind {
	case tNumber:
		return b.number(t.text, t.span)
	case tText:
		return b.quoted(t.span)
	case tPhrase:
		return &Expr{Form: Phrase, Span: t.span, Text: tidy(t.span.Text())}
	case tDice:
		count := literal(value.Int(1), Span{})
		if n := digits(t.text); n > 0 {
			count = b.number(t.text[:n], t.span)
		}
		return b.dice(count, t, t.span)
	}
	if v := constants[t.text]; v != nil {
		return literal(v, t.span)
	}
	return word(t.name())
}

var constants = map[string]value.Value{
	"yes": value.Yes, "true": value.Yes, "no": value.No, "false": value.No, "none": value.None,
}

func (b *builder) number(text string, span Span) *Expr {
	text, percent := strings.CutSuffix(text, "%")
	n, ok := num.Parse(text)
	if !ok {
		b.fail(span.Errorf("This number is past the limit of 10,000 digits."))
	}
	return literal(value.OfAmount(n, percent), span)
}

// dice builds a roll from its count and a token that holds the rest. Where
// the sides are in brackets, postfix fills them in.
func (b *builder) dice(count *Expr, t token, span Span) *Expr {
	e := &Expr{Form: Dice, Span: span, Args: []*Expr{count, nil}}
	switch _, sides, _ := strings.Cut(t.text, "d"); sides {
	case "":
	case "%":
		e.Args[1] = literal(value.Int(100), t.span)
	case "f":
		e.Shape = dice.Fudge
		e.Args[1] = literal(value.Int(3), t.span)
	case "66":
		e.Shape = dice.Digits
		fallthrough
	default:
		e.Args[1] = b.number(sides, t.span)
	}
	return e
}

func (b *builder) postfix(e *Expr, tokens []token, args []*Expr) *Expr {
	own := spanOf(tokens)
	span := e.Span.To(own)
	suffix := tokens[0]
	isDie := suffix.kind == tPostfix && diceLength(own.Source.Text[own.Start:]) > 0
	switch {
	case suffix.text == ".":
		member := tokens[1]
		if member.kind != tWord {
			b.failf(member.span, "`%s` cannot come after a dot.", member.span.Text()).
				Try("Put the name of a column or a field straight after it, as in spell.level.")
		}
		return &Expr{Form: Member, Span: span, Text: member.text, At: member.span, Args: []*Expr{e}}
	case suffix.kind == tIndex:
		return &Expr{Form: Index, Span: span, Args: []*Expr{e, args[0]}}
	case isDie && e.Form == Brackets:
		return b.dice(e, suffix, span)
	case suffix.kind == tPostfix && !isDie && e.Form == Dice:
		op := strings.TrimRight(suffix.text, "0123456789")
		var n *Expr
		if op != suffix.text {
			n = b.number(suffix.text[len(op):], own)
		}
		if before := lastOf(e.Args); op == string(dice.Reroll) && lastOf(e.Suffixes) == dice.Reroll && n != nil &&
			before != nil && before.Form == Literal && !value.Same(before.Value, n.Value) {
			b.failf(span, "`%s` could reroll either face once, or one and then the other.", span.Text()).
				Try("For either, write r(%s..%s). For one and then the other, write r(%[1]s)r(%[2]s).", before, n)
		}
		if op == string(dice.KeepShort) {
			op = string(dice.KeepHighest)
		}
		e.Span = span
		e.Suffixes = append(e.Suffixes, dice.Op(op))
		e.Args = append(e.Args, n)
		return e
	case suffix.kind == tPostfix: // out of place; the cases below are calls
	case e.Form == Word:
		return &Expr{Form: Call, Span: span, Text: e.Text, At: e.Span, Args: args}
	case e.Form == Dice && lastOf(e.Suffixes).Explodes() && len(args) == 1:
		if args[0].Form != Range || slices.Contains(args[0].Args, nil) {
			b.failf(own, "This is not a range of faces to explode on.").
				Try("Give both ends, as in d10!(9..10), or d10!(1..1) for just one.")
			return e
		}
		e.Span = span
		e.Suffixes = append(e.Suffixes, dice.From, dice.Through)
		e.Args = append(e.Args, args[0].Args...)
		return e
	case e.Form == Dice && awaitsNumber(e) && len(args) == 1:
		e.Span = span
		if faces := args[0]; faces.Form == Range && lastOf(e.Suffixes) == dice.Reroll && !slices.Contains(faces.Args, nil) {
			e.Suffixes = append(e.Suffixes, dice.Through)
			e.Args = append(e.Args[:len(e.Args)-1], faces.Args...)
			return e
		}
		e.Args[len(e.Args)-1] = &Expr{Form: Brackets, Span: own, Args: args}
		return e
	case e.Form == Member: // the owner of a value with parameters comes first: foe.resists(fire)
		return &Expr{Form: Call, Span: span, At: e.At, Args: append([]*Expr{e}, args...)}
	}
	b.failf(own, "`%s` cannot come straight after `%s`.", own.Text(), e.Span.Text()).
		Try("To multiply, put * between them. Dice are written as 2d6, (n)d6 or 2d(sides).")
	return literal(value.None, span)
}

func awaitsNumber(roll *Expr) bool {
	return lastOf(roll.Args) == nil && (len(roll.Suffixes) == 0 || lastOf(roll.Suffixes).TakesNumber())
}
