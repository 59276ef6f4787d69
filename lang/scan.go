package lang

// The scanner is written by hand, since what a character means depends on what touches it: `f(x)` is a call
// and `f (x)` is not, and `kh3` is a suffix only straight after dice. Nothing fails here. What is not in the
// language becomes a stray token, for errors_syntax.go to explain.

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// plain maps what word processors put in to what was typed.
func plain(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case unicode.IsSpace(r):
		return ' '
	case r >= '‐' && r <= '—' || r == '−':
		return '-'
	case r == '“' || r == '”' || r == '„':
		return '"'
	case r == '‘' || r == '’':
		return '\''
	}
	return r
}

func plainText(text string) string { return strings.Map(plain, text) }

// IsBlank reports whether r is a space, seen or unseen.
func IsBlank(r rune) bool {
	return unicode.IsSpace(r) || r == 0xFEFF || r == 0x200B || r == 0x200E || r == 0x200F || r == 0x2060
}

func isWordPart(r rune) bool {
	joins := r >= utf8.RuneSelf && (unicode.IsMark(r) || r == 0x200C || r == 0x200D)
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || joins
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

type scanner struct {
	source  *Source
	at, end int
	tokens  []token
	// afterDice has an entry for each open bracket: whether dice go on after it.
	afterDice []bool
	inDice    bool
	comment   int // where one starts, or else the end
}

// scan appends the tokens of one line, or part of one, and returns where its
// comment starts. It stops one token past the limit.
func scan(tokens []token, span Span) ([]token, int) {
	s := scanner{source: span.Source, at: span.Start, end: span.End, tokens: tokens, comment: span.End}
	for touches := false; s.at < s.end && len(s.tokens) <= MaxTokens; {
		r, size := utf8.DecodeRuneInString(s.rest())
		switch {
		case IsBlank(r):
			s.at += size
			touches = false
			s.inDice = false
		case r == '#' && !repeatsRoll(lastOf(s.tokens), touches, s.rest()[1:]):
			s.comment = s.at
			s.at = s.end
		default:
			start := s.at
			kind, text := s.next(plain(r), size, touches)
			s.add(token{kind, text, Span{s.source, start, s.at}, touches})
			touches = true
		}
	}
	return s.tokens, s.comment
}

func (s *scanner) rest() string { return s.source.Text[s.at:s.end] }

func (s *scanner) add(t token) {
	switch last := lastOf(s.tokens); {
	case t.is(tInfix, "in") && last.is(tPrefix, "not"):
		s.tokens[len(s.tokens)-1] = token{tInfix, "not in", last.span.To(t.span), last.touches}
	case t.is(tMark, "]") && last.is(tMark, ","):
		s.tokens[len(s.tokens)-1] = t
	default:
		s.tokens = append(s.tokens, t)
	}
}

func (s *scanner) take(kind lexer.TokenType, size int) (lexer.TokenType, string) {
	text := s.rest()[:size]
	s.at += size
	return kind, value.Fold(text)
}

func (s *scanner) next(r rune, size int, touches bool) (lexer.TokenType, string) {
	rest := s.rest()
	last := lastOf(s.tokens)
	wasInDice := s.inDice
	s.inDice = false
	if wasInDice && suffixLength(rest) > 0 {
		s.inDice = true
		return s.take(tPostfix, suffixLength(rest))
	}
	afterDot := last.is(tMark, ".") && touches
	if n := diceLength(rest); n > 0 && !afterDot {
		s.inDice = true
		if touches && last.is(tMark, ")") && !isDigit(rest[0]) {
			return s.take(tPostfix, n)
		}
		return s.take(tDice, n)
	}
	switch {
	case !afterDot && numberLength(rest, last.endsOperand() && touches) > 0:
		return s.take(tNumber, numberLength(rest, false))
	case isWordPart(r):
		_, word := s.take(tWord, wordLength(rest))
		if afterDot {
			return tWord, word
		}
		return wordKind(word), word
	case r == '"':
		n, closed := textLength(rest, 0)
		s.at += n
		if !closed {
			return tStray, `"`
		}
		return tText, `"`
	case r == '(' || r == '[':
		s.at += size
		s.afterDice = append(s.afterDice, wasInDice)
		switch {
		case !touches || !last.endsOperand():
			return tMark, string(r)
		case r == '(':
			return tCall, "("
		}
		return tIndex, "["
	case (r == ')' || r == ']') && len(s.afterDice) > 0:
		s.inDice = lastOf(s.afterDice)
		s.afterDice = s.afterDice[:len(s.afterDice)-1]
	}
	return s.operator(r, size)
}

func (s *scanner) operator(r rune, size int) (lexer.TokenType, string) {
	s.at += size
	text := cmp.Or(typeset[r], string(r))
	if after := s.rest(); after != "" && operators[string(r)+after[:1]] != 0 {
		s.at++
		text = string(r) + after[:1]
	}
	return cmp.Or(operators[text], tStray), text
}

// operators lists the strays of two characters as well, so that each is reported whole.
var operators = map[string]lexer.TokenType{
	"+": tSign, "-": tSign, "*": tInfix, "/": tInfix, "^": tInfix, "<": tInfix, ">": tInfix,
	")": tMark, "]": tMark, ",": tMark, ".": tMark, "=": tMark,
	"==": tInfix, "!=": tInfix, "<=": tInfix, ">=": tInfix, "..": tInfix, "+=": tMark, "-=": tMark,
	"&&": tStray, "||": tStray, "//": tStray, "**": tStray, "<>": tStray, "=>": tStray, "=<": tStray,
	":=": tStray, "*=": tStray, "/=": tStray, "/*": tStray, "~=": tStray, "->": tStray,
}

var typeset = map[rune]string{'×': "*", '÷': "/", '≤': "<=", '≥': ">=", '≠': "!="}

func digits(text string) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func isDigits(text string) bool { return text != "" && digits(text) == len(text) }

func wordLength(text string) int { return len(text) - len(strings.TrimLeftFunc(text, isWordPart)) }

// HyphenedTo returns the word that a hyphen joins to the end of a span, if one does.
func (s Span) HyphenedTo() Name {
	if s.Source == nil || !strings.HasPrefix(s.Source.Text[s.End:], "-") {
		return Name{}
	}
	word := Span{s.Source, s.End + 1, s.End + 1 + wordLength(s.Source.Text[s.End+1:])}
	return Name{value.Fold(word.Text()), word}
}

// numberLength measures 12, 0.5, .5 or 95%. The % of 7%2 is left to be a stray.
func numberLength(text string, afterOperand bool) int {
	n := digits(text)
	if strings.HasPrefix(text[n:], ".") && digits(text[n+1:]) > 0 && (n > 0 || !afterOperand) {
		n += 1 + digits(text[n+1:])
	}
	if n > 0 && strings.HasPrefix(text[n:], "%") && digits(text[n+1:]) == 0 {
		n++
	}
	return n
}

// diceLength measures the 2d6 of 2d6kh1, or the 2d of 2d(n). It is 0 where
// the text only starts like dice, as dex and d20_bonus do.
func diceLength(text string) int {
	n := digits(text)
	if len(text) < n+2 || text[n]|0x20 != 'd' {
		return 0
	}
	n++
	switch {
	case text[n] == '(':
		return n
	case text[n] == '%' || text[n]|0x20 == 'f':
		n++
	case isDigit(text[n]):
		n += digits(text[n:])
	default:
		return 0
	}
	end := n
	for suffixLength(text[end:]) > 0 {
		end += suffixLength(text[end:])
	}
	if wordLength(text[end:]) > 0 && text[end-1] != '!' {
		return 0
	}
	return n
}

// suffixLength measures one of dice.Suffixes, with any number after it.
func suffixLength(text string) (longest int) {
	for _, suffix := range dice.Suffixes {
		n := len(suffix.Op)
		if n > len(text) || !strings.EqualFold(text[:n], string(suffix.Op)) {
			continue
		}
		// In d6!=3 the last ! belongs to the comparison, but not in d6!==3.
		after := text[n:]
		isComparison := text[n-1] == '!' && strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==")
		hasNumber := digits(after) > 0 || strings.HasPrefix(after, "(")
		switch {
		case isComparison, suffix.Number == dice.NeedsNumber && !hasNumber:
		case suffix.Number == dice.NoNumber:
			longest = max(longest, n)
		default:
			longest = max(longest, n+digits(after))
		}
	}
	return longest
}

// textLength measures a quoted text, whose {formulas} may hold texts of their
// own. Between straight quotes, a pair of curly ones is part of the text.
func textLength(text string, depth int) (n int, closed bool) {
	opener, n := utf8.DecodeRuneInString(text)
	const longestAside = 1000 // so that a line of openers is not searched over and over
	curly := false
	for n < len(text) {
		r, size := utf8.DecodeRuneInString(text[n:])
		switch {
		case r == '\\' && n+1 < len(text):
			_, escaped := utf8.DecodeRuneInString(text[n+1:])
			size += escaped
		case r == '{':
			inner, ok := formulaLength(text[n:], depth+1)
			if !ok {
				return len(text), false
			}
			size = inner
		case r == '“' && opener == '"' && !curly && strings.Contains(text[n:min(len(text), n+longestAside)], "”"):
			curly = true
		case r == '”' && curly:
			curly = false
		case plain(r) == '"':
			return n + size, true
		}
		n += size
	}
	return n, false
}

// formulaLength measures {…}.
func formulaLength(text string, depth int) (n int, closed bool) {
	for n = 1; n < len(text) && depth <= MaxNesting; {
		r, size := utf8.DecodeRuneInString(text[n:])
		switch plain(r) {
		case '}':
			return n + 1, true
		case '"':
			size, closed = textLength(text[n:], depth)
			if !closed {
				return n, false
			}
		}
		n += size
	}
	return n, false
}
