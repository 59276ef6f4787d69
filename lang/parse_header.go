package lang

// This file reads the lines about a file as a whole: ruleset, source and extends.

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/houserule/houserule/stdlib/value"
)

func (p *fileParser) ruleset(b *builder, head Head) {
	b.markHeader()
	if p.named {
		b.failf(head.Span, "This file has a `ruleset` line already.").Try("Keep one ruleset to a file.")
		return
	}
	node, _ := match[rulesetNode](b)
	if node == nil || node.Name.Type == 0 && node.Title.Type == 0 {
		b.incomplete(head)
		return
	}
	if node.Name.Type != 0 {
		p.file.Name = b.rulesetName(node.Name).Key
	}
	p.named = true
	p.file.Title = node.Title.Value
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
