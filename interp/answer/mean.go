package answer

import (
	"context"
	"math"
	"math/big"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/stdlib/value"
)

// Mean returns the chance of yes, or the mean of the numbers leaving none out.
// Percentages are in points. It is nil for Labels.
func (d *Distribution) Mean() *big.Rat {
	switch sort := d.Sort(); {
	case sort == Labels:
		return nil
	case sort == YesNo:
		return d.ChanceOf(value.Yes).Rat()
	case d.mean != nil:
		return new(big.Rat).Set(d.mean)
	}
	mean, _ := d.findMean(&dist.Calc{Meter: budget.New(context.Background(), math.MaxInt64, 0)}, math.MaxInt64)
	return mean
}

// SettleMean works the Mean out now, if that may take long. Where the exact fraction would
// take more work than is allowed, the mean is rounded far beyond what is shown.
func (d *Distribution) SettleMean(calc *dist.Calc, allowed int64) (isRounded bool) {
	for _, v := range d.Values {
		if n, _, ok := value.Amount(v); ok && (n.IsLarge() || !n.IsWhole()) && d.Sort() != Labels {
			d.mean, isRounded = d.findMean(calc, allowed)
			break
		}
	}
	return isRounded
}

func (d *Distribution) findMean(calc *dist.Calc, allowed int64) (mean *big.Rat, isRounded bool) {
	// Adding up by denominator keeps fractions out of the loop.
	var counted, small big.Int
	terms := []dist.Fraction{{Top: new(big.Int), Bottom: dist.One}}
	places := map[string]int{string(dist.One.Bytes()): 0}
	for i, v := range d.Values {
		n, _, ok := value.Amount(v)
		if !ok {
			continue
		}
		counted.Add(&counted, d.Weights[i])
		if word, fits := n.Int64(); fits {
			calc.AddProduct(terms[0].Top, d.Weights[i], small.SetInt64(word))
			continue
		}
		calc.Meter.Spend(60 + value.Bytes(v))
		r := n.Rat()
		bottom := string(r.Denom().Bytes())
		if _, known := places[bottom]; !known {
			places[bottom] = len(terms)
			terms = append(terms, dist.Fraction{Top: new(big.Int), Bottom: r.Denom()})
		}
		calc.AddProduct(terms[places[bottom]].Top, d.Weights[i], r.Num())
	}
	return calc.SumOver(terms, &counted, allowed)
}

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
