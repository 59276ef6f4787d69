package dist

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
)

// Ratio returns a/b as a float, good to a few parts in 2^53 at any size.
func Ratio(a, b *big.Int) float64 {
	x, xShift := leading(a)
	y, yShift := leading(b)
	return math.Ldexp(x/y, xShift-yShift)
}

// leading returns n as a float of at most two words times a power of two.
func leading(n *big.Int) (f float64, shift int) {
	words := n.Bits()
	low := max(len(words)-128/bits.UintSize, 0)
	for i := len(words) - 1; i >= low; i-- {
		f = math.Ldexp(f, bits.UintSize) + float64(words[i])
	}
	return f * float64(n.Sign()), low * bits.UintSize
}

// Fractions writes many weights over one denominator in lowest terms. A
// denominator that comes from dice is made of a few small primes, and trying
// just those is far quicker than a GCD for each weight.
type Fractions struct {
	total   *big.Int
	primes  []primePower
	rest    *big.Int // what is left of total without the primes
	bottoms map[string]string

	top, common, quotient, remainder big.Int
}

type primePower struct {
	prime *big.Int
	power int
}

// NewFractions prepares to write fractions over total.
func NewFractions(total *big.Int) *Fractions {
	const largestTried = 100
	f := &Fractions{total: total}
	if total.IsUint64() {
		return f
	}
	f.rest = new(big.Int).Set(total)
	f.bottoms = map[string]string{}
	for p := int64(2); p < largestTried && f.rest.BitLen() > 1; p++ {
		prime := big.NewInt(p)
		if power := f.strip(f.rest, prime, math.MaxInt); power > 0 {
			f.primes = append(f.primes, primePower{prime, power})
		}
	}
	return f
}

// strip divides n by prime as often as it goes, up to most times.
func (f *Fractions) strip(n, prime *big.Int, most int) (times int) {
	if prime.Int64() == 2 {
		times = min(int(n.TrailingZeroBits()), most)
		n.Rsh(n, uint(times))
		return times
	}
	for ; times < most; times++ {
		f.quotient.QuoRem(n, prime, &f.remainder)
		if f.remainder.Sign() != 0 {
			break
		}
		n.Set(&f.quotient)
	}
	return times
}

// Append adds weight/total to text as "19/20", or as a whole number.
func (f *Fractions) Append(text []byte, weight *big.Int) []byte {
	if weight.Sign() == 0 {
		return append(text, '0')
	}
	if f.total.IsUint64() && weight.IsUint64() {
		common := new(Calc).GCD(&f.common, weight, f.total).Uint64()
		text = strconv.AppendUint(text, weight.Uint64()/common, 10)
		if bottom := f.total.Uint64() / common; bottom != 1 {
			text = strconv.AppendUint(append(text, '/'), bottom, 10)
		}
		return text
	}
	if f.rest == nil {
		return append(text, new(big.Rat).SetFrac(weight, f.total).RatString()...)
	}
	f.top.Set(weight)
	f.common.SetInt64(1)
	if f.rest.BitLen() > 1 {
		f.top.Quo(&f.top, f.common.GCD(nil, nil, weight, f.rest))
	}
	for _, p := range f.primes {
		if times := f.strip(&f.top, p.prime, p.power); times > 0 {
			f.common.Mul(&f.common, f.quotient.Exp(p.prime, big.NewInt(int64(times)), nil))
		}
	}
	key := string(f.common.Bytes())
	bottom, known := f.bottoms[key]
	if !known {
		bottom = f.quotient.Quo(f.total, &f.common).String()
		f.bottoms[key] = bottom
	}
	text = f.top.Append(text, 10)
	if bottom != "1" {
		text = append(append(text, '/'), bottom...)
	}
	return text
}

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
