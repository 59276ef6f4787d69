package lang

// This file explains a line whose keyword or name is wrong, before any production is tried.

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/lang/spelling"
)

// unknownLine explains a line that starts with no keyword.
func (p *fileParser) unknownLine(tokens []token) *Error {
	first := tokens[0]
	err := first.span.Errorf("A line cannot start with `%s`.", first.span.Text())
	keywords := slices.Concat(TopLevelWords, SectionWords, StatementWords, []string{"replace", "remove"})
	nearest := spelling.Nearest(first.text, slices.DeleteFunc(keywords, isReserved))
	switch assigns := len(tokens) > 1 && tokens[1].assigns(); {
	case lineHints.of(first.text) != "":
		return err.Try("%s", lineHints.of(first.text))
	case assigns && p.isUnder(Action, Change):
		return err.Try("Start it with `rule` to work something out, or with `set` to change a field.")
	case assigns && p.decl != nil && !p.isUnder(Table):
		return err.Try("Start it with `has`.")
	case assigns:
		return err.Try("Start it with `value`.")
	case p.isUnder(Table) && spelling.Nearest(first.text, TopLevelWords) == "":
		return err.Try("Put a bar between the cells of a row, as in | Web | 2 |. A note on the table starts with #.")
	case nearest != "":
		return err.Try("Did you mean %s?", nearest)
	}
	return err.Try("Lines start with a word such as value, table, kind, action or rule. A comment starts with #.")
}

// intendedName is what a line seems to declare, whether or not it parses.
func (b *builder) intendedName() token {
	if len(b.tokens) < 2 || b.tokens[1].kind == tMark {
		return token{}
	}
	return b.tokens[1]
}

// screenName finds a name that is missing, reserved, or more than one word.
func (b *builder) screenName() {
	keyword := b.tokens[0]
	name := b.intendedName().name()
	if name.Span.Source == nil {
		b.failf(keyword.span, "`%s` needs a name after it.", keyword.text).Try("For example: %s", b.usage)
		return
	}
	b.fail(CheckName(name))
	switch rest := b.tokens[2:]; {
	case b.intendedName().kind == tDice:
		b.fail(readsAsDice(name))
	case len(rest) < 2:
	case rest[0].is(tSign, "-") && rest[0].touches:
		b.failf(rest[0].span, "A name cannot have a hyphen, which means minus.").
			Try("Write %s_%s.", name, rest[1].span.Text())
	case rest[0].kind == tWord && keyword.text != "default" && rest[1].text == "=":
		b.failf(rest[0].span, "A name cannot have a space in it.").Try("Write %s_%s.", name, rest[0].span.Text())
	}
}

// ReservedWords cannot be names. Nor can TopLevelWords, or words shaped like dice.
var ReservedWords = strings.Fields(`and or not in of per when otherwise then until times for after given with
	reaching it self original yes no none true false`)

func isReserved(word string) bool { return slices.Contains(ReservedWords, word) }

func readsAsDice(name Name) *Error {
	return name.Span.Errorf("`%s` reads as dice, so it cannot be a name.", name).Try("Choose another, such as die_roll.")
}

// CheckName reports a word that cannot be declared.
func CheckName(name Name) *Error {
	switch key := name.Key; {
	case isReserved(key) || levelOf(key) == topLevel:
		return name.Span.Errorf("`%s` is a word of the language, so it cannot be a name.", name).
			Try("Choose another, such as my_%s.", key)
	case diceLength(key) > 0:
		return readsAsDice(name)
	case key == "" || wordLength(key) < len(key) || isDigit(key[0]):
		return name.Span.Errorf("%s cannot be a name.", name).
			Try("A name is one word of letters, digits and _, without quotes, and starts with a letter.")
	}
	return nil
}
