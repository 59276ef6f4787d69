package handout

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib/spelling"
)

// All the questions of a handout share the work that one command may take.
const (
	mostCommands = 20
	mostCases    = 200
)

// An oracle asks for the odds of actions, within a limit.
type oracle struct {
	rules    *interp.Ruleset
	options  interp.Options
	commands int
}

func newOracle(rules *interp.Ruleset, options interp.Options) *oracle {
	options.Seed = cmp.Or(options.Seed, new(uint64(1))) // the same rules give the same handout
	options.Budget = cmp.Or(options.Budget, 1) / mostCommands
	return &oracle{rules: rules, options: options}
}

// odds returns charts of what an action gives, and notes on whose they are or why there are none.
func (o *oracle) odds(ctx context.Context, a *check.Action) (notes []string, charts []Chart) {
	if len(a.Gives) == 0 {
		return nil, nil
	}
	commands, missing := question(a)
	if missing != "" {
		return []string{"No odds are shown, as they depend on the choice of " + spaced(missing) + "."}, nil
	}
	if o.commands += len(commands); o.commands > mostCommands {
		return []string{"No odds are shown, as a handout has room for only so many. Ask for them with: odds " + a.Name}, nil
	}
	session := interp.NewSession(o.rules, o.options)
	var reply *answer.Answer
	for _, command := range commands {
		var err error
		if reply, err = session.Exec(ctx, command); err != nil {
			return []string{"No odds are shown, as they could not be worked out. To see why, try: " + strings.Join(commands, "; ")}, nil
		}
	}
	if len(reply.Odds.Cases) > mostCases {
		return []string{"No odds are shown, as there are too many choices to list."}, nil
	}
	charts, notes = chartsOf(reply.Odds)
	return append([]string{o.terms(a, reply)}, notes...), charts
}

// question returns the commands that try every choice which has no default,
// or else the name of one whose choices cannot be listed.
func question(a *check.Action) (commands []string, missing string) {
	ask := "odds " + a.Name
	for i, p := range a.Params {
		switch in := p.Line.In; {
		case p.Default != nil:
		case p.Type.Base == check.Character:
			other := fmt.Sprintf("Another_%d", i)
			commands = append(commands, "new "+p.Type.Kind.Name+" "+other, "as default")
			ask += " " + p.Name + "=" + other
		case in == nil || p.Type.Base == check.List || in.Form == lang.Range && (in.Args[0] == nil || in.Args[1] == nil):
			return nil, p.Name
		default:
			ask += " " + p.Name + "=(" + in.String() + ")"
		}
	}
	return append(commands, ask), ""
}

// terms says whose odds they are, and on what footing.
func (o *oracle) terms(a *check.Action, reply *answer.Answer) string {
	text := "These odds are for a fresh game"
	if a.Kind != nil {
		text = "These odds are for a new " + spaced(a.Kind.Name)
		if fields := o.standIn(a.Kind); fields != nil {
			text += " (" + strings.Join(fields, ", ") + ")"
		}
	}
	var given []string
	for _, p := range a.Params {
		if p.Default == nil && p.Type.Base == check.Character {
			given = append(given, "another new "+spaced(p.Type.Kind.Name)+" as the "+spaced(p.Name))
		} else if p.Default != nil && p.Line.Expr.Form == lang.Literal && p.Type.Base != check.YesNo {
			given = append(given, spaced(p.Name)+" "+aloud(p.Line.Expr))
		}
	}
	if len(a.Params) > 0 {
		given = append(given, "no other choice changed")
	}
	for _, ruling := range reply.Rulings {
		given = append(given, "the ruling on "+spaced(ruling.Name)+" as “"+ruling.Value.String()+"”")
	}
	if given != nil {
		text += ", with " + spelling.Join(given, "and")
	}
	return text + "."
}

// standIn lists the stand-in's plain numbers, and whatever its default line sets.
func (o *oracle) standIn(k *check.Kind) (fields []string) {
	set := map[string]*lang.Expr{}
	for _, d := range o.rules.Checked.File.Decls {
		if d.Keyword == lang.Default && d.Name.Key == k.Decl.Name.Key {
			for _, setting := range d.Settings {
				set[setting.Name.Key] = setting.Value
			}
		}
	}
	for _, line := range k.Decl.Lines {
		switch e := set[line.Name.Key]; {
		case e != nil && o.rules.Checked.Table(e.Text) != nil:
			fields = append(fields, spaced(line.Name.String())+": all "+spaced(e.Text))
		case e != nil:
			fields = append(fields, spaced(line.Name.String())+" "+aloud(e))
		case line.Expr != nil && line.Expr.Form == lang.Literal:
			fields = append(fields, spaced(line.Name.String())+" "+aloud(line.Expr))
		}
	}
	return fields
}
