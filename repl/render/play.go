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

func (d prose) act(act *answer.Act) {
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
		d.changes(act.Changes, act.Actor)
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

func (d prose) acts(play *answer.Play) {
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
	d.changes(play.Changes, actor)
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

func (d prose) roll(roll *answer.Roll) {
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

// changes names the owner of each field that is not the actor's.
func (d prose) changes(changes []answer.Change, actor string) {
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

// sheets gives each kind a table, or a sheet if there is only one of it.
func (d prose) sheets(sheets []answer.Sheet) {
	var kinds []string
	party := map[string][]answer.Sheet{}
	for _, sheet := range sheets {
		if party[sheet.Kind] == nil {
			kinds = append(kinds, sheet.Kind)
		}
		party[sheet.Kind] = append(party[sheet.Kind], sheet)
	}
	for _, kind := range kinds {
		d.gap()
		if members := party[kind]; len(members) > 1 {
			d.party(members)
		} else {
			d.sheet(members[0], len(sheets) > 1)
		}
	}
}

func (d prose) sheet(sheet answer.Sheet, amongOthers bool) {
	title := cmp.Or(sheet.Name, "world")
	if sheet.Kind != "" && !strings.HasSuffix(title, " "+sheet.Kind) {
		title += ", " + sheet.Kind
	}
	if sheet.Current && amongOthers {
		title += " (acting)"
	}
	d.line(strong, title)
	d.nest(func() {
		d.table(fieldTable(sheet.Fields))
		d.line(plain, ledBy("Worked out: ", lang.Each(sheet.Derived, answer.Named.String))...)
	})
}

func fieldTable(fields []answer.Named) table {
	row := func(field answer.Named) []cell { return []cell{{text: field.Name}, {text: fieldText(field.Value)}} }
	return table{rows: lang.Each(fields, row)}
}

// fieldText writes a list without its brackets, and a list by rows without the rows that have nothing.
func fieldText(v value.Value) string {
	list, isList := v.(*value.List)
	if !isList {
		return v.String()
	}
	var parts []string
	for i, item := range list.Items {
		if list.Per == nil {
			parts = append(parts, item.String())
		} else if !figure.IsNothing(item) && item != value.No && !value.Same(item, value.Empty) {
			parts = append(parts, list.Per.Rows[i].Name+": "+item.String())
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "–")
}

func (d prose) party(party []answer.Sheet) {
	const longestList = 24
	t := table{header: []string{party[0].Kind}}
	for _, sheet := range party {
		row := []cell{{text: sheet.Name + standing(sheet), look: strong}}
		for _, field := range sheet.Fields {
			at := 1 + slices.Index(t.header[1:], field.Name)
			if at == 0 {
				at = len(t.header)
				t.header = append(t.header, field.Name)
			}
			row = append(row, make([]cell, max(at+1-len(row), 0))...)
			row[at] = valueCell(field.Value)
			row[at].text = fieldText(field.Value)
			if list, ok := field.Value.(*value.List); ok && list.Per == nil && widthOf(row[at].text) > longestList {
				row[at].text = "(" + count(len(list.Items), "item") + ")"
			}
		}
		t.add(row...)
	}
	d.table(t)
}

// standing is all that a party's table says of derived values: those that are yes, as in " (acting, dead)".
func standing(sheet answer.Sheet) string {
	var words []string
	if sheet.Current {
		words = append(words, "acting")
	}
	for _, derived := range sheet.Derived {
		if derived.Value == value.Yes {
			words = append(words, derived.Name)
		}
	}
	if words == nil {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}

func valueCell(v value.Value) cell {
	_, _, isAmount := value.Amount(v)
	return cell{text: figure.Short(v), number: isAmount}
}
