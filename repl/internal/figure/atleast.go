package figure

import (
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// AtLeast compares the cases of a result by their chances of reaching about
// most round numbers, which shows what means hide. Each measure's Label is its
// number. There are none unless the result is whole numbers with some spread.
func AtLeast(odds *answer.Odds, result, most int) []Measure {
	var ends []num.Num
	for i := range odds.Cases {
		d := Result(&odds.Cases[i], result)
		if d == nil || d.Sort() != answer.Numbers {
			return nil
		}
		low, high := core(d, 0, Some(d), slight)
		ends = append(ends, amountOf(d.Values[low]), amountOf(d.Values[high]))
	}
	low, high := slices.MinFunc(ends, num.Num.Cmp), slices.MaxFunc(ends, num.Num.Cmp)
	isFraction := func(n num.Num) bool { return !n.IsWhole() }
	if slices.ContainsFunc(ends, isFraction) || high.Sub(low).Cmp(num.Int(2)) < 0 {
		return nil
	}
	step := roundUp(high.Sub(low).Div(num.Int(int64(most))), num.Int(1))
	var measures []Measure
	for n := low.Div(step).Floor().Add(num.Int(1)).Mul(step); n.Cmp(high) <= 0; n = n.Add(step) {
		target := value.Value(value.Of(n))
		m := Follow(odds, result, "at least "+Short(target), func(d *answer.Distribution, method answer.Method) Figure {
			from, _ := slices.BinarySearchFunc(d.Values[:Some(d)], target, value.Compare)
			return Chance(sum(d, from, Some(d)), method)
		})
		m.Label = Short(target)
		measures = append(measures, m)
	}
	return measures
}
