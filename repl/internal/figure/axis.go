package figure

import (
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/num"
)

// An Axis is a sweep, and the way to step through the cases along it.
type Axis struct {
	answer.Sweep
	Stride int
}

// Axes returns an Axis for each sweep.
func Axes(odds *answer.Odds) []Axis {
	axes := make([]Axis, len(odds.Sweeps))
	stride := 1
	for i, sweep := range slices.Backward(odds.Sweeps) {
		axes[i] = Axis{sweep, stride}
		stride *= len(sweep.Values)
	}
	return axes
}

// IsNumeric reports whether all the values are numbers or percentages.
func (a Axis) IsNumeric() bool { return answer.AllAmounts(a.Values) }

// IsPair reports whether the sweep compares two things, such as two rulesets.
func (a Axis) IsPair() bool { return len(a.Values) == 2 && !a.IsNumeric() }

// Labels writes the values.
func (a Axis) Labels() []string { return lang.Each(a.Values, Short) }

// Along returns a figure for each value of the sweep, starting from a case.
func (a Axis) Along(figures []Figure, start int) []Figure {
	return lang.Each(upTo(len(a.Values)), func(i int) Figure { return figures[start+i*a.Stride] })
}

// isEven reports whether numbers rise in even steps.
func (a Axis) isEven() bool {
	step := func(i int) num.Num { return amountOf(a.Values[i]).Sub(amountOf(a.Values[i-1])) }
	for i := 2; i < len(a.Values); i++ {
		if step(i).Cmp(step(1)) != 0 {
			return false
		}
	}
	return true
}
