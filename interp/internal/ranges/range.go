package ranges

import (
	"math"

	"github.com/houserule/houserule/stdlib/value"
)

// A Range holds all the amounts that something can come to. Percentages are in
// points, and yes is 1. Low is above High if it is never an amount.
type Range struct{ Low, High float64 }

var (
	never    = Range{math.Inf(1), math.Inf(-1)}
	anything = Range{math.Inf(-1), math.Inf(1)}
	zero     = Range{}
)

// IsFinite reports whether there is a least and a greatest amount.
func (r Range) IsFinite() bool { return !math.IsInf(r.Low, 0) && !math.IsInf(r.High, 0) }

// Size is how far from 0 an amount can be.
func (r Range) Size() float64 { return max(-r.Low, r.High, 0) }

func (r Range) isNever() bool { return r.Low > r.High }

func (r Range) or(other Range) Range { return Range{min(r.Low, other.Low), max(r.High, other.High)} }

// corners applies a function that is monotonic in each argument, wherever the other is.
func corners(a, b Range, f func(x, y float64) float64) Range {
	if a.isNever() || b.isNever() {
		return never
	}
	r := never
	for _, x := range []float64{a.Low, a.High} {
		for _, y := range []float64{b.Low, b.High} {
			result := f(x, y)
			if math.IsNaN(result) {
				return anything
			}
			r = r.or(Range{result, result})
		}
	}
	return r
}

func (r Range) plus(other Range) Range {
	if r.isNever() || other.isNever() {
		return never
	}
	return Range{r.Low + other.Low, r.High + other.High}
}

func (r Range) negated() Range { return Range{-r.High, -r.Low} }

func (r Range) times(other Range) Range {
	return corners(r, other, func(x, y float64) float64 {
		if x == 0 || y == 0 { // even if the other has no limit
			return 0
		}
		return x * y
	})
}

func (r Range) over(other Range) Range {
	if other.Low <= 0 && other.High >= 0 {
		return anything
	}
	return r.times(Range{1 / other.High, 1 / other.Low})
}

func (r Range) power(other Range) Range {
	switch {
	case r.Low > 0 || r.Low == 0 && other.Low >= 0:
		return corners(r, other, math.Pow)
	case other.Low >= 0:
		size := math.Pow(max(r.Size(), 1), other.High)
		return Range{-size, size}
	}
	return anything
}

// widened takes each end that has moved all the way.
func (r Range) widened(from Range) Range {
	if from.isNever() {
		return r
	}
	if r.Low < from.Low {
		r.Low = math.Inf(-1)
	}
	if r.High > from.High {
		r.High = math.Inf(1)
	}
	return r
}

// A summary holds all that a value of any sort can be.
type summary struct {
	amount Range // of a number, or of the sum of a pool
	item   Range // of a face of a pool, or an element of a list at any depth
	length Range // of a pool, or a list at any depth
}

var (
	nothing = summary{never, never, never}
	unknown = summary{anything, anything, Range{0, math.Inf(1)}}
)

func amount(r Range) summary { return summary{r, never, never} }

func (s summary) or(other summary) summary {
	return summary{s.amount.or(other.amount), s.item.or(other.item), s.length.or(other.length)}
}

func (s summary) widened(from summary) summary {
	return summary{s.amount.widened(from.amount), s.item.widened(from.item), s.length.widened(from.length)}
}

// element is any one element of a list, which may be a list itself.
func (s summary) element() summary { return summary{s.item, s.item, s.length} }

// listOf is a list of up to some number of elements like this.
func listOf(element summary, most float64) summary {
	return summary{never, element.amount.or(element.item), element.length.or(Range{0, most})}
}

// sum is what the elements of a list add up to.
func (s summary) sum() Range { return s.item.times(s.length).or(zero) }

func summarise(v value.Value) summary {
	if n, _, ok := value.Amount(v); ok {
		return amount(Range{n.Float(), n.Float()})
	}
	switch v := v.(type) {
	case value.Bool:
		return amount(Range{0, 1})
	case *value.List:
		items := nothing
		for _, item := range v.Items {
			items = items.or(summarise(item))
		}
		return listOf(items, float64(len(v.Items)))
	}
	return nothing
}
