// Package optimise rewrites a checked question into one that has the same odds
// and fewer states. Each pass has a file, whose head says why it is right.
//
// The first pass copies the statements, actions and functions that the question
// can reach, and the others edit that copy. Expressions are shared with the
// ruleset and with one another, so a pass never changes one, and never keys
// anything by an expression's address.
package optimise

import "github.com/houserule/houserule/interp/internal/check"

// A program is the private copy of a plan, and lists of all that it can reach.
type program struct {
	*check.Plan
	passes Passes

	actions []*check.Action
	stmts   []*check.Stmt
	roots   []**check.Expr // the places that hold whole expressions
}

// Plan returns a plan with the same odds for some of a question's results. It
// may skip an error in a rule that they do not need.
func Plan(plan *check.Plan, results []check.Result, passes Passes) *check.Plan {
	asked := *plan
	asked.Results = results
	p := &program{Plan: &asked, passes: passes}
	p.slice()
	for _, pass := range []struct {
		Pass
		run func()
	}{
		{Fusion, p.fuse},
		{Inlining, p.inline},
		{Convolution, p.convolve},
		{Unrolling, p.unroll},
		{Independence, p.separate},
		{SortedLists, p.sortLists},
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
	s := surveyor{program: p, seenActions: map[*check.Action]bool{}, seenFunctions: map[*check.Function]bool{}}
	s.block(p.Setup)
	s.block(p.Body)
	for i := range p.Results {
		s.root(&p.Results[i].Expr)
		s.root(&p.Results[i].Given)
	}
	for done := 0; done < len(p.roots); { // the list grows
		(*p.roots[done]).Walk(s.expr)
		done++
	}
}

type surveyor struct {
	*program
	seenActions   map[*check.Action]bool
	seenFunctions map[*check.Function]bool
}

func (s surveyor) root(place **check.Expr) {
	if *place != nil {
		s.roots = append(s.roots, place)
	}
}

func (s surveyor) expr(e *check.Expr) {
	s.block(e.Before)
	s.block(e.After)
	if e.Op == check.Call && !s.seenFunctions[e.Function] {
		s.seenFunctions[e.Function] = true
		s.root(&e.Function.Body)
	}
}

func (s surveyor) block(stmts []*check.Stmt) {
	for _, stmt := range stmts {
		s.stmts = append(s.stmts, stmt)
		stmt.EachExpr(s.root)
		s.block(stmt.Body)
		if stmt.Verb == check.Do && !s.seenActions[stmt.Step.Action] {
			s.action(stmt.Step.Action)
		}
	}
}

func (s surveyor) action(a *check.Action) {
	s.seenActions[a] = true
	s.actions = append(s.actions, a)
	for _, param := range a.Params {
		s.root(&param.Default)
		s.root(&param.Fit)
	}
	s.block(a.Body)
}

// rewrite replaces every expression in the program, the parts before the whole.
func (p *program) rewrite(replace func(*check.Expr) *check.Expr) {
	for _, root := range p.roots {
		*root = bottomUp(*root, replace)
	}
}
