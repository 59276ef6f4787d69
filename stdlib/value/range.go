package value

import "github.com/houserule/houserule/stdlib/num"

// A Range covers all that a value of any sort can be: it is the abstract domain of
// range analysis. Percentages are in points, and yes is 1. The zero Range is anything.
type Range struct {
	Amount    num.Interval // of a number, or of the sum of a pool
	Item      num.Interval // of a face of a pool, or an element of a list at any depth
	Length    num.Interval // of a pool, or a list at any depth
	NeverNone bool         // and nor is any element
}

// NoValue is the empty Range.
var NoValue = Amounts(num.Never)

// Amounts is the Range of the numbers or percentages in an interval.
func Amounts(i num.Interval) Range { return Range{i, num.Never, num.Never, true} }

// RangeOf covers some values, of which any may be nil.
func RangeOf(values ...Value) Range {
	r := NoValue
	for _, v := range values {
		switch v := v.(type) {
		case *Number, *Percent:
			n, _, _ := Amount(v)
			r.Amount = r.Amount.Or(num.Exactly(n))
		case Bool:
			r.Amount = r.Amount.Or(num.Span(0, 1))
		case *List:
			r = r.Or(RangeOf(v.Items...).Listed(num.Span(0, int64(len(v.Items)))))
		case nothing:
			r.NeverNone = false
		}
	}
	return r
}

// Or covers what is in either.
func (r Range) Or(s Range) Range {
	return Range{r.Amount.Or(s.Amount), r.Item.Or(s.Item), r.Length.Or(s.Length), r.NeverNone && s.NeverNone}
}

// OrNone covers none as well.
func (r Range) OrNone() Range { return r.Or(RangeOf(None)) }

// Widened is Interval.Widened for each part.
func (r Range) Widened(from Range) Range {
	return Range{r.Amount.Widened(from.Amount), r.Item.Widened(from.Item), r.Length.Widened(from.Length), r.NeverNone}
}

// Listed covers a list of up to some number of elements like this.
func (r Range) Listed(count num.Interval) Range {
	return Range{num.Never, r.Amount.Or(r.Item), r.Length.Or(count).Or(num.Zero), r.NeverNone}
}

// Element covers any one element of a list, which may be a list itself.
func (r Range) Element() Range { return Range{r.Item, r.Item, r.Length, r.NeverNone} }

// Count covers how many elements a list or a pool has, or any part of it.
func (r Range) Count() num.Interval { return r.Length.Or(num.Zero).And(num.Natural) }

// Sum covers what the elements of a list add up to.
func (r Range) Sum() num.Interval { return r.Item.Mul(r.Count()).Or(num.Zero) }
