package campaign

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/houserule/houserule/stdlib/value"
)

// A stored value is one as a campaign file has it: by name, so that it means
// something without any ruleset. The zero stored is no value at all.
type stored struct {
	sort  sort
	text  string   // a number's digits, yes or no, a text, or a row's or character's name
	of    string   // the table or the kind
	items []stored // of a list
	rows  entries  // of a list with an item for each row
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

// entries are a JSON object that keeps its order.
type entries []entry

type entry struct {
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
			s := stored{sort: isPer, of: v.Per.Name, rows: make(entries, len(v.Items))}
			for i, item := range v.Items {
				s.rows[i] = entry{v.Per.Rows[i].Name, g.store(item)}
			}
			return s
		}
		s := stored{sort: isList, items: make([]stored, len(v.Items))}
		for i, item := range v.Items {
			s.items[i] = g.store(item)
		}
		return s
	}
	return stored{sort: isNone}
}

func (s stored) isAbsent() bool { return s.sort == absent }

// same ignores the order of rows, which follows the table's.
func (s stored) same(other stored) bool {
	byName := func(rows entries) entries {
		return slices.SortedFunc(slices.Values(rows), func(a, b entry) int { return strings.Compare(a.name, b.name) })
	}
	return s.sort == other.sort && s.text == other.text && s.of == other.of && len(s.rows) == len(other.rows) &&
		slices.EqualFunc(s.items, other.items, stored.same) &&
		slices.EqualFunc(byName(s.rows), byName(other.rows), func(a, b entry) bool { return a.name == b.name && a.value.same(b.value) })
}

// String is for notes, so it cuts a long value short.
func (s stored) String() string {
	const mostItems, longest = 8, 60
	var parts []string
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
		for _, item := range s.items[:min(len(s.items), mostItems)] {
			parts = append(parts, item.String())
		}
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

// A writer builds JSON that reads well: with spaces, and with < and & as they are.
type writer struct{ bytes.Buffer }

func (w *writer) quote(text string) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes, and a buffer always grows
	w.Truncate(w.Len() - 1)  // its newline
}

// tagged writes an object of texts, given each name and then its text.
func (w *writer) tagged(pairs ...string) {
	w.WriteByte('{')
	for i := 0; i < len(pairs); i += 2 {
		w.key(i, pairs[i])
		w.quote(pairs[i+1])
	}
	w.WriteByte('}')
}

func (w *writer) comma(i int) {
	if i > 0 {
		w.WriteString(", ")
	}
}

func (w *writer) key(i int, name string) {
	w.comma(i)
	w.quote(name)
	w.WriteString(": ")
}

func (w *writer) value(s stored) {
	switch s.sort {
	case absent, isNone:
		w.WriteString("null")
	case isYesNo:
		if s.text == value.Yes.String() {
			w.WriteString("true")
		} else {
			w.WriteString("false")
		}
	case isNumber:
		// Other programs read a JSON number as a float, which holds 15 digits for sure.
		if len(s.text) <= 15 && !strings.Contains(s.text, "/") {
			w.WriteString(s.text)
		} else {
			w.tagged("number", s.text)
		}
	case isPercent:
		w.tagged("percent", s.text)
	case isText:
		w.quote(s.text)
	case isRow:
		w.tagged("row", s.text, "table", s.of)
	case isCharacter:
		w.tagged("character", s.text, "kind", s.of)
	case isStandIn:
		w.tagged("stand_in", s.of)
	case isList:
		w.WriteByte('[')
		for i, item := range s.items {
			w.comma(i)
			w.value(item)
		}
		w.WriteByte(']')
	case isPer:
		w.WriteString(`{"per": `)
		w.quote(s.of)
		w.WriteString(`, "rows": {`)
		for i, row := range s.rows {
			w.key(i, row.name)
			w.value(row.value)
		}
		w.WriteString("}}")
	}
}
