package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// The sorts of token, as the grammar names them in symbols.
const (
	tWord lexer.TokenType = iota + 1
	tNumber
	tText
	tDice
	tPhrase
	tKeyword // a reserved word that is not an operator
	tSign    // + and -
	tPrefix
	tInfix
	tPostfix // a dice suffix, the d6 of (n)d6, or the .. of 1..
	tMark    // brackets and punctuation
	tCall    // ( touching what is before it
	tIndex   // [ likewise
	tStray   // nothing in the language
	// The rest come from disambiguation.
	tGuard // the `when` of a statement or a rule
	tGroup // the ( of a group of steps
	tTitle // a text in which braces are only braces
	// Syntax errors look past these.
	tArg
	tCount
	tSetting
	tArgEnd
	tKind     // the name on a `default` line
	tQuestion // within an `expect`, with its `is`
)

type token struct {
	kind    lexer.TokenType
	text    string // folded and in plain characters; `"` for a text
	span    Span
	touches bool // no space before it
}

func (t token) is(kind lexer.TokenType, text string) bool { return t.kind == kind && t.text == text }
func (t token) name() Name                                { return Name{t.text, t.span} }
func (t token) opens() bool {
	return t.kind == tCall || t.kind == tIndex || t.kind == tMark && (t.text == "(" || t.text == "[")
}
func (t token) closes() bool { return t.kind == tMark && (t.text == ")" || t.text == "]") }

func (t token) isAtom() bool { return t.kind >= tWord && t.kind <= tPhrase }

func (t token) assigns() bool { return t.kind == tMark && strings.HasSuffix(t.text, "=") }

func spanOf(tokens []token) Span { return tokens[0].span.To(tokens[len(tokens)-1].span) }

func (t token) endsOperand() bool {
	return t.isAtom() || t.kind == tPostfix || t.closes()
}

// depthChange is how much deeper in brackets the next token is.
func (t token) depthChange() int {
	switch {
	case t.opens():
		return 1
	case t.closes():
		return -1
	}
	return 0
}

func wordKind(word string) lexer.TokenType {
	switch word {
	case "and", "or", "in", "of", "when", "otherwise":
		return tInfix
	case "not":
		return tPrefix
	case "per", "then", "until", "times", "for", "after", "given", "with", "reaching":
		return tKeyword
	}
	return tWord
}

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
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && (unicode.IsMark(r) || r == 0x200C || r == 0x200D)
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
		case r == '#' && !repeatsRoll(s.last(), touches, s.rest()[1:]):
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

func (s *scanner) last() token {
	if len(s.tokens) == 0 {
		return token{}
	}
	return s.tokens[len(s.tokens)-1]
}

func (s *scanner) add(t token) {
	switch last := s.last(); {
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
	rest, last := s.rest(), s.last()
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
		s.inDice = s.afterDice[len(s.afterDice)-1]
		s.afterDice = s.afterDice[:len(s.afterDice)-1]
	}
	return s.operator(r, size)
}

func (s *scanner) operator(r rune, size int) (lexer.TokenType, string) {
	s.at += size
	if after := s.rest(); after != "" {
		pair := string(r) + after[:1]
		if kind, ok := pairs[pair]; ok {
			s.at++
			return kind, pair
		}
	}
	switch r {
	case '+', '-':
		return tSign, string(r)
	case '*', '/', '^', '<', '>':
		return tInfix, string(r)
	case ')', ']', ',', '.', '=':
		return tMark, string(r)
	}
	if typed, ok := typeset[r]; ok {
		return tInfix, typed
	}
	return tStray, string(r)
}

var pairs = map[string]lexer.TokenType{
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

func wordLength(text string) int {
	if n := strings.IndexFunc(text, func(r rune) bool { return !isWordPart(r) }); n >= 0 {
		return n
	}
	return len(text)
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
