package lower

import (
	"slices"

	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib"
)

// A hand of cards that is only added up or searched is the same hand in any
// order. Such lists are stored sorted, so that those worlds merge.

// unorderedPart returns the list that e reads without regard to its order, or nil.
func unorderedPart(e *check.Expr) *check.Expr {
	switch {
	case e.Op == check.AsPool:
		return e.Args[0]
	case e.Op == check.Each && slices.Contains([]string{"count", "any", "all", "+", "min", "max"}, e.Func.Name):
		return e.Args[0]
	case e.Op != check.Apply:
	case e.Func == stdlib.Operators["in"]:
		return e.Args[1]
	case slices.Contains([]string{"sum", "len", "min", "max", "sort"}, e.Func.Name) && e.Func == stdlib.Lookup(e.Func.Name):
		return e.Args[0]
	}
	return nil
}

// loosen notes the fields, or the one field, whose order reaches no further than e's.
func (n *needs) loosen(e *check.Expr, only *check.Field) {
	var parts []*check.Expr
	switch {
	case e.Type.Base != check.List:
	case e.Op == check.Load:
		n.loose[e] = only == nil || e.Field == only
	case e.Op == check.Choose:
		parts = e.Args[1:]
	case isSum(e):
		parts = e.Args
	case e.Op == check.Let && e.Args[1].Op == check.Require && e.Args[1].Args[1].Local == e.Local: // only a test for none
		parts = e.Args[:1]
	case e.Op == check.Each && e.Func.Name != "first", e.Op == check.Apply && e.Func.IsCheck:
		parts = e.Args[:1]
	}
	for _, part := range parts {
		n.loosen(part, only)
	}
}

// stored lowers the value of a Store.
func (b *builder) stored(s *check.Stmt, v *Operand) *Operand {
	if t := s.Field.Type; b.traced || t.Base != check.List || t.Table != nil || b.needs.ordered[s.Field] {
		return v
	}
	return b.Env.apply(stdlib.Sorted, s.Span, v)
}
