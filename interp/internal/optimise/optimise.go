// Package optimise rewrites a checked question into one that has the same odds
// and fewer states. A comment at the head of each pass says why it is right.
//
// The first pass copies the statements, actions and functions that the question
// can reach, and the others edit that copy. Expressions are shared with the
// ruleset and with one another, so a pass never changes one, and never keys
// anything by an expression's address.
package optimise

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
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
	p.seen = map[any]bool{}
	p.surveyBlock(p.Setup)
	p.surveyBlock(p.Body)
	for i := range p.Results {
		p.addRoot(&p.Results[i].Expr)
		p.addRoot(&p.Results[i].Given)
	}
	for done := 0; done < len(p.roots); { // the list grows
		(*p.roots[done]).Walk(func(e *check.Expr) {
			p.surveyBlock(e.Before)
			p.surveyBlock(e.After)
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

var (
	number = check.Type{Base: check.Number}
	yesNo  = check.Type{Base: check.YesNo}

	get     = check.NewGet
	apply   = check.NewApply
	operate = check.NewOperation
	assign  = check.NewAssign
)

func integer(n int) *check.Expr {
	return &check.Expr{Op: check.Const, Type: number, Value: value.Int(int64(n))}
}

func oneIf(test *check.Expr) *check.Expr {
	return check.NewExpr(check.Choose, number, test.Span, test, integer(1), integer(0))
}

// calls reports whether e applies, or loops with, the function of this name.
func calls(e *check.Expr, name string) bool {
	return e.Func != nil && e.Func.Name == name && e.Func == stdlib.Lookup(name)
}

func isSum(e *check.Expr) bool {
	return e.Op == check.Apply && (e.Func == stdlib.Operators["+"] || e.Func == stdlib.Operators["-"])
}

func readsPool(e *check.Expr) bool { return e.Op == check.Get && e.Local.Type.Pool }

// boundTo returns the local that takes the value of e's i-th part, or nil.
func boundTo(e *check.Expr, i int) *check.Local {
	switch {
	case e.Op == check.Call:
		return e.Function.Params[i]
	case e.Op == check.Let && i == 0:
		return e.Local
	}
	return nil
}

func mapArgs(e *check.Expr, replace func(*check.Expr) *check.Expr) *check.Expr {
	return mapParts(e, func(_ int, arg *check.Expr) *check.Expr { return replace(arg) })
}

// mapParts returns e with its parts replaced, or e itself if none changes.
func mapParts(e *check.Expr, replace func(int, *check.Expr) *check.Expr) *check.Expr {
	out := e
	for i, arg := range e.Args {
		if arg == nil {
			continue
		}
		changed := replace(i, arg)
		if changed == arg {
			continue
		}
		if out == e {
			out = new(*e)
			out.Args = slices.Clone(e.Args)
		}
		out.Args[i] = changed
	}
	return out
}

func bottomUp(e *check.Expr, replace func(*check.Expr) *check.Expr) *check.Expr {
	return replace(mapParts(e, func(_ int, arg *check.Expr) *check.Expr { return bottomUp(arg, replace) }))
}

// contains reports whether any part of e passes a test. e may be nil.
func contains(e *check.Expr, test func(*check.Expr) bool) bool {
	return e != nil && (test(e) || slices.ContainsFunc(e.Args, func(arg *check.Expr) bool { return contains(arg, test) }))
}

// has reports whether any of some statements, or of those within them, has one of these verbs.
func has(stmts []*check.Stmt, verbs ...check.Verb) bool {
	return slices.ContainsFunc(stmts, func(s *check.Stmt) bool {
		return slices.Contains(verbs, s.Verb) || has(s.Body, verbs...)
	})
}

// eachStmt visits some statements and those within them.
func eachStmt(stmts []*check.Stmt, visit func(*check.Stmt)) {
	for _, s := range stmts {
		visit(s)
		eachStmt(s.Body, visit)
	}
}

// lastUses gives, for each local, the last of some statements that reads it, counting from 1.
func lastUses(stmts []*check.Stmt) map[*check.Local]int {
	last := map[*check.Local]int{}
	for i, s := range stmts {
		s.Walk(func(e *check.Expr) {
			if e.Op == check.Get {
				last[e.Local] = i + 1
			}
		})
	}
	return last
}

// copyOf returns a statement whose own parts, but not its Body, can be changed freely.
func copyOf(s *check.Stmt) *check.Stmt {
	out := *s
	if s.Step != nil {
		out.Step = new(*s.Step)
		out.Step.Args = slices.Clone(s.Step.Args)
		out.Step.Outputs = slices.Clone(s.Step.Outputs)
	}
	if s.Loop != nil {
		out.Loop = new(*s.Loop)
	}
	return &out
}

// A substitution says what stands for each of some locals.
type substitution map[*check.Local]*check.Expr

// rename returns a new local to stand for an old one, which may be nil.
func (s substitution) rename(old *check.Local) *check.Local {
	if old == nil {
		return nil
	}
	fresh := new(*old)
	s[old] = get(fresh, lang.Span{})
	return fresh
}

// in makes the substitution. Each local that e binds is renamed too, so that no
// copy of e can capture the `it` of another copy that is put inside it.
func (s substitution) in(e *check.Expr) *check.Expr {
	switch {
	case e.Op == check.Get && s[e.Local] != nil:
		out := *s[e.Local]
		out.Span = e.Span
		return &out
	case e.Op != check.Get && e.Local != nil:
		e = new(*e)
		e.Local = s.rename(e.Local)
	}
	return mapArgs(e, s.in)
}
