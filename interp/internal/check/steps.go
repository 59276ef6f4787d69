package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// A stepList is some checked steps. Reading their results adds to them.
type stepList struct {
	start  *Stmt // sets what the steps keep count in
	body   []*Stmt
	steps  []*stepInfo
	tries  *Local           // of the last outermost loop
	kept   map[string]*Expr // each total and last, by its text
	untils []func()         // checked last, as one may total steps that come after it
	broken bool             // an action is unknown, so any name may be its result
}

type stepInfo struct {
	*Step
	stmt  *Stmt
	loops []*Loop // outermost first
	scope *scope
}

func (c *checker) steps(syntax []*lang.Step, s *scope) *stepList {
	r := &stepList{start: c.conditional(nil, syntax[0].Span, s), kept: map[string]*Expr{}}
	r.body = c.sequence(r, syntax, nil, s)
	for _, check := range r.untils {
		check()
	}
	return r
}

// counter returns a local that starts at a value before any step runs.
func (r *stepList) counter(name string, t Type, start value.Value) *Local {
	local := &Local{Name: name, Type: t}
	r.start.Body = append(r.start.Body, NewAssign(local, constant(start, t.summed(), lang.Span{})))
	return local
}

func (c *checker) sequence(r *stepList, syntax []*lang.Step, loops []*Loop, s *scope) (stmts []*Stmt) {
	for i, step := range syntax {
		if i > 0 {
			c.checkLoopExtent(syntax[i-1], step)
		}
		if !isLoop(step) {
			stmts = append(stmts, c.once(r, step, loops, s)...)
			continue
		}
		loop, inner := c.loop(r, step, s)
		if loops == nil {
			r.tries = loop.Tries
		} else {
			stmts = append(stmts, NewAssign(loop.Tries, integer(0, step.Span)))
		}
		body := c.once(r, step, append(slices.Clip(loops), loop), inner)
		stmts = append(stmts, &Stmt{Verb: Repeat, Span: step.Span, Loop: loop, Body: body})
		if step.Until != nil {
			r.untils = append(r.untils, func() {
				after := *inner
				after.steps = r
				after.within = loop
				after.strict = true
				loop.Until = attempt(c.condition(step.Until, &after))
			})
		}
	}
	return stmts
}

func isLoop(step *lang.Step) bool {
	return step.Times != nil || step.Until != nil || step.UntilRefused || step.In != nil
}

// once checks a step or a group, without its repetition.
func (c *checker) once(r *stepList, step *lang.Step, loops []*Loop, s *scope) []*Stmt {
	if step.Group != nil {
		return c.sequence(r, step.Group, loops, s)
	}
	stmt := c.step(step, s)
	if stmt == nil {
		r.broken = true
		return nil
	}
	stmt.Step.Ran = r.counter("", yesNo, value.No)
	r.steps = append(r.steps, &stepInfo{stmt.Step, stmt, loops, s})
	return []*Stmt{stmt}
}

func (c *checker) loop(r *stepList, step *lang.Step, s *scope) (*Loop, *scope) {
	loop := &Loop{UntilRefused: step.UntilRefused, Tries: r.counter("tries", number, value.Int(0))}
	if step.Times != nil {
		loop.Times = c.conform(c.setting("times", step.Times, number, s), number, "A count")
	}
	if step.In == nil {
		return loop, s
	}
	loop.In = asList(c.argument(step.In, listOf(c.usedAs(step)), s))
	if loop.In.Type.Base != List && !loop.In.Type.vague() {
		const message = "`for` goes through a list, a range or a table, but `%s` is %s."
		c.errorf(step.In.Span, message, quote(step.In.Span), loop.In.Type).Try("Write it like: for n in 1..3")
	}
	c.isFree(step.For, s)
	loop.For = &Local{Name: step.For.String(), Type: loop.In.Type.element()}
	return loop, s.binding(step.For.Key, loop.For)
}

// usedAs guesses what a for's name stands for, so that its list can hold bare rows.
func (c *checker) usedAs(loop *lang.Step) Type {
	isAction := func(arg *lang.Arg) bool { return arg.Value.Form == lang.Word && c.actions[arg.Value.Text] != nil }
	for _, step := range ungrouped([]*lang.Step{loop}) {
		at := slices.IndexFunc(step.Args, isAction)
		if at < 0 {
			continue
		}
		a := c.actions[step.Args[at].Value.Text]
		for i, arg := range step.Args[at+1:] {
			p := a.param(arg.Name.Key)
			if p == nil && i < len(a.Params) {
				p = a.Params[i]
			}
			if p != nil && arg.Value.IsWord(loop.For.Key) {
				if p.Type.Base != Unknown {
					return p.Type
				}
				break
			}
		}
	}
	return unknown
}

func (a *Action) param(key string) *Param {
	return find(a.Params, func(p *Param) bool { return p.Line.Name.Key == key })
}

func (c *checker) actionNamed(arg *lang.Arg) *Action {
	if arg.Name.Key != "" || arg.Value.Form != lang.Word {
		return nil
	}
	return c.actions[arg.Value.Text]
}

// split finds who acts (nil if nobody is named), the action and its arguments.
func (c *checker) split(step *lang.Step, s *scope) (who *lang.Expr, a *Action, args []*lang.Arg) {
	args = step.Args
	a = c.actionNamed(args[0])
	if len(args) > 1 && c.actionNamed(args[1]) != nil && args[0].Name.Key == "" {
		local := s.local(args[0].Value.Text)
		if a == nil || local != nil && local.Type.Base == Character {
			return args[0].Value, c.actionNamed(args[1]), args[2:]
		}
	}
	return nil, a, args[1:]
}

// step checks [WHO] ACTION ARGUMENT…, and returns nil if there is no such action.
func (c *checker) step(syntax *lang.Step, s *scope) *Stmt {
	who, a, args := c.split(syntax, s)
	if a == nil {
		c.unknownAction(syntax, s)
		return nil
	}
	c.bind(syntax.Args[len(syntax.Args)-len(args)-1].Span, a.Decl.Name.Span)
	c.rules(a)
	step := &Step{Action: a, Args: make([]*Expr, len(a.Params))}
	at := syntax.Args[0].Span.To(syntax.Args[len(syntax.Args)-1].Span)
	switch {
	case a.Kind == nil && who != nil:
		c.errorf(who.Span, "%s is done by nobody in particular.", a.Name).Try("Leave out %s.", quote(who.Span))
	case who != nil:
		step.Actor = c.conform(c.argument(who, characterOf(a.Kind), s), characterOf(a.Kind), "Whoever does "+a.Name)
	case a.Kind != nil && s.typed:
		step.Actor = c.command.actorFor(a, at)
	case a.Kind != nil && s.kind == a.Kind:
		step.Actor = c.owner(s.kind, s, at)
	case a.Kind != nil:
		c.errorf(at, "%s is done by a %s, and none is named.", a.Name, a.Kind.Name).Try("Say who, as in: do WHO %s", a.Name)
	}
	// The bare names of fields in a command's arguments are the actor's.
	if s.typed && step.Actor != nil && step.Actor.Type.Base == Character {
		s = s.actedBy(a.Kind, step.Actor)
	}
	c.fill(step, args, at, s)
	return &Stmt{Verb: Do, Span: at, Step: step}
}

func (c *checker) unknownAction(step *lang.Step, s *scope) {
	arg := step.Args[0]
	if len(step.Args) > 1 && c.isKnown(arg.Value.Text, s) {
		arg = step.Args[1]
	}
	written := quote(arg.Span)
	hint := spelling.Hint(written, "The actions are", c.ActionNames())
	verb := ""
	if s.typed && spelling.Nearest(written, c.ActionNames()) == "" {
		verb = spelling.Nearest(written, c.command.Verbs)
	}
	switch a := c.actionTaking(arg.Value.Text); {
	case verb != "" && verb != arg.Value.Text:
		hint = "Did you mean " + verb + "?"
	case len(c.File.Decls) == 0:
		hint = c.emptyHint()
	case a != nil && s.typed:
		hint = rowHint(a, written)
	}
	c.undeclared(arg.Value.Text, arg.Span, "There is no action called %s.", written).Try("%s", hint)
}

// fill gives a step its arguments: by name, by a yes/no parameter's bare name, and in order.
func (c *checker) fill(step *Step, args []*lang.Arg, at lang.Span, s *scope) {
	a := step.Action
	written := make([]*lang.Expr, len(a.Params))
	var inOrder []*lang.Arg
	for _, arg := range args {
		p := a.param(arg.Name.Key)
		v := arg.Value
		if flag := a.param(v.Text); arg.Name.Key == "" && v.Form == lang.Word && flag != nil && flag.Type.Base == YesNo {
			// In a rule, a yes/no name of the caller's own is passed on as it is.
			p = flag
			if s.local(v.Text) == nil || s.local(v.Text).Type.Base != YesNo {
				v = &lang.Expr{Form: lang.Literal, Span: v.Span, Value: value.Yes}
			}
		}
		switch i := slices.Index(a.Params, p); {
		case p == nil && arg.Name.Key == "":
			inOrder = append(inOrder, arg)
		case (p == nil || arg.Owner.Key != "") && s.typed && c.command.takesSettings:
		case p == nil || arg.Owner.Key != "":
			c.unknownParameter(a, arg, s)
		case written[i] != nil:
			c.errorf(arg.Span, "%s is given twice.", p.Name).Try("Leave one out.")
		default:
			c.bind(cmp.Or(arg.Name.Span, arg.Span), p.declared)
			written[i] = v
		}
	}
	for i, p := range a.Params {
		if written[i] == nil && len(inOrder) > 0 && !c.isJustEnglish(inOrder[0].Value, p, s) {
			written[i], inOrder = c.misspeltRow(p, inOrder, s)
		}
		if written[i] != nil {
			step.Args[i] = c.conform(c.setting(p.Name, written[i], p.Type, s), p.Type, p.Name)
		} else if s.typed {
			step.Args[i] = c.command.parameter(p, s)
		}
		if step.Args[i] == nil && p.Default == nil {
			c.errorf(at, "%s needs its %s.", a.Name, p.Name).Try("Write it like: %s", a.Example())
		}
	}
	if len(inOrder) > 0 {
		extra := inOrder[0]
		err := c.errorf(extra.Span, "%s has no use for `%s`.", a.Name, quote(extra.Span)).
			Try("%s Put `then` between steps, and quotes round text with spaces.", a.takes())
		if p := a.param(extra.Value.Text); p != nil && extra.Value.Form == lang.Word {
			err.Try("Leave the word out, or put it before its value: %s=…", p.Name)
		}
	}
}

// isJustEnglish spots the `on` of "cast web on goblin", which is no misspelt name.
func (c *checker) isJustEnglish(word *lang.Expr, p *Param, s *scope) bool {
	isFiller := word.Form == lang.Word && slices.Contains([]string{"on", "at", "to", "against"}, word.Text)
	takesNoWords := slices.Contains([]Base{Number, YesNo, Character}, p.Type.Base)
	return s.typed && isFiller && !c.isKnown(word.Text, s) && p.Default != nil && takesNoWords
}

// misspeltRow takes the next argument, with the words after it where together
// they are more like a row than it is alone.
func (c *checker) misspeltRow(p *Param, args []*lang.Arg, s *scope) (*lang.Expr, []*lang.Arg) {
	first := args[0].Value
	if !s.typed || p.Type.Base != Row || first.Form != lang.Word || p.Type.Table.Named.Knows(value.RowKey(first.Text)) {
		return first, args[1:]
	}
	what, _ := c.meaning(first.Text, s)
	for n := len(args); n > 1 && what == ""; n-- {
		span := first.Span.To(args[n-1].Span)
		if args[n-1].Value.Form == lang.Word && spelling.Nearest(span.Text(), p.Type.Table.RowNames()) != "" {
			return &lang.Expr{Form: lang.Phrase, Span: span, Text: quote(span)}, args[n:]
		}
	}
	return first, args[1:]
}

func (a *Action) takes() string {
	if len(a.Params) == 0 {
		return "It takes nothing."
	}
	return spelling.List("It takes", a.ParamNames())
}

func (c *checker) unknownParameter(a *Action, arg *lang.Arg, s *scope) {
	hint := cmp.Or(didYouMean(arg.Name.Key, a.ParamNames()), a.takes())
	if g := c.stored(arg.Name.Key, s); s.typed && (g != global{} || arg.Owner.Key != "") {
		hint = "For a what-if, start the command with try or odds. To change it for good, write: set " + quote(arg.Span)
	}
	c.undeclared(arg.Name.Key, arg.Name.Span, "%s has no parameter called %s.", a.Name, arg.Name).Try("%s", hint)
}

// Example writes a step that gives the action all that it must have.
func (a *Action) Example() string {
	words := []string{a.Name}
	for i, p := range a.Params {
		if p.Default != nil {
			continue
		}
		word := "1"
		switch t := p.Type; {
		case t.Base == Row && len(t.Table.Rows) > 0:
			word = strings.ToLower(t.Table.Rows[0].Name)
		case t.Base == Character:
			word = "default"
		case t.Base == Text && len(t.Texts) > 0:
			word = t.Texts[0]
		case t.Base == List:
			word = "[]"
		case p.bounds != nil && p.bounds[0].Op == Const && p.bounds[0].Value != value.None:
			word = p.bounds[0].Value.String()
			if choices, ok := p.bounds[0].Value.(*value.List); ok && len(choices.Items) > 0 {
				word = choices.Items[0].String()
			}
		}
		if i >= len(words) {
			word = p.Name + "=" + word
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
