package interp

import (
	"context"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib/value"
)

// No guess at a command suits every ruleset, so each example is first tried on a copy of the game.

// Trying is limited, so that help is quick whatever the rules.
const (
	mostTrials  = 8
	trialBudget = 0.004
)

func (s *Session) scratch() *Session {
	scratch := NewSession(s.rules, Options{Seed: new(uint64), Budget: trialBudget})
	scratch.game = s.game
	return scratch
}

// attempt returns nil if the command fails.
func (s *Session) attempt(command string) *answer.Answer {
	a, _ := s.Exec(context.Background(), command)
	return a
}

// firstWorking returns the first command that works, preferring one that the rules allow, or "".
func (s *Session) firstWorking(commands ...string) (refused string) {
	for _, command := range commands[:min(len(commands), mostTrials)] {
		switch a := s.scratch().attempt(command); {
		case a == nil:
		case a.Play == nil || a.Play.Refused == "":
			return command
		case refused == "":
			refused = command
		}
	}
	return refused
}

// workingStep is firstWorking for steps, which it returns without a verb.
func (s *Session) workingStep(steps ...string) string {
	return strings.TrimPrefix(s.firstWorking(each(steps, func(step string) string { return "try " + step })...), "try ")
}

func (s *Session) stepOf(actions ...*check.Action) string {
	var steps []string
	for _, action := range actions[:min(len(actions), mostTrials)] {
		step, kind := action.Example(), targetOf(action)
		isOther := func(who *value.Character) bool { return who != s.game.Current && who.Kind == kind }
		if i := slices.IndexFunc(s.game.Characters, isOther); i >= 0 {
			step = strings.Replace(step, "default", s.game.Characters[i].Name, 1)
		}
		if steps = append(steps, step); s.game.Current != nil && action.Kind != nil {
			steps = append(steps, "default "+step) // whoever acts may be of another kind
		}
	}
	return s.workingStep(steps...)
}

// targetOf returns the kind of character that an action must be given, or "".
func targetOf(action *check.Action) string {
	for _, p := range action.Params {
		if p.Type.Base == check.Character && p.Default == nil {
			return p.Type.Kind.Name
		}
	}
	return ""
}

// played returns a step as a command.
func played(step string) string {
	if first, _, _ := strings.Cut(step, " "); slices.Contains(lang.Verbs, value.Fold(first)) {
		return "do " + step
	}
	return step
}

// withOdds returns a step, to play and to ask about.
func (s *Session) withOdds(step string) []string {
	if step == "" {
		return nil
	}
	return []string{played(step), s.firstWorking("odds " + step)}
}

// examples returns at least one thing to type that uses an entry.
func (s *Session) examples(e entry) []string {
	var list []string
	switch keyword := e.head().Keyword; {
	case e.row != nil:
		list = s.rowExamples(e.row)
	case e.field != nil:
		list = s.fieldExamples(e)
	case keyword == lang.Table:
		list = []string{s.tableExample(s.game.Rules.Table(e.name))}
	case keyword == lang.Value:
		call := e.name
		if n := len(e.decl.Params); n > 0 {
			call += "(" + strings.Join(slices.Repeat([]string{"3"}, n), ", ") + ")"
		}
		list = []string{s.firstWorking(call, "default."+call)}
	case keyword == lang.Kind:
		list = []string{s.firstWorking(each([]string{"Mira", "Bram", "Odo", "Wren"}, func(name string) string { return "new " + e.name + " " + name })...)}
	case keyword == lang.World:
		list = []string{s.firstWorking("show world")}
	default:
		list = s.actionExamples(e)
	}
	if list = slices.DeleteFunc(list, func(command string) bool { return command == "" }); len(list) == 0 {
		return []string{"rules " + e.name}
	}
	return list
}

func (s *Session) actionExamples(e entry) []string {
	action := s.game.Rules.Action(e.decl.Name.Key)
	if kind := targetOf(action); kind != "" && len(s.game.Characters) == 0 {
		scratch, cast := s.scratch(), []string{"new " + kind + " Bram", "new " + kind + " Mira"}
		if scratch.attempt(cast[0]) != nil && scratch.attempt(cast[1]) != nil {
			return append(cast, scratch.actionExamples(e)...)
		}
	}
	step := s.stepOf(action)
	switch {
	case step == "" || e.line == nil:
		return s.withOdds(step)
	case e.line.Keyword == lang.Takes && e.line.Expr != nil:
		given := each(guesses(action.Result(e.name).Type, e.line.In), func(guess string) string { return step + " " + e.name + "=" + guess })
		return s.withOdds(s.workingStep(append(given, step)...))
	case e.line.Keyword == lang.Rule && e.isResult():
		return []string{s.firstWorking("odds "+e.name+" after "+step, "try "+step)}
	}
	return []string{"try " + step}
}

func (s *Session) rowExamples(row *value.Row) []string {
	var steps []string
	for _, action := range s.game.Rules.Actions {
		for _, p := range action.Params {
			if p.Type.Base != check.Row || p.Type.Table.Table != row.Table {
				continue
			}
			name, rest, _ := strings.Cut(action.Example(), " ")
			if p.Default == nil {
				rest = strings.Replace(rest, strings.ToLower(row.Table.Rows[0].Name), spoken(row.Name), 1)
			} else {
				rest += " " + p.Name + "=" + spoken(row.Name)
			}
			steps = append(steps, name+" "+strings.TrimSpace(rest))
		}
	}
	if step := s.workingStep(steps...); step != "" {
		return s.withOdds(step)
	}
	return []string{s.firstWorking(row.Table.Name + "[" + lang.Quote(row.Name) + "]")}
}

func (s *Session) tableExample(table *check.Table) string {
	var commands []string
	if table.Decl.Header[0].Expr != nil {
		commands = append(commands, "roll "+table.Name)
	}
	if len(table.Rows) > 0 {
		commands = append(commands, table.Name+"["+lang.Quote(table.Rows[0].Name)+"]", table.Name+"[1]")
	}
	return s.firstWorking(commands...)
}

func (s *Session) fieldExamples(e entry) []string {
	var sets []string
	for _, guess := range guesses(e.field.Type, e.domain()) {
		sets = append(sets, "set "+e.name+" = "+guess)
	}
	if e.field.Ruling {
		return []string{s.firstWorking(sets...)}
	}
	return []string{s.firstWorking(e.name, "default."+e.name), s.firstWorking(sets...)}
}

// guesses are values that may suit a field or a parameter. The first of a list is usually its default, so it comes last.
func guesses(t check.Type, domain *lang.Expr) []string {
	choices := listed(domain)
	slices.Reverse(choices)
	switch {
	case choices != nil:
		return choices
	case t.Base == check.YesNo:
		return []string{"yes"}
	case t.Base == check.Number:
		return []string{"5", "2", "10", "1"}
	case t.Base == check.Percent:
		return []string{"10%"}
	case t.Base == check.Row && len(t.Table.Rows) > 0:
		return []string{spoken(t.Table.Rows[len(t.Table.Rows)-1].Name)}
	}
	return nil
}
