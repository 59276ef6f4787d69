package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/stdlib/value"
)

func tellPlay(d document, play *answer.Play) {
	switch len(play.Acts) {
	case 0:
		d.line(plain, "Nothing was done.")
	case 1:
		tellAct(d, &play.Acts[0])
	default:
		tellActs(d, play)
	}
}

func tellAct(d document, act *answer.Act) {
	d.line(strong, act.Title)
	d.nest(func() {
		if act.Refused != "" {
			d.line(wary, "Refused: "+act.Refused)
			return
		}
		var workings table
		untold := slices.Clone(act.Rolls)
		for _, w := range act.Workings {
			tells := func(r answer.Rolled) bool { return r.Dice+" → "+r.Shown() == w.String() }
			if at := slices.IndexFunc(untold, tells); at >= 0 {
				untold = slices.Delete(untold, at, at+1)
			}
			workings.add(cell{text: w.Name}, cell{text: w.String()})
		}
		d.table(workings)
		d.line(strong, results(act.Results)...)
		for _, said := range act.Said {
			d.line(spoken, said)
		}
		tellChanges(d, act.Changes, act.Actor)
		d.line(faint, ledBy("rolled ", answer.TellRolls(untold))...)
	})
}

// results leaves out what is 0 or none, unless there is nothing else.
func results(all []answer.Named) []string {
	shown := slices.DeleteFunc(slices.Clone(all), func(n answer.Named) bool { return figure.IsNothing(n.Value) })
	if len(shown) == 0 {
		shown = all
	}
	return lang.Each(shown, answer.Named.String)
}

func tellActs(d document, play *answer.Play) {
	actor := soleActor(play.Acts)
	for _, act := range play.Beats() {
		d.line(faint, act.Lapse)
		title := act.Title
		if actor == "" && act.Actor != "" {
			title = act.Actor + " " + title
		}
		title = strconv.Itoa(act.Number) + ". " + title
		if act.Refused != "" {
			d.line(wary, title, "refused: "+act.Refused)
			continue
		}
		d.line(plain, append([]string{title}, results(act.Results)...)...)
		d.nest(func() { d.line(spoken, strings.Join(act.Said, " ")) })
	}
	d.gap()
	isTold := slices.ContainsFunc(play.Acts, func(act answer.Act) bool { return act.Refused == play.Refused })
	if play.Refused != "" && !isTold {
		d.line(wary, "Refused along the way: "+play.Refused)
	}
	d.line(strong, ledBy("In all: ", results(play.Totals))...)
	tellChanges(d, play.Changes, actor)
}

// soleActor returns who acted, or "" if several did.
func soleActor(acts []answer.Act) (actor string) {
	for _, act := range acts {
		actor = cmp.Or(actor, act.Actor)
		if act.Actor != "" && act.Actor != actor {
			return ""
		}
	}
	return actor
}

func tellRoll(d document, roll *answer.Roll) {
	text := roll.Value.String()
	if n, ok := roll.Value.(*value.Number); ok && !n.IsWhole() {
		if _, ends := n.Rat().FloatPrec(); ends {
			text += " = " + figure.Decimal(n.Num)
		} else {
			text += " ≈ " + figure.Large(n.Rat(), 6)
		}
	}
	d.line(strong, text)
	d.nest(func() {
		d.table(fieldTable(roll.Cells))
		d.line(faint, ledBy("rolled ", answer.TellRolls(roll.Rolls))...)
	})
}

// tellChanges names the owner of each field that is not the actor's.
func tellChanges(d document, changes []answer.Change, actor string) {
	var t table
	for _, change := range changes {
		name := change.Field
		if change.Owner != "" && change.Owner != actor {
			name = change.Owner + "." + name
		}
		t.add(cell{text: name}, cell{text: change.Difference()})
	}
	d.table(t)
}
