package lang

// Building the whole grammar would be a tenth of a short run. So each production is built when first used, and
// those that several others use are built just once, behind `formula`, `operand` and `shared`.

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
		root := participle.MustBuild[operand](
			participle.Union[any](*new(Node)), participle.Lexer(&feed{}), participle.UseLookahead(0))
		parser, _ = participle.ParserForProduction[Node](root)
		productions.Store(reflect.TypeFor[Node](), parser)
	}
	return parser.(*participle.Parser[Node])
}

// matchPart runs a production within another.
func matchPart[Node any](tokens *lexer.PeekingLexer) (*Node, error) {
	start := tokens.Cursor()
	node, err := production[Node]().ParseFromLexer(tokens, participle.AllowTrailing(true))
	if tokens.Cursor() == start {
		return node, participle.NextMatch
	}
	return node, err
}

// A formula is a chain of operands with an infix between each two.
type formula struct{ operands []*operand }

// Parse is called by participle.
func (f *formula) Parse(tokens *lexer.PeekingLexer) error {
	for {
		next := &operand{}
		err := next.Parse(tokens)
		if errors.Is(err, participle.NextMatch) && f.operands != nil {
			return &participle.UnexpectedTokenError{Unexpected: *tokens.Peek()}
		}
		f.operands = append(f.operands, next)
		if err != nil || tokens.Peek().Type != tInfix {
			return err
		}
		tokens.Next()
	}
}

// An operand stands for an operandNode.
type operand struct {
	start int          // the index of its first token
	node  *operandNode // nil for a bare atom
}

// Parse takes a bare atom itself. Most operands are one, and participle would need a dozen tries to see it.
func (o *operand) Parse(tokens *lexer.PeekingLexer) (err error) {
	start := tokens.MakeCheckpoint()
	o.start = start.Cursor()
	if tokens.Next().Type != tWord || startsPostfix(tokens.Peek()) {
		tokens.LoadCheckpoint(start)
		o.node, err = matchPart[operandNode](tokens)
	}
	return err
}

func startsPostfix(t *lexer.Token) bool {
	return t.Type == tCall || t.Type == tIndex || t.Type == tPostfix || t.Value == "."
}

// A shared stands for a production that several others use, and that never starts with an atom.
type shared[Node any] struct{ node *Node }

// Parse is called by participle.
func (s *shared[Node]) Parse(tokens *lexer.PeekingLexer) (err error) {
	if next := tokens.Peek(); next.Type == tWord || next.EOF() {
		return participle.NextMatch
	}
	s.node, err = matchPart[Node](tokens)
	return err
}
