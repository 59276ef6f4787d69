package campaign

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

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
