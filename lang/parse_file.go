package lang

import (
	"slices"
	"strings"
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
	hasReadFile.Store(true)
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
	b := &builder{grammar: fullGrammar, tokens: tokens, usage: sort.example, work: &p.file.Work}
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
			Try("%s or put set, say, refuse, do or stop on the lines below.", hint))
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
	p.rows = nil
	p.lenient = false
}
