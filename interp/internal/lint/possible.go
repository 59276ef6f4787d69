package lint

import (
	"slices"

	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// Lists longer than this are not followed.
const mostChoices = 32

// A possible refines an interval with the few values that something is among, or is not.
// The zero possible is anything.
type possible struct {
	num.Interval               // where it lies, if it is a number or a percentage
	isAmount     bool          // it is one of those, and never none
	choices      []value.Value // if not nil, it is one of these
	never        []value.Value
}

func within(r value.Range) possible { return possible{Interval: r.Amount, isAmount: r.NeverNone} }

func oneOf(choices ...value.Value) possible {
	p := possible{Interval: num.Never, isAmount: true}
	for _, choice := range choices {
		if n, _, ok := value.Amount(choice); ok {
			p.Interval = p.Or(num.Exactly(n))
		} else {
			p.isAmount = false
		}
	}
	if p.IsEmpty() && !p.isAmount { // a sum with it is an error, and no reason for a warning
		p.Interval = num.Interval{}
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
	return p.Has(n)
}

func (p possible) isEmpty() bool {
	if p.choices != nil {
		return len(p.choices) == 0
	}
	return p.isAmount && p.IsEmpty()
}

// and covers what is possible in both.
func (p possible) and(q possible) possible {
	if p.choices == nil {
		p, q = q, p
	}
	if p.choices != nil {
		return oneOf(slices.DeleteFunc(slices.Clone(p.choices), func(v value.Value) bool { return !q.allows(v) })...)
	}
	both := possible{Interval: p.And(q.Interval), isAmount: p.isAmount || q.isAmount}
	for _, v := range slices.Concat(p.never, q.never) {
		if len(both.never) < mostChoices && !holds(both.never, v) {
			both.never = append(both.never, v)
		}
	}
	for _, end := range []*num.End{&both.Low, &both.High} {
		for both.IsWhole && end.IsSet && holds(both.never, value.Of(end.At)) {
			end.IsStrict = true
			both.Interval = both.And(num.Interval{})
		}
	}
	return both
}

// or covers what is possible in either.
func (p possible) or(q possible) possible {
	if p.choices != nil && q.choices != nil {
		return oneOf(slices.Concat(p.choices, q.choices)...)
	}
	return possible{Interval: p.Or(q.Interval), isAmount: p.isAmount && q.isAmount}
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
		x.High = p.High
		x.High.IsStrict = x.High.IsStrict || op == "<"
	default:
		x.Low = p.Low
		x.Low.IsStrict = x.Low.IsStrict || op == ">"
	}
	return x
}
