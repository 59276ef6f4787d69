package check

// Initialisation is lazy. The world and the stand-ins have no values until a command needs them,
// and a question makes its stand-ins afresh, since a default may roll or follow from a setting.

import (
	"cmp"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// initialiseMissing sets up the rulings, the world and the stand-ins that a plan needs.
func (p *planner) initialiseMissing() {
	var rulings []*Stmt
	for _, f := range p.Rulings {
		if p.State[f.Slot] == nil {
			rulings = append(rulings, p.initialise(f, nil, nil)...)
		}
	}
	p.plan.Setup = append(rulings, p.plan.Setup...)
	for _, f := range p.World.Fields {
		if p.State[f.Slot] == nil {
			p.plan.Setup = append(p.plan.Setup, p.initialise(f, nil, p.overrides[f])...)
		}
	}
	for _, k := range p.standIns {
		if len(k.Fields) == 0 || !p.afresh && p.isMade(k.StandIn) {
			continue
		}
		self := p.refer(k.StandIn, p.plan.Span)
		for _, f := range k.Fields {
			e := p.overrides[f]
			if chosen := p.Chosen[f]; e == nil && chosen != nil {
				e = constant(chosen, f.Type, p.plan.Span)
				if p.afresh {
					p.plan.Settings = append(p.plan.Settings, Setting{f.Name, chosen})
				}
			}
			p.plan.Setup = append(p.plan.Setup, p.initialise(f, self, e)...)
		}
	}
	p.plan.Setup = append(p.plan.Setup, p.afterInitialising...)
}

// initialise gives a new field a value, or else its default. A stand-in may have its own.
func (p *planner) initialise(f *Field, owner, e *Expr) []*Stmt {
	formula := f.Default
	if owner != nil && owner.Value == f.Kind.StandIn {
		formula = cmp.Or(f.Kind.Defaults[f], formula)
	}
	if e == nil && formula == nil {
		p.errorf(p.plan.Span, "%s has no default, so it must be given.", f.Name).
			Try("Add %s=… to a question or a `new`, or give it a default in the ruleset.", f.Name).
			Note(f.Head.Name.Span, "%s is declared here.", f.Name)
		return nil
	}
	if e == nil {
		e = use(formula, formula.Body.Span, owner)
	}
	return []*Stmt{store(f, owner, e)}
}

// newCharacter checks new KIND NAME field=….
func (p *planner) newCharacter(cmd *lang.Command) {
	var words []lang.Name
	args := cmd.Settings
	for ; len(args) > 0 && args[0].Name.Key == "" && len(words) < 2; args = args[1:] {
		words = append(words, lang.Name{Key: value.Fold(args[0].Span.Text()), Span: args[0].Span})
	}
	if len(words) < 2 || len(p.Kinds) == 0 {
		hint := "This ruleset has no kinds of character."
		if len(p.Kinds) > 0 {
			hint = "Write it like: new " + p.Kinds[0].Name + " Mira"
		}
		p.errorf(cmd.Span, "`new` takes a kind and a name.").Try("%s", hint)
		return
	}
	k := p.kind(words[0])
	name := words[1]
	if k == nil || !p.mayBeCalled(name) {
		return
	}
	p.plan.Made = value.NewCharacter(name.String(), k.Name, p.plan.Slots)
	p.plan.Slots += k.Slots()
	self := p.refer(p.plan.Made, p.plan.Span)
	s := &scope{typed: true, kind: k, self: self}
	given := map[*Field]*Expr{}
	for _, arg := range args {
		if f := p.fieldSet(arg, k); f != nil && given[f] != nil {
			p.errorf(arg.Name.Span, "%s is given twice.", f.Name).Try("Leave one out.")
		} else if f != nil {
			given[f] = p.conformField(p.argument(arg.Value, f.Entry(), s), f)
		}
	}
	for _, f := range k.Fields {
		p.plan.Body = append(p.plan.Body, p.initialise(f, self, given[f])...)
	}
}

// Slots is how many a character of the kind takes. One with no fields still
// takes one, so that no two characters start at the same place.
func (k *Kind) Slots() int { return max(len(k.Fields), 1) }

func (p *planner) mayBeCalled(name lang.Name) bool {
	what, _ := p.meaning(name.Key, &scope{})
	switch err := lang.CheckName(name); {
	case err != nil:
		p.errs.Add(err)
		return false
	case p.character(name.Key) != nil:
		p.errorf(name.Span, "There is already someone called %s.", p.character(name.Key).Name).
			Try("Choose another name, or change them with: set %s.FIELD = …", name)
		return false
	case slices.Contains(p.Verbs, name.Key):
		what = "a command"
	case p.actions[name.Key] != nil:
		what = "an action"
	case slices.ContainsFunc(p.Kinds, func(k *Kind) bool { return k.members[name.Key] != global{} }):
		what = "a field or a value"
	}
	if what != "" {
		p.errorf(name.Span, "%s is already %s, so it cannot be a character's name.", name, what).Try("Choose another.")
	}
	return what == ""
}

// Complete plans to give every field that has no value its default: the
// rulings', the world's if withWorld is set, and those of these characters.
func (r *Ruleset) Complete(stage Stage, withWorld bool, characters ...*value.Character) (*Plan, error) {
	if !withWorld {
		stage.State = slices.Clone(stage.State)
		for _, f := range r.World.Fields {
			stage.State[f.Slot] = value.None
		}
	}
	return r.plan(stage, lang.Span{}, func(p *planner) {
		for _, who := range characters {
			for _, f := range r.Kind(who.Kind).Fields {
				if p.State[who.Slot(f.Slot)] == nil {
					p.plan.Body = append(p.plan.Body, p.initialise(f, p.refer(who, lang.Span{}), nil)...)
				}
			}
		}
	})
}

// Derived plans to work out a character's values that need no dice or arguments.
func (r *Ruleset) Derived(stage Stage, who *value.Character) (*Plan, error) {
	return r.plan(stage, lang.Span{}, func(p *planner) {
		self := p.involve(who, lang.Span{})
		for _, v := range r.Kind(who.Kind).Values {
			if v.Decl.Params != nil {
				continue
			}
			if e := p.callValue(v, self, nil, v.Decl.Name.Span); !e.Random {
				p.plan.Results = append(p.plan.Results, Result{Text: v.Name, Expr: e})
			}
		}
	})
}
