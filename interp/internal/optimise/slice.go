package optimise

// Program slicing copies only what needs.go found to be needed. What is left out
// can change no result and no refusal; the most that it could do is fail, or
// split worlds. Dice whose faces nobody looks at become a plain sum.

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
)

type slicer struct {
	*needs
	actions   map[*check.Action]*check.Action
	functions map[visit]*check.Function
	bodies    []func() // each copies a function's
	sums      map[*check.Local]*check.Local
	// exports has, for a pool whose callers read only its sum, the local that holds that.
	exports map[*check.Local]*check.Local
}

func (p *program) slice() {
	s := &slicer{
		needs:     p.findNeeds(),
		actions:   map[*check.Action]*check.Action{},
		functions: map[visit]*check.Function{},
		sums:      map[*check.Local]*check.Local{},
		exports:   map[*check.Local]*check.Local{},
	}
	p.Setup = s.block(p.Setup)
	p.Body = s.block(p.Body)
	p.Results = slices.Clone(p.Results)
	for i, r := range p.Results {
		p.Results[i].Expr = s.expr(r.Expr, false)
		p.Results[i].Given = s.expr(r.Given, false)
	}
	for ; len(s.bodies) > 0; s.bodies = s.bodies[1:] { // the list grows
		s.bodies[0]()
	}
	p.Replaced = nil
	p.survey()
}

// local returns what stands for a local in the copy.
func (s *slicer) local(local *check.Local) *check.Local {
	if local == nil || !local.Type.Pool || s.has(need{local: local, faces: true}) {
		return local
	}
	return s.summed(s.sums, local)
}

func (s *slicer) summed(known map[*check.Local]*check.Local, local *check.Local) *check.Local {
	if known[local] == nil {
		known[local] = new(*local)
		known[local].Type.Pool = false
	}
	return known[local]
}

// exported returns the local that an action gives back for one of its results.
func (s *slicer) exported(result *check.Local) *check.Local {
	inner := s.local(result)
	if inner.Type.Pool && !s.has(need{local: result, faces: true, exported: true}) {
		return s.summed(s.exports, result)
	}
	return inner
}

func (s *slicer) ifNeeded(local *check.Local) *check.Local {
	if s.has(need{local: local}) {
		return local
	}
	return nil
}

func (s *slicer) block(stmts []*check.Stmt) (kept []*check.Stmt) {
	for _, stmt := range stmts {
		switch {
		case stmt.Verb == check.Say:
			continue
		case !s.everything && !s.needs.stmts[stmt]:
			s.passes.Fire(Slicing)
			continue
		}
		out := s.statement(stmt)
		kept = append(kept, out)
		if stmt.Verb == check.Assign && s.has(need{local: stmt.Local, exported: true}) {
			if sum := s.exported(stmt.Local); sum != out.Local {
				kept = append(kept, assign(sum, get(out.Local, stmt.Span)))
			}
		}
	}
	return kept
}

func (s *slicer) statement(stmt *check.Stmt) *check.Stmt {
	out := copyOf(stmt)
	out.Local = s.local(stmt.Local)
	out.EachExpr(func(e **check.Expr) { *e = s.expr(*e, out.Local != nil && out.Local.Type.Pool) })
	out.Body = s.block(stmt.Body)
	switch stmt.Verb {
	case check.Store:
		if !s.everything && !s.stores[stmt] { // only its range is checked
			return assign(&check.Local{}, out.Expr)
		}
	case check.Repeat:
		out.Loop.Tries = s.ifNeeded(stmt.Loop.Tries)
	case check.Do:
		step := out.Step
		step.Action = s.action(step.Action)
		for i, p := range step.Action.Params {
			if p.Takes(stmt.Step.Args[i]) {
				step.Args[i] = s.expr(stmt.Step.Args[i], true)
			}
		}
		step.Ran = s.ifNeeded(step.Ran)
		step.Outputs = slices.DeleteFunc(step.Outputs, func(o check.Output) bool { return s.ifNeeded(o.To) == nil })
		for i, o := range step.Outputs {
			step.Outputs[i] = check.Output{From: s.exported(o.From), To: s.local(o.To)}
		}
	}
	return out
}

func (s *slicer) action(a *check.Action) *check.Action {
	if s.actions[a] != nil {
		return s.actions[a]
	}
	out := new(*a)
	s.actions[a] = out
	out.Params = make([]*check.Param, len(a.Params))
	var sums []*check.Stmt
	for i, p := range a.Params {
		param := &check.Param{Local: s.local(p.Local), Fit: s.expr(p.Fit, false)}
		param.Default = s.expr(p.Default, param.Takes(p.Default))
		out.Params[i] = param
		if sum := s.exported(p.Local); sum != param.Local && s.has(need{local: p.Local, exported: true}) {
			sums = append(sums, assign(sum, get(param.Local, a.Decl.Span)))
		}
	}
	out.Results = nil
	for _, result := range a.Results {
		if s.has(need{local: result, exported: true}) {
			out.Results = append(out.Results, s.exported(result))
		}
	}
	out.Body = slices.Concat(sums, s.block(a.Body))
	return out
}

func (s *slicer) function(f *check.Function, faces bool) *check.Function {
	key := visit{function: f, faces: faces}
	if s.functions[key] != nil {
		return s.functions[key]
	}
	out := new(*f)
	out.Params = lang.Each(f.Params, s.local)
	s.functions[key] = out
	s.bodies = append(s.bodies, func() { out.Body = s.expr(f.Body, faces) })
	return out
}

func (s *slicer) expr(e *check.Expr, faces bool) *check.Expr {
	if e == nil {
		return nil
	}
	local := s.local(e.Local)
	if local != e.Local {
		e = new(*e)
		e.Local = local
	}
	switch {
	case e.Op == check.Join && !faces:
		e = operate("+", check.Type{Base: e.Type.Base}, e.Span, e.Args[0], e.Args[1])
	case e.Op == check.Call:
		e = new(*e)
		e.Function = s.function(s.Callee(e), faces)
	case e.Op == check.Between:
		e = new(*e)
		e.Around = &check.Around{Before: s.block(e.Around.Before), After: s.block(e.Around.After)}
	case e.Op == check.Hold:
		isUnread := func(cell *check.Expr) bool { return !s.has(need{column: cell.Column}) }
		cells := slices.DeleteFunc(slices.Clone(e.Args[1:]), isUnread)
		if len(cells) == 0 {
			return s.expr(e.Args[0], false)
		}
		e = new(*e)
		e.Args = append(e.Args[:1:1], cells...)
	}
	return mapParts(e, func(i int, arg *check.Expr) *check.Expr {
		bound := boundTo(e, i)
		return s.expr(arg, looksAtFaces(e, i, faces) || bound != nil && bound.Type.Pool)
	})
}
