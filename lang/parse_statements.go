package lang

import (
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// This file reads statements and steps.

func (b *builder) steps(steps *sharedSteps) []*Step {
	if steps == nil {
		return nil
	}
	return Each(steps.node.Steps, b.step)
}

func (b *builder) step(node *stepNode) *Step {
	step := &Step{
		Span: b.span(node.Pos, node.EndPos), Group: b.steps(node.Group), Args: Each(node.Args, b.arg),
	}
	if node.Repeats != nil && node.Repeats[0].lead(b).kind == tCount {
		step.Times = b.argument(node.Repeats[0])
	}
	step.Until = b.after("until", node.Repeats)
	step.While = b.after("while", node.Repeats)
	step.For, step.In = b.loop(node.Repeats)
	if step.Until.IsWord("refused") {
		step.Until = nil
		step.UntilRefused = true
	}
	if not := step.While; not != nil && not.Form == Unary && not.Text == "not" && not.Args[0].IsWord("refused") {
		step.While = nil
		step.UntilRefused = true
	}
	if step.In != nil && step.repeats() {
		b.failf(step.For.Span, "A step repeats with `for`, or with `times` and `until`, but not both.").
			Try("Bracket the inner one, as in: (cast s 2 times) for s in spells")
	}
	return step
}

// loop reads any `for NAME in LIST` among some formulas.
func (b *builder) loop(formulas []*formula) (name Name, in *Expr) {
	if list := b.ledBy("in", formulas); list != nil {
		name = b.tokens[list.operands[0].first-2].name()
		b.fail(CheckName(name))
		in = b.expr(list)
	}
	return name, in
}

// stepsOrNew reads what follows `do` or `new`, which have arguments alike.
func (b *builder) stepsOrNew(matched *sharedSteps) []*Step {
	steps := b.steps(matched)
	if steps == nil || b.tokens[matched.start-1].text != string(New) {
		return steps
	}
	made := steps[0]
	made.Makes = true
	if len(steps) > 1 || made.repeats() {
		b.failf(made.Span, "`new` is no step, so it takes no `then`, `times` or `until`.").
			Try("For several, put the count first, as in: new 3 beast")
	}
	return steps
}

func (b *builder) arg(argument *sharedArgument) *Arg {
	tokens := argument.tokens(b)
	formulas := argument.node.Formulas
	arg := &Arg{Value: b.argument(lastOf(formulas)), Span: spanOf(tokens)}
	switch {
	case tokens[0].kind == tPart:
		arg.Part = b.expr(formulas[0])
		arg.Name = Name{value.Fold(arg.Part.String()), arg.Part.Span}
	case tokens[0].kind == tSetting && tokens[2].text == ".":
		arg.Owner = tokens[1].name()
		arg.Name = tokens[3].name()
	case tokens[0].kind == tSetting:
		arg.Name = tokens[1].name()
	}
	return arg
}

// argument refuses an operator that is a word, which cannot be closed up.
func (b *builder) argument(node *formula) *Expr {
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
	switch keyword {
	case Do, New:
		b.tokens = markStepsOf(b.tokens[:1], b.tokens[1:])
	case Set, Wait:
		unglue(b.tokens[1:])
		markTime(b.tokens)
	}
	node := parse[statementNode](b)
	s := &Statement{Keyword: keyword, Span: span, Steps: b.stepsOrNew(node.Steps), Expr: b.expr(node.Subject)}
	if node.Change != nil {
		s.Target = b.expr(node.Change[0])
		s.Op = node.Change[1].lead(b).text
		s.Expr = b.expr(node.Change[1])
		s.Lasting = b.after("lasting", node.Change)
	}
	s.When = b.after("when", node.Clauses)
	s.For, s.In = b.loop(node.Clauses)
	if s.In != nil && s.Steps != nil {
		b.failf(s.For.Span, "This has a `for` already.").
			Try("Bracket the inner one, as in: do (a hit b for a in x) for b in y")
	}
	return s
}

// block reads a cell's braces as statements, or returns nil if they hold a formula.
func (b *builder) block(braces Span) *Expr {
	parts := SplitCommands(inside(braces))
	block := &Expr{Form: Block, Span: braces}
	for i, part := range parts {
		tokens, _ := scan(nil, part)
		sort := lineSorts[tokens[0].text]
		assigns := unbracketed(tokens, tMark, "+=", "-=") != nil || len(tokens) > 1 && tokens[1].assigns()
		if i == 0 && !startsStatement(tokens) && !assigns && (len(parts) == 1 || sort.level != inRule) {
			return nil
		}
		if sort.level != inRule {
			err := b.failf(tokens[0].span, "A statement cannot start with `%s`.", tokens[0].span.Text()).
				Try("%s", spelling.Hint(tokens[0].text, "It starts with one of", StatementWords))
			if assigns && tokens[1].kind != tWord {
				err.Try("To change a field, start with `set`.")
			}
			break
		}
		inner := b.within(tokens)
		inner.usage = sort.example
		block.Statements = append(block.Statements, inner.statement(sort.keyword))
		if inner.err != nil && unbracketed(tokens[1:], tWord, StatementWords...) != nil {
			inner.err.Try("Put ; between the statements of a cell.")
		}
		b.fail(inner.err)
	}
	if parts == nil {
		return nil
	} else if b.err != nil { // the checker must not see half a statement
		return literal(value.None, braces)
	}
	return block
}
