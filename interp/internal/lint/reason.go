package lint

import (
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// fuel is how many steps one condition may take, which keeps the whole linear.
// Once it runs out, anything is possible.
const fuel = 200

// A term is a hash of an expression's shape. Two with the same term have the same value. Zero is no term.
type term uint64

var seed = maphash.MakeSeed()

// A shape is what makes an expression that rolls no dice the same as another.
type shape struct {
	local    *check.Local
	field    *check.Field
	function *check.Function
	table    *check.Table
	text     uint64 // a hash of the terms of its parts, and then the constant or the operation
	changes  int32  // how often the state that it reads has changed
	op       check.Op
	base     check.Base
	reading  stdlib.Reading
}

// A reasoner follows one action or formula from the top, gathering what must hold.
type reasoner struct {
	*linter
	params      map[*check.Local]fact
	definitions map[*check.Local]*check.Expr

	terms   map[*check.Expr]term
	rolls   int64
	changes int32

	trail  []narrowing
	latest map[term]int // how long the trail was after each was last narrowed

	// About the condition in hand:
	condition lang.Span
	fuel      int
	ownCause  lang.Span // a line of this file that the verdict rests on
	earlier   lang.Span // an earlier condition that it rests on
}

// A narrowing is something that was learnt of a term.
type narrowing struct {
	fact
	term   term
	before int // what latest had for it
}

func newReasoner(l *linter) *reasoner {
	return &reasoner{
		linter: l, params: map[*check.Local]fact{}, definitions: map[*check.Local]*check.Expr{},
		terms: map[*check.Expr]term{}, latest: map[term]int{},
	}
}

// number gives terms to an expression and its parts, at the point where they are worked out.
func (r *reasoner) number(e *check.Expr) term {
	if e == nil {
		return 0
	}
	text := binary.AppendUvarint(make([]byte, 0, 64), uint64(len(e.Args)))
	for _, arg := range e.Args {
		text = binary.AppendUvarint(text, uint64(r.number(arg)))
	}
	s := shape{op: e.Op, local: e.Local, field: e.Field, function: e.Function, table: e.Type.Table}
	switch {
	case e.Random:
		r.rolls++
		text = strconv.AppendInt(append(text, "roll "...), r.rolls, 10) // like no other
	case e.Op == check.Get && r.definitions[e.Local] != nil:
		r.terms[e] = r.terms[r.definitions[e.Local]]
		return r.terms[e]
	case e.Op == check.Const && e.Type.Base != check.List:
		s.base = e.Type.Base
		text = append(text, e.Value.String()...)
	case e.Op == check.Const:
		text = fmt.Appendf(text, "%p", e.Value)
	case e.Func != nil:
		text = append(text, e.Func.Name...)
	default:
		s.reading = e.Reading
		for _, suffix := range e.Suffixes {
			text = append(text, suffix+" "...)
		}
	}
	if e.Op == check.Load || e.Op == check.Call {
		s.changes = r.changes
	}
	s.text = maphash.Bytes(seed, text)
	t := term(maphash.Comparable(seed, s))
	r.terms[e] = t
	return t
}

// definition looks through the name of a rule to its formula.
func (r *reasoner) definition(e *check.Expr) *check.Expr {
	for ; r.fuel > 0; r.fuel-- {
		switch {
		case e.Op == check.Get && r.definitions[e.Local] != nil:
			r.rely(e.Local.Line.Span)
			e = r.definitions[e.Local]
		case e.Op == check.Apply && e.Func == stdlib.Same:
			e = e.Args[0]
		default:
			return e
		}
	}
	return e
}

func (r *reasoner) rely(line lang.Span) {
	if r.isOwn(line) {
		r.ownCause = line
	}
}

func (r *reasoner) consult(f fact) possible {
	r.rely(f.from)
	return f.possible
}

// factOf returns the last that was learnt of a term, or nil.
func (r *reasoner) factOf(t term) *fact {
	if length := r.latest[t]; length > 0 {
		return &r.trail[length-1].fact
	}
	return nil
}

// backTo forgets all that was learnt since the trail had this length.
func (r *reasoner) backTo(mark int) {
	for _, old := range slices.Backward(r.trail[mark:]) {
		r.latest[old.term] = old.before
	}
	r.trail = r.trail[:mark]
}

// suppose takes it that a condition comes out a certain way, or reports that it cannot.
func (r *reasoner) suppose(condition *check.Expr, outcome bool) bool {
	r.condition = condition.Span
	r.fuel = fuel
	r.ownCause = lang.Span{}
	r.earlier = lang.Span{}
	return r.assume(condition, outcome)
}

// narrow takes it that e is within p.
func (r *reasoner) narrow(e *check.Expr, p possible) bool {
	p = r.rangeOf(e).and(p)
	if e.Op == check.Const {
		return !p.isEmpty()
	}
	t := r.terms[r.definition(e)]
	if was := r.factOf(t); was != nil && was.from != r.condition {
		r.earlier = was.from
	}
	if t != 0 {
		r.trail = append(r.trail, narrowing{fact{p, r.condition}, t, r.latest[t]})
		r.latest[t] = len(r.trail)
	}
	return !p.isEmpty()
}

func (r *reasoner) assume(e *check.Expr, outcome bool) bool {
	r.fuel--
	if r.fuel < 0 {
		return true
	}
	e = r.definition(e)
	switch {
	case e.Op == check.Const:
		return e.Value == value.Bool(outcome)
	case !r.narrow(e, oneOf(value.Bool(outcome))):
		return false
	case e.Op == check.Choose:
		return r.assumeChoice(e, outcome)
	case e.Op != check.Apply:
		return true
	}
	switch e.Func {
	case stdlib.Not:
		return r.assume(e.Args[0], !outcome)
	case stdlib.AtLeast:
		return !outcome || r.compare(e.Args[0], ">=", e.Args[1])
	case stdlib.AtMost:
		return !outcome || r.compare(e.Args[0], "<=", e.Args[1])
	case stdlib.Between:
		return !outcome || r.compare(e.Args[0], ">=", e.Args[1]) && r.compare(e.Args[0], "<=", e.Args[2])
	case stdlib.Operators["in"]:
		return r.assumeMember(e.Args[0], e.Args[1], outcome)
	}
	op := e.Func.Name
	if stdlib.Opposites[op] == "" || !e.Func.Compares {
		return true
	}
	if !outcome {
		op = stdlib.Opposites[op]
	}
	return r.compare(e.Args[0], op, e.Args[1])
}

var mirrors = map[string]string{"==": "==", "!=": "!=", "<": ">", ">=": "<=", ">": "<", "<=": ">="}

func (r *reasoner) compare(a *check.Expr, op string, b *check.Expr) bool {
	return r.narrow(a, r.rangeOf(b).satisfying(op)) && r.narrow(b, r.rangeOf(a).satisfying(mirrors[op]))
}

func (r *reasoner) assumeMember(item, list *check.Expr, outcome bool) bool {
	constant, ok := list.Value.(*value.List)
	switch {
	case !ok || len(constant.Items) > mostChoices:
		return true
	case outcome:
		return r.narrow(item, oneOf(constant.Items...))
	}
	return r.narrow(item, possible{never: oneOf(constant.Items...).choices})
}

// assumeChoice covers `and` and `or` too. It learns more only if one way alone leads to the outcome.
func (r *reasoner) assumeChoice(e *check.Expr, outcome bool) bool {
	first := func() bool { return r.assume(e.Args[1], outcome) && r.assume(e.Args[0], true) }
	second := func() bool { return r.assume(e.Args[2], outcome) && r.assume(e.Args[0], false) }
	mark := len(r.trail)
	canSecond := second()
	r.backTo(mark)
	if !first() {
		r.backTo(mark)
		return canSecond && second()
	}
	if canSecond {
		r.backTo(mark)
	}
	return true
}
