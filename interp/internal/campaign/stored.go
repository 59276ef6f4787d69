package campaign

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// A stored value is one as a campaign file has it: by name, so that it means
// something without any ruleset. The zero stored is no value at all.
type stored struct {
	sort  sort
	text  string   // a number's digits, yes or no, a text, or a row's or character's name
	of    string   // the table or the kind
	items []stored // of a list
	rows  members  // of a list with an item for each row
}

type sort uint8

const (
	absent sort = iota
	isNone
	isYesNo
	isNumber
	isPercent
	isText
	isRow
	isCharacter
	isStandIn
	isList
	isPer
)

// A tag has the names under which a value that is written as an object gives its parts.
type tag struct{ text, of, rows string }

var tags = map[sort]tag{
	isNumber:    {text: "number"},
	isPercent:   {text: "percent"},
	isRow:       {text: "row", of: "table"},
	isCharacter: {text: "character", of: "kind"},
	isStandIn:   {of: "stand_in"},
	isPer:       {of: "per", rows: "rows"},
}

// members are a JSON object that keeps its order.
type members []member

type member struct {
	name  string
	value stored
}

// store writes a value by name.
func (g Game) store(v value.Value) stored {
	switch v := v.(type) {
	case nil:
		return stored{}
	case value.Bool:
		return stored{sort: isYesNo, text: v.String()}
	case *value.Number:
		return stored{sort: isNumber, text: v.Num.String()}
	case *value.Percent:
		return stored{sort: isPercent, text: v.Points.String()}
	case *value.Text:
		return stored{sort: isText, text: v.String()}
	case *value.Row:
		return stored{sort: isRow, text: v.Name, of: v.Table.Name}
	case *value.Character:
		if v == g.Rules.Kind(v.Kind).StandIn {
			return stored{sort: isStandIn, of: v.Kind}
		}
		return stored{sort: isCharacter, text: v.Name, of: v.Kind}
	case *value.List:
		if v.Per != nil {
			s := stored{sort: isPer, of: v.Per.Name, rows: make(members, len(v.Items))}
			for i, item := range v.Items {
				s.rows[i] = member{v.Per.Rows[i].Name, g.store(item)}
			}
			return s
		}
		return stored{sort: isList, items: lang.Each(v.Items, g.store)}
	}
	return stored{sort: isNone}
}

func (s stored) isAbsent() bool { return s.sort == absent }

// same ignores the order of rows, which follows the table's.
func (s stored) same(other stored) bool {
	byName := func(a, b member) int { return strings.Compare(a.name, b.name) }
	sorted := func(rows members) members { return slices.SortedFunc(slices.Values(rows), byName) }
	sameRow := func(a, b member) bool { return a.name == b.name && a.value.same(b.value) }
	return s.sort == other.sort && s.text == other.text && s.of == other.of && len(s.rows) == len(other.rows) &&
		slices.EqualFunc(s.items, other.items, stored.same) &&
		slices.EqualFunc(sorted(s.rows), sorted(other.rows), sameRow)
}

// String is for notes, so it cuts a long value short.
func (s stored) String() string {
	const mostItems, longest = 8, 60
	switch s.sort {
	case isNone:
		return "none"
	case isPercent:
		return value.Clip(s.text, longest) + "%"
	case isText:
		return `"` + value.Clip(s.text, longest) + `"`
	case isStandIn:
		return "the stand-in " + value.Clip(s.of, longest)
	case isList, isPer:
		parts := lang.Each(s.items[:min(len(s.items), mostItems)], stored.String)
		for _, row := range s.rows[:min(len(s.rows), mostItems)] {
			parts = append(parts, row.name+": "+row.value.String())
		}
		if len(s.items)+len(s.rows) > mostItems {
			parts = append(parts, "…")
		}
		return "[" + value.Clip(strings.Join(parts, ", "), 2*longest) + "]"
	}
	return value.Clip(s.text, longest)
}
