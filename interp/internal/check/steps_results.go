package check

// The results of steps are demand-driven: reading one adds an Output to its step, and total( ) or
// last( ) adds an accumulator that each repetition updates. So nothing unread is ever kept.

import (
	"cmp"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

func attempt(e *Expr) *Expr { return NewExpr(Attempt, e.Type.summed(), e.Span, e) }

func require(condition, e *Expr) *Expr { return NewExpr(Require, e.Type, e.Span, condition, e) }

// present, if strict, makes reading none end a given or an until, which is then not met.
func (c *checker) present(e *Expr, strict bool) *Expr {
	if !strict || e.Type.isDice() {
		return e
	}
	return with(e, func(e *Expr) *Expr { return require(NewOperation("!=", yesNo, e.Span, e, none()), e) })
}

// having returns the steps in view whose actions have a rule, or a parameter, of this name.
func (r *stepList) having(key string, s *scope, keyword lang.Keyword) (steps []*stepInfo) {
	for _, info := range r.steps {
		local := info.Action.results[key]
		inView := info == s.only || s.only == nil && (s.within == nil || slices.Contains(info.loops, s.within))
		if inView && local != nil && local.Line.Keyword == keyword {
			steps = append(steps, info)
		}
	}
	return steps
}

func (r *stepList) have(key string) bool {
	return slices.ContainsFunc(r.steps, func(info *stepInfo) bool { return info.Action.results[key] != nil })
}

func (r *stepList) results() (locals []*Local) {
	for _, info := range r.steps {
		locals = append(locals, info.Action.Results...)
	}
	return locals
}

// mainResults names the results, with what the actions give first.
func (r *stepList) mainResults() (names []string) {
	var given []*Local
	for _, info := range r.steps {
		given = append(given, info.Action.Gives...)
	}
	for _, local := range append(given, r.results()...) {
		if len(names) < 20 && !slices.Contains(names, local.Name) {
			names = append(names, local.Name)
		}
	}
	return names
}

// output returns where the caller has one of a step's results.
func (r *stepList) output(info *stepInfo, key string) *Local {
	from := info.Action.results[key]
	if i := slices.IndexFunc(info.Outputs, func(o Output) bool { return o.From == from }); i >= 0 {
		return info.Outputs[i].To
	}
	to := r.counter(from.Name, from.Type.asResult(), value.None)
	info.Outputs = append(info.Outputs, Output{from, to})
	return to
}

// eitherOutput is output for alternatives. It is none if the one that is done has no such result.
func (c *checker) eitherOutput(r *stepList, steps []*stepInfo, key string, at lang.Span) *Local {
	among := steps[0].among
	if among.results[key] != nil {
		return among.results[key]
	}
	t := Type{Base: Nothing}
	for _, info := range steps {
		t = c.merge(t, NewGet(r.output(info, key), at), "This result")
	}
	local := r.counter(key, t, value.None)
	among.results[key] = local
	among.start.Body = append(among.start.Body, NewAssign(local, none()))
	for _, info := range steps {
		info.stmt.Body = append(info.stmt.Body, NewAssign(local, NewGet(r.output(info, key), at)))
	}
	return local
}

// result resolves the bare name of a rule of the steps in view, or returns nil.
func (c *checker) result(key string, at lang.Span, s *scope) *Expr {
	if s.steps == nil {
		return nil
	}
	switch e := c.resultAmong(s.steps.having(key, s, lang.Rule), key, at, s); {
	case e != nil || key != "tries":
		return e
	case s.within != nil:
		return NewGet(s.within.Tries, at)
	case s.steps.tries != nil:
		return NewGet(s.steps.tries, at)
	}
	return nil
}

// parameterOfStep is result for parameters, which give way to every other name.
func (c *checker) parameterOfStep(key string, at lang.Span, s *scope) *Expr {
	if s.steps == nil {
		return nil
	}
	if e := c.resultAmong(s.steps.having(key, s, lang.Takes), key, at, s); e != nil || !s.steps.broken {
		return e
	}
	return broken(at)
}

// areSeveral reports whether some steps, seen from a scope, may give a result more than once.
func areSeveral(steps []*stepInfo, s *scope) bool {
	loops := steps[0].loops
	return !areAlternatives(steps) || len(loops) > 0 && loops[len(loops)-1] != s.within && s.only == nil
}

func (c *checker) resultAmong(steps []*stepInfo, key string, at lang.Span, s *scope) *Expr {
	if len(steps) == 0 {
		return nil
	}
	info := steps[0]
	c.bind(cmp.Or(s.member, at), info.Action.results[key].declared)
	if areSeveral(steps, s) {
		return failed(c.errorf(at, "`%s` is worked out more than once here, so it could mean several things.", quote(at)).
			Try("Write total(%s) to add them up (yes counts as 1), or last(%[1]s) for the last one.", quote(at)))
	}
	local := s.steps.output(info, key)
	if info.among != nil && s.only == nil {
		local = c.eitherOutput(s.steps, steps, key, at)
	}
	e := c.present(NewGet(local, at), s.strict)
	if s.only != nil || s.asking || !s.typed {
		return e
	}
	return require(NewGet(info.Ran, at), e)
}

// resultOfRule checks NAME.x, where NAME is a rule that does steps.
func (c *checker) resultOfRule(r *stepList, syntax *lang.Expr, s *scope) *Expr {
	view := scope{steps: r, member: syntax.At}
	if s.steps == r {
		view.only = s.only
		view.strict = s.strict
	}
	if e := c.result(syntax.Text, syntax.Span, &view); e != nil {
		return e
	}
	if e := c.parameterOfStep(syntax.Text, syntax.Span, &view); e != nil {
		return e
	}
	c.offer(syntax.At, "rule", localNames(r.results()), nil)
	c.undeclared(syntax.Text, syntax.At, "`%s` has no result called %s.", quote(syntax.Args[0].Span), quote(syntax.At)).
		Try("%s", spelling.Hint(syntax.Text, "Its results are", localNames(r.results())))
	return broken(syntax.Span)
}

// mentioned finds which steps total(…) or last(…) is about, and the results that it names.
func (c *checker) mentioned(formula *lang.Expr, s *scope) (r *stepList, rule *Local, names []string) {
	r = s.steps
	formula.Walk(func(e *lang.Expr) bool {
		if e.Form == lang.Member && e.Args[0].Form == lang.Word {
			if local := s.local(e.Args[0].Text); local != nil && local.Type.Base == Steps {
				r = local.Type.steps
				rule = local
				names = append(names, e.Text)
			}
		}
		if e.Form == lang.Word && s.steps != nil && s.local(e.Text) == nil {
			everywhere := &scope{}
			isParam := len(r.having(e.Text, everywhere, lang.Takes)) > 0 && c.stored(e.Text, s) == global{}
			if isParam || len(r.having(e.Text, everywhere, lang.Rule)) > 0 {
				names = append(names, e.Text)
			}
		}
		isTest := e == formula || e.Form == lang.Word && !c.isKnown(e.Text, s)
		if isTest && c.resultEqualTo(e, s) != "" {
			names = append(names, c.resultEqualTo(e, s))
		}
		return true
	})
	return r, rule, names
}

// overSteps checks total(…) and last(…), which are worked out as the steps go.
func (c *checker) overSteps(syntax *lang.Expr, s *scope) *Expr {
	r, rule, names := c.mentioned(syntax.Args[0], s)
	switch {
	case r == nil && s.typed && !c.command.asks && len(c.command.Recent) > 0:
		return c.command.overRecent(syntax, s)
	case r == nil || s.only != nil:
		c.errorf(syntax.Span, "%s( ) goes over the repetitions of steps, and there are none here.", syntax.Text).
			Try("Use it after steps, as in: odds total(damage) after cast 3 times. " +
				"For a list use sum(list), or list[len(list)].")
		return broken(syntax.Span)
	case r.broken:
		return broken(syntax.Span)
	}
	key := value.Fold(syntax.String())
	if r.kept[key] == nil {
		r.kept[key] = c.accumulate(r, rule, names, syntax)
	}
	e := *r.kept[key]
	e.Span = syntax.Span
	if syntax.Text == "total" {
		return &e
	}
	mustBeThere := s.typed && !s.asking && e.Op == Get // what follows from nothing is none, as after a refusal
	return c.present(&e, s.strict || mustBeThere)
}

func (c *checker) accumulate(r *stepList, rule *Local, names []string, syntax *lang.Expr) *Expr {
	kept := &Local{Name: syntax.String(), Type: Type{Base: Nothing}}
	found := false
	for _, info := range r.steps {
		if slices.ContainsFunc(names, func(name string) bool { return info.Action.results[name] == nil }) {
			continue
		}
		each := *info.scope
		each.steps = r
		each.only = info
		each.within = nil
		each.strict = true
		if rule != nil {
			each.known++
		}
		stmt := NewAssign(kept, attempt(c.infer(c.asOutcome(syntax.Args[0], &each), each.ofActor(info.Step))))
		if syntax.Text == "total" {
			stmt.Verb = Tally
			stmt.Expr.Type = c.sumOf(stmt.Expr.Type, stmt.Span)
		}
		info.stmt.Body = append(info.stmt.Body, stmt)
		found = true
		kept.Type = c.merge(kept.Type, stmt.Expr, "This")
	}
	if !found {
		c.errorf(syntax.Args[0].Span, "No one step has %s.", spelling.Join(names, "and")).
			Try("%s", spelling.Hint(names[0], "Take each on its own. The results are", localNames(r.results())))
		return broken(syntax.Span)
	}
	start := none()
	if syntax.Text == "total" {
		start = constant(kept.Type.Zero(), kept.Type, syntax.Span)
	}
	r.start.Body = append(r.start.Body, NewAssign(kept, start))
	return NewGet(kept, syntax.Span)
}
