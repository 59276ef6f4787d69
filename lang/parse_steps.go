package lang

import "cmp"

func (b *builder) steps(node *stepsNode) []*Step {
	if node == nil {
		return nil
	}
	return Each(node.Steps, b.step)
}

func (b *builder) step(node *stepNode) *Step {
	step := &Step{
		Span: b.span(node.Pos, node.EndPos), Group: b.steps(node.Group), Args: Each(node.Arguments, b.arg),
		Times: b.argument(node.Times), Until: b.expr(node.Until), For: b.name(node.For), In: b.expr(node.In),
	}
	if step.Until.IsWord("refused") {
		step.Until = nil
		step.UntilRefused = true
	}
	if step.In != nil {
		b.fail(CheckName(step.For))
		if node.Times != nil || node.Until != nil {
			b.failf(step.For.Span, "A step repeats with `for`, or with `times` and `until`, but not both.").
				Try("Bracket the inner one, as in: (cast s 2 times) for s in spells")
		}
	}
	return step
}

func (b *builder) arg(node *argumentNode) *Arg {
	arg := &Arg{Name: b.name(node.Name), Value: b.argument(node.Value), Span: b.span(node.Pos, node.EndPos)}
	if node.Field.Type != 0 {
		arg.Owner = arg.Name
		arg.Name = b.name(node.Field)
	}
	return arg
}

// argument refuses an operator that is a word, which cannot be closed up.
func (b *builder) argument(node *formulaNode) *Expr {
	e := b.expr(node)
	e.Walk(func(part *Expr) bool {
		if part.Form == When || part.isOperation() && wordLength(part.Text) > 0 {
			b.failf(part.At, "An argument, setting or count with `%s` in it goes in brackets.", part.At.Text()).
				Try("Write (%s).", e.Span.Text())
		}
		return part.isOperation()
	})
	return e
}

func (b *builder) statement(keyword Keyword) *Statement {
	span := spanOf(b.tokens)
	markGuard(b.tokens)
	if keyword == Do {
		b.tokens = markSteps(b.tokens[:1], b.tokens[1:], atStep, nil)
	}
	node := parse[statementNode](b)
	return &Statement{
		Keyword: keyword, Span: span, Target: b.expr(node.Target), Op: node.Op.Value, Steps: b.steps(node.Steps),
		Expr: b.expr(cmp.Or(node.Value, node.Text)), When: b.expr(node.When),
	}
}
