package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// This file finds who does a step, and so which action it is.

// actionNamed returns the first action of a name, or nil.
func (c *checker) actionNamed(arg *lang.Arg) *Action {
	if arg.Name.Key != "" || arg.Value.Form != lang.Word {
		return nil
	}
	return c.Action(arg.Value.Text)
}

// actionFor returns the action of a name that is nearest to a kind, or nil.
func (c *checker) actionFor(key string, k *Kind) *Action {
	for ; k != nil; k = k.Parent {
		if a := find(c.actions[key], func(a *Action) bool { return a.Kind == k }); a != nil {
			return a
		}
	}
	return nil
}

// namesakes lists all the actions that have the name of one.
func (c *checker) namesakes(a *Action) []*Action {
	if a.IsBuiltIn {
		return []*Action{a}
	}
	return c.actions[a.Decl.Name.Key]
}

// spelledOut writes `every caster rest` and `everyone rest` as steps with a `for`.
func (c *checker) spelledOut(steps []*lang.Step, s *scope) []*lang.Step {
	if steps == nil {
		return nil
	}
	return lang.Each(steps, func(step *lang.Step) *lang.Step {
		out := *step
		out.Group = c.spelledOut(step.Group, s)
		if each := c.forEveryone(step.Args, s); each != nil {
			if !step.IsLoop() {
				return each
			}
			out.Args = nil
			out.Group = []*lang.Step{each}
		}
		return &out
	})
}

func (c *checker) forEveryone(args []*lang.Arg, s *scope) *lang.Step {
	if len(args) < 2 || c.actionNamed(args[0]) != nil || c.isKnown(args[0].Value.Text, s) {
		return nil
	}
	group := &lang.Expr{Form: lang.Every, Span: args[0].Span}
	switch {
	case args[0].Value.IsWord("everyone") && c.actionNamed(args[1]) != nil:
		group.Args = []*lang.Expr{args[1].Value}
		args = args[1:]
	case args[0].Value.IsWord("every") && len(args) > 2 && args[1].Value.Form == lang.Word:
		group.Text = args[1].Value.Text
		group.At = args[1].Span
		group.Span = group.Span.To(group.At)
		args = args[2:]
	default:
		return nil
	}
	name := lang.Name{Key: "each of them", Span: group.Span}
	who := &lang.Arg{Span: name.Span, Value: &lang.Expr{Form: lang.Word, Text: name.Key, Span: name.Span, At: name.Span}}
	whole := name.Span.To(args[len(args)-1].Span)
	return &lang.Step{Span: whole, Args: append([]*lang.Arg{who}, args...), For: name, In: group}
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
	if a != nil || !args[0].Value.IsWord(string(lang.Wait)) {
		return nil, a, args[1:]
	}
	if last := args[len(args)-1].Value; len(args) > 2 && (last.IsWord("round") || last.IsWord("rounds")) {
		args = args[:len(args)-1]
	}
	return nil, c.waiting(), args[1:]
}

// alternatives are the actions that one step can be, as its actor turns out to be of one kind or another.
type alternatives struct {
	start   *Stmt             // clears the results
	results map[string]*Local // whichever action gave them
}

// areAlternatives reports whether some steps are at most one as it is written.
func areAlternatives(steps []*stepInfo) bool {
	return len(steps) < 2 || steps[0].among != nil && steps[0].among == steps[len(steps)-1].among
}

// step checks [WHO] ACTION ARGUMENT….
func (c *checker) step(r *stepList, syntax *lang.Step, loops []*Loop, s *scope) (stmts sequence) {
	who, named, args := c.split(syntax, s)
	if named == nil {
		c.unknownAction(syntax, s)
		r.broken = true
		return nil
	}
	at := syntax.Args[0].Span.To(syntax.Args[len(syntax.Args)-1].Span)
	actor := c.actor(who, named, at, s)
	actions, isSure := c.candidates(named, actor)
	if actor != nil && (!isSure || c.removes) {
		actor = stmts.once(actor)
	}
	var among *alternatives
	if len(actions) > 1 {
		among = &alternatives{start: when(truth(value.Yes)), results: map[string]*Local{}}
		stmts.add(among.start)
	}
	ran := r.counter("", yesNo, value.No)
	options := lang.Each(actions, func(a *Action) []*Stmt {
		c.bind(syntax.Args[len(syntax.Args)-len(args)-1].Span, a.Decl.Name.Span)
		own := c.doing(&Step{Action: a, Actor: actor, Ran: ran}, args, at, s)
		last := own[len(own)-1]
		r.steps = append(r.steps, &stepInfo{last.Step, last, loops, s, among})
		return own
	})
	if isSure {
		return append(stmts, options[0]...)
	}
	which := stmts.once(c.whichAction(actor, actions))
	if len(options) == 1 { // it is still asked, as it may be none of them
		return append(stmts, when(NewOperation("==", yesNo, at, which, integer(0, at)), options[0]...))
	}
	return append(stmts, branches(which, 0, options)...)
}

// actor is nil for an action that nobody does.
func (c *checker) actor(who *lang.Expr, a *Action, at lang.Span, s *scope) *Expr {
	switch key := a.Decl.Name.Key; {
	case a.Kind == nil && who != nil:
		c.errorf(who.Span, "%s is done by nobody in particular.", a.Name).Try("Leave out %s.", quote(who.Span))
	case a.Kind == nil:
	case who != nil:
		e := c.argument(who, characterOf(a.Kind), s)
		if k := e.Type.Kind; k == c.Anyone || c.actionFor(key, k) != nil {
			return e
		} else if k != nil {
			const message = "%s is done by a %s, but `%s` is %s."
			return failed(c.errorf(who.Span, message, a.Name, a.Kind.Name, quote(who.Span), e.Type).
				Try("Have a %s do it, or add an action: %s by %s", a.Kind.Name, a.Name, k.Name))
		}
		return c.conform(e, characterOf(a.Kind), "Whoever does "+a.Name)
	case s.typed:
		return c.command.actorFor(a, at)
	case c.actionFor(key, s.kind) != nil:
		return c.owner(s.kind, s, at)
	default:
		c.errorf(at, "%s is done by a %s, and none is named.", a.Name, a.Kind.Name).Try("Say who, as in: do WHO %s", a.Name)
	}
	return nil
}

// candidates lists the actions of a name that an actor could do, and whether it is sure to be the first.
func (c *checker) candidates(named *Action, actor *Expr) (actions []*Action, isSure bool) {
	if actor == nil || actor.Type.Base == Pending {
		return []*Action{named}, true
	}
	kinds := c.Anyone.Family
	isSure = actor.Type.Base == Character
	if isSure {
		kinds = kindsOf(actor)
	}
	for _, name := range kinds {
		if a := c.actionFor(named.Decl.Name.Key, c.Kind(name)); a != nil && !slices.Contains(actions, a) {
			actions = append(actions, a)
		}
	}
	return actions, isSure && len(actions) == 1
}

func (c *checker) whichAction(actor *Expr, actions []*Action) *Expr {
	places := map[string]int{}
	for _, k := range c.Kinds {
		places[k.Name] = slices.Index(actions, c.actionFor(actions[0].Decl.Name.Key, k))
	}
	return selector(actor, func(v value.Value) (int, error) {
		who, isCharacter := v.(*value.Character)
		if !isCharacter || places[who.Kind] < 0 {
			return 0, fmt.Errorf("%s is done by a %s, but this is %s.", actions[0].Name, actions[0].Kind.Name, value.Describe(v))
		}
		return places[who.Kind], nil
	})
}

// doing gives a step its arguments, and returns statements of which the last does it.
func (c *checker) doing(step *Step, args []*lang.Arg, at lang.Span, s *scope) (stmts sequence) {
	a := step.Action
	c.rules(a)
	step.Args = make([]*Expr, len(a.Params))
	if s.typed {
		args, stmts = c.command.answersFor(a, args, at, s)
	}
	if open := c.fill(step, args, at, s.ofActor(step)); open != nil {
		stmts.add(c.chooseArguments(step, open, at)...)
	}
	stmt := &Stmt{Verb: Do, Span: at, Step: step}
	if a.IsBuiltIn {
		step.Args[0] = rounds(cmp.Or(step.Args[0], a.Params[0].Default))
		return sequence{stmt}
	}
	needed := ownerArgs(step.Actor)
	for i, arg := range step.Args {
		if c.removes && s.typed && arg != nil && arg.Type.Base == Character {
			step.Args[i] = stmts.once(arg)
			needed = append(needed, step.Args[i])
		}
	}
	for _, who := range needed {
		isSelf := s.action != nil && who.Local != nil && who.Local == s.action.Self // who would have stopped
		if isHere := c.isPresent(who); isHere != nil && !isSelf {
			step.Gone = NewExpr(Choose, characterOf(c.Anyone), at, isHere, cmp.Or(step.Gone, none()), who)
		}
	}
	stmt.Body = c.stopIfRemoved(at, s)
	return append(stmts, stmt)
}

// ofActor returns the scope of a step's arguments. In a command, the bare names of fields are its actor's.
func (s *scope) ofActor(step *Step) *scope {
	if !s.typed || step.Actor == nil || step.Actor.Type.Base != Character {
		return s
	}
	actor := *step.Actor
	if !step.Action.Kind.Includes(actor.Type.Kind.Name) {
		actor.Type = characterOf(step.Action.Kind)
	}
	return s.actedBy(actor.Type.Kind, &actor)
}

func (c *checker) unknownAction(step *lang.Step, s *scope) {
	arg := step.Args[0]
	if len(step.Args) > 1 && c.isKnown(arg.Value.Text, s) {
		arg = step.Args[1]
	}
	c.offerScope(arg.Span, s)
	written := quote(arg.Span)
	hint := spelling.Hint(written, "The actions are", c.ActionNames())
	verb := ""
	if s.typed && spelling.Nearest(written, c.ActionNames()) == "" {
		verb = spelling.Nearest(written, c.command.Verbs)
	}
	joined := c.joinedHint(arg.Span, s)
	switch a := c.actionTaking(arg.Value.Text); {
	case joined != "":
		hint = joined
	case verb != "" && verb != arg.Value.Text:
		hint = "Did you mean " + verb + "?"
	case len(c.File.Decls) == 0:
		hint = c.emptyHint()
	case a != nil && s.typed:
		hint = rowHint(a, written)
	}
	c.undeclared(arg.Value.Text, arg.Span, "There is no action called %s.", written).Try("%s", hint)
}
