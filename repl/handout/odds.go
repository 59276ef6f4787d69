package handout

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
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
func (o *oracle) odds(ctx context.Context, a *lang.Decl) (notes []string, charts []Chart) {
	if len(linesOf(a, lang.Gives)) == 0 {
		return nil, nil
	}
	none := func(why string) ([]string, []Chart) { return []string{"No odds are shown, as " + why}, nil }
	commands, missing := o.question(a)
	if missing != "" {
		return none("they depend on the choice of " + spaced(missing) + ".")
	}
	o.commands += len(commands)
	if o.commands > mostCommands {
		return none("a handout has room for only so many. Ask for them with: odds " + a.Name.String())
	}
	session := interp.NewSession(o.rules, o.options)
	var reply *answer.Answer
	for _, command := range commands {
		var err error
		reply, err = session.Exec(ctx, command)
		if err != nil {
			return none("they could not be worked out. To see why, try: " + strings.Join(commands, "; "))
		}
	}
	if len(reply.Odds.Cases) > mostCases {
		return none("there are too many choices to list.")
	}
	charts, notes = chartsOf(reply.Odds)
	return append([]string{o.terms(a, reply)}, notes...), charts
}

// question returns the commands that try every choice which has no default,
// or else the name of one whose choices cannot be listed.
func (o *oracle) question(a *lang.Decl) (commands []string, missing string) {
	ask := "odds " + a.Name.String()
	for i, p := range linesOf(a, lang.Takes) {
		switch in := p.In; {
		case p.Expr != nil:
		case o.named(lang.Kind, p.In) != nil:
			other := fmt.Sprintf("Another_%d", i)
			commands = append(commands, "new "+p.In.String()+" "+other, "as default")
			ask += " " + p.Name.String() + "=" + other
		case in == nil || p.Of.Key != "" || in.Form == lang.Range && (in.Args[0] == nil || in.Args[1] == nil):
			return nil, p.Name.String()
		default:
			ask += " " + p.Name.String() + "=(" + in.String() + ")"
		}
	}
	return append(commands, ask), ""
}

// terms says whose odds they are, and on what footing.
func (o *oracle) terms(a *lang.Decl, reply *answer.Answer) string {
	text := "These odds are for a fresh game"
	if a.Owner.Key != "" {
		text = "These odds are for a new " + spaced(a.Owner.String())
		if fields := o.standIn(o.named(lang.Kind, &lang.Expr{Form: lang.Word, Text: a.Owner.Key})); fields != nil {
			text += " (" + strings.Join(fields, ", ") + ")"
		}
	}
	var given []string
	for _, p := range linesOf(a, lang.Takes) {
		if p.Expr == nil && o.named(lang.Kind, p.In) != nil {
			given = append(given, "another new "+spaced(p.In.String())+" as the "+spaced(p.Name.String()))
		} else if p.Expr != nil && p.Expr.Form == lang.Literal && p.Expr.Value != value.Yes && p.Expr.Value != value.No {
			given = append(given, spaced(p.Name.String())+" "+aloud(p.Expr))
		}
	}
	if len(linesOf(a, lang.Takes)) > 0 {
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
func (o *oracle) standIn(k *lang.Decl) (fields []string) {
	set := map[string]*lang.Expr{}
	for _, d := range declared(o.rules.Syntax(), lang.Default) {
		if d.Name.Key == k.Name.Key {
			for _, setting := range d.Settings {
				set[setting.Name.Key] = setting.Value
			}
		}
	}
	for _, line := range k.Lines {
		switch e := set[line.Name.Key]; {
		case o.named(lang.Table, e) != nil:
			fields = append(fields, spaced(line.Name.String())+": all "+spaced(e.Text))
		case e != nil:
			fields = append(fields, spaced(line.Name.String())+" "+aloud(e))
		case line.Expr != nil && line.Expr.Form == lang.Literal:
			fields = append(fields, spaced(line.Name.String())+" "+aloud(line.Expr))
		}
	}
	return fields
}

// named returns the declaration that a word names, or nil.
func (o *oracle) named(keyword lang.Keyword, word *lang.Expr) *lang.Decl {
	for _, d := range declared(o.rules.Syntax(), keyword) {
		if word.IsWord(d.Name.Key) {
			return d
		}
	}
	return nil
}
