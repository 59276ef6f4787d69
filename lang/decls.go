package lang

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/stdlib/value"
)

func (p *fileParser) topLevel(b *builder, head Head) {
	word := string(head.Keyword)
	if head.Edit != "" && (word == "ruleset" || word == "source" || word == "extends" || word == "change" || word == "test") {
		b.fail(head.Span.Errorf("`%s` cannot go before `%s`.", head.Edit, word).Try("Delete it."))
		return
	}
	switch word {
	case "ruleset", "source", "extends":
		p.credit(b, head)
		return
	}
	decl := &Decl{Head: head}
	b.declaration(decl)
	if b.err == nil {
		p.file.Decls = append(p.file.Decls, decl)
	}
	if opensSection(head.Keyword, head.Edit) {
		p.decl = decl
	}
}

// credit reads the lines about the file as a whole.
func (p *fileParser) credit(b *builder, head Head) {
	tokens, title := b.tokens[1:], ""
	if n := len(tokens) - 1; n >= 0 && tokens[n].kind == tText && head.Keyword != "extends" {
		tokens, title = tokens[:n], b.words(tokens[n])
	}
	names := splitAtCommas(tokens)
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.is(tStray, `"`) }); at >= 0 {
		b.fail(b.stray(tokens[at]))
	}
	switch {
	case head.Keyword == "source" && len(names) == 0 && title != "":
		p.file.Credits = append(p.file.Credits, title)
	case head.Keyword == "ruleset" && p.named:
		b.fail(head.Span.Errorf("This file has a `ruleset` line already.").Try("Keep one ruleset to a file."))
	case head.Keyword == "ruleset" && len(names) == 1:
		p.named = true
		p.file.Name = b.rulesetName(names[0]).Key
		p.file.Title = title
		p.file.Help = head.Help
	case head.Keyword == "ruleset" && len(names) == 0 && title != "":
		p.named = true
		p.file.Title = title
		p.file.Help = head.Help
	case head.Keyword == "extends" && len(names) > 0:
		for _, name := range names {
			if parent := b.rulesetName(name); b.err == nil {
				p.file.Extends = append(p.file.Extends, parent)
			}
		}
	default:
		b.fail(head.Span.Errorf("This `%s` line is not complete.", head.Keyword).Try("It should read like: %s", b.usage))
	}
}

func (b *builder) rulesetName(span Span) Name {
	name := strings.Map(plain, span.Text())
	if strings.ContainsFunc(name, func(r rune) bool { return !isWordPart(r) && r != '-' }) || strings.Trim(name, "-") == "" {
		b.fail(span.Errorf("%s is not a ruleset's name, which has only letters, digits, hyphens and _.", name).
			Try("Leave out any folder, quotes or file ending, as in: %s", b.usage))
	}
	return Name{value.Fold(name), span}
}

// words reads a quoted title, in which braces are only braces.
func (b *builder) words(t token) string {
	return tidy(strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\{`, "{", `\}`, "}").Replace(inside(t.span).Text()))
}

func (b *builder) declaration(d *Decl) {
	switch {
	case d.Keyword == World || d.Keyword == Change && len(b.tokens) == 2 && b.tokens[1].text == "world":
		d.Name = b.tokens[len(b.tokens)-1].name()
		if d.Keyword == World && len(b.tokens) > 1 {
			b.fail(d.Name.Span.Errorf("`world` stands alone on its line.").Try("Put each field below it, as in: has day = 1"))
		}
		return
	case d.Keyword == Test:
		if len(b.tokens) != 2 || b.tokens[1].kind != tText {
			b.fail(d.Span.Errorf("A test needs a title in quotes, and nothing more.").Try("For example: %s", b.usage))
			return
		}
		d.Title = b.words(b.tokens[1])
		d.Name = Name{value.Fold(d.Title), b.tokens[1].span}
		return
	case d.Keyword == Change && len(b.tokens) > 2 && slices.Contains(TopLevelWords, b.tokens[1].text):
		b.fail(b.tokens[1].span.Errorf("`change` takes just the name.").
			Try("Write `change %s` for a table, kind or action, or use `replace` for a value or ruling.", b.tokens[2].span.Text()))
	}
	d.Name = b.declared()
	if b.err != nil {
		return
	}
	switch {
	case d.Edit == Remove && d.Keyword == Value && len(b.tokens) == 4 && b.tokens[2].text == "of":
		d.Owner = b.tokens[3].name()
	case d.Edit == Remove && len(b.tokens) > 2 && d.Keyword != Action:
		b.fail(b.tokens[2].span.Errorf("`remove` takes just the name.").Try("Write: remove %s %s", d.Keyword, d.Name))
	case d.Edit == Remove || d.Keyword != Ruling && d.Keyword != Value && d.Keyword != Default:
		if node := parse[sectionNode](b); node != nil {
			d.Owner = b.name(node.Owner)
		}
		if d.Owner.Key != "" && d.Keyword != Action {
			b.fail(d.Owner.Span.Errorf("Only an `action` line says who it is by.").Try("Write: %s %s", d.Keyword, d.Name))
		}
	case d.Keyword == Ruling:
		markClauses(b.tokens)
		if node := parse[rulingNode](b); node != nil {
			d.Expr = b.expr(node.Default)
			d.Choices = b.expr(node.Choices)
		}
	case d.Keyword == Value:
		b.value(d)
	default:
		b.tokens = markSteps(b.tokens[:1], b.tokens[2:], inArguments, anyWords{})
		if node := parse[defaultNode](b); node != nil {
			d.Settings = b.args(node.Settings)
		}
	}
}

// anyWords lets a default line list rows as a command would: known=[magic missile].
type anyWords struct{}

func (anyWords) IsAction(string) bool         { return false }
func (anyWords) IsPhrase(string, string) bool { return false }

func (b *builder) value(d *Decl) {
	node := parse[valueNode](b)
	if node == nil {
		return
	}
	for _, param := range node.Params {
		d.Params = append(d.Params, b.name(param.Name))
		b.checkName(b.name(param.Name))
	}
	d.Owner = b.name(node.Owner)
	d.Expr = b.expr(node.Expr)
}

func (p *fileParser) sectionLine(b *builder, head Head) {
	home := Action
	if head.Keyword == Has {
		home = Kind
	}
	if d := p.decl; d == nil || d.Keyword != home && d.Keyword != Change && (d.Keyword != World || home != Kind) {
		if !p.lenient {
			b.fail(b.tokens[0].span.Errorf("`%s` belongs under a line such as `%s`.", head.Keyword, lineUsage[string(home)]).
				Try("Move it there. A kind `has` fields, an action `takes` parameters, and a variant's lines go under `change NAME`."))
		}
		p.lenient = true
		p.markBroken(b.tokens[1:min(2, len(b.tokens))])
		return
	}
	if head.Edit != "" && p.decl.Keyword != Change {
		b.fail(head.Span.Errorf("`%s` works only under `change`.", head.Edit).Try("Delete the word, or write `change %s` above.", p.decl.Name))
	}
	lines := b.sectionLines(head)
	if b.err != nil {
		p.lenient = head.Keyword == Rule
		return
	}
	if n := len(p.decl.Lines); n > 0 {
		if err := checkRuleIndent(p.decl.Lines[n-1], lines[0]); err != nil {
			p.errs.Add(err)
		}
	}
	p.decl.Lines = append(p.decl.Lines, lines...)
	if last := lines[len(lines)-1]; last.Keyword == Rule && last.Edit != Remove && last.Expr == nil && last.Steps == nil {
		p.rule = last
	}
}

func (b *builder) sectionLines(head Head) (lines []*Line) {
	line := &Line{Head: head}
	if head.Keyword != Gives {
		line.Name = b.declared()
	}
	switch {
	case b.err != nil:
	case head.Keyword == Gives:
		if node := parse[givesNode](b); node != nil {
			for _, name := range node.Names {
				head.Name = b.name(name.Name)
				lines = append(lines, &Line{Head: head})
			}
		}
		return lines
	case head.Edit == Remove && len(b.tokens) > 2:
		b.fail(b.tokens[2].span.Errorf("`remove` takes just the name.").Try("Write: remove %s %s", head.Keyword, line.Name))
	case head.Keyword == Rule:
		b.rule(line)
	default:
		b.field(line)
	}
	return []*Line{line}
}

func (b *builder) field(line *Line) {
	markClauses(b.tokens)
	node := parse[fieldNode](b)
	if node == nil {
		return
	}
	line.Expr = b.expr(node.Default)
	for _, clause := range node.Clauses {
		word, e := b.name(clause.Word), b.expr(clause.Expr)
		switch {
		case word.Key == "in" && line.In == nil:
			line.In = e
		case word.Key == "of" && line.Of.Key == "" && e.Form == Word:
			line.Of = Name{e.Text, e.Span}
		case word.Key == "per" && line.Per.Key == "" && e.Form == Word:
			line.Per = Name{e.Text, e.Span}
		default:
			b.fail(word.Span.Errorf("The first `in`, `of` or `per` ends the default, and each comes once: a range after `in`, a name after the others.").
				Try("If this `%s` is part of the default, put the default in brackets.", word))
		}
	}
}

func (b *builder) rule(line *Line) {
	equals := slices.IndexFunc(b.tokens[:min(len(b.tokens), 5)], func(t token) bool { return t.is(tMark, "=") || t.is(tInfix, "when") })
	switch {
	case equals < 0 || b.tokens[equals].text == "when":
		markGuard(b.tokens, true)
	case len(b.tokens) > equals+2 && b.tokens[equals+1].is(tWord, "do") && (b.tokens[equals+2].kind == tWord || b.tokens[equals+2].opens()):
		b.tokens[equals+1].kind = tKeyword
		markGuard(b.tokens, false)
		b.tokens = markSteps(b.tokens[:equals+2], b.tokens[equals+2:], atStep, nil)
	}
	if node := parse[ruleNode](b); node != nil {
		line.Before = b.name(node.Before)
		line.After = b.name(node.After)
		line.Steps = b.steps(node.Steps)
		line.Expr = b.expr(node.Expr)
		line.When = b.expr(node.When)
	}
}
