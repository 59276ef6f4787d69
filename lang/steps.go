package lang

import "slices"

func (b *builder) steps(nodes []*stepNode) []*Step {
	var steps []*Step
	for _, node := range nodes {
		step := &Step{
			Span: b.span(node.Pos, node.EndPos), Group: b.steps(node.Group), Args: b.args(node.Args),
			Times: b.argument(node.Times), Until: b.expr(node.Until), For: b.name(node.For), In: b.expr(node.In),
		}
		if step.Until.IsWord("refused") {
			step.Until = nil
			step.UntilRefused = true
		}
		if step.In != nil {
			b.checkName(step.For)
			if step.Times != nil || step.Until != nil || step.UntilRefused {
				b.fail(step.For.Span.Errorf("A step repeats with `for`, or with `times` and `until`, but not both.").
					Try("Bracket the inner one, as in: (cast s 2 times) for s in spells"))
			}
		}
		steps = append(steps, step)
	}
	return steps
}

func (b *builder) args(nodes []*argNode) []*Arg {
	var args []*Arg
	for _, node := range nodes {
		args = append(args, b.arg(node))
	}
	return args
}

func (b *builder) arg(node *argNode) *Arg {
	arg := &Arg{Value: b.argument(node.Value), Span: b.span(node.Pos, node.EndPos)}
	if tokens := b.tokens[node.Pos.Offset:]; tokens[0].kind == tSetting {
		arg.Name = tokens[1].name()
		if tokens[2].text == "." {
			arg.Owner = arg.Name
			arg.Name = tokens[3].name()
		}
	}
	return arg
}

// argument refuses an operator that is a word, which cannot be closed up.
func (b *builder) argument(node *chainNode) *Expr {
	e := b.expr(node)
	e.Walk(func(part *Expr) bool {
		if part.Form == When || part.isOperation() && wordLength(part.Text) > 0 {
			b.fail(part.At.Errorf("An argument, setting or count with `%s` in it goes in brackets.", part.At.Text()).Try("Write (%s).", e.Span.Text()))
		}
		return part.isOperation()
	})
	return e
}

// statement parses set, say, refuse, do, stop or original.
func (b *builder) statement() *Statement {
	keyword := Keyword(b.tokens[0].text)
	span := b.tokens[0].span.To(b.tokens[len(b.tokens)-1].span)
	markGuard(b.tokens, false)
	if keyword == Do {
		b.tokens = markSteps(b.tokens[:1], b.tokens[1:], atStep, nil)
	}
	node := parse[statementNode](b)
	if node == nil {
		return nil
	}
	s := &Statement{Keyword: keyword, Span: span, Target: b.expr(node.Target), Op: node.Op.Value, Steps: b.steps(node.Steps)}
	s.Expr = b.expr(node.Value)
	if s.Expr == nil {
		s.Expr = b.expr(node.Text)
	}
	s.When = b.expr(node.When)
	return s
}

// Walk visits every expression in the step, as Expr.Walk does.
func (s *Step) Walk(visit func(*Expr) bool) {
	for _, arg := range s.Args {
		arg.Value.Walk(visit)
	}
	for _, inner := range s.Group {
		inner.Walk(visit)
	}
	s.Times.Walk(visit)
	s.Until.Walk(visit)
	s.In.Walk(visit)
}

// Formulas visits each whole formula in a declaration.
func (d *Decl) Formulas(visit func(*Expr)) {
	each := func(all ...*Expr) {
		for _, e := range all {
			if e != nil {
				visit(e)
			}
		}
	}
	each(d.Expr, d.Choices)
	for _, setting := range d.Settings {
		each(setting.Value)
	}
	for _, line := range d.Lines {
		each(line.Expr, line.In, line.When)
		stepFormulas(line.Steps, visit)
		for _, s := range line.Statements {
			each(s.Target, s.Expr, s.When)
			stepFormulas(s.Steps, visit)
		}
	}
	for _, row := range d.Rows {
		for _, cell := range row.Cells {
			each(cell.Expr)
		}
	}
}

// Formulas visits each whole formula in a command.
func (c *Command) Formulas(visit func(*Expr)) {
	for _, e := range slices.Concat(c.Exprs, c.Given) {
		visit(e)
	}
	stepFormulas(c.Steps, visit)
}

func stepFormulas(steps []*Step, visit func(*Expr)) {
	for _, step := range steps {
		step.Walk(func(e *Expr) bool {
			visit(e)
			return false
		})
	}
}
