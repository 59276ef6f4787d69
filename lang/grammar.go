package lang

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar reads one logical line at a time, so that one mistake hides no
// other. It keeps operators in flat chains, since recursion on a long line
// could overflow the stack; precedence is applied afterwards.

type chainNode struct {
	First *operandNode `parser:"@@"`
	Rest  []*linkNode  `parser:"@@*"`
}

type linkNode struct {
	Op      lexer.Token  `parser:"@(Infix | Sign)"`
	Operand *operandNode `parser:"@@"`
}

// An operandNode starts at Pos with any prefixes, which are read from the tokens.
type operandNode struct {
	Pos, EndPos lexer.Position
	Inner       []*chainNode   `parser:"(Sign | Prefix)* (Atom | '(' @@ ')' | '[' (@@ (',' @@)*)? ']')"`
	Postfixes   []*postfixNode `parser:"@@*"`
}

type postfixNode struct {
	Pos, EndPos lexer.Position
	Inner       []*chainNode `parser:"'.' Atom | Call (@@ (',' @@)*)? ')' | Index @@ ']' | Postfix"`
}

type argNode struct {
	Pos, EndPos lexer.Position
	Value       *chainNode `parser:"(Arg | Setting Atom ('.' Atom)? '=') @@ ArgEnd"`
}

type stepNode struct {
	Pos, EndPos lexer.Position
	Group       []*stepNode `parser:"( Group @@ ('then' @@)* ')'"`
	Args        []*argNode  `parser:"| @@+ )"`
	Times       *chainNode  `parser:"(Count @@ ArgEnd 'times')?"`
	Until       *chainNode  `parser:"('until' @@)?"`
	For         lexer.Token `parser:"('for' @Atom 'in'"`
	In          *chainNode  `parser:"@@)?"`
}

type rulingNode struct {
	Default *chainNode `parser:"'ruling' Atom '=' @@"`
	Choices *chainNode `parser:"('in' @@)?"`
}

type valueNode struct {
	Params []*nameNode `parser:"'value' Atom ('(' (@@ (',' @@)*)? ')')?"`
	Owner  lexer.Token `parser:"('of' @Atom)?"`
	Expr   *chainNode  `parser:"'=' @@"`
}

type nameNode struct {
	Name lexer.Token `parser:"@Atom"`
}

// A sectionNode opens a table, kind, action or change, or removes anything.
type sectionNode struct {
	Owner lexer.Token `parser:"Atom Atom ('by' @Atom)?"`
}

type defaultNode struct {
	Settings []*argNode `parser:"'default' @@*"`
}

type fieldNode struct {
	Default *chainNode    `parser:"('has' | 'takes') Atom ('=' @@)?"`
	Clauses []*domainNode `parser:"@@*"`
}

type domainNode struct {
	Word lexer.Token `parser:"@('in' | 'of' | 'per')"`
	Expr *chainNode  `parser:"@@"`
}

type givesNode struct {
	Names []*nameNode `parser:"'gives' @@ (',' @@)*"`
}

type ruleNode struct {
	Before lexer.Token `parser:"'rule' Atom ('before' @Atom"`
	After  lexer.Token `parser:"| 'after' @Atom)?"`
	Steps  []*stepNode `parser:"('=' ('do':Keyword @@ ('then' @@)*"`
	Expr   *chainNode  `parser:"| @@))?"`
	When   *chainNode  `parser:"(Guard @@)?"`
}

type statementNode struct {
	Target *chainNode  `parser:"( 'set' @@"`
	Op     lexer.Token `parser:"@('=' | '+=' | '-=')"`
	Value  *chainNode  `parser:"@@"`
	Text   *chainNode  `parser:"| ('say' | 'refuse') @@"`
	Steps  []*stepNode `parser:"| 'do' @@ ('then' @@)* | 'stop' | 'original' )"`
	When   *chainNode  `parser:"(Guard @@)?"`
}

type commandNode struct {
	Steps   []*stepNode   `parser:"( @@ ('then' @@)*"`
	Exprs   []*chainNode  `parser:"| @@ (',' @@)*"`
	After   []*stepNode   `parser:"('after' @@ ('then' @@)*)? )"`
	Clauses []*clauseNode `parser:"@@*"`
}

type clauseNode struct {
	Given    *chainNode `parser:"'given' @@"`
	Reaching *chainNode `parser:"| 'reaching' @@"`
	Setting  *argNode   `parser:"| 'with'? @@"`
}

// grammarRoot exists so that one build of the grammar covers every sort of line.
type grammarRoot struct {
	Ruling    *rulingNode    `parser:"@@"`
	Value     *valueNode     `parser:"| @@"`
	Section   *sectionNode   `parser:"| @@"`
	Default   *defaultNode   `parser:"| @@"`
	Field     *fieldNode     `parser:"| @@"`
	Gives     *givesNode     `parser:"| @@"`
	Rule      *ruleNode      `parser:"| @@"`
	Statement *statementNode `parser:"| @@"`
	Command   *commandNode   `parser:"| @@"`
}

var grammar = sync.OnceValue(func() *participle.Parser[grammarRoot] {
	return participle.MustBuild[grammarRoot](participle.Lexer(&feed{}), participle.UseLookahead(0))
})

// A feed hands tokens to participle. A token's offset is its index.
type feed struct {
	tokens []token
	next   int
}

func (*feed) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Atom": tWord, "Keyword": tKeyword, "Sign": tSign, "Prefix": tPrefix, "Infix": tInfix,
		"Postfix": tPostfix, "Call": tCall, "Index": tIndex, "Guard": tGuard, "Group": tGroup,
		"Arg": tArg, "Count": tCount, "Setting": tSetting, "ArgEnd": tArgEnd,
	}
}

func (f *feed) Lex(string, io.Reader) (lexer.Lexer, error) { return f, nil }

func (f *feed) Next() (lexer.Token, error) {
	at := lexer.Position{Offset: f.next, Line: 1}
	if f.next == len(f.tokens) {
		return lexer.EOFToken(at), nil
	}
	t := f.tokens[f.next]
	f.next++
	if t.kind <= tPhrase {
		t.kind = tWord
	}
	return lexer.Token{Type: t.kind, Value: t.text, Pos: at}, nil
}

// A builder turns the grammar's nodes for one line into syntax trees.
type builder struct {
	tokens []token
	usage  string // an example of this sort of line
	depth  int    // of the {formulas} that the line is inside
	work   *int   // the tokens parsed so far, in the whole file or command
	err    *Error // the first
}

// parse runs one production of the grammar over all the builder's tokens. It
// returns nil, with b.err set, if they do not fit.
func parse[Node any](b *builder) *Node {
	b.spend(len(b.tokens), b.tokens[0].span)
	b.fail(b.screen())
	if b.err != nil {
		return nil
	}
	markOpenRanges(b.tokens)
	production, err := participle.ParserForProduction[Node](grammar())
	if err != nil {
		panic(err)
	}
	tokens, _ := lexer.Upgrade(&feed{tokens: b.tokens}) // a feed never fails
	node, err := production.ParseFromLexer(tokens)
	if err != nil {
		var failure participle.Error
		errors.As(err, &failure)
		b.err = b.explain(failure.Position().Offset)
		return nil
	}
	return node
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

func (b *builder) span(from, to lexer.Position) Span {
	return b.tokens[from.Offset].span.To(b.tokens[to.Offset-1].span)
}

// name returns a captured name, or the absent one.
func (b *builder) name(t lexer.Token) Name {
	if t.Type == 0 {
		return Name{}
	}
	return b.tokens[t.Pos.Offset].name()
}
