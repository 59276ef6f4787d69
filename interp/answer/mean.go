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
