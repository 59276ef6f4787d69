package lang

// This file reads declarations, and the lines of their sections.

import (
	"github.com/houserule/houserule/stdlib/value"
)

// declaration makes the reader of a top-level line from what fills in its Decl.
func declaration(fill func(*builder, *Decl)) func(*fileParser, *builder, Head) {
	return func(p *fileParser, b *builder, head Head) {
		d := &Decl{Head: head}
		intended := b.intendedName()
		if head.Edit == Remove && head.Keyword != World && head.Keyword != Action {
			d.Name, d.Owner = b.removal(head)
		} else {
			fill(b, d)
		}
		if b.err == nil {
			p.file.Decls = append(p.file.Decls, d)
		} else if d.Name.Key == "" {
			d.Name = intended.name() // for errors in the lines below
		}
		if opensSection(head.Keyword, head.Edit) {
			p.decl = d
		}
	}
}

// parseNamed is parse for a line that declares a name.
func parseNamed[Node any](b *builder) *Node {
	b.screenName()
	return parse[Node](b)
}

func (b *builder) removal(head Head) (name, owner Name) {
	b.screenName()
	if b.err != nil {
		return name, owner
	}
	node, _ := match[removalNode](b)
	if node == nil || node.Owner.Type != 0 && head.Keyword != Value {
		b.failf(b.tokens[2].span, "`remove` takes just the name.").
			Try("Write: remove %s %s", head.Keyword, b.intendedName().name())
		return name, owner
	}
	return b.name(node.Name), b.name(node.Owner)
}

func (b *builder) ruling(d *Decl) {
	markDomains(b.tokens)
	node := parseNamed[rulingNode](b)
	d.Name = b.declared()
	d.Expr = b.after("=", node.Formulas)
	d.Choices = b.after("in", node.Formulas)
}

func (b *builder) value(d *Decl) {
	node := parseNamed[valueNode](b)
	d.Name = b.declared()
	if node.Formula == nil {
		return
	}
	between := b.tokens[2 : node.Formula.operands[0].first-1] // the name and the =
	if at := len(between) - 2; at >= 0 && between[at].text == "of" {
		d.Owner = between[at+1].name()
		between = between[:at]
	}
	d.Params = names(between)
	for _, param := range d.Params {
		b.fail(CheckName(param))
	}
	d.Expr = b.expr(node.Formula)
}

func (b *builder) standIn(d *Decl) {
	b.screenName()
	if b.err != nil {
		return
	}
	b.tokens[1].kind = tKind
	b.tokens = markSteps(b.tokens[:2], b.tokens[2:], inArguments, anyWords{})
	node := parse[defaultNode](b)
	d.Name = b.declared()
	d.Settings = Each(node.Settings, b.arg)
}

func (b *builder) section(d *Decl) {
	word := parseNamed[sectionNode](b).Word.Value
	d.Name = b.declared()
	d.IsSecret = word == "secret"
	if word == "by" || word == "extends" {
		d.Owner = lastOf(b.tokens).name()
	}
	switch {
	case word == "by" && d.Keyword != Action && d.Keyword != Change:
		b.failf(d.Owner.Span, "Only an `action` line says who it is by.").Try("Write: %s %s", d.Keyword, d.Name)
	case word == "extends" && d.Keyword != Kind:
		b.failf(d.Owner.Span, "Only a `kind` line can extend another.").Try("Write: %s %s", d.Keyword, d.Name)
	case d.IsSecret && d.Keyword != Table:
		b.failf(d.Name.Span, "Only a `table` line can be secret.").Try("Write: %s %s", d.Keyword, d.Name)
	}
}

func (b *builder) change(d *Decl) {
	if node, _ := match[worldNode](b); node != nil {
		d.Name = b.name(node.Name)
		return
	}
	if sort := b.intendedName(); levelOf(sort.text) == topLevel && len(b.tokens) > 2 {
		const hint = "Write `change %s` for a table, kind or action, or use `replace` for a value or ruling."
		b.failf(sort.span, "`change` takes just the name.").Try(hint, b.tokens[2].span.Text())
	}
	b.section(d)
}

func (b *builder) world(d *Decl) {
	d.Name = lastOf(b.tokens).name()
	if node, _ := match[worldNode](b); node == nil {
		b.failf(d.Name.Span, "`world` stands alone on its line.").Try("Put each field below it, as in: has day = 1")
	}
}

func (b *builder) test(d *Decl) {
	if last := &b.tokens[len(b.tokens)-1]; last.kind == tText {
		*last = asTitle(*last)
	}
	if node, _ := match[testNode](b); node != nil {
		d.Title = node.Title.Value
		d.Name = Name{value.Fold(d.Title), b.token(node.Title).span}
	} else {
		b.failf(d.Span, "A test needs a title in quotes, and nothing more.").Try("For example: %s", b.usage)
	}
}

// sectionLine makes the reader of a line within a section from what builds its Lines.
func sectionLine(build func(*builder, Head) []*Line) func(*fileParser, *builder, Head) {
	return func(p *fileParser, b *builder, head Head) {
		p.closeRule()
		if !p.admits(b, head) {
			return
		}
		var lines []*Line
		if head.Edit == Remove && head.Keyword != Gives {
			head.Name, _ = b.removal(head)
			lines = []*Line{{Head: head}}
		} else {
			lines = build(b, head)
		}
		if b.err != nil {
			p.lenient = head.Keyword == Rule
			return
		}
		if last := lastOf(p.decl.Lines); last != nil {
			p.errs.Add(checkRuleIndent(last, lines[0]))
		}
		p.decl.Lines = append(p.decl.Lines, lines...)
		if line := lines[0]; line.Keyword == Rule && line.Edit != Remove && line.Expr == nil && line.Steps == nil {
			p.rule = line
		}
	}
}

// admits reports whether the open section can have this sort of line.
func (p *fileParser) admits(b *builder, head Head) bool {
	homes := []Keyword{Action, Change}
	switch head.Keyword {
	case Has:
		homes = []Keyword{Kind, World, Change}
	case Shows:
		homes = []Keyword{Kind, Change}
	}
	if !p.isUnder(homes...) {
		if !p.lenient {
			example := lineSorts[string(homes[0])].example
			b.failf(b.tokens[0].span, "`%s` belongs under a line such as `%s`.", head.Keyword, example).
				Try("Move it there. A kind `has` fields, an action `takes` parameters, " +
					"and a variant's lines go under `change NAME`.")
		}
		p.lenient = true
		p.markBroken(b.tokens[1:min(2, len(b.tokens))])
		return false
	}
	if head.Edit != "" && !p.isUnder(Change) {
		b.failf(head.Span, "`%s` works only under `change`.", head.Edit).
			Try("Delete the word, or write `change %s` above.", p.decl.Name)
	}
	return true
}

func (b *builder) gives(head Head) []*Line {
	parse[givesNode](b)
	return Each(names(b.tokens[1:]), func(name Name) *Line {
		head.Name = name
		return &Line{Head: head}
	})
}

func (b *builder) shows(head Head) []*Line {
	node := parseNamed[showsNode](b)
	head.Name = b.declared()
	return []*Line{{Head: head, Expr: b.expr(node.Formula)}}
}

func (b *builder) field(head Head) []*Line {
	markDomains(b.tokens)
	node := parseNamed[fieldNode](b)
	head.Name = b.declared()
	line := &Line{Head: head}
	for _, f := range node.Formulas {
		word := f.lead(b).name()
		switch e := b.expr(f); {
		case word.Key == "=":
			line.Expr = e
		case word.Key == "in" && line.In == nil:
			line.In = e
		case word.Key == "of" && line.Of.Key == "" && e.Form == Word:
			line.Of = Name{e.Text, e.Span}
		case word.Key == "per" && line.Per.Key == "" && e.Form == Word:
			line.Per = Name{e.Text, e.Span}
		default:
			b.failf(word.Span, "The first `in`, `of` or `per` ends the default, and each comes once: "+
				"a range after `in`, a name after the others.").
				Try("If this `%s` is part of the default, put the default in brackets.", word)
		}
	}
	return []*Line{line}
}

func (b *builder) rule(head Head) []*Line {
	b.screenName()
	b.tokens = markRule(b.tokens)
	node := parse[ruleNode](b)
	head.Name = b.declared()
	line := &Line{Head: head}
	if b.err == nil && len(b.tokens) > 3 {
		switch b.tokens[2].text {
		case "before":
			line.Before = b.tokens[3].name()
		case "after":
			line.After = b.tokens[3].name()
		}
	}
	line.Steps = b.stepsOrNew(node.Steps)
	line.Expr = b.after("=", node.Formulas)
	line.When = b.after("when", node.Formulas)
	return []*Line{line}
}
