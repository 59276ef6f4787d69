package lang

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/houserule/houserule/stdlib/value"
)

// tidy undoes what editors do to text: odd and doubled spaces, and curled quotes.
func tidy(text string) string {
	isOdd := func(r rune) bool { return r < ' ' || r > '~' }
	if !strings.ContainsFunc(text, isOdd) && !strings.Contains(text, "  ") {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch p := plain(r); {
		case p == ' ' || p == '\t' || p == '\n':
			if !strings.HasSuffix(out.String(), " ") {
				out.WriteByte(' ')
			}
		case p == '"' || p == '\'':
			out.WriteRune(p)
		case !IsBlank(r):
			out.WriteRune(r)
		}
	}
	return out.String()
}

// inside returns a span without its first and last characters.
func inside(s Span) Span {
	_, first := utf8.DecodeRuneInString(s.Text())
	_, last := utf8.DecodeLastRuneInString(s.Text())
	return Span{s.Source, s.Start + first, s.End - last}
}

func (b *builder) quoted(span Span) *Expr { return b.template(inside(span), span) }

// templateEscapes are the signs that a backslash makes plain.
const templateEscapes = `"{}|\`

// template reads text with {formulas} in it.
func (b *builder) template(body, whole Span) *Expr {
	var pieces []*Expr
	var words strings.Builder
	flush := func() {
		if words.Len() > 0 {
			pieces = append(pieces, literal(value.NewText(tidy(words.String())), whole))
			words.Reset()
		}
	}
	text := body.Text()
	if len(text) > maxTextBytes {
		b.fail(whole.Errorf("This text is past the limit of 1 MB."))
		return literal(value.None, whole)
	}
	for at := 0; at < len(text); {
		switch next, _ := utf8.DecodeRuneInString(text[at+1:]); {
		case text[at] == '\\' && strings.ContainsRune(templateEscapes, plain(next)):
			words.WriteRune(next)
			at += 1 + utf8.RuneLen(next)
		case text[at] == '{':
			n, closed := formulaLength(text[at:], b.depth+1)
			braces := body.part(at, at+n)
			if closed {
				flush()
				pieces = append(pieces, b.formula(braces))
			} else {
				b.fail(unclosedFormula(braces))
			}
			if b.err != nil {
				return literal(value.None, whole)
			}
			at += n
		default:
			words.WriteByte(text[at])
			at++
		}
	}
	if len(pieces) == 0 {
		return literal(value.NewText(tidy(words.String())), whole)
	}
	flush()
	return &Expr{Form: Template, Span: whole, Args: pieces}
}

func unclosedFormula(from Span) *Error {
	if strings.Count(from.Source.lineAt(from.Start).Text(), "{") > MaxNesting {
		return from.Errorf("These formulas within texts are past the limit of 100 deep.")
	}
	return from.Errorf("This { is never closed.").Try(`End the formula with }, or write \{ for a plain brace.`)
}

func (b *builder) formula(braces Span) *Expr {
	tokens, _ := scan(nil, inside(braces))
	if len(tokens) == 0 {
		b.failf(braces, "There is no formula between these braces.").
			Try(`Put one in, as in {damage}, or write \{ for a plain brace.`)
		return &Expr{Form: Formula, Span: braces, Args: []*Expr{literal(value.None, braces)}}
	}
	inner := b.within(tokens)
	inner.usage = `"{name} takes {damage} damage."`
	inner.depth++
	e := cmp.Or(inner.loneFormula(), literal(value.None, braces))
	b.fail(inner.err)
	return &Expr{Form: Formula, Span: braces, Args: []*Expr{e}}
}
