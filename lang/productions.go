package lang

// Building the whole grammar would be a tenth of a short run. So each production is built when first used, and
// those that several others use are built just once, behind `formula` and `shared`.

import (
	"errors"
	"reflect"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

var productions sync.Map // from a node's type to its parser

func production[Node any]() *participle.Parser[Node] {
	parser, isBuilt := productions.Load(reflect.TypeFor[Node]())
	if !isBuilt {
		// As the root does not lead to it, participle spends no time on validating it. The grammar page's test does that.
		root := participle.MustBuild[formula](
			participle.Union[any](*new(Node)), participle.Lexer(&feed{}), participle.UseLookahead(0))
		parser, _ = participle.ParserForProduction[Node](root)
		productions.Store(reflect.TypeFor[Node](), parser)
	}
	return parser.(*participle.Parser[Node])
}

// A formula is a chain of operands with an infix between each two.
type formula struct{ operands []operand }

// lead is the word or sign that brings a formula in, if any does.
func (f *formula) lead(b *builder) token { return lastOf(b.tokens[:f.operands[0].first]) }

// Parse is called by participle.
func (f *formula) Parse(tokens *lexer.PeekingLexer) error {
	for start := tokens.Cursor(); ; tokens.Next() {
		var next operand
		err := next.parse(tokens)
		if errors.Is(err, participle.NextMatch) && tokens.Cursor() > start {
			return &participle.UnexpectedTokenError{Unexpected: *tokens.Peek()}
		}
		f.operands = append(f.operands, next)
		if err != nil || tokens.Peek().Type != tInfix {
			return err
		}
	}
}

// An operand is a primary, with any prefixes and postfixes.
type operand struct {
	first     int                 // among the line's tokens
	primary   shared[primaryNode] // with no node for an atom
	postfixes []shared[postfixNode]
}

// parse takes an atom itself. Most primaries are one, and participle would allocate a kilobyte to see it.
func (o *operand) parse(tokens *lexer.PeekingLexer) (err error) {
	o.first = tokens.Cursor()
	for isPrefix(tokens.Peek()) {
		tokens.Next()
	}
	o.primary.start = tokens.Cursor()
	if tokens.Peek().Type == tWord {
		tokens.Next()
	} else {
		err = o.primary.Parse(tokens)
	}
	for err == nil && startsPostfix(tokens.Peek()) {
		var postfix shared[postfixNode]
		err = postfix.Parse(tokens)
		o.postfixes = append(o.postfixes, postfix)
	}
	return err
}

func isPrefix(t *lexer.Token) bool {
	return t.Type == tPrefix || t.Type == tInfix && (t.Value == "+" || t.Value == "-")
}

func startsPostfix(t *lexer.Token) bool {
	return t.Type == tCall || t.Type == tIndex || t.Type == tPostfix || t.Value == "."
}

// A shared stands for a production that several others use, and that never starts with an atom.
type shared[Node any] struct {
	node       *Node
	start, end int // among the line's tokens
}

// Parse is called by participle.
func (s *shared[Node]) Parse(tokens *lexer.PeekingLexer) (err error) {
	if next := tokens.Peek(); next.Type == tWord || next.EOF() {
		return participle.NextMatch
	}
	s.start = tokens.Cursor()
	s.node, err = production[Node]().ParseFromLexer(tokens, participle.AllowTrailing(true))
	s.end = tokens.Cursor()
	if s.end == s.start {
		return participle.NextMatch
	}
	return err
}

func (s *shared[Node]) tokens(b *builder) []token { return b.tokens[s.start:s.end] }
