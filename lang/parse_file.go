package lang

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/houserule/houserule/stdlib/value"
)

type fileParser struct {
	file    *File
	errs    Errors
	named   bool
	decl    *Decl // the open section
	rule    *Line // the open rule of statements
	rows    []logicalLine
	lenient bool // the open section or rule did not parse, so its lines may be out of place
}

// Parse reads a ruleset. The File holds all that made sense, even with errors.
func Parse(source *Source) (*File, Errors) {
	p := fileParser{file: &File{Source: source, Name: Stem(source.Name), Broken: map[string]bool{}}}
	if strings.HasPrefix(source.Text, "{") {
		return p.file, Errors{Span{source, 0, 1}.Errorf("This looks like a saved campaign, not a ruleset.").
			Try("To play it, use the flag --campaign, or `open` at the prompt.")}
	}
	for line := range readLines(source) {
		if p.givesUp() {
			break
		}
		if line.tokens == nil {
			p.rows = append(p.rows, line)
			continue
		}
		p.errs.Add(p.line(line))
	}
	p.closeSection()
	return p.file, p.errs
}

// isUnder reports whether the open section has one of some keywords.
func (p *fileParser) isUnder(keywords ...Keyword) bool {
	return p.decl != nil && slices.Contains(keywords, p.decl.Keyword)
}

func (p *fileParser) givesUp() bool {
	return len(p.errs) >= MaxErrors || p.file.Work > MaxWork
}

func (p *fileParser) line(line logicalLine) *Error {
	edit, tokens := line.edit()
	word := tokens[0].text
	sort := lineSorts[word]
	b := &builder{tokens: tokens, usage: sort.example, work: &p.file.Work}
	head := Head{Keyword: sort.keyword, Edit: edit, Help: line.help, Span: line.span}
	b.err = tooLong(line.tokens)
	inTest := p.isUnder(Test)
	if !inTest {
		b.fail(commaInNumber(tokens))
	}
	switch {
	case sort.level == topLevel:
		p.closeSection()
		if edit != "" && slices.Contains([]Keyword{"ruleset", "source", "extends", Change, Test}, sort.keyword) {
			b.failf(head.Span, "`%s` cannot go before `%s`.", edit, word).Try("Delete it.")
		} else {
			sort.read(p, b, head)
		}
		p.lenient = b.err != nil && (p.decl != nil || edit != "")
	case inTest:
		p.decl.Commands = append(p.decl.Commands, SplitCommands(line.span)...)
	case sort.read != nil:
		sort.read(p, b, head)
	default:
		p.lenient = true
		p.markBroken(tokens[:min(2, len(tokens))])
		return p.unknownLine(tokens)
	}
	if b.err != nil && word == "extends" {
		p.file.Broken[word] = true
	}
	if b.err != nil && sort.level != inRule {
		p.markBroken(tokens[1:min(2, len(tokens))])
	}
	return b.err
}

func (p *fileParser) statement(b *builder, head Head) {
	keyword := b.tokens[0]
	s := b.statement(head.Keyword)
	switch {
	case p.rule == nil && !p.lenient && head.Keyword == Dismiss:
		b.err = keyword.span.Errorf("This does not say what to remove.").
			Try("Say what sort of thing it is, as in `remove rule limit`. To remove a character, put it under a rule.")
		return
	case p.rule == nil && !p.lenient:
		b.err = keyword.span.Errorf("`%s` must be under a rule that has no = of its own.", head.Keyword).
			Try("Put a line such as `rule effects` or `rule effects when CONDITION` above it.")
		return
	case p.rule != nil && b.err == nil:
		b.fail(checkStatementIndent(p.rule, s))
		p.rule.Statements = append(p.rule.Statements, s)
	}
	p.lenient = p.lenient || b.err != nil
}

func (p *fileParser) markBroken(tokens []token) {
	for _, t := range tokens {
		p.file.Broken[t.text] = true
	}
}

func (p *fileParser) closeRule() {
	if r := p.rule; r != nil && len(r.Statements) == 0 && !p.lenient && r.Edit == "" {
		hint := "Give it a formula with =,"
		if r.When != nil {
			hint = "For a yes or no, write = in place of `when`;"
		}
		p.errs.Add(r.Name.Span.Errorf("The rule %s does nothing.", r.Name).
			Try("%s or put statements such as set, say or do on the lines below.", hint))
	}
	p.rule = nil
	p.lenient = p.lenient && p.decl == nil
}

func (p *fileParser) closeSection() {
	p.closeRule()
	if p.decl != nil {
		p.table(p.decl)
	}
	p.decl = nil
	p.rows = p.rows[:0]
	p.lenient = false
}

// The lines about a file as a whole: ruleset, source and extends.

func (p *fileParser) ruleset(b *builder, head Head) {
	b.markHeader()
	if p.named {
		b.failf(head.Span, "This file has a `ruleset` line already.").Try("Keep one ruleset to a file.")
		return
	}
	node, _ := match[rulesetNode](b)
	if node == nil || len(node.Parts) == 0 {
		b.incomplete(head)
		return
	}
	for _, part := range node.Parts {
		if part.Type == tTitle {
			p.file.Title = part.Value
		} else {
			p.file.Name = b.rulesetName(part).Key
		}
	}
	p.named = true
	p.file.Help = head.Help
}

func (p *fileParser) source(b *builder, head Head) {
	b.markHeader()
	if node, _ := match[sourceNode](b); node != nil {
		p.file.Credits = append(p.file.Credits, node.Credit.Value)
	} else {
		b.incomplete(head)
	}
}

func (p *fileParser) extends(b *builder, head Head) {
	b.markHeader()
	node, _ := match[extendsNode](b)
	if node == nil {
		b.incomplete(head)
		return
	}
	for _, name := range node.Parents {
		if parent := b.rulesetName(name); b.err == nil {
			p.file.Extends = append(p.file.Extends, parent)
		}
	}
}

// markHeader makes one token of each name, which may have hyphens, and a title of any text at the end.
func (b *builder) markHeader() {
	keyword, rest := b.tokens[0], b.tokens[1:]
	if at := slices.IndexFunc(rest, func(t token) bool { return t.is(tStray, `"`) }); at >= 0 {
		b.fail(b.stray(rest[at]))
	}
	var title token
	if last := len(rest) - 1; last >= 0 && rest[last].kind == tText && keyword.text != "extends" {
		title = asTitle(rest[last])
		rest = rest[:last]
	}
	b.tokens = []token{keyword}
	for _, name := range splitAtCommas(rest) {
		b.tokens = append(b.tokens, token{kind: tPhrase, span: name})
	}
	if title.text != "" {
		b.tokens = append(b.tokens, title)
	}
}

var titleUnescapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\{`, "{", `\}`, "}")

func asTitle(text token) token {
	return token{kind: tTitle, text: tidy(titleUnescapes.Replace(inside(text.span).Text())), span: text.span}
}

func (b *builder) incomplete(head Head) {
	b.failf(head.Span, "This `%s` line is not complete.", head.Keyword).Try("It should read like: %s", b.usage)
}

func (b *builder) rulesetName(captured lexer.Token) Name {
	span := b.token(captured).span
	name := plainText(span.Text())
	isForeign := func(r rune) bool { return !isWordPart(r) && r != '-' }
	if strings.ContainsFunc(name, isForeign) || strings.Trim(name, "-") == "" {
		b.failf(span, "%s is not a ruleset's name, which has only letters, digits, hyphens and _.", name).
			Try("Leave out any folder, quotes or file ending, as in: %s", b.usage)
	}
	return Name{value.Fold(name), span}
}
