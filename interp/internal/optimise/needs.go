package optimise

// This file is the analysis behind program slicing. It starts from the results,
// and from the statements that can refuse, stop or fail a range, and marks all
// that they depend on. A definition waits until something needs what it defines.
// A field is needed as a whole, whoever owns it, so aliases cannot be missed.

import (
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
)

// A need is one local, field, or column of the rows that rules hold.
type need struct {
	local  *check.Local
	field  *check.Field
	column *check.Column

	faces    bool // the local's faces, and not just their sum
	exported bool // the local is read by a caller of its action
	early    bool // the field as it was before any step stored it
}

type needs struct {
	*program
	everything bool // slicing is off
	// looked is nil except for FacesRead, which needs every statement.
	looked map[lang.Span]bool

	marked  map[need]bool
	waiting map[need][]func()
	todo    []func()
	visited map[visit]bool
	stmts   map[*check.Stmt]bool
	stores  map[*check.Stmt]bool // those whose field is read afterwards

	onlyStep *check.Stmt // if the plan has just one, and does it once
	early    bool        // what is being visited runs before any step can have stored a field
}

type visit struct {
	action       *check.Action
	function     *check.Function
	faces, early bool
}

func (p *program) findNeeds() *needs {
	n := &needs{program: p, everything: !p.passes.IsOn(Slicing)}
	if !n.everything {
		n.find()
	}
	return n
}

// FacesRead returns where a plan has rolls whose faces may be read. Of any other, only the sum matters.
func FacesRead(plan *check.Plan) map[lang.Span]bool {
	n := &needs{program: &program{Plan: plan}, looked: map[lang.Span]bool{}}
	n.find()
	return n.looked
}

func (n *needs) find() {
	n.marked = map[need]bool{}
	n.waiting = map[need][]func(){}
	n.visited = map[visit]bool{}
	n.stmts = map[*check.Stmt]bool{}
	n.stores = map[*check.Stmt]bool{}
	n.onlyStep = onlyStep(n.Body)
	n.early = true
	n.block(n.Setup, nothing)
	n.early = false
	n.block(n.Body, nothing)
	for _, r := range n.Results {
		n.expr(r.Expr, false)
		n.expr(r.Given, false)
	}
	for len(n.todo) > 0 {
		next := n.todo[len(n.todo)-1]
		n.todo = n.todo[:len(n.todo)-1]
		next()
	}
}

func nothing() {}

func onlyStep(body []*check.Stmt) (only *check.Stmt) {
	for _, s := range body {
		switch {
		case s.Verb == check.Do && only == nil && !has(s.Step.Action.Body, check.Do):
			only = s
		case has([]*check.Stmt{s}, check.Do, check.Store): // a store is of the answers to its choices
			return nil
		}
	}
	return only
}

func (n *needs) has(x need) bool { return n.everything || n.marked[x] }

func (n *needs) mark(x need) {
	if !n.marked[x] {
		n.marked[x] = true
		n.todo = append(n.todo, n.waiting[x]...)
		delete(n.waiting, x)
	}
}

// later returns a function that does some visiting as if it were done now.
func (n *needs) later(visit func()) func() {
	early := n.early
	return func() {
		outer := n.early
		n.early = early
		visit()
		n.early = outer
	}
}

func (n *needs) once(x need, visit func()) {
	if n.marked[x] {
		n.todo = append(n.todo, n.later(visit))
	} else {
		n.waiting[x] = append(n.waiting[x], n.later(visit))
	}
}

// define says where a local's faces come from, should they be needed.
func (n *needs) define(local *check.Local, e *check.Expr) {
	if local.Type.Pool {
		n.once(need{local: local, faces: true}, func() { n.expr(e, true) })
	}
}

// block visits statements. keepOuter is called if any of them is needed.
func (n *needs) block(stmts []*check.Stmt, keepOuter func()) {
	for _, s := range stmts {
		if n.Skips(s) {
			continue
		}
		keep := n.later(func() {
			if !n.stmts[s] {
				n.stmts[s] = true
				s.EachExpr(func(e **check.Expr) { n.expr(*e, false) })
			}
			keepOuter() // even if it was needed before, as one statement can stand in several places
		})
		if n.looked != nil {
			keep()
		}
		switch s.Verb {
		case check.Assign, check.Tally:
			n.once(need{local: s.Local}, keep)
			n.define(s.Local, s.Expr)
		case check.Store:
			n.once(need{field: s.Field, early: n.early}, func() {
				n.stores[s] = true
				keep()
			})
			if s.Field.Bounded && (!s.IsSafe || !n.passes.Use(SafeStores)) {
				keep()
			}
		case check.Say:
		case check.If:
			n.block(s.Body, keep)
		case check.Repeat:
			if s.Loop.Tries != nil { // it is a loop of steps, which may never end
				keep()
			}
			n.block(s.Body, keep)
		case check.Do:
			n.step(s)
			fallthrough
		default:
			keep()
			n.block(s.Body, keep)
		}
	}
}

func (n *needs) step(s *check.Stmt) {
	for i, p := range s.Step.Action.Params {
		if p.Takes(s.Step.Args[i]) {
			n.define(p.Local, s.Step.Args[i])
		}
	}
	for _, o := range s.Step.Outputs {
		for _, faces := range []bool{false, true} {
			n.once(need{local: o.To, faces: faces}, func() {
				n.mark(need{local: o.From, faces: faces})
				n.mark(need{local: o.From, faces: faces, exported: true})
			})
		}
		// Every caller gets the faces if any does.
		n.once(need{local: o.From, faces: true, exported: true}, func() { n.mark(need{local: o.To, faces: true}) })
	}
	key := visit{action: s.Step.Action}
	if !n.visited[key] {
		n.visited[key] = true
		n.todo = append(n.todo, func() { n.action(s.Step.Action, s == n.onlyStep) })
	}
}

// action visits one. If it is the only step, what it reads before its first
// store needs none of its stores.
func (n *needs) action(a *check.Action, isOnly bool) {
	n.early = isOnly
	for _, p := range a.Params {
		n.expr(p.Default, false)
		n.expr(p.Fit, false)
		if p.Takes(p.Default) {
			n.define(p.Local, p.Default)
		}
	}
	for i := range a.Body {
		rule := a.Body[i : i+1]
		n.early = n.early && !has(rule, check.Store)
		n.block(rule, nothing)
	}
	n.early = false
}

func (n *needs) expr(e *check.Expr, faces bool) {
	if e == nil {
		return
	}
	switch e.Op {
	case check.Dice, check.Rolls, check.Throw:
		if faces && n.looked != nil {
			n.looked[e.Span] = true
		}
	case check.Between:
		n.block(e.Around.Before, nothing)
		n.block(e.Around.After, nothing)
	case check.Get:
		n.mark(need{local: e.Local})
		n.mark(need{local: e.Local, faces: faces})
	case check.Let:
		n.define(e.Local, e.Args[0])
	case check.Load:
		n.mark(need{field: e.Field, early: true})
		n.mark(need{field: e.Field, early: n.early})
	case check.Call:
		f := n.Callee(e)
		if e.Column != nil {
			n.mark(need{column: e.Column})
		}
		for i, param := range f.Params {
			n.define(param, e.Args[i])
		}
		key := visit{function: f, faces: faces, early: n.early}
		if !n.visited[key] {
			n.visited[key] = true
			n.todo = append(n.todo, n.later(func() { n.expr(f.Body, faces) }))
		}
	case check.Hold:
		n.expr(e.Args[0], false)
		for _, cell := range e.Args[1:] {
			n.once(need{column: cell.Column}, func() { n.expr(cell, false) })
		}
		return
	}
	for i, arg := range e.Args {
		n.expr(arg, looksAtFaces(e, i, faces))
	}
}

// looksAtFaces reports whether e needs the faces of its i-th part.
func looksAtFaces(e *check.Expr, i int, faces bool) bool {
	switch e.Op {
	case check.Choose, check.Cell, check.Let, check.Require:
		return faces && i > 0
	case check.Join:
		return faces
	case check.Keep, check.Derive:
		return i == 0 || e.Op == check.Derive && e.Local == nil
	case check.Read:
		return e.Reading != stdlib.ReadSum
	}
	return false
}
