package lang

// This file joins the scanner's tokens to participle. Participle matches them against a production and fills in
// its captures. Of a failure, only the place is used: errors_syntax.go supplies the words.

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A feed hands tokens to participle. It is filled again for each line, as making one anew is a third of all that
// parsing allocates. As a lexer it gives only the blanks that make its room.
type feed struct {
	peeker       *lexer.PeekingLexer
	room, blanks int
}

var feeds = sync.Pool{New: func() any { return &feed{} }}

// symbols names the kinds of token for the grammar. Any atom passes for a name, so that CheckName can say what is
// wrong with it.
var symbols = map[string]lexer.TokenType{
	"Atom": tWord, "Name": tWord, "Verb": tWord, "Sort": tWord, "Words": tWord, "Numbers": tWord,
	"Keyword": tKeyword, "Prefix": tPrefix, "Infix": tInfix, "Suffix": tPostfix,
	"Call": tCall, "Index": tIndex, "Guard": tGuard, "Group": tGroup, "Title": tTitle, "Kind": tKind,
	"Argument": tArg, "Count": tCount, "Setting": tSetting, "Part": tPart,
	"End": tArgEnd, "Question": tQuestion, "EOF": lexer.EOF,
}

func (*feed) Symbols() map[string]lexer.TokenType { return symbols }

func (f *feed) Lex(string, io.Reader) (lexer.Lexer, error) { return f, nil }

func (f *feed) Next() (lexer.Token, error) {
	if f.blanks == f.room {
		return lexer.EOFToken(lexer.Position{}), nil
	}
	f.blanks++
	return lexer.Token{}, nil
}

// fill gives each token its index as its offset.
func (f *feed) fill(tokens []token) *lexer.PeekingLexer {
	if f.peeker == nil || f.room < len(tokens) {
		const longLine = 70 // so that most files make room just once
		*f = feed{room: max(longLine, 2*len(tokens))}
		f.peeker, _ = lexer.Upgrade(f) // a feed never fails
	}
	f.peeker.LoadCheckpoint(lexer.Checkpoint{})
	room := f.peeker.Range(0, lexer.RawCursor(len(tokens)+1))
	for i, t := range tokens {
		if t.isAtom() {
			t.kind = tWord
		} else if t.kind == tSign {
			t.kind = tInfix
		}
		room[i] = lexer.Token{Type: t.kind, Value: t.text, Pos: lexer.Position{Offset: i, Line: 1}}
	}
	room[len(tokens)] = lexer.EOFToken(lexer.Position{Offset: len(tokens), Line: 1})
	return f.peeker
}

// A builder turns the grammar's nodes for one line into syntax trees.
type builder struct {
	tokens []token
	usage  string // an example of this sort of line
	depth  int    // of the {formulas} that the line is inside
	work   *int   // the tokens parsed so far, in the whole file or command
	err    *Error // the first
}

// within returns a builder for a part of the line, such as a formula in a text.
func (b *builder) within(tokens []token) *builder {
	return &builder{tokens: tokens, depth: b.depth, work: b.work}
}

// match runs one production over all the builder's tokens. If they do not fit, it says at which.
func match[Node any](b *builder) (node *Node, stuckAt int) {
	f := feeds.Get().(*feed)
	defer feeds.Put(f)
	node, err := production[Node]().ParseFromLexer(f.fill(b.tokens))
	if failure, failed := errors.AsType[participle.Error](err); failed {
		return nil, failure.Position().Offset
	}
	return node, 0
}

// parse is match with limits and syntax errors. After any error in the line, it returns an empty node.
func parse[Node any](b *builder) *Node {
	if b.isFit() {
		markOpenRanges(b.tokens)
		markEvery(b.tokens)
		node, stuckAt := match[Node](b)
		if node != nil {
			return node
		}
		b.err = b.explain(stuckAt)
	}
	return new(Node)
}

// isFit reports whether the line has no error so far, and can go to the grammar.
func (b *builder) isFit() bool {
	b.spend(len(b.tokens), b.tokens[0].span)
	b.fail(b.screen())
	return b.err == nil
}

// spend counts work, and reports whether it is within the limit.
func (b *builder) spend(work int, at Span) bool {
	*b.work += work
	if *b.work > MaxWork {
		b.fail(TooMuchWork(at))
	}
	return *b.work <= MaxWork
}

func (b *builder) fail(err *Error) {
	if b.err == nil {
		b.err = err
	}
}

// failf fails with a message, and returns it for adding a hint.
func (b *builder) failf(at Span, format string, args ...any) *Error {
	err := at.Errorf(format, args...)
	b.fail(err)
	return err
}

func (b *builder) span(from, to lexer.Position) Span {
	return spanOf(b.tokens[from.Offset:to.Offset])
}

// token returns the token that was captured, or the zero one.
func (b *builder) token(captured lexer.Token) token {
	if captured.Type == 0 {
		return token{}
	}
	return b.tokens[captured.Pos.Offset]
}

func (b *builder) name(captured lexer.Token) Name { return b.token(captured).name() }

// declared is the name after a line's keyword, if the line has parsed.
func (b *builder) declared() Name {
	if b.err != nil {
		return Name{}
	}
	return b.tokens[1].name()
}

// ledBy returns the formula that a word or sign brings in, or nil.
func (b *builder) ledBy(lead string, formulas []*formula) *formula {
	for _, f := range formulas {
		if f.lead(b).text == lead {
			return f
		}
	}
	return nil
}

func (b *builder) after(lead string, formulas []*formula) *Expr {
	return b.expr(b.ledBy(lead, formulas))
}

// listed returns the first formula, and those that follow it after commas.
func (b *builder) listed(formulas []*formula) []*Expr {
	end := min(1, len(formulas))
	for end < len(formulas) && formulas[end].lead(b).text == "," {
		end++
	}
	return Each(formulas[:end], b.expr)
}

// names leaves out the commas and brackets of a list.
func names(tokens []token) (names []Name) {
	for _, t := range tokens {
		if t.isAtom() {
			names = append(names, t.name())
		}
	}
	return names
}

// The limits on one logical line.
const (
	MaxTokens  = 10_000
	MaxNesting = 100
)

// Reading a ruleset is work: one for each token that is parsed, and CellWork
// for each cell of a table, blank ones included.
const (
	MaxWork  = 1_500_000
	CellWork = 3
)

// TooMuchWork is the error for passing MaxWork.
func TooMuchWork(at Span) *Error {
	return at.Errorf("This ruleset is past the limit of 1,500,000 words and signs, or 500,000 table cells.")
}

// The limits on what one text or cell may hold.
const (
	maxTextBytes = 1 << 20
	maxElements  = 100_000
)

func tooLong(tokens []token) *Error {
	if len(tokens) > MaxTokens {
		return tokens[0].span.Errorf("This line is past the limit of 10,000 words and signs.").
			Try("Split it into several values.")
	}
	return nil
}
