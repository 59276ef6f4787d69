package lint

// Dead code is found by path-sensitive range analysis. Value numbering gives equal expressions one
// term; supposing a condition narrows the ranges of its terms, and an empty range proves that it
// cannot hold. Every range covers all that can happen, so a warning is never wrong.

import (
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
)

// deadRules finds the rules, statements and branches that can never be reached.
func (l *linter) deadRules() {
	var functions []*check.Function
	seen := map[*check.Function]bool{}
	collect := func(e *check.Expr) {
		if e.Op == check.Call && !seen[e.Function] {
			seen[e.Function] = true
			functions = append(functions, e.Function)
		}
	}
	for _, a := range l.rules.Actions {
		w := walker{newReasoner(l), collect}
		for _, p := range a.Params {
			w.params[p.Local] = declared(p.Domain, p.Line.Span)
		}
		w.block(a.Body)
	}
	for ; len(functions) > 0; functions = functions[1:] {
		walker{newReasoner(l), collect}.formula(functions[0].Body, false)
	}
}

// A walker takes a reasoner along every path.
type walker struct {
	*reasoner
	meet func(*check.Expr)
}

// block returns the refuse or stop with which the statements always end, if they do.
func (w walker) block(body []*check.Stmt) (ending *check.Stmt) {
	for _, s := range body {
		if ending == nil {
			ending = w.statement(s)
		} else if s.Rule != nil || s.Syntax != nil {
			w.unreached(s, ending)
			break
		}
	}
	return ending
}

func (w walker) statement(s *check.Stmt) (ending *check.Stmt) {
	w.formula(s.Expr, s.Verb == check.If || s.Verb == check.Assign && s.Rule != nil)
	switch s.Verb {
	case check.Refuse, check.Stop:
		return s
	case check.Assign:
		if s.Rule != nil {
			w.definitions[s.Local] = s.Expr
		}
	case check.Store, check.Do, check.Repeat:
		w.changes++
	case check.If:
		return w.guarded(s)
	}
	return nil
}

func (w walker) guarded(s *check.Stmt) (ending *check.Stmt) {
	mark := len(w.trail)
	if w.suppose(s.Expr, true) {
		ending = w.block(s.Body)
	} else {
		w.neverFires(s)
	}
	// Only those who did not meet the condition get past a refusal.
	w.backTo(mark)
	if ending != nil && w.suppose(s.Expr, false) {
		return nil
	}
	return ending
}

// formula needs terms only if something will be supposed of it, or of its parts.
func (w walker) formula(e *check.Expr, mayBeSupposed bool) {
	if mayBeSupposed || e.Has(w.isChoice) {
		w.number(e)
	}
	w.branches(e)
}

// isChoice reports whether e is one that a GM wrote with `when`.
func (w walker) isChoice(e *check.Expr) bool {
	return e.Op == check.Choose && w.choices[e.Args[0].Shown] != nil
}

func (w walker) branches(e *check.Expr) {
	if e == nil {
		return
	}
	w.meet(e)
	if !w.isChoice(e) {
		for _, arg := range e.Args {
			w.branches(arg)
		}
		return
	}
	choice := w.choices[e.Args[0].Shown]
	w.branches(e.Args[0])
	for i, outcome := range []bool{true, false} {
		mark := len(w.trail)
		switch {
		case w.suppose(e.Args[0], outcome):
			w.branches(e.Args[1+i])
		case outcome:
			w.explain(w.warn(choice.Args[1].Span, "This condition can never hold, so its branch is never taken."), "branch")
		case len(choice.Args) > 2:
			const message = "This condition always holds, so what comes after `otherwise` is never taken."
			w.explain(w.warn(choice.Args[1].Span, message), "`otherwise`")
		}
		w.backTo(mark)
	}
}

func (w walker) neverFires(s *check.Stmt) {
	switch {
	case s.Rule != nil && w.isOwn(s.Rule.When.Span):
		w.explain(w.warn(s.Rule.When.Span, "The rule %s can never fire.", s.Rule.Name), "rule")
	case s.Rule != nil:
		w.warn(w.ownCause, "Because of this, the inherited rule %s can never fire.", s.Rule.Name).
			Try("If that is meant, say so under the change to its action: remove rule %s", s.Rule.Name).
			Note(s.Rule.When.Span, "Its condition is here.")
	case s.Syntax != nil:
		warning := w.warn(s.Syntax.When.Span, "This condition can never hold, so its `%s` never happens.", s.Syntax.Keyword)
		w.explain(warning, "line")
	}
}

// explain says what decided the condition that was last supposed.
func (w walker) explain(warning *lang.Error, what string) {
	if w.earlier.Source != nil {
		warning.Try("An earlier condition has settled it. Put the narrower condition first, or delete the %s.", what).
			Note(w.earlier, "The earlier condition is here.")
		return
	}
	warning.Try("Check it against the ranges, choices and values that it reads, and check each `and`. "+
		"Then mend it, or delete the %s.", what)
}

func (w walker) unreached(s, ending *check.Stmt) {
	what := "this line"
	if s.Rule != nil {
		what = "the rule " + s.Rule.Name.String()
	}
	word := map[check.Verb]lang.Keyword{check.Stop: lang.Stop, check.Refuse: lang.Refuse}[ending.Verb]
	if w.isOwn(s.Span) {
		w.warn(s.Span, "The action always ends before %s, so it is never reached.", what).
			Try("Give the `%s` a condition that can fail, or move this above it.", word).
			Note(ending.Span, "The action ends here.")
		return
	}
	w.warn(ending.Span, "The action always ends here, so the inherited lines after it are never reached.").
		Try("Give the `%s` a condition that can fail.", word).Note(s.Span, "This is the first of them.")
}
