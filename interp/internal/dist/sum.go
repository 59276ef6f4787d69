package dist

import (
	"math/big"
	"slices"
)

// A Fraction need not be in lowest terms.
type Fraction struct{ Top, Bottom *big.Int }

// SumOver adds up some fractions and divides by total. The denominators can multiply
// without limit, so if that would take more work than is allowed, it rounds instead.
func (c *Calc) SumOver(terms []Fraction, total *big.Int, allowed int64) (sum *big.Rat, isRounded bool) {
	began := c.Meter.Spent()
	// Adding in pairs keeps most of the numbers short. Each round takes about twice as long as the last.
	sums := slices.Clone(terms)
	for ; len(sums) > 1; sums = sums[:(len(sums)+1)/2] {
		for i := 0; i < len(sums); i += 2 {
			if i+1 == len(sums) {
				sums[i/2] = sums[i]
				break
			}
			words := int64(len(sums[i].Bottom.Bits()) + len(sums[i+1].Bottom.Bits()))
			if c.Meter.Spent()-began+words*words > allowed {
				return c.roundedSum(terms, total), true
			}
			c.Meter.Spend(40)
			pair := Fraction{new(big.Int), c.LCM(sums[i].Bottom, sums[i+1].Bottom)}
			for _, term := range sums[i : i+2] {
				c.AddProduct(pair.Top, term.Top, c.Quo(pair.Bottom, term.Bottom))
			}
			sums[i/2] = pair
		}
	}
	bottom := new(big.Int).Mul(sums[0].Bottom, total)
	c.spendOnGCD(sums[0].Top, bottom)
	return new(big.Rat).SetFrac(sums[0].Top, bottom), false
}

func (c *Calc) roundedSum(terms []Fraction, total *big.Int) *big.Rat {
	const bits = 256
	float := func(n *big.Int) *big.Float { return new(big.Float).SetPrec(bits).SetInt(n) }
	sum := float(new(big.Int))
	for _, term := range terms {
		c.Meter.Spend(60 + len(term.Top.Bits()) + len(term.Bottom.Bits()))
		top := float(term.Top)
		sum.Add(sum, top.Quo(top, float(term.Bottom)))
	}
	rounded, _ := sum.Quo(sum, float(total)).Rat(nil)
	return rounded
}
