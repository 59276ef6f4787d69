package lower

import (
	"slices"

	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// split rewrites a question so that each strand runs just before the result
// first reads it, and is forgotten after the result last does. It returns a nil
// plan if there is only one strand.
func split(plan *check.Plan, result check.Result, n *needs) (*check.Plan, check.Result) {
	hasResults := false
	for _, e := range []*check.Expr{result.Expr, result.Given} {
		e.Walk(func(e *check.Expr) { hasResults = hasResults || e.Op == check.Require })
	}
	if n.only != nil || len(plan.Body) < 2 || hasResults {
		return nil, result
	}
	s := splitter{sorter: sortIntoStrands(plan, n), uses: map[*strand][]use{}}
	if s.effort > mostEffort {
		return nil, result
	}
	strands := s.list(plan.Body[1:], nil, nil)
	result.Expr = s.unrolled(result.Expr, nil)
	s.findUses(&result.Expr, false)
	s.reads(result.Given, s.main, func(read *strand) { s.pinned = append(s.pinned, read.root()) })
	if len(strands) < 2 || s.effort > mostEffort {
		return nil, result
	}
	rewritten := *plan
	rewritten.Body = slices.Clip(plan.Body[:1]) // which starts the counts
	for _, k := range strands {
		rewritten.Body = append(rewritten.Body, s.weave(k)...)
	}
	return &rewritten, result
}

type splitter struct {
	*sorter
	uses   map[*strand][]use
	pinned []*strand // those that `given` reads
}

// A use is a part of the result that reads a strand.
type use struct {
	expr          **check.Expr
	isConditional bool
}

// list finds the strands, in the order that they begin.
func (s *splitter) list(stmts []*check.Stmt, step *check.Stmt, found []*strand) []*strand {
	for _, stmt := range stmts {
		own := s.places[place{step, stmt}].root()
		if own == nil && stmt.Verb == check.Do {
			before := len(s.list(stmt.Body, nil, s.list(stmt.Step.Action.Body, stmt, nil)))
			if found = s.list(stmt.Step.Action.Body, stmt, found); before == 0 { // its arguments must still be checked
				own = &strand{isFelt: true}
				s.places[place{nil, stmt}] = own
			}
		}
		if own != nil && !slices.Contains(found, own) {
			found = append(found, own)
		} else if own == nil {
			found = s.list(stmt.Body, step, found)
		}
	}
	return found
}

// only returns the statements with just what one strand needs of them, and
// whether any is its own.
func (s *splitter) only(k *strand, stmts []*check.Stmt, step *check.Stmt) (kept []*check.Stmt, isOwn bool) {
	for _, stmt := range stmts {
		own := s.places[place{step, stmt}].root()
		switch {
		case !s.needs.runs(stmt) || own != nil && own != k:
			continue
		case own == k || stmt.Verb == check.Assign:
			kept, isOwn = append(kept, stmt), isOwn || own == k
			continue
		}
		part := *stmt
		body, matters := s.only(k, stmt.Body, step)
		if part.Body = body; stmt.Verb == check.Do {
			action, narrowed := *stmt.Step.Action, *stmt.Step
			var acts bool
			action.Body, acts = s.only(k, action.Body, stmt)
			narrowed.Action, part.Step, matters = &action, &narrowed, matters || acts
			narrowed.Outputs = slices.DeleteFunc(slices.Clone(narrowed.Outputs), func(o check.Output) bool {
				from := s.main.strands[o.To].root()
				return from != nil && from != k
			})
		}
		if isOwn = isOwn || matters; matters || stmt.Verb == check.If {
			kept = append(kept, &part)
		}
	}
	return kept, isOwn
}

// weave puts a strand into the result where that is safe, and otherwise returns it to be run first.
func (s *splitter) weave(k *strand) (first []*check.Stmt) {
	body, _ := s.only(k, s.plan.Body[1:], nil)
	var forget []*check.Stmt
	for slot := range s.plan.Slots {
		if s.written[slot].root() == k {
			forget = append(forget, &check.Stmt{Verb: check.Forget, Field: &check.Field{Slot: slot}})
		}
	}
	uses := s.uses[k]
	switch {
	case slices.Contains(s.pinned, k):
		return body
	case len(uses) == 0:
		return append(body, forget...)
	}
	around := func(u use, before, after []*check.Stmt) {
		e := *u.expr
		*u.expr = &check.Expr{Op: check.Between, Type: check.Type{Base: e.Type.Base}, Span: e.Span, Args: []*check.Expr{e}, Before: before, After: after}
	}
	around(uses[len(uses)-1], nil, forget)
	if slices.ContainsFunc(body, does(check.Tally)) || uses[0].isConditional && (k.isFelt || len(uses) > 1) || s.isCounted(body) {
		return body
	}
	around(uses[0], body, nil)
	return nil
}

// isCounted reports whether the result reads the tries of one of these loops.
func (s *splitter) isCounted(stmts []*check.Stmt) bool {
	return slices.ContainsFunc(stmts, func(stmt *check.Stmt) bool {
		return stmt.Loop != nil && s.needs.has(need{local: stmt.Loop.Tries}) || s.isCounted(stmt.Body)
	})
}

// findUses finds the largest parts of the result that each read one strand, from left to right.
func (s *splitter) findUses(at **check.Expr, isConditional bool) {
	e := *at
	var read []*strand
	s.reads(e, s.main, func(k *strand) {
		if k != nil && !slices.Contains(read, k.root()) {
			read = append(read, k.root())
		}
	})
	if len(read) > 1 && (e.Op == check.Apply || e.Op == check.Choose || e.Op == check.Attempt) {
		parts := *e
		parts.Args, *at = slices.Clone(e.Args), &parts
		for i := range parts.Args {
			s.findUses(&parts.Args[i], isConditional || e.Op == check.Choose && i > 0)
		}
		return
	}
	for _, k := range read {
		s.uses[k] = append(s.uses[k], use{at, isConditional})
	}
}

// unrolled writes out small values, and counts and sums over short lists, so
// that count([Ann, Bo], it.down) has a part for each character.
func (s *splitter) unrolled(e *check.Expr, bound map[*check.Local]*check.Expr) *check.Expr {
	if s.effort++; e == nil || s.effort > mostEffort {
		return e
	}
	if e.Op == check.Get && bound[e.Local] != nil {
		return bound[e.Local]
	}
	out := *e
	out.Args = make([]*check.Expr, len(e.Args))
	for i, arg := range e.Args {
		out.Args[i] = s.unrolled(arg, bound)
	}
	isPool := func(arg *check.Expr) bool { return arg.Type.Pool }
	switch {
	case e.Random:
	case e.Op == check.Call && !slices.ContainsFunc(out.Args, isPool):
		if f := s.needs.function(e.Function); !f.Recursive && f.Size <= 4*largestInlined && f.Body.Op != check.Cell {
			args := map[*check.Local]*check.Expr{}
			for i, param := range f.Params {
				args[param] = out.Args[i]
			}
			return s.unrolled(f.Body, args)
		}
	case e.Op == check.Each || e.Func == stdlib.Lookup("sum"):
		return s.addedUp(&out)
	}
	return &out
}

func (s *splitter) addedUp(e *check.Expr) *check.Expr {
	number := func(n int) *check.Expr {
		return &check.Expr{Type: check.Type{Base: check.Number}, Value: value.Int(int64(n))}
	}
	apply := func(op string, t check.Base, a, b *check.Expr) *check.Expr {
		return &check.Expr{Op: check.Apply, Func: stdlib.Operators[op], Type: check.Type{Base: t}, Span: e.Span, Args: []*check.Expr{a, b}}
	}
	list := e.Args[0]
	items := list.Args
	if constants, ok := list.Value.(*value.List); ok && list.Op == check.Const && list.Type.Elem.Base == check.Character {
		for _, item := range constants.Items {
			items = append(items, &check.Expr{Type: *list.Type.Elem, Value: item})
		}
	} else if list.Func != stdlib.MakeList {
		return e
	}
	sum := number(0)
	for _, item := range items {
		if e.Op == check.Each {
			item = s.unrolled(e.Args[1], map[*check.Local]*check.Expr{e.Local: item})
		}
		switch name := e.Func.Name; {
		case item.Type.Base == check.YesNo && slices.Contains([]string{"count", "any", "all", "sum", "+"}, name):
			item = &check.Expr{Op: check.Choose, Type: sum.Type, Span: item.Span, Args: []*check.Expr{item, number(1), number(0)}}
		case item.Type.Base != check.Number || name != "sum" && name != "+":
			return e
		}
		sum = apply("+", check.Number, sum, item)
	}
	switch e.Func.Name {
	case "any":
		return apply(">", check.YesNo, sum, number(0))
	case "all":
		return apply("==", check.YesNo, sum, number(len(items)))
	}
	return sum
}
