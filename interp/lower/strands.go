package lower

import (
	"slices"

	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib/value"
)

// Five characters who never affect one another, or six fields that each roll
// for themselves, would multiply one another's worlds. This file sorts the
// statements of a question into strands that share no roll and nothing stored,
// and split.go has the strands run one after another.

// A place is a statement of Main, or one of the action that a step of Main does.
type place struct{ step, stmt *check.Stmt }

// A strand is some statements that must stay together. Nil is for what is the
// same in every world, which any strand may work out for itself.
type strand struct {
	merged *strand
	// isFelt is set if running it can matter beyond its slots: it adds to a total, or can refuse or fail.
	isFelt bool
}

func (s *strand) root() *strand {
	for s != nil && s.merged != nil {
		s = s.merged
	}
	return s
}

func join(a, b *strand) *strand {
	if a, b = a.root(), b.root(); a == nil || a == b {
		return b
	}
	if b != nil {
		b.merged, a.isFelt = a, a.isFelt || b.isFelt
	}
	return a
}

// A setting is what is known of the locals of one call.
type setting struct {
	step    *check.Stmt
	who     map[*check.Local]*value.Character
	strands map[*check.Local]*strand
}

func newSetting(step *check.Stmt) setting {
	return setting{step, map[*check.Local]*value.Character{}, map[*check.Local]*strand{}}
}

func (s setting) character(e *check.Expr) *value.Character {
	if e.Op == check.Get {
		return s.who[e.Local]
	}
	who, _ := e.Value.(*value.Character)
	return who
}

type sorter struct {
	plan    *check.Plan
	needs   *needs
	main    setting
	written map[int]*strand // by slot
	places  map[place]*strand
	effort  int // past mostEffort, the question is left as it is
}

const mostEffort = 20_000

func sortIntoStrands(plan *check.Plan, n *needs) *sorter {
	s := &sorter{plan: plan, needs: n, written: map[int]*strand{}}
	for range 2 { // the first pass finds which slots are written at all
		for slot := range s.written {
			s.written[slot] = &strand{}
		}
		s.main, s.places = newSetting(nil), map[place]*strand{}
		s.block(plan.Body[1:], s.main, nil)
	}
	return s
}

// slots lists where a field may be: one place, unless its owner is not known yet.
func (s *sorter) slots(f *check.Field, owner *check.Expr, in setting) (slots []int) {
	if owner == nil {
		return []int{f.Slot}
	}
	known := in.character(owner)
	for _, who := range s.plan.Characters {
		if who == known || known == nil && who.Kind == f.Kind.Name {
			slots = append(slots, who.Base+f.Slot)
		}
	}
	return slots
}

// reads calls visit with the strand of all that an expression reads.
func (s *sorter) reads(e *check.Expr, in setting, visit func(*strand)) {
	e.Walk(func(e *check.Expr) {
		if s.effort++; s.effort > mostEffort {
			return
		}
		switch e.Op {
		case check.Get:
			visit(in.strands[e.Local])
		case check.Load:
			for _, slot := range s.slots(e.Field, append(slices.Clip(e.Args), nil)[0], in) {
				visit(s.written[slot])
			}
		case check.Call:
			f, inner := s.needs.function(e.Function), newSetting(nil)
			for i, param := range f.Params {
				inner.who[param] = in.character(e.Args[i])
			}
			s.reads(f.Body, inner, visit)
		}
	})
}

// tie returns the one strand of some expressions, and of the one given.
func (s *sorter) tie(to *strand, in setting, exprs ...*check.Expr) *strand {
	for _, e := range exprs {
		if e != nil && e.Random {
			to = join(to, &strand{})
		}
		s.reads(e, in, func(read *strand) { to = join(to, read) })
	}
	return to
}

// block sorts statements that run only if the strand given lets them.
func (s *sorter) block(stmts []*check.Stmt, in setting, within *strand) {
	for _, stmt := range stmts {
		if s.effort++; !s.needs.runs(stmt) || s.effort > mostEffort {
			continue
		}
		own := s.tie(within, in, stmt.Expr, stmt.Owner)
		switch stmt.Verb {
		case check.Assign:
			if in.step == nil && stmt.Expr.Op == check.Attempt { // a last(…), which depends on the order
				own = join(own, &strand{})
			}
			own = join(own, in.strands[stmt.Local])
			in.strands[stmt.Local] = own
		case check.Tally:
			own = s.tally(stmt, in, join(own, &strand{isFelt: true}))
		case check.Store:
			own = s.store(stmt, in, join(own, &strand{isFelt: stmt.Field.Bounded && !stmt.IsSafe}))
		case check.Refuse:
			own = join(own, &strand{isFelt: true})
		case check.If:
			s.block(stmt.Body, in, own)
		case check.Do:
			own = s.step(stmt, in, own)
		case check.Repeat:
			own = s.loop(stmt, in, own)
		}
		s.places[place{in.step, stmt}] = own
	}
}

// tally ties nothing together if only the result reads the total, as it can be added up in any order.
func (s *sorter) tally(stmt *check.Stmt, in setting, own *strand) *strand {
	isRead := false
	for _, other := range s.plan.Body {
		other.Walk(func(e *check.Expr) {
			s.effort, isRead = s.effort+1, isRead || e.Op == check.Get && e.Local == stmt.Local
		})
	}
	if isRead || in.step != nil {
		own = join(own, in.strands[stmt.Local])
		in.strands[stmt.Local] = own
	}
	return own
}

func (s *sorter) store(stmt *check.Stmt, in setting, own *strand) *strand {
	if !s.needs.keeps(stmt) {
		return own
	}
	for _, slot := range s.slots(stmt.Field, stmt.Owner, in) {
		own = join(own, s.written[slot])
		s.written[slot] = own
	}
	return own
}

// step returns nil if the action's statements may go their separate ways.
func (s *sorter) step(stmt *check.Stmt, in setting, own *strand) *strand {
	step, inner := stmt.Step, newSetting(stmt)
	action := step.Action
	own = s.tie(own, in, append([]*check.Expr{step.Actor}, step.Args...)...)
	if step.Actor != nil {
		inner.who[action.Self] = in.character(step.Actor)
	}
	for i, p := range action.Params {
		if own = s.tie(own, inner, p.Default, p.Fit); step.Args[i] != nil {
			inner.who[p.Local] = in.character(step.Args[i])
		} else if p.Default != nil {
			inner.who[p.Local] = inner.character(p.Default)
		}
	}
	if in.step != nil || s.has(action.Body, check.Refuse, check.Stop, check.Do) {
		own = join(own, &strand{})
	}
	s.effort += 100 // so that an action that does itself ends this
	s.block(action.Body, inner, own)
	for _, o := range step.Outputs {
		in.strands[o.To] = join(inner.strands[o.From], own)
	}
	s.block(stmt.Body, in, own)
	return own
}

// has reports whether any statement that runs has one of these verbs.
func (s *sorter) has(stmts []*check.Stmt, verbs ...check.Verb) bool {
	return slices.ContainsFunc(stmts, func(stmt *check.Stmt) bool {
		return s.needs.runs(stmt) && (slices.Contains(verbs, stmt.Verb) || s.has(stmt.Body, verbs...))
	})
}

// loop returns nil if each strand may go round by itself. A repetition in which
// all is refused ends a loop, but a strand that is refused on its fields alone
// would only be refused again, so it may as well stop there.
func (s *sorter) loop(stmt *check.Stmt, in setting, own *strand) *strand {
	loop := stmt.Loop
	own = s.tie(own, in, loop.Times, loop.In)
	if loop.Until != nil || loop.UntilRefused || s.needs.has(need{local: loop.Tries}) || s.refusesByChance(stmt.Body) {
		own = join(own, &strand{isFelt: true})
	}
	if s.needs.has(need{local: loop.Tries}) { // the parts of a `for` share their count
		own = join(own, in.strands[loop.Tries])
	}
	in.strands[loop.Tries] = own
	if in.who[loop.For] = nil; loop.In != nil {
		if list, ok := loop.In.Value.(*value.List); ok && len(list.Items) == 1 {
			in.who[loop.For], _ = list.Items[0].(*value.Character)
		}
	}
	s.block(stmt.Body, in, own)
	return s.tie(own, in, loop.Until)
}

func (s *sorter) refusesByChance(steps []*check.Stmt) bool {
	return slices.ContainsFunc(steps, func(stmt *check.Stmt) bool {
		if stmt.Verb != check.Do {
			return s.refusesByChance(stmt.Body)
		}
		rolls := slices.ContainsFunc(stmt.Step.Action.Params, func(p *check.Param) bool { return p.Default != nil && p.Default.Random })
		stmt.Walk(func(e *check.Expr) { rolls = rolls || e.Random })
		for _, rule := range stmt.Step.Action.Body {
			rule.Walk(func(e *check.Expr) { rolls = rolls || e.Random && s.needs.runs(rule) })
			if one := []*check.Stmt{rule}; s.has(one, check.Do) || rolls && s.has(one, check.Refuse) {
				return true
			}
		}
		return false
	})
}
