package lint

import (
	"slices"

	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// Lists longer than this, and numbers larger, are not followed.
const (
	mostChoices = 32
	mostBits    = 128
)

// A possible covers all that something can come to, and perhaps more. The zero
// possible is anything.
type possible struct {
	choices   []value.Value // if not nil, it is one of these
	never     []value.Value
	low, high end  // where it lies, if it is a number or a percentage
	isAmount  bool // it is one of those, and never none
	isWhole   bool
}

// An end is one end of a range. The zero end is open.
type end struct {
	at       num.Num
	isSet    bool
	isStrict bool // at itself is left out
}

func endAt(n num.Num) end { return end{at: n, isSet: n.Bits() <= mostBits} }

// The sides of a range, as the sign that leads outwards.
const (
	lower = -1
	upper = 1
)

// admits reports whether n is on the inner side of the end.
func (e end) admits(n num.Num, side int) bool {
	beyond := n.Cmp(e.at) * side
	return !e.isSet || beyond < 0 || beyond == 0 && !e.isStrict
}

func tighter(a, b end, side int) end {
	if b.isSet && a.admits(b.at, side) {
		return b
	}
	return a
}

func looser(a, b end, side int) end {
	if !b.isSet || a.isSet && !a.admits(b.at, side) {
		return end{at: b.at, isSet: b.isSet}
	}
	return a
}

func oneOf(choices ...value.Value) possible {
	p, found := possible{isAmount: true, isWhole: true}, false
	for _, choice := range choices {
		n, _, ok := value.Amount(choice)
		switch {
		case !ok:
			p.isAmount = false
		case !found:
			p.low = endAt(n)
			p.high = endAt(n)
			found = true
		default:
			p.low = looser(p.low, endAt(n), lower)
			p.high = looser(p.high, endAt(n), upper)
		}
		p.isWhole = p.isWhole && n.IsWhole()
	}
	isLong := func(v value.Value) bool { return value.Bytes(v) > 1000 }
	if len(choices) <= mostChoices && !slices.ContainsFunc(choices, isLong) {
		p.choices = append([]value.Value{}, choices...)
	}
	return p
}

func holds(list []value.Value, v value.Value) bool {
	return slices.ContainsFunc(list, func(other value.Value) bool { return stdlib.Equal(v, other) })
}

func (p possible) allows(v value.Value) bool {
	if p.choices != nil && !holds(p.choices, v) || holds(p.never, v) {
		return false
	}
	n, _, ok := value.Amount(v)
	if !ok {
		return !p.isAmount
	}
	return p.low.admits(n, lower) && p.high.admits(n, upper) && (!p.isWhole || n.IsWhole())
}

func (p possible) isEmpty() bool {
	if p.choices != nil {
		return len(p.choices) == 0
	}
	return p.isAmount && p.low.isSet && p.high.isSet && (!p.high.admits(p.low.at, upper) || !p.low.admits(p.high.at, lower))
}

// and covers what is possible in both.
func (p possible) and(q possible) possible {
	if p.choices == nil {
		p, q = q, p
	}
	if p.choices != nil {
		return oneOf(slices.DeleteFunc(slices.Clone(p.choices), func(v value.Value) bool { return !q.allows(v) })...)
	}
	both := possible{
		low: tighter(p.low, q.low, lower), high: tighter(p.high, q.high, upper),
		isAmount: p.isAmount || q.isAmount, isWhole: p.isWhole || q.isWhole,
	}
	for _, v := range slices.Concat(p.never, q.never) {
		if len(both.never) < mostChoices && !holds(both.never, v) {
			both.never = append(both.never, v)
		}
	}
	if both.isWhole {
		both.low = both.wholeEnd(both.low, lower)
		both.high = both.wholeEnd(both.high, upper)
	}
	return both
}

// wholeEnd moves an end inwards to the first whole number that is allowed.
func (p possible) wholeEnd(e end, side int) end {
	if !e.isSet {
		return e
	}
	n := e.at.Round()
	for !e.admits(n, side) || holds(p.never, value.Of(n)) {
		n = n.Sub(num.Int(int64(side)))
	}
	return endAt(n)
}

// or covers what is possible in either.
func (p possible) or(q possible) possible {
	if p.choices != nil && q.choices != nil {
		return oneOf(slices.Concat(p.choices, q.choices)...)
	}
	return possible{
		low: looser(p.low, q.low, lower), high: looser(p.high, q.high, upper),
		isAmount: p.isAmount && q.isAmount, isWhole: p.isWhole && q.isWhole,
	}
}

// amounts keeps only the range, for something that arithmetic has accepted.
func (p possible) amounts() possible {
	return possible{low: p.low, high: p.high, isAmount: true, isWhole: p.isWhole}
}

// satisfying covers every x for which `x op p` can hold.
func (p possible) satisfying(op string) possible {
	x := possible{isAmount: true}
	switch op {
	case "==":
		return p
	case "!=":
		if len(p.choices) == 1 {
			return possible{never: p.choices}
		}
		return possible{}
	case "<", "<=":
		x.high = p.high
		x.high.isStrict = x.high.isStrict || op == "<"
	default:
		x.low = p.low
		x.low.isStrict = x.low.isStrict || op == ">"
	}
	return x
}

func (p possible) negated() possible {
	p = p.amounts()
	p.low.at = p.low.at.Neg()
	p.high.at = p.high.at.Neg()
	p.low, p.high = p.high, p.low
	return p
}

func (p possible) plus(q possible) possible {
	add := func(a, b end) end {
		if !a.isSet || !b.isSet {
			return end{}
		}
		return endAt(a.at.Add(b.at))
	}
	return possible{low: add(p.low, q.low), high: add(p.high, q.high), isAmount: true, isWhole: p.isWhole && q.isWhole}
}

func (p possible) times(q possible) possible {
	if !p.low.isSet || !p.high.isSet || !q.low.isSet || !q.high.isSet {
		return possible{}
	}
	var corners []value.Value
	for _, a := range []end{p.low, p.high} {
		corners = append(corners, value.Of(a.at.Mul(q.low.at)), value.Of(a.at.Mul(q.high.at)))
	}
	product := oneOf(corners...).amounts()
	product.isWhole = p.isWhole && q.isWhole
	return product
}

// larger covers max(p, q).
func (p possible) larger(q possible) possible {
	most := p.or(q).amounts()
	most.low = tighter(p.low, q.low, lower)
	return most
}
