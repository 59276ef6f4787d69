package check

import (
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// setting checks an argument, a setting or a count. In a question, a list
// where one value is wanted sweeps it.
func (c *checker) setting(name string, syntax *lang.Expr, want Type, s *scope) *Expr {
	if !s.typed {
		return c.expr(syntax, want, s)
	}
	e := c.argument(syntax, want, s)
	if c.command.asks && e.Type.Base == List && (want.Base != List || e.Type.Elem.Base == List && want.Elem.Base != List) {
		return c.command.sweep(name, e, want)
	}
	return e
}

// argument checks an expression in which, as people type them, rows and texts
// need no quotes.
func (c *checker) argument(syntax *lang.Expr, want Type, s *scope) *Expr {
	switch {
	case syntax.Form == lang.List:
		if want.Base == List {
			want = *want.Elem
		}
		return c.list(syntax, func(item *lang.Expr) *Expr { return c.argument(item, want, s) })
	case syntax.Form == lang.Phrase,
		isHyphenated(syntax) && (want.Base == Row || want.Base == Text),
		syntax.Form == lang.Literal && want.Base == Text && syntax.Value != value.None && !isTextCell(syntax):
		return c.bareWords(syntax, want, s)
	case syntax.Form != lang.Word || s.local(syntax.Text) != nil:
		return c.expr(syntax, want, s)
	case syntax.Text == "default" && want.Base == Character && s.typed:
		return c.command.standIn(want.Kind, syntax.Span)
	}
	key := value.RowKey(syntax.Text)
	isKnown := c.isKnown(syntax.Text, s) || syntax.Text == "self"
	switch {
	case want.Base == Row && (want.Table.Named.Knows(key) || !isKnown),
		want.Base == Text && (!isKnown || want.Texts != nil && want.canBe(syntax.Text) || !c.namesText(syntax, s)),
		want.Base == List && !isKnown && (want.Elem.Base == Row || want.Elem.Base == Text),
		want.Base == Unknown && !isKnown && s.typed:
		return c.bareWords(syntax, want, s)
	case want.Base == Character && !isKnown && s.typed:
		return c.command.unknownCharacter(syntax.Span, want.Kind)
	}
	return c.expr(syntax, want, s)
}

// namesText reports whether a known name stands for text, or for several.
func (c *checker) namesText(word *lang.Expr, s *scope) bool {
	g := c.stored(word.Text, s)
	return g.value != nil || g.field != nil && leaf(g.field.Type).Base == Text
}

// isHyphenated spots words such as magic-misile, which parse as a subtraction.
func isHyphenated(e *lang.Expr) bool {
	if e.Form != lang.Binary || e.Text != "-" || strings.ContainsAny(e.Span.Text(), " \t") {
		return false
	}
	return e.Args[1].Form == lang.Word && (e.Args[0].Form == lang.Word || isHyphenated(e.Args[0]))
}

// bareWords reads unquoted words as the row or the text that is wanted.
func (c *checker) bareWords(syntax *lang.Expr, want Type, s *scope) *Expr {
	words := value.NewText(strings.Join(strings.Fields(syntax.Span.Text()), " "))
	e := constant(words, c.typeOf(words), syntax.Span)
	switch leaf(want).Base {
	case Row:
		return c.row(leaf(want).Table, e)
	case Text, Unknown, Pending:
		return e
	}
	c.errorf(syntax.Span, "This needs %s, but `%s` is just words.", want, words).
		Try("%s", spelling.Hint(words.String(), "The names here include", c.visible(s)))
	return broken(syntax.Span)
}
