package check

import (
	"fmt"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

func (c *checker) declareAction(d *lang.Decl) {
	a := &Action{Name: d.Name.String(), Decl: d, results: map[string]*Local{}}
	if d.Owner.Key != "" {
		a.Kind = c.kind(d.Owner)
		if a.Kind == nil {
			c.File.Broken[d.Name.Key] = true
			return
		}
	}
	s, self := c.scopeOf(a.Kind)
	a.scope = s
	if self != nil {
		a.Self = self[0]
	}
	s.action = a
	s.order = map[*Local]int{}
	for _, keyword := range []lang.Keyword{lang.Takes, lang.Rule} {
		for _, line := range d.Lines {
			if line.Keyword == keyword {
				c.declareResult(a, line)
			}
		}
	}
	c.Actions = append(c.Actions, a)
	c.actions[d.Name.Key] = a
}

func (c *checker) declareResult(a *Action, line *lang.Line) {
	local := &Local{Name: line.Name.String(), Type: pending, Line: line, declared: line.Name.Span}
	a.scope.order[local] = len(a.Results)
	a.Results = append(a.Results, local)
	// The name of a rule of statements is only a label, so it may match a field's.
	isLabel := line.Keyword == lang.Rule && line.Expr == nil && line.Steps == nil
	if !c.isKnown(line.Name.Key, a.scope) || !isLabel && c.isFree(line.Name, a.scope) {
		a.results[line.Name.Key] = local
	}
}

// seeing returns the action's scope as it is at one of its lines.
func (a *Action) seeing(local *Local) *scope {
	s := *a.scope
	s.known = s.order[local]
	return &s
}

func (c *checker) parameters(a *Action) {
	for _, local := range a.Results {
		if local.Line.Keyword != lang.Takes {
			break
		}
		domain, initial, bounds := c.domain(local.Line, a.seeing(local))
		local.Type = domain.Type
		local.Range = domain.Range
		p := &Param{Local: local, Default: initial, Domain: domain, bounds: bounds}
		given := NewGet(local, local.Line.Span)
		given.Type = unknown
		if domain.Type.Base != Unknown || domain.Bounded {
			p.Fit, _ = domain.fit(local.Name, false, given, bounds)
		}
		a.Params = append(a.Params, p)
	}
}

// rules checks an action's rules, if that has not begun.
func (c *checker) rules(a *Action) {
	if a.started {
		return
	}
	a.started = true
	c.enter(a.Decl.Name.Span)
	for _, local := range a.Results[len(a.Params):] {
		a.Body = append(a.Body, c.rule(local, a.seeing(local))...)
	}
	c.calls--
	for _, line := range a.Decl.Lines {
		if line.Keyword == lang.Gives {
			c.gives(a, line.Name)
		}
	}
}

func (c *checker) gives(a *Action, name lang.Name) {
	local := a.results[name.Key]
	if local == nil {
		hint := spelling.Hint(name.Key, "Its rules are", localNames(a.Results))
		if what, _ := c.meaning(name.Key, a.scope); what != "" {
			hint = fmt.Sprintf("It is %s. To show it, add a rule such as: rule %s_now = %[2]s", what, name)
		}
		c.undeclared(name.Key, name.Span, "%s has no rule called %s to give.", a.Name, name).Try("%s", hint)
		return
	}
	c.bind(name.Span, local.declared)
	if !slices.Contains(a.Gives, local) {
		a.Gives = append(a.Gives, local)
	}
}

func (c *checker) rule(local *Local, s *scope) []*Stmt {
	line := local.Line
	if line.Expr != nil {
		e, missed := c.fixCells(c.infer(line.Expr, s), s)
		local.Type = e.Type
		if line.Expr.Form == lang.Literal { // a variant may pin a rule that had several texts
			local.Type.Texts = nil
		}
		local.isRolled = e.Random && e.Type.Base != Row
		local.Range = staticRange(e)
		if len(missed) > 0 {
			c.unfixable[local] = missed
		}
		return []*Stmt{{Verb: Assign, Span: line.Span, Local: local, Expr: e, Rule: line}}
	}
	fired := c.conditional(line.When, line.Span, s)
	fired.Rule = line
	fired.Body = []*Stmt{NewAssign(local, truth(value.Yes))}
	if line.Steps != nil {
		r := c.steps(line.Steps, s)
		local.Type = Type{Base: Steps, steps: r}
		fired.Body = append(fired.Body, r.body...)
		r.start.Body = append(r.start.Body, NewAssign(local, none()))
		return []*Stmt{r.start, fired}
	}
	local.Type = yesNo
	for _, statement := range line.Statements {
		fired.Body = append(fired.Body, c.statement(statement, s))
	}
	return []*Stmt{NewAssign(local, truth(value.No)), fired}
}

// conditional returns an If with no body yet. With no condition, it always runs.
func (c *checker) conditional(when *lang.Expr, at lang.Span, s *scope) *Stmt {
	if when == nil {
		return &Stmt{Verb: If, Span: at, Expr: truth(value.Yes)}
	}
	return &Stmt{Verb: If, Span: at, Expr: c.condition(when, s)}
}

func (c *checker) statement(syntax *lang.Statement, s *scope) *Stmt {
	guarded := c.conditional(syntax.When, syntax.Span, s)
	guarded.Syntax = syntax
	switch syntax.Keyword {
	case lang.Set:
		guarded.Body = c.set(syntax, s)
	case lang.Do:
		r := c.steps(syntax.Steps, s)
		guarded.Body = append([]*Stmt{r.start}, r.body...)
	case lang.Say:
		guarded.Body = []*Stmt{{Verb: Say, Span: syntax.Span, Expr: c.inWords(syntax.Expr, s)}}
	case lang.Refuse:
		guarded.Body = []*Stmt{{Verb: Refuse, Span: syntax.Span, Expr: c.inWords(syntax.Expr, s)}}
	case lang.Stop:
		guarded.Body = []*Stmt{{Verb: Stop, Span: syntax.Span}}
	case lang.Original:
		c.errorf(syntax.Span, "There is nothing for `original` to stand for here.").Try("%s", foreignWords["original"])
	}
	return guarded
}

// set checks set TARGET = EXPR, where the target is a field or an element of one.
func (c *checker) set(syntax *lang.Statement, s *scope) (stmts []*Stmt) {
	once := func(e *Expr) *Expr {
		if e.Op == Const || e.Op == Get {
			return e
		}
		local := &Local{Type: e.Type.summed()}
		stmts = append(stmts, NewAssign(local, e))
		return NewGet(local, e.Span)
	}
	target := syntax.Target.Bare()
	var keys []*lang.Expr
	for ; target.Form == lang.Index; target = target.Args[0].Bare() {
		keys = append(keys, target.Args[1])
	}
	field := c.infer(target, s)
	if !c.isSettable(field, s) {
		c.infer(syntax.Expr, s)
		return nil
	}
	var owner *Expr
	if f := *field; len(field.Args) > 0 {
		owner = once(field.Args[0])
		f.Args = []*Expr{owner}
		field = &f
	}
	path := []*Expr{field}
	for _, key := range slices.Backward(keys) {
		element := c.index(path[len(path)-1], once(c.infer(key, s)), syntax.Target.Span)
		path = append(path, element)
		if element.Func != stdlib.Element {
			return nil
		}
	}
	v := c.newValue(syntax, path[len(path)-1], field.Field, len(keys) == 0, s)
	for _, element := range slices.Backward(path[1:]) {
		v = NewApply(stdlib.WithElement, element.Args[0].Type, syntax.Span, element.Args[0], element.Args[1], v)
	}
	return append(stmts, store(field.Field, owner, v))
}

func (c *checker) newValue(syntax *lang.Statement, old *Expr, f *Field, whole bool, s *scope) *Expr {
	want := old.Type
	if whole && syntax.Op == "=" {
		want = f.Entry()
	}
	check := c.expr
	if s.typed {
		check = c.argument
	}
	v := check(syntax.Expr, want, s)
	if syntax.Op != "=" {
		v = c.arithmetic(syntax.Op[:1], old, v, syntax.Span)
	}
	if whole {
		return c.conformField(v, f)
	}
	return c.conform(v, old.Type, quote(syntax.Target.Span))
}

func (c *checker) isSettable(target *Expr, s *scope) bool {
	written := quote(target.Span)
	switch {
	case target.Type.Base == Pending:
	case target.Op == Load && (!target.Field.Ruling || s.typed):
		return true
	case target.Op == Load:
		c.errorf(target.Span, "%s is a ruling, which the GM switches and rules only read.", written).
			Try("For something that rules change, use a field of the world.")
	case target.Op == Get:
		c.errorf(target.Span, "%s is fixed once it is worked out, so it cannot be set.", written).
			Try("Give the new value a rule of its own, or keep it in a field with `has`.")
	case s.typed && target.Op == Call:
		c.errorf(target.Span, "%s is worked out by the ruleset, so it cannot be set.", written).
			Try("Change it for one question with `with %s=…`, or for good in a variant.", written)
	default:
		c.errorf(target.Span, "`%s` is not a field, so it cannot be set.", written).
			Try("Only what a kind or the world `has` can change.")
	}
	return false
}
