// Package optimise rewrites a checked question into one that has the same odds
// and fewer states. A comment at the head of each pass says why it is right.
//
// The first pass copies the statements, actions and functions that the question
// can reach, and the others edit that copy. Expressions are shared with the
// ruleset and with one another, so a pass never changes one, and never keys
// anything by an expression's address.
package optimise

import (
	"github.com/houserule/houserule/interp/internal/check"
)

// A program is the private copy of a plan, and lists of all that it can reach.
type program struct {
	*check.Plan
	passes Passes

	actions []*check.Action
	stmts   []*check.Stmt
	roots   []**check.Expr // the places that hold whole expressions
	seen    map[any]bool   // actions and functions
}

// Plan returns a plan with the same odds for some of a question's results. It
// may skip an error in a rule that they do not need.
func Plan(plan *check.Plan, results []check.Result, passes Passes) *check.Plan {
	asked := *plan
	asked.Results = results
	if plan.Aim != nil { // whoever chooses may go by what has happened to anyone
		passes = passes.Without(Independence)
	}
	p := &program{Plan: &asked, passes: passes}
	p.slice()
	for _, pass := range []struct {
		Pass
		run func()
	}{
		{Anonymity, p.dropNames},
		{Inlining, p.inline},
		{Dealing, p.dealUnordered},
		{Views, p.makeViews},
		{Fusion, p.fuse},
		{Convolution, p.convolve},
		{Unrolling, p.unroll},
		{Independence, p.separate},
		{SortedLists, p.sortLists},
		{Factoring, p.factor},
		{Hoisting, p.hoist},
		{Outlining, p.outline},
		{TotalAside, p.setTotalAside},
	} {
		if passes.IsOn(pass.Pass) {
			pass.run()
		}
	}
	return p.Plan
}

// survey lists what the plan can reach. A pass that changes that calls it again.
func (p *program) survey() {
	p.actions = nil
	p.stmts = nil
	p.roots = nil
	p.seen = map[any]bool{}
	p.surveyBlock(p.Setup)
	p.surveyBlock(p.Body)
	for i := range p.Results {
		p.addRoot(&p.Results[i].Expr)
		p.addRoot(&p.Results[i].Given)
	}
	for done := 0; done < len(p.roots); { // the list grows
		(*p.roots[done]).Walk(func(e *check.Expr) {
			if e.Op == check.Between {
				p.surveyBlock(e.Around.Before)
				p.surveyBlock(e.Around.After)
			}
			if e.Op == check.Call && !p.seen[e.Function] {
				p.seen[e.Function] = true
				p.addRoot(&e.Function.Body)
			}
		})
		done++
	}
}

func (p *program) addRoot(place **check.Expr) {
	if *place != nil {
		p.roots = append(p.roots, place)
	}
}

func (p *program) surveyBlock(stmts []*check.Stmt) {
	for _, s := range stmts {
		p.stmts = append(p.stmts, s)
		s.EachExpr(p.addRoot)
		p.surveyBlock(s.Body)
		if s.Verb != check.Do || p.seen[s.Step.Action] {
			continue
		}
		a := s.Step.Action
		p.seen[a] = true
		p.actions = append(p.actions, a)
		for _, param := range a.Params {
			p.addRoot(&param.Default)
			p.addRoot(&param.Fit)
		}
		p.surveyBlock(a.Body)
	}
}

// rewrite replaces every expression in the program, the parts before the whole.
func (p *program) rewrite(replace func(*check.Expr) *check.Expr) {
	for _, root := range p.roots {
		*root = bottomUp(*root, replace)
	}
}
