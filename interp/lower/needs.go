package lower

import (
	"slices"

	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib"
)

// A need is something that must be worked out: a local, a field, or a column
// in the rows that rules hold. With faces set, it is a local's faces, and with
// early set, a field as it was before the steps.
type need struct {
	local  *check.Local
	field  *check.Field
	column *check.Column
	faces  bool
	early  bool
}

// needs finds what a command cannot do without, starting from its results and
// its effects. Each definition waits until something needs it.
type needs struct {
	everything bool // as in play, which has nothing else filled in
	replaced   map[*check.Function]*check.Function
	met        map[need]bool
	waiting    map[need][]func()
	todo       []func()
	visited    map[visit]bool
	// early is set while visiting what runs before any step can have stored a field.
	early bool
	// stores has the statements whose field is read afterwards.
	stores map[*check.Stmt]bool
	// ordered has the lists whose order is seen, and loose the reads that cannot see it.
	ordered map[*check.Field]bool
	loose   map[*check.Expr]bool
	only    *check.Stmt // the plan's step, if it has just one and does it once
	stmts   map[*check.Stmt]bool
	// exported has the results that some caller reads, and with faces set, reads the faces of.
	exported map[need]bool
}

type visit struct {
	procKey
	early bool
}

func findNeeds(plan *check.Plan, results []check.Result, only *check.Stmt) *needs {
	n := &needs{
		replaced: plan.Replaced, met: map[need]bool{}, waiting: map[need][]func(){},
		visited: map[visit]bool{}, stores: map[*check.Stmt]bool{}, only: only, loose: map[*check.Expr]bool{}, ordered: map[*check.Field]bool{},
		stmts: map[*check.Stmt]bool{}, exported: map[need]bool{},
	}
	n.early = true
	n.block(plan.Setup, func() {})
	n.early = false
	n.block(plan.Body, func() {})
	for _, r := range results {
		if r.It != nil {
			n.define(r.It, r.Expr)
		}
		n.expr(r.Expr, false)
		n.expr(r.Given, false)
	}
	for len(n.todo) > 0 {
		next := n.todo[len(n.todo)-1]
		n.todo = n.todo[:len(n.todo)-1]
		next()
	}
	return n
}

func onlyStep(body []*check.Stmt) (only *check.Stmt) {
	for _, s := range body {
		if s.Verb == check.Repeat || s.Verb == check.Do && (only != nil || slices.ContainsFunc(s.Step.Action.Body, does(check.Do))) {
			return nil
		} else if s.Verb == check.Do {
			only = s
		}
	}
	return only
}

// does returns a test for a statement that has a verb anywhere in it.
func does(verb check.Verb) func(*check.Stmt) bool {
	return func(s *check.Stmt) bool { return s.Verb == verb || slices.ContainsFunc(s.Body, does(verb)) }
}

// asNow returns a function that does some visiting, whenever it is called, as if it were now.
func (n *needs) asNow(visit func()) func() {
	early := n.early
	return func() {
		outer := n.early
		n.early = early
		visit()
		n.early = outer
	}
}

func (n *needs) keeps(store *check.Stmt) bool { return n.everything || n.stores[store] }

func (n *needs) has(x need) bool {
	return n.met[x] || n.everything && (!x.faces || x.local.Type.Pool)
}

func (n *needs) runs(s *check.Stmt) bool { return n.everything || n.stmts[s] }

func (n *needs) faces(local *check.Local) bool { return n.has(need{local: local, faces: true}) }

func (n *needs) mark(x need) {
	if !n.met[x] {
		n.met[x], n.todo = true, append(n.todo, n.waiting[x]...)
		delete(n.waiting, x)
	}
}

func (n *needs) once(x need, then func()) {
	if then = n.asNow(then); n.has(x) {
		n.todo = append(n.todo, then)
	} else {
		n.waiting[x] = append(n.waiting[x], then)
	}
}

// define says where a local's faces come from, should they be needed.
func (n *needs) define(local *check.Local, e *check.Expr) {
	if local.Type.Pool {
		n.once(need{local: local, faces: true}, func() { n.expr(e, true) })
	}
}

// block visits statements. keep is called if any of them is needed.
func (n *needs) block(stmts []*check.Stmt, keep func()) {
	for _, s := range stmts {
		needed := n.asNow(func() {
			if !n.stmts[s] {
				n.stmts[s] = true
				n.expr(s.Expr, false)
				n.expr(s.Owner, false)
			}
			keep() // even if it was needed before, as split puts one statement in several places
		})
		switch s.Verb {
		case check.Assign, check.Tally:
			n.once(need{local: s.Local}, needed)
			n.define(s.Local, s.Expr)
		case check.Store:
			n.loosen(s.Expr, s.Field)
			n.once(need{field: s.Field, early: n.early}, func() {
				n.stores[s] = true
				needed()
			})
			if s.Field.Bounded && !s.IsSafe {
				needed()
			}
		case check.Say:
		case check.If:
			n.block(s.Body, needed)
		default:
			needed()
			n.steps(s)
			n.block(s.Body, needed)
		}
	}
}

func (n *needs) steps(s *check.Stmt) {
	if s.Loop != nil {
		n.expr(s.Loop.Times, false)
		n.expr(s.Loop.In, false)
		n.expr(s.Loop.Until, false)
	}
	if s.Step == nil {
		return
	}
	n.expr(s.Step.Actor, false)
	for _, arg := range s.Step.Args {
		n.expr(arg, false)
	}
	for _, o := range s.Step.Outputs {
		for _, faces := range []bool{false, true} {
			n.once(need{local: o.To, faces: faces}, func() {
				n.exported[need{local: o.From, faces: faces}] = true
				n.mark(need{local: o.From, faces: faces})
			})
		}
	}
	if key := (visit{procKey: procKey{action: s.Step.Action}}); !n.visited[key] {
		n.visited[key] = true
		n.todo = append(n.todo, func() { n.action(s.Step.Action, s == n.only) })
	}
}

// action visits one. If it is the only step, what it reads before its first
// store needs none of its stores.
func (n *needs) action(a *check.Action, isOnly bool) {
	n.early = isOnly
	for _, p := range a.Params {
		n.expr(p.Default, false)
		n.expr(p.Fit, false)
	}
	for i, s := range a.Body {
		n.early = n.early && !does(check.Store)(s)
		n.block(a.Body[i:i+1], func() {})
	}
	n.early = false
}

func (n *needs) function(f *check.Function) *check.Function {
	if other := n.replaced[f]; other != nil {
		return other
	}
	return f
}

func (n *needs) expr(e *check.Expr, faces bool) {
	if e == nil {
		return
	}
	if list := unorderedPart(e); list != nil {
		n.loosen(list, nil)
	}
	switch e.Op {
	case check.Between:
		n.block(e.Before, func() {})
		n.block(e.After, func() {})
	case check.Get:
		if n.mark(need{local: e.Local}); faces {
			n.mark(need{local: e.Local, faces: true})
		}
	case check.Load:
		n.ordered[e.Field] = n.ordered[e.Field] || !n.loose[e]
		n.mark(need{field: e.Field, early: true})
		n.mark(need{field: e.Field, early: n.early})
	case check.Call:
		n.call(e, faces)
	case check.Hold:
		n.expr(e.Args[0], false)
		for _, cell := range e.Args[1:] {
			n.once(need{column: cell.Column}, func() { n.expr(cell, false) })
		}
		return
	}
	for i, arg := range e.Args {
		n.expr(arg, passesFaces(e, i, faces))
	}
}

// passesFaces reports whether e looks at the faces of its i-th part.
func passesFaces(e *check.Expr, i int, faces bool) bool {
	switch e.Op {
	case check.Choose, check.Cell, check.Let, check.Require:
		return faces && i > 0
	case check.Join:
		return faces
	case check.Keep:
		return i == 0
	case check.Read:
		return i == 0 && !isPlainSum(e)
	}
	return false
}

func isPlainSum(read *check.Expr) bool { return read.Reading == stdlib.ReadSum && len(read.Args) == 1 }

func (n *needs) call(e *check.Expr, faces bool) {
	f := n.function(e.Function)
	if e.Column != nil {
		n.mark(need{column: e.Column})
	}
	for i, param := range f.Params {
		n.define(param, e.Args[i])
	}
	if key := (visit{procKey{function: f, faces: faces}, n.early}); !n.visited[key] {
		n.visited[key] = true
		n.todo = append(n.todo, n.asNow(func() { n.expr(f.Body, faces) }))
	}
}
