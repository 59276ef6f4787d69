package check

import (
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
)

// shareRolls makes a roll that a `given` repeats from what is asked one and the same
// roll, as in mean 2d6 given 2d6 > 7. It is made after the steps, and both then read it.
func (p *planner) shareRolls(cmd *lang.Command, s *scope) *scope {
	if cmd.Given == nil {
		return s
	}
	shared := *s
	shared.shared = map[string]*Local{}
	asked := map[string][]*lang.Expr{}
	for _, result := range cmd.Exprs {
		own := map[string][]*lang.Expr{}
		eachOnce(result, func(e *lang.Expr) bool {
			own[rollKey(e)] = append(own[rollKey(e)], e)
			return true
		})
		for key, places := range own {
			if len(places) > len(asked[key]) {
				asked[key] = places
			}
		}
	}
	for _, condition := range cmd.Given {
		eachOnce(condition, func(e *lang.Expr) bool {
			places := asked[rollKey(e)]
			return places == nil || !p.share(e, places, &shared)
		})
	}
	return &shared
}

// eachOnce walks the parts of a formula that are worked out no more than once.
func eachOnce(formula *lang.Expr, visit func(*lang.Expr) bool) {
	formula.Walk(func(e *lang.Expr) bool {
		if e.Form == lang.Literal || !visit(e) {
			return false
		}
		f := stdlib.Lookup(e.Text)
		if e.Form != lang.Call || f == nil {
			return true
		}
		if f.Fold != nil && len(e.Args) > 0 {
			eachOnce(e.Args[0], visit)
		}
		return f.Fold == nil && f.Form != stdlib.Repeating && f.Form != stdlib.Totalling && f.Form != stdlib.Drawing
	})
}

// share reports whether a part of the given rolls, and if so gives it a local.
func (p *planner) share(part *lang.Expr, places []*lang.Expr, s *scope) bool {
	key := rollKey(part)
	if s.shared[key] != nil {
		return true
	}
	e := p.rolledIfTable(part, s)
	if !e.Random {
		return false
	}
	if len(places) > 1 {
		const message = "%s is rolled more than once in what is asked, so this could be any of those rolls, or another."
		p.errorf(part.Span, message, quote(part.Span)).
			Try("Write `it` for the whole of what is asked. To tell rolls apart, give each a rule in an action. "+
				"For another roll, write rolls(1, %s).", quote(part.Span))
	}
	e, _ = p.fixCells(e, s)
	mayBeMissing := e.has(func(e *Expr) bool { return e.Op == Require })
	if mayBeMissing {
		e = attempt(e)
	}
	s.shared[key] = &Local{Name: quote(part.Span), Type: e.Type, mayBeMissing: mayBeMissing}
	p.plan.Body = append(p.plan.Body, NewAssign(s.shared[key], e))
	return true
}

// sharedRoll returns what stands for a part of a question that shareRolls has taken out, or nil.
func (c *checker) sharedRoll(syntax *lang.Expr, s *scope) *Expr {
	if len(s.shared) == 0 || s.inListFunction() || s.repeated != nil || s.shared[rollKey(syntax)] == nil {
		return nil
	}
	syntax.Walk(func(e *lang.Expr) bool {
		c.rollings[e] = isShared
		return true
	})
	local := s.shared[rollKey(syntax)]
	return c.present(NewGet(local, syntax.Span), &scope{strict: s.strict || local.mayBeMissing})
}
