package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/houserule/houserule/interp/answer"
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
			if at := slices.IndexFunc(untold, func(r answer.Rolled) bool { return r.Dice+" → "+faces(r.Faces) == working(w) }); at >= 0 {
				untold = slices.Delete(untold, at, at+1)
			}
			workings.add(cell{text: w.Name}, cell{text: working(w)})
		}
		d.table(workings)
		d.line(strong, results(act.Results)...)
		for _, said := range act.Said {
			d.line(spoken, said)
		}
		tellChanges(d, act.Changes, act.Actor)
		tellRolls(d, untold)
	})
}

func working(w answer.Working) string {
	if w.Value == nil || w.Filled == w.Value.String() {
		return w.Filled
	}
	return w.Filled + " → " + w.Value.String()
}

// results leaves out what is 0 or none, unless there is nothing else.
func results(all []answer.Named) []string {
	shown := slices.DeleteFunc(slices.Clone(all), func(n answer.Named) bool { return figure.IsNothing(n.Value) })
	if len(shown) == 0 {
		shown = all
	}
	return pairs(shown, " ")
}

func tellActs(d document, play *answer.Play) {
	actor := soleActor(play.Acts)
	for i := range play.Acts {
		act := &play.Acts[i]
		if i == len(play.Acts)-1 && play.Skipped > 0 {
			d.line(faint, fmt.Sprintf("… and %d more, and last:", play.Skipped))
		}
		title := act.Title
		if actor == "" && act.Actor != "" {
			title = act.Actor + " " + title
		}
		title = strconv.Itoa(actNumber(play, i)) + ". " + title
		if act.Refused != "" {
			d.line(wary, title, "refused: "+act.Refused)
			continue
		}
		d.line(plain, append([]string{title}, results(act.Results)...)...)
		d.nest(func() { d.line(spoken, strings.Join(act.Said, " ")) })
	}
	d.gap()
	if play.Refused != "" && !slices.ContainsFunc(play.Acts, func(act answer.Act) bool { return act.Refused == play.Refused }) {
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

// actNumber counts from 1, allowing for the acts that were skipped before the last.
func actNumber(play *answer.Play, i int) int {
	if i == len(play.Acts)-1 {
		i += play.Skipped
	}
	return i + 1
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
		tellRolls(d, roll.Rolls)
	})
}

func tellRolls(d document, rolled []answer.Rolled) {
	d.line(faint, ledBy("rolled ", rolls(rolled))...)
}

// rolls writes "3d6: 2 5 6" for each roll, as far as anyone would read.
func rolls(rolled []answer.Rolled) []string {
	const mostRolls, mostFaces = 12, 30
	var phrases []string
	for _, roll := range rolled[:min(len(rolled), mostRolls)] {
		text := roll.Dice + ": " + faces(roll.Faces[:min(len(roll.Faces), mostFaces)])
		if more := len(roll.Faces) - mostFaces; more > 0 {
			text += fmt.Sprintf(" and %d more", more)
		}
		phrases = append(phrases, text)
	}
	if more := len(rolled) - mostRolls; more > 0 {
		phrases = append(phrases, "and "+count(more, "more roll"))
	}
	return phrases
}

func faces(list []int64) string { return strings.Trim(fmt.Sprint(list), "[]") }

// tellChanges names the owner of each field that is not the actor's.
func tellChanges(d document, changes []answer.Change, actor string) {
	var t table
	for _, change := range changes {
		name := change.Field
		if change.Owner != "" && change.Owner != actor {
			name = change.Owner + "." + name
		}
		t.add(cell{text: name}, cell{text: difference(change.From, change.To)})
	}
	d.table(t)
}

func difference(from, to value.Value) string {
	if from == nil {
		return to.String()
	}
	before, wasList := from.(*value.List)
	after, isList := to.(*value.List)
	var parts []string
	switch {
	case !wasList || !isList:
	case after.Per != nil && before.Per == after.Per:
		for i, row := range after.Per.Rows {
			if !value.Same(before.Items[i], after.Items[i]) {
				parts = append(parts, row.Name+": "+difference(before.Items[i], after.Items[i]))
			}
		}
	case !figure.AllAmounts(before.Items) || !figure.AllAmounts(after.Items): // in a list of numbers, places matter
		if added := without(after, before); added != "" {
			parts = append(parts, "gains "+added)
		}
		if removed := without(before, after); removed != "" {
			parts = append(parts, "loses "+removed)
		}
	}
	if parts == nil {
		return from.String() + " → " + to.String()
	}
	return strings.Join(parts, "; ")
}

// without lists the items that are left when each of other's has cancelled one.
func without(list, other *value.List) string {
	spare := map[string]int{}
	for _, item := range other.Items {
		spare[item.String()]++
	}
	var left []string
	for _, item := range list.Items {
		name := item.String()
		spare[name]--
		if spare[name] < 0 {
			left = append(left, name)
		}
	}
	return strings.Join(left, ", ")
}
