package answer

import (
	"math"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/stdlib/value"
)

// margin is the 95% margin of the mean of some samples.
//
// The usual 1.96 standard errors allow only for what was seen. Anything with a chance
// under 3.69 in n is missed by n samples at least one time in 40, and could lie as far
// from the mean as the rules allow. So the margin allows for that too.
func margin(samples, variance, furthest float64) float64 {
	const standardErrors, unseen = 1.959964, 3.688880
	return min(standardErrors*math.Sqrt(variance/samples)+unseen*furthest/samples, furthest)
}

// Margin is the 95% margin of a chance in an estimate.
func (c Chance) Margin() float64 {
	if c.Total == nil {
		return 0
	}
	p := c.Float()
	return margin(dist.Ratio(c.Total, dist.One), p*(1-p), max(p, 1-p))
}

// MeanMargin is the 95% margin of the Mean of an estimate. It is infinite if
// there are no Limits, as nothing can then be said of what was not seen.
func (d *Distribution) MeanMargin() float64 {
	switch sort := d.Sort(); {
	case sort == Labels:
		return 0
	case sort == YesNo:
		return d.ChanceOf(value.Yes).Margin()
	case d.Limits == nil:
		return math.Inf(1)
	}
	mean, _ := d.Mean().Float64()
	furthest := max(mean-d.Limits[0], d.Limits[1]-mean)
	var samples, squares float64
	for i, v := range d.Values {
		if n, _, ok := value.Amount(v); ok {
			count := dist.Ratio(d.Weights[i], dist.One)
			off := n.Float() - mean
			samples += count
			squares += count * off * off
			furthest = max(furthest, math.Abs(off))
		}
	}
	return margin(samples, squares/max(samples-1, 1), furthest)
}

// LacksMargin reports whether the mean of a result is an estimate with no margin.
func (c *Case) LacksMargin(result int) bool {
	return c.Method == Estimate && result < len(c.Results) && math.IsInf(c.Results[result].MeanMargin(), 0)
}
