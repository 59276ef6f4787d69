package dist

import (
	"math"
	"math/big"
)

// Certain is the distribution of a number known for sure.
func Certain(n int64) Sum { return Sum{Point(n, One), One} }

// Add returns the distribution of the sum of two independent numbers.
func (c *Calc) Add(a, b Sum) Sum {
	x, y := float64(a.Total.BitLen()/64+1), float64(b.Total.BitLen()/64+1)
	n, m := float64(len(a.Weights)), float64(len(b.Weights))
	c.Meter.Expect(n*m*x*y/48, (n+m)*(64+8*(x+y)))
	sum := Sum{Total: new(big.Int).Mul(a.Total, b.Total)}
	c.AddConvolved(&sum.Poly, a.Poly, b.Poly)
	return sum
}

// expect gives up on a sum of this many values, each of this many bits, if
// the budget could not pay for this many passes over it.
func (c *Calc) expect(values, bits, passes float64) {
	c.Meter.Expect(values*passes*(1+bits/640), values*(64+bits/8))
}

// Times returns the distribution of the sum of n independent copies, by
// J. C. P. Miller's recurrence for the power of a polynomial.
func (c *Calc) Times(n int, one Sum) Sum {
	p := one.Trimmed()
	switch {
	case n == 0:
		return Certain(0)
	case n == 1 || len(p.Weights) == 0:
		return one
	}
	degree := len(p.Weights) - 1
	c.expect(float64(n)*float64(degree), float64(n)*float64(one.Total.BitLen()), 1)
	q := make([]big.Int, n*degree+1)
	q[0].Set(c.Pow(&p.Weights[0], n))
	var small, factor, sum big.Int
	for k := 1; k < len(q); k++ {
		sum.SetInt64(0)
		c.Meter.Spend(min(k, degree)/4 + len(q[k-1].Bits()))
		for i := 1; i <= min(k, degree); i++ {
			if p.Weights[i].Sign() != 0 {
				factor.Mul(small.SetInt64(int64((n+1)*i-k)), &p.Weights[i])
				c.AddProduct(&sum, &q[k-i], &factor)
			}
		}
		q[k].Quo(&sum, factor.Mul(small.SetInt64(int64(k)), &p.Weights[0]))
	}
	return Sum{Poly{int64(n) * p.Min, q}, c.Pow(one.Total, n)}
}

// Uniform returns the distribution of the sum of n fair dice whose faces run
// upwards from low. Differentiating ((1-x^sides)/(1-x))^n gives a recurrence
// of three terms however many sides there are, and the result is symmetric.
func (c *Calc) Uniform(n int, low, sides int64) Sum {
	c.expect(float64(n)*float64(sides-1), float64(n)*math.Log2(float64(sides))/2, 3)
	count := int64(n)
	q := make([]big.Int, count*(sides-1)+1)
	last := int64(len(q) - 1)
	q[0].SetInt64(1)
	var factor, sum big.Int
	for k := range last / 2 {
		sum.SetInt64(0)
		c.AddProduct(&sum, &q[k], factor.SetInt64(k+count))
		if back := k + 1 - sides; back >= 0 {
			c.AddProduct(&sum, &q[back], factor.SetInt64(back-count*sides))
		}
		if back := k - sides; back >= 0 {
			c.AddProduct(&sum, &q[back], factor.SetInt64(last-back))
		}
		c.Meter.Spend(len(sum.Bits()))
		q[k+1].QuoRem(&sum, factor.SetInt64(k+1), &c.remainder)
	}
	for k := last/2 + 1; k <= last; k++ {
		q[k].SetBits(q[last-k].Bits())
	}
	return Sum{Poly{count * low, q}, c.Pow(big.NewInt(sides), n)}
}

// AddUniform adds n fair dice to a sum.
func (c *Calc) AddUniform(to Sum, n int, low, sides int64) Sum {
	width := float64(len(to.Weights)) + float64(n)*float64(sides-1)
	c.expect(width, float64(to.Total.BitLen())+float64(n)*math.Log2(float64(sides)), float64(n))
	sum := Poly{Weights: make([]big.Int, 0, int(width))}
	c.AddScaled(&sum, to.Poly, 0, One)
	for range n {
		c.AddDie(&sum, low, sides)
	}
	return Sum{sum, new(big.Int).Mul(to.Total, c.Pow(big.NewInt(sides), n))}
}

// AddDie adds one fair die in place. That is multiplying by (1-x^sides)/(1-x), which takes only additions.
func (c *Calc) AddDie(p *Poly, low, sides int64) {
	if len(p.Weights) == 0 {
		return
	}
	w := c.Cover(p, p.Min, len(p.Weights)+int(sides)-1)
	for i := 1; i < len(w); i++ {
		w[i].Add(&w[i], &w[i-1])
	}
	c.Meter.Spend(len(w) * (3 + len(w[len(w)-1].Bits())/8))
	for i := len(w) - 1; i >= int(sides); i-- {
		w[i].Sub(&w[i], &w[i-int(sides)])
	}
	p.Min += low
}

// Runs returns the distribution of how many times one of some hot faces comes up
// before n dice have each shown something else, with its tail cut off.
func (c *Calc) Runs(n int, hot, sides int64) Sum {
	if n == 0 {
		return Certain(0)
	}
	// The chance of k is C(n+k-1, k) hot^k (sides-hot)^n / sides^(n+k).
	s := big.NewInt(sides)
	term, total := c.Pow(big.NewInt(sides-hot), n), c.Pow(s, n)
	missing := new(big.Int).Sub(total, term)
	var runs Poly
	for k := int64(0); ; k++ {
		c.Meter.Spend(20 + 4*len(total.Bits()))
		c.AddScaled(&runs, c.Rounded(Point(k, term), total), 0, One)
		if total.BitLen()-missing.BitLen() > c.Precision {
			return Sum{runs, c.Unit()}
		}
		term.Mul(term, big.NewInt(hot*(int64(n)+k))).Quo(term, big.NewInt(k+1))
		total.Mul(total, s)
		missing.Sub(missing.Mul(missing, s), term)
	}
}
