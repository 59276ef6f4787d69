package query

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// A coder turns solved cases into bytes for a crew, or back. Most of its methods do both, so the two agree.
type coder struct {
	rules     *check.Ruleset
	data      []byte
	isReading bool
	isStuck   bool // on a value that it cannot write

	// Cases that share a distribution still do when they are read.
	places map[*answer.Distribution]int
	known  []*answer.Distribution
}

func (c *coder) block(cases []answer.Case, used *usage) {
	c.places = map[*answer.Distribution]int{}
	c.known = []*answer.Distribution{nil}
	whole(c, &used.spent)
	whole(c, &used.held)
	list(c, &used.reads, func(slot *int) { whole(c, slot) })
	for i := range cases {
		c.solved(&cases[i])
	}
}

func (c *coder) solved(s *answer.Case) {
	c.text((*string)(&s.Method))
	list(c, &s.Results, c.distribution)
	c.chance(&s.Refused)
	list(c, &s.Refusals, func(r *answer.Refusal) {
		c.text(&r.Reason)
		c.truth(&r.IsExample)
		c.chance(&r.Chance)
	})
	c.chance(&s.Endless)
	c.float(&s.Rounding)
	list(c, &s.First, func(option *answer.FirstOption) {
		list(c, &option.With, func(n *answer.Named) {
			c.text(&n.Name)
			c.value(&n.Value)
		})
		c.float(&option.Mean)
	})
	list(c, &s.Advice, c.text)
}

func (c *coder) distribution(at **answer.Distribution) {
	place, isKnown := c.places[*at]
	if !isKnown && *at != nil {
		place = len(c.known)
	}
	whole(c, &place)
	if place < len(c.known) {
		*at = c.known[place]
		return
	}
	d := made(at)
	c.places[d] = place
	c.known = append(c.known, d)
	list(c, &d.Values, c.value)
	list(c, &d.Weights, c.weight)
	c.weight(&d.Total)
	c.truth(&d.Unsettled)
	c.truth(&d.IsMeanOnly)
	if c.has(d.Grid != nil) {
		grid := made(&d.Grid)
		c.distribution(&grid.Down)
		c.distribution(&grid.Across)
		list(c, &grid.Columns, c.distribution)
	}
}

func (c *coder) chance(p *answer.Chance) {
	c.weight(&p.Weight)
	c.weight(&p.Total)
}

// The sorts of value that can be written.
const (
	noValue = iota
	wholeValue
	amountValue
	truthValue
	textValue
	listValue
	rowValue
)

func (c *coder) sortOf(v value.Value) int {
	switch v := v.(type) {
	case *value.Number:
		if _, fits := v.Int64(); fits {
			return wholeValue
		}
		return amountValue
	case *value.Percent:
		return amountValue
	case value.Bool:
		return truthValue
	case *value.Text:
		return textValue
	case *value.List:
		if v.Per == nil && v.Dice == nil && !v.IsPool {
			return listValue
		}
	case *value.Row:
		if c.placeOf(v.Table) >= 0 && v.Table.Rows[v.Index] == v {
			return rowValue
		}
	}
	c.isStuck = c.isStuck || v != value.None
	return noValue
}

func (c *coder) placeOf(table *value.Table) int {
	return slices.IndexFunc(c.rules.Tables, func(t *check.Table) bool { return t.Table == table })
}

func (c *coder) value(at *value.Value) {
	if c.isReading {
		*at = c.readValue()
		return
	}
	sort := c.sortOf(*at)
	whole(c, &sort)
	switch v := *at; sort {
	case wholeValue:
		n, _ := value.Whole(v)
		whole(c, &n)
	case amountValue:
		n, isPercent, _ := value.Amount(v)
		c.weight(new(n.Rat().Num()))
		c.weight(new(n.Rat().Denom()))
		c.has(isPercent)
	case truthValue:
		c.has(v == value.Yes)
	case textValue:
		c.text(new(v.String()))
	case listValue:
		list(c, &v.(*value.List).Items, c.value)
	case rowValue:
		whole(c, new(c.placeOf(v.(*value.Row).Table)))
		whole(c, &v.(*value.Row).Index)
	}
}

func (c *coder) readValue() value.Value {
	switch c.next() {
	case wholeValue:
		return value.Int(c.next())
	case amountValue:
		var top, bottom *big.Int
		c.weight(&top)
		c.weight(&bottom)
		return value.OfAmount(num.FromRat(new(big.Rat).SetFrac(top, bottom)), c.has(false))
	case truthValue:
		return value.Bool(c.has(false))
	case textValue:
		var text string
		c.text(&text)
		return value.NewText(text)
	case listValue:
		var items []value.Value
		list(c, &items, c.value)
		return value.NewList(items)
	case rowValue:
		return c.rules.Tables[c.next()].Rows[c.next()]
	}
	return value.None
}

func (c *coder) weight(at **big.Int) {
	if !c.has(*at != nil) {
		return
	}
	n := made(at)
	words := n.Bits()
	list(c, &words, func(word *big.Word) { whole(c, word) })
	isNegative := c.has(n.Sign() < 0)
	if c.isReading {
		n.SetBits(words)
	}
	if c.isReading && isNegative {
		n.Neg(n)
	}
}

func (c *coder) text(at *string) {
	length := len(*at)
	whole(c, &length)
	if c.isReading {
		*at = string(c.data[:length])
		c.data = c.data[length:]
	} else {
		c.data = append(c.data, *at...)
	}
}

func (c *coder) float(at *float64) {
	bits := math.Float64bits(*at)
	whole(c, &bits)
	*at = math.Float64frombits(bits)
}

func (c *coder) truth(at *bool) { *at = c.has(*at) }

// has writes a truth and returns it, or else reads one.
func (c *coder) has(truth bool) bool {
	if c.isReading {
		return c.next() != 0
	}
	n := 0
	if truth {
		n = 1
	}
	whole(c, &n)
	return truth
}

func (c *coder) next() int64 {
	n, length := binary.Varint(c.data)
	c.data = c.data[length:]
	return n
}

func whole[N int | int64 | uint64 | big.Word](c *coder, at *N) {
	if c.isReading {
		*at = N(c.next())
	} else {
		c.data = binary.AppendVarint(c.data, int64(*at))
	}
}

// list keeps nil apart from empty.
func list[T any](c *coder, at *[]T, each func(*T)) {
	if !c.has(*at != nil) {
		return
	}
	length := len(*at)
	whole(c, &length)
	if c.isReading {
		*at = make([]T, length)
	}
	for i := range *at {
		each(&(*at)[i])
	}
}

func made[T any](at **T) *T {
	if *at == nil {
		*at = new(T)
	}
	return *at
}
