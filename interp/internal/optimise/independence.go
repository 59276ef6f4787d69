package optimise

// Five characters who never affect one another would multiply one another's
// worlds. The components that dependence.go finds share nothing, so they can run
// one after another instead: each just before the result first reads it, to be
// forgotten after the result last does. Only totals and the set of refusals pass
// between them, and neither depends on order.

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
)

type separator struct {
	*dependence
	steps  []*check.Stmt
	uses   map[*component][]use
	pinned []*component // those that `given` reads
}

// A use is a part of the result that reads a component.
type use struct {
	place         **check.Expr
	isConditional bool
}

func (p *program) separate() {
	if len(p.Results) != 1 || len(p.Body) == 0 || onlyStep(p.Body) != nil {
		return
	}
	comesOrGoes := func(s *check.Stmt) bool { return s.Field == p.Rules.Presence || s.Field == p.Rules.Top }
	if slices.ContainsFunc(p.stmts, comesOrGoes) {
		return // who has which slots is not known, and anyone may be gone
	}
	result := p.Results[0]
	if result.Expr.Has(isRequire) || result.Given.Has(isRequire) { // it may end before every part has run
		return
	}
	start := slices.IndexFunc(p.Body, func(s *check.Stmt) bool { return has([]*check.Stmt{s}, check.Do) })
	if start < 0 {
		return
	}
	s := separator{dependence: p.findComponents(p.Body[start:]), steps: p.Body[start:], uses: map[*component][]use{}}
	components := s.list(s.steps, nil, nil)
	s.findUses(&result.Expr, false)
	s.reads(result.Given, s.main, func(read *component) { s.pinned = append(s.pinned, read.root()) })
	if len(components) < 2 || s.isSpent() {
		return
	}
	p.passes.Fire(Independence)
	body := slices.Clone(p.Body[:start]) // which starts the counts
	for _, c := range components {
		body = append(body, s.schedule(c)...)
	}
	p.Body = body
	p.Results[0] = result
	p.slice()
}

// list finds the components, in the order that they begin.
func (s *separator) list(stmts []*check.Stmt, step *check.Stmt, found []*component) []*component {
	for _, stmt := range stmts {
		own := s.sites[site{step, stmt}].root()
		if own == nil && stmt.Verb == check.Do && step == nil {
			found = s.list(stmt.Step.Action.Body, stmt, found)
			within := s.list(stmt.Body, nil, s.list(stmt.Step.Action.Body, stmt, nil))
			if len(within) == 0 { // its arguments must still be checked
				own = &component{hasEffects: true}
				s.sites[site{nil, stmt}] = own
			}
		}
		switch {
		case own == nil:
			found = s.list(stmt.Body, step, found)
		case !slices.Contains(found, own):
			found = append(found, own)
		}
	}
	return found
}

// only returns the statements with just what one component needs of them, and whether any is its own.
func (s *separator) only(c *component, stmts []*check.Stmt, step *check.Stmt) (kept []*check.Stmt, hasOwn bool) {
	for _, stmt := range stmts {
		own := s.sites[site{step, stmt}].root()
		switch {
		case own != nil && own != c:
			continue
		case own == c || stmt.Verb == check.Assign:
			kept = append(kept, stmt)
			hasOwn = hasOwn || own == c
			continue
		}
		part := copyOf(stmt)
		var matters bool
		part.Body, matters = s.only(c, stmt.Body, step)
		if stmt.Verb == check.Do {
			action := new(*stmt.Step.Action)
			var acts bool
			action.Body, acts = s.only(c, action.Body, stmt)
			matters = matters || acts
			part.Step.Action = action
			part.Step.Outputs = slices.DeleteFunc(part.Step.Outputs, func(o check.Output) bool {
				source := s.main.components[o.To].root()
				return source != nil && source != c
			})
		}
		if matters || stmt.Verb == check.If {
			kept = append(kept, part)
		}
		hasOwn = hasOwn || matters
	}
	return kept, hasOwn
}

// schedule puts a component into the result where that is safe, and otherwise returns it to be run first.
func (s *separator) schedule(c *component) (first []*check.Stmt) {
	body, _ := s.only(c, s.steps, nil)
	if slices.Contains(s.pinned, c) {
		return body
	}
	var forget []*check.Stmt
	for slot := range s.Slots {
		if s.written[slot].root() == c {
			forget = append(forget, &check.Stmt{Verb: check.Forget, Field: &check.Field{Slot: slot}})
		}
	}
	uses := s.uses[c]
	if len(uses) == 0 {
		return append(body, forget...)
	}
	uses[len(uses)-1].surround(nil, forget)
	mayBeSkipped := uses[0].isConditional && (c.hasEffects || len(uses) > 1)
	keepsCount := false // a total or its tries, which any part of the result may read
	eachStmt(body, func(s *check.Stmt) {
		keepsCount = keepsCount || s.Verb == check.Tally || s.Loop != nil && s.Loop.Tries != nil
	})
	if mayBeSkipped || keepsCount {
		return body
	}
	uses[0].surround(body, nil)
	return nil
}

func (u use) surround(before, after []*check.Stmt) {
	e := *u.place
	*u.place = &check.Expr{
		Op: check.Between, Type: check.Type{Base: e.Type.Base}, Span: e.Span,
		Args: []*check.Expr{e}, Around: &check.Around{Before: before, After: after},
	}
}

// findUses finds the largest parts of the result that each read one component, from left to right.
func (s *separator) findUses(place **check.Expr, isConditional bool) {
	e := *place
	var read []*component
	s.reads(e, s.main, func(c *component) {
		if c != nil && !slices.Contains(read, c.root()) {
			read = append(read, c.root())
		}
	})
	if len(read) > 1 && (e.Op == check.Apply || e.Op == check.Choose || e.Op == check.Attempt) {
		parts := new(*e)
		parts.Args = slices.Clone(e.Args)
		*place = parts
		for i := range parts.Args {
			s.findUses(&parts.Args[i], isConditional || e.Op == check.Choose && i > 0)
		}
		return
	}
	for _, c := range read {
		s.uses[c] = append(s.uses[c], use{place, isConditional})
	}
}
