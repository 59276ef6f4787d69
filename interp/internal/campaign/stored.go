package campaign

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/num"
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

// A flaw says what is wrong with a file, as a clause for the user to read.
type flaw string

func (f flaw) Error() string { return string(f) }

// A parser reads stored values from JSON whose syntax is known to be sound.
type parser struct{ *json.Decoder }

func newParser(data []byte) parser {
	p := parser{json.NewDecoder(bytes.NewReader(data))}
	p.UseNumber()
	return p
}

func (s *stored) UnmarshalJSON(data []byte) (err error) {
	*s, err = newParser(data).value(0)
	return err
}

func (list *members) UnmarshalJSON(data []byte) (err error) {
	*list, err = newParser(data).members(0)
	return err
}

// eachMember calls read at each value of an object whose { has been taken.
func (p parser) eachMember(read func(name string) error) error {
	seen := map[string]bool{}
	for p.More() {
		token, err := p.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		if seen[name] {
			return flaw(value.Clip(name, 30) + " is given twice")
		}
		seen[name] = true
		if err := read(name); err != nil {
			return err
		}
	}
	_, err := p.Token()
	return err
}

func (p parser) members(depth int) (members, error) {
	if token, _ := p.Token(); token != json.Delim('{') {
		return nil, flaw("fields, rulings and rows must be listed by name, between { and }")
	}
	list := members{}
	err := p.eachMember(func(name string) error {
		v, err := p.value(depth)
		list = append(list, member{name, v})
		return err
	})
	return list, err
}

func (p parser) value(depth int) (stored, error) {
	token, err := p.Token()
	if err != nil {
		return stored{}, err
	}
	if depth > stdlib.MaxNesting {
		return stored{}, flaw("its lists within lists are past the limit of 100 deep")
	}
	switch token := token.(type) {
	case bool:
		return stored{sort: isYesNo, text: value.Bool(token).String()}, nil
	case json.Number:
		return amount(isNumber, token.String())
	case string:
		return stored{sort: isText, text: token}, nil
	case json.Delim:
		if token == '{' {
			return p.tagged(depth)
		}
		list := stored{sort: isList}
		for p.More() {
			item, err := p.value(depth + 1)
			if err != nil {
				return stored{}, err
			}
			list.items = append(list.items, item)
		}
		_, err = p.Token()
		return list, err
	}
	return stored{sort: isNone}, nil
}

// tagged reads a value that is written as an object, whose names say what it is.
func (p parser) tagged(depth int) (stored, error) {
	const unknown = flaw("something between { and } is not a number, a percentage, a row, a character or a list by row")
	texts := map[string]string{}
	var rows members
	err := p.eachMember(func(name string) (err error) {
		if name == "rows" {
			texts[name] = ""
			rows, err = p.members(depth + 1)
			return err
		}
		token, _ := p.Token()
		text, ok := token.(string)
		if !ok {
			return unknown
		}
		texts[name] = text
		return nil
	})
	if err != nil {
		return stored{}, err
	}
	for sort, tag := range tags {
		switch {
		case !tag.fits(texts):
		case sort == isNumber || sort == isPercent:
			return amount(sort, texts[tag.text])
		default:
			return stored{sort: sort, text: texts[tag.text], of: texts[tag.of], rows: rows}, nil
		}
	}
	return stored{}, unknown
}

// fits reports whether an object has the tag's names and no others.
func (t tag) fits(object map[string]string) bool {
	spare := len(object)
	for _, name := range [...]string{t.text, t.of, t.rows} {
		if _, has := object[name]; has == (name == "") {
			return false
		} else if has {
			spare--
		}
	}
	return spare == 0
}

// amount reads a number or a percentage's points, and puts it in lowest terms.
func amount(sort sort, text string) (stored, error) {
	if strings.Count(text, "/") <= 1 {
		if n, ok := num.Parse(text); ok && !n.TooLong() {
			return stored{sort: sort, text: n.String()}, nil
		}
	}
	return stored{}, flaw(value.Clip(text, 30) + " is not a number that rules can hold")
}
