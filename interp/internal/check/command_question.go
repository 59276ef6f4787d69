package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// question checks anything made of settings, steps and things to work out.
func (p *planner) question(cmd *lang.Command) {
	p.asks = cmd.Verb == "odds" || cmd.Verb == "mean"
	p.takesSettings = cmd.Verb != "do"
	s := p.scopeFor(cmd.Steps)
	if cmd.Verb == "do" && len(cmd.Settings) > 0 {
		p.errorf(cmd.Settings[0].Span, "A setting is for a what-if, and this would be played for real.").
			Try("Start the command with try or odds, or put a parameter right after its action.")
	}
	if p.takesSettings {
		s = p.applySettings(cmd, s)
	}
	p.afresh = p.asks || len(p.settings) > 0
	if cmd.Steps != nil {
		after := *s
		after.steps = p.steps(cmd.Steps, s)
		p.plan.Body = append([]*Stmt{after.steps.start}, after.steps.body...)
		s = &after
	}
	s = p.shareRolls(cmd, s)
	exprs := cmd.Exprs
	if len(exprs) == 0 && p.asks {
		exprs = p.given(s.steps)
	}
	if tries := s.steps; !p.asks && tries != nil && tries.tries != nil {
		p.plan.Results = []Result{{Text: "tries", Expr: NewGet(tries.tries, cmd.Span)}}
	}
	for _, syntax := range exprs {
		p.plan.Results = append(p.plan.Results, p.asked(syntax, cmd, s))
	}
	if p.asks && len(exprs) == 0 { // there is still the chance of a refusal to find
		p.plan.Results = []Result{p.asked(&lang.Expr{Form: lang.Literal, Value: value.None}, cmd, s)}
	}
	if cmd.Reaching != nil {
		p.plan.Target = p.amount(p.infer(cmd.Reaching, &scope{}))
	}
	cmd.Formulas(func(formula *lang.Expr) { p.checkRolls(formula, rollSet{}) })
	p.reportUnused()
}

func (p *planner) asked(syntax *lang.Expr, cmd *lang.Command, s *scope) Result {
	r := Result{Syntax: syntax, Text: onOneLine(syntax.Span)}
	if t := p.globals[syntax.Text].table; t != nil && cmd.Rest == cmd.Span && !t.IsRolled() { // its bare name lists it
		r.Expr = p.infer(syntax, s)
	} else {
		r.Expr = p.rolledIfTable(syntax, s)
	}
	if p.asks && cmd.Steps != nil && len(cmd.Exprs) > 0 {
		p.checkFollowsSteps(r, s.steps, s.shared)
	}
	if len(cmd.Exprs) > 1 && syntax.Form == lang.Literal {
		p.errorf(syntax.Span, "The comma makes %s a thing to ask about by itself.", r.Text).
			Try("For one of several numbers, write d20 in [19, 20]. Write a number without commas, as in 1000.")
	}
	if cmd.Verb == "mean" && len(cmd.Exprs) > 0 && r.Expr.Type.isSpoiltAmount() {
		p.blameCell(r.Expr)
	}
	if !p.asks {
		r.Expr, _ = p.fixCells(r.Expr, s)
	}
	r.Expr = attempt(r.Expr)
	if cmd.Given == nil {
		return r
	}
	it := &Local{Name: "it", Type: r.Expr.Type}
	inner := s.binding("it", it)
	inner.strict = true
	r.Given = truth(value.Yes)
	for _, condition := range slices.Backward(cmd.Given) {
		r.Given = NewExpr(Choose, yesNo, condition.Span, p.condition(condition, inner), r.Given, truth(value.No))
	}
	r.Given = attempt(r.Given)
	p.checkGivenDice(cmd, r.Expr, s)
	if inner.bound.used {
		r.It = it
	}
	return r
}

// rolledIfTable checks something that a question asks about, where a table's name rolls it.
func (p *planner) rolledIfTable(syntax *lang.Expr, s *scope) *Expr {
	if e := p.sharedRoll(syntax, s); e != nil {
		return e
	}
	if t := p.globals[syntax.Text].table; t != nil && syntax.Form == lang.Word {
		return p.draw(t, syntax.Span)
	}
	return p.infer(syntax, s)
}

// checkFollowsSteps objects to asking, after some steps, about what they cannot affect.
func (p *planner) checkFollowsSteps(r Result, steps *stepList, shared map[string]*Local) {
	follows := func(e *Expr) bool {
		isCounter := func(s *Stmt) bool { return s.Local == e.Local }
		return e.Op == Load && !e.Field.Ruling || e.Op == Get && slices.ContainsFunc(steps.start.Body, isCounter)
	}
	sharedFollows := func(s *Stmt) bool {
		return s.Verb == Assign && slices.Contains(slices.Collect(maps.Values(shared)), s.Local) && s.Expr.Reaches(follows)
	}
	if steps.broken || r.Expr.Reaches(follows) || slices.ContainsFunc(p.plan.Body, sharedFollows) {
		return
	}
	hint := spelling.List("Ask about a field, or a result such as", steps.mainResults())
	hint += " For this alone, leave the steps out."
	for _, result := range steps.results() {
		if t := result.Type; r.Syntax.Form == lang.Word && t.Texts != nil && t.canBe(r.Syntax.Text) {
			const advice = `For how often the steps give it, ask for %s == "%s". For %[2]s itself, leave the steps out.`
			hint = fmt.Sprintf(advice, result.Name, r.Text)
		}
	}
	p.errorf(r.Syntax.Span, "`%s` reads no result of the steps and no field, so they would make no difference.", r.Text).
		Try("%s", hint)
}

// NoResult returns what stands in for a result when there is only the chance of a refusal to find.
func NoResult(like Result) Result { return Result{Expr: none(), Given: like.Given, It: like.It} }

// given lists what the steps' actions give, as expressions: totals where they repeat.
func (p *planner) given(r *stepList) (exprs []*lang.Expr) {
	var asked []string
	for _, info := range r.steps {
		for _, local := range info.Action.Gives {
			key := local.Line.Name.Key
			if slices.Contains(asked, key) {
				continue
			}
			asked = append(asked, key)
			function := ""
			if len(info.loops) > 0 || len(r.having(key, &scope{}, local.Line.Keyword)) > 1 {
				function = "last"
				if local.Type.isAmount() || local.Type.Base == YesNo {
					function = "total"
				}
			}
			exprs = append(exprs, wordIn(function, local.Name))
		}
	}
	isOpenEnded := func(s *Stmt) bool {
		return s.Loop != nil && s.Loop.Tries == r.tries && (s.Loop.Until != nil || s.Loop.UntilRefused)
	}
	if slices.ContainsFunc(r.body, isOpenEnded) {
		exprs = append(exprs, wordIn("", "tries"))
	}
	return exprs
}

// wordIn builds the syntax of function(name), or of the name alone.
func wordIn(function, name string) *lang.Expr {
	if function == "" {
		whole := lang.NewSource("", name).Whole()
		return &lang.Expr{Form: lang.Word, Span: whole, At: whole, Text: value.Fold(name)}
	}
	whole := lang.NewSource("", function+"("+name+")").Whole()
	at := lang.Span{Source: whole.Source, End: len(function)}
	return &lang.Expr{Form: lang.Call, Span: whole, At: at, Text: function, Args: []*lang.Expr{wordIn("", name)}}
}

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
		p.shareWithin(condition, asked, false, &shared)
	}
	return &shared
}

// shareWithin shares the smallest parts that it can, so that each roll is one wherever it stands.
// Rolls that are asked more than once, as in d6 + d6, can be shared only as a whole.
func (p *planner) shareWithin(part *lang.Expr, asked map[string][]*lang.Expr, inAsked bool, s *scope) {
	places := asked[rollKey(part)]
	if len(places) > 1 && inAsked {
		return
	}
	eachOnce(part, func(inner *lang.Expr) bool {
		if inner != part {
			p.shareWithin(inner, asked, places != nil, s)
		}
		return inner == part
	})
	if places != nil {
		p.share(part, places, s)
	}
}

// checkGivenDice finds a given that rolls for itself, and so changes nothing, though its dice look like the question's.
func (p *planner) checkGivenDice(cmd *lang.Command, asked *Expr, s *scope) {
	sizes := map[string]bool{}
	note := func(e *Expr) {
		if e.Op == Dice && e.Args[1].Op == Const {
			sizes[e.Args[1].Value.String()] = true
		}
	}
	seen := map[*Function]bool{}
	asked.WalkDeep(seen, note)
	for _, stmt := range p.plan.Body {
		stmt.Walk(note)
	}
	for _, step := range cmp.Or(s.steps, &stepList{}).steps {
		for _, stmt := range step.Action.Body {
			stmt.Walk(func(e *Expr) { e.WalkDeep(seen, note) })
		}
	}
	for _, condition := range cmd.Given {
		eachTest(condition, func(test *lang.Expr) {
			rolls := p.rollsIn(test)
			isLinked := test.Has(func(e *lang.Expr) bool { return e.Form == lang.Word || p.rollings[e] == isShared })
			if !isLinked && rolls != nil && rolls[0].Form == lang.Dice && sizes[rolls[0].Args[1].String()] {
				p.errorf(rolls[0].Span, "This would be a new roll, which has nothing to do with what is asked.").
					Try("To speak of a roll that is made already, use its rule's name, or `it`, or write it just as it is asked.")
			}
		})
	}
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

// share gives a part of the given a local, if it rolls.
func (p *planner) share(part *lang.Expr, places []*lang.Expr, s *scope) {
	key := rollKey(part)
	if s.shared[key] != nil {
		return
	}
	e := p.rolledIfTable(part, s)
	if !e.Random {
		return
	}
	if len(places) > 1 {
		const message = "%s is rolled more than once in what is asked, so this could be any of those rolls, or another."
		p.errorf(part.Span, message, quote(part.Span)).
			Try("Write `it` for the whole of what is asked. To tell rolls apart, give each a rule in an action. "+
				"For another roll, write roll(%s).", quote(part.Span))
	}
	e, _ = p.fixCells(e, s)
	mayBeMissing := e.Has(func(e *Expr) bool { return e.Op == Require })
	if mayBeMissing {
		e = attempt(e)
	}
	s.shared[key] = &Local{Name: quote(part.Span), Type: e.Type, mayBeMissing: mayBeMissing}
	p.plan.Body = append(p.plan.Body, NewAssign(s.shared[key], e))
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
	return c.present(NewGet(local, syntax.Span), s.strict || local.mayBeMissing)
}
