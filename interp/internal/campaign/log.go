package campaign

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/stdlib/value"
)

// An Entry is one change to a campaign.
type Entry struct {
	Command string   `json:"command"` // as it was typed
	Story   []string `json:"story"`   // what happened, a line for each action
}

// A Log is a campaign's story, and nil is one with no entries. It never changes,
// so all versions share their beginning, and a pointer names one point in the story.
type Log struct {
	entry         Entry
	encoded       string // once, so that saving a long story only copies it
	earlier       *Log
	length, bytes int
}

// With returns the log with one more entry.
func (l *Log) With(e Entry) *Log {
	encoded := e.encode()
	return &Log{e, encoded, l, l.Len() + 1, l.size() + len(encoded) + len(",\n    ")}
}

// Len is the number of entries.
func (l *Log) Len() int {
	if l == nil {
		return 0
	}
	return l.length
}

func (l *Log) size() int {
	if l == nil {
		return 0
	}
	return l.bytes
}

func (l *Log) last(n int) []*Log {
	links := make([]*Log, min(n, l.Len()))
	for i := range slices.Backward(links) {
		links[i] = l
		l = l.earlier
	}
	return links
}

// Story returns the lines of the last n entries, oldest first.
func (l *Log) Story(n int) (lines []string) {
	for _, link := range l.last(n) {
		lines = append(lines, link.entry.Story...)
	}
	return lines
}

// Tell writes the entry for a command that changed the game.
func Tell(a *answer.Answer) Entry {
	const longest = 2000
	var lines []string
	switch {
	case a.Play != nil:
		lines = tellPlay(a.Play)
	case a.Sheets != nil:
		who := a.Sheets[0]
		lines = []string{sentences(fmt.Sprintf("%s joins, a new %s%s", who.Name, who.Kind, led(": ", pairs(who.Fields))))}
	case a.Changes != nil:
		lines = []string{sentences("Set by hand: " + tellChanges(a.Changes))}
	case a.Command != "set":
		lines = slices.Clone(a.Notes)
	}
	for i := range lines {
		lines[i] = value.Clip(lines[i], longest)
	}
	return Entry{value.Clip(a.Typed, longest), lines}
}

func tellPlay(play *answer.Play) (lines []string) {
	for i, act := range play.Acts {
		if i == len(play.Acts)-1 && play.Skipped > 0 {
			lines = append(lines, fmt.Sprintf("… and %d more, and last:", play.Skipped))
		}
		title := act.Title
		if act.Actor != "" {
			title = act.Actor + ": " + title
		}
		if act.Refused != "" {
			lines = append(lines, sentences(title, "Refused: "+act.Refused))
			continue
		}
		said := ""
		if len(act.Said) > 0 {
			said = "“" + strings.Join(act.Said, " ") + "”"
		}
		lines = append(lines, sentences(title, led("Rolled ", tellRolls(act.Rolls)), led("Result: ", pairs(act.Results)), said, tellChanges(act.Changes)))
	}
	if all := sentences(pairs(play.Totals), tellChanges(play.Changes)); all != "" {
		lines = append(lines, "In all: "+all)
	}
	return lines
}

func tellRolls(rolls []answer.Rolled) string {
	const mostRolls, mostFaces = 12, 30
	var parts []string
	for _, roll := range rolls[:min(len(rolls), mostRolls)] {
		faces := strings.Trim(fmt.Sprint(roll.Faces[:min(len(roll.Faces), mostFaces)]), "[]")
		if len(roll.Faces) > mostFaces {
			faces += " …"
		}
		parts = append(parts, roll.Dice+" ("+faces+")")
	}
	if len(rolls) > mostRolls {
		parts = append(parts, fmt.Sprintf("and %d more", len(rolls)-mostRolls))
	}
	return strings.Join(parts, ", ")
}

// pairs leaves out what would only pad a recap: none, 0 and empty lists.
func pairs(list []answer.Named) string {
	const longest = 200
	var parts []string
	for _, n := range list {
		isPadding := n.Value == value.None || value.Same(n.Value, value.Empty) || len(list) > 1 && value.Same(n.Value, value.Int(0))
		if !isPadding {
			parts = append(parts, n.Name+" "+value.Clip(n.Value.String(), longest))
		}
	}
	return strings.Join(parts, ", ")
}

func tellChanges(changes []answer.Change) string {
	var parts []string
	for _, c := range changes {
		owner := cmp.Or(map[string]string{"world": "The world's ", "ruling": "The ruling "}[c.Owner], c.Owner+"'s ")
		from, wasList := c.From.(*value.List)
		to, isList := c.To.(*value.List)
		if !wasList || !isList || from.Per != to.Per || to.Per == nil {
			parts = append(parts, owner+c.Field+" "+tellChange(c.From, c.To))
			continue
		}
		for i, row := range to.Per.Rows {
			if !value.Same(from.Items[i], to.Items[i]) {
				parts = append(parts, owner+c.Field+"["+row.Name+"] "+tellChange(from.Items[i], to.Items[i]))
			}
		}
	}
	return strings.Join(parts, "; ")
}

// tellChange gives, of a list that grew or shrank in one place, only that part.
func tellChange(from, to value.Value) string {
	before, wasList := from.(*value.List)
	after, isList := to.(*value.List)
	if wasList && isList {
		cut := spliceOf(before.Items, after.Items, value.Same)
		switch lost := before.Items[cut.head : len(before.Items)-cut.tail]; {
		case len(lost) == 0:
			return "gains " + value.Quote(value.NewList(cut.middle))
		case len(cut.middle) == 0:
			return "loses " + value.Quote(value.NewList(lost))
		}
	}
	return value.Quote(from) + " → " + value.Quote(to)
}

func led(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

// sentences joins the parts that are not empty, each with its full stop.
func sentences(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	for i, part := range parts {
		if strings.TrimRight(part, ".!?”") == part {
			parts[i] += "."
		}
	}
	return strings.Join(parts, " ")
}
