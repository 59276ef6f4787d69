// Package dist is the arithmetic of exact chances: whole-number weights over
// one denominator. Weights may add up to less than their denominator, and
// what is missing is then the chance of a tail that was cut off.
package dist

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
)

// One is the number 1. Nothing may change it.
var One = big.NewInt(1)

// A Poly gives a weight to each whole number from Min upwards. Multiplying two
// as polynomials gives the weights of a sum.
type Poly struct {
	Min     int64
	Weights []big.Int
}

// Point returns a Poly with all its weight on one number.
func Point(at int64, weight *big.Int) Poly {
	p := Poly{Min: at, Weights: make([]big.Int, 1)}
	p.Weights[0].Set(weight)
	return p
}

// Clear empties p, keeping its memory for use again.
func (p *Poly) Clear() { p.Weights = p.Weights[:0] }

// Sum adds up the weights.
func (p Poly) Sum() *big.Int {
	sum := new(big.Int)
	for i := range p.Weights {
		sum.Add(sum, &p.Weights[i])
	}
	return sum
}

// Chance returns the sum of the weights over total, roughly.
func (p Poly) Chance(total *big.Int) (chance float64) {
	for i := range p.Weights {
		chance += Ratio(&p.Weights[i], total)
	}
	return chance
}

// Bytes is about how much memory p holds.
func (p Poly) Bytes() int {
	if len(p.Weights) == 0 {
		return 0
	}
	return len(p.Weights) * (64 + 8*len(p.Weights[len(p.Weights)/2].Bits()))
}

// Negated returns the weights of minus the number, sharing p's storage.
func (p Poly) Negated() Poly {
	weights := slices.Clone(p.Weights)
	slices.Reverse(weights)
	return Poly{Min: -(p.Min + int64(len(weights)) - 1), Weights: weights}
}

// A Sum is the distribution of a whole number.
type Sum struct {
	Poly
	Total *big.Int
}

// A Calc does arithmetic on weights and charges it to a meter. It is for one
// goroutine.
type Calc struct {
	Meter *budget.Meter
	// Precision is how far endless tails are followed: to a chance of 2^-Precision.
	Precision int

	product, remainder big.Int
	retired            []Poly // whose memory can be used again
	scaled             Poly
	factors            []*big.Int
	packing            packing
	unused             []big.Int
	blockSize          int
}

// Guard is how many bits rounded weights keep beyond the precision, so that
// millions of roundings still lose less than a tail does.
const Guard = 40

// AddProduct adds a*b to sum.
func (c *Calc) AddProduct(sum, a, b *big.Int) {
	c.Meter.Spend(productCost(a, b))
	c.addProduct(sum, a, b)
}

func productCost(a, b *big.Int) int {
	x, y := len(a.Bits()), len(b.Bits())
	if min(x, y) > 1 { // too long for the fused path
		return 8 + (x*y+4*(x+y))/10
	}
	return 2 + (x*y+2*(x+y))/12
}

func (c *Calc) addProduct(sum, a, b *big.Int) {
	x, y := a.Bits(), b.Bits()
	if len(x) < len(y) {
		x, y = y, x
	}
	switch {
	case len(y) == 1 && len(x) <= mostFused && sum.Sign()|a.Sign()|b.Sign() >= 0:
		sum.SetBits(addMultiple(sum.Bits(), x, y[0]))
	case sum.Sign() == 0:
		sum.Mul(a, b)
	default:
		sum.Add(sum, c.product.Mul(a, b))
	}
}

// Up to this many words, one pass here beats the two calls that math/big would need.
const mostFused = 24

// addMultiple adds x*y to z, word by word.
func addMultiple(z, x []big.Word, y big.Word) []big.Word {
	if short := len(x) - len(z); short > 0 {
		if cap(z) < len(x) {
			z = append(make([]big.Word, 0, len(x)+2), z...)
		}
		z = z[:len(x)]
		clear(z[len(x)-short:])
	}
	var carry uint
	for i, had := range z[:len(x)] {
		high, low := bits.Mul(uint(x[i]), uint(y))
		low, over := bits.Add(low, uint(had), 0)
		high, _ = bits.Add(high, 0, over)
		low, over = bits.Add(low, carry, 0)
		carry, _ = bits.Add(high, 0, over)
		z[i] = big.Word(low)
	}
	for i := len(x); carry != 0; i++ {
		if i == len(z) {
			z = append(z, 0)
		}
		var low uint
		low, carry = bits.Add(uint(z[i]), carry, 0)
		z[i] = big.Word(low)
	}
	return z
}

// AddScaled adds p, moved up by shift and multiplied by factor, to sum.
func (c *Calc) AddScaled(sum *Poly, p Poly, shift int64, factor *big.Int) {
	if len(p.Weights) == 0 || factor.Sign() == 0 {
		return
	}
	if len(p.Weights) == 1 && len(sum.Weights) == 1 && sum.Min == p.Min+shift { // as always, with no total aside
		if !c.addSmall(&sum.Weights[0], &p.Weights[0], factor) {
			c.AddProduct(&sum.Weights[0], &p.Weights[0], factor)
		}
		return
	}
	if len(p.Weights) == 1 && len(sum.Weights) == 0 && cap(sum.Weights) > 0 { // likewise, for the first to come
		*sum = Poly{Min: p.Min + shift, Weights: sum.Weights[:1]}
		first := &sum.Weights[0]
		first.SetBits(first.Bits()[:0])
		c.AddProduct(first, &p.Weights[0], factor)
		return
	}
	into := c.Cover(sum, p.Min+shift, len(p.Weights))
	work := len(into) / 8
	for i := range into {
		if w := &p.Weights[i]; len(w.Bits()) > 0 {
			work += productCost(w, factor)
			c.addProduct(&into[i], w, factor)
		}
	}
	c.Meter.Spend(work)
}

// addSmall is AddProduct for weights of one word, if the sum stays one.
func (c *Calc) addSmall(sum, a, b *big.Int) bool {
	x, y := a.Bits(), b.Bits()
	z := sum.Bits()
	if len(z) != 1 || len(x) != 1 || len(y) != 1 || sum.Sign()|a.Sign()|b.Sign() < 0 {
		return false
	}
	high, low := bits.Mul(uint(x[0]), uint(y[0]))
	low, over := bits.Add(low, uint(z[0]), 0)
	if high|over != 0 {
		return false
	}
	z[0] = big.Word(low)
	c.Meter.Spend(2)
	return true
}

// AddConvolved adds the product of two polynomials to sum.
func (c *Calc) AddConvolved(sum *Poly, a, b Poly) {
	if len(a.Weights) < len(b.Weights) {
		a, b = b, a
	}
	if len(b.Weights) > 1 {
		c.Cover(sum, a.Min+b.Min, len(a.Weights)+len(b.Weights)-1)
	}
	if c.addPacked(sum, a, b) {
		return
	}
	for i := range b.Weights {
		c.AddScaled(sum, a, b.Min+int64(i), &b.Weights[i])
	}
}

// Cover widens p to hold n weights from low, and returns those.
func (c *Calc) Cover(p *Poly, low int64, n int) []big.Int {
	if len(p.Weights) == 0 {
		p.Min = low
		if n == 1 && cap(p.Weights) == 0 {
			p.Weights = c.newWeight()
		}
	}
	start := min(p.Min, low)
	width := max(p.Min+int64(len(p.Weights)), low+int64(n)) - start
	if extra := width - int64(len(p.Weights)); extra > 0 {
		c.Meter.Expect(0, 64*float64(width))
		c.Meter.Spend(int(extra) + n/8)
		if start < p.Min {
			c.Meter.Spend(2 * len(p.Weights))
			wider := make([]big.Int, width)
			copy(wider[p.Min-start:], p.Weights)
			p.Min = start
			p.Weights = wider
		} else {
			old := len(p.Weights)
			p.Weights = slices.Grow(p.Weights, int(extra))[:width]
			for i := range p.Weights[old:] {
				p.Weights[old+i].SetInt64(0)
			}
		}
	}
	return p.Weights[low-start:][:n]
}

// Zeros returns some weights with room for a word or two. Most need no
// more, and allocating for each would take longer than all their arithmetic.
func Zeros(n int) []big.Int {
	const words = 2
	zeros := make([]big.Int, n)
	storage := make([]big.Word, words*n)
	for i := range zeros {
		zeros[i].SetBits(storage[words*i : words*i : words*(i+1)])
	}
	return zeros
}

func (c *Calc) newWeight() []big.Int {
	if len(c.unused) == 0 {
		c.blockSize = min(2*c.blockSize+16, 256)
		c.unused = Zeros(c.blockSize)
	}
	weight := c.unused[:1:1]
	c.unused = c.unused[1:]
	return weight
}

// Scale multiplies p's weights in place.
func (c *Calc) Scale(p Poly, factor *big.Int) {
	for i := range p.Weights {
		w := &p.Weights[i]
		c.Meter.Spend(2 + len(w.Bits())*(len(factor.Bits())+2)/12)
		w.Set(c.product.Mul(w, factor))
	}
}

// GCD returns the greatest common divisor of a and b, in z.
func (c *Calc) GCD(z, a, b *big.Int) *big.Int {
	if a.IsUint64() && b.IsUint64() {
		x, y := a.Uint64(), b.Uint64()
		for y != 0 {
			x, y = y, x%y
		}
		return z.SetUint64(x)
	}
	c.spendOnGCD(a, b)
	return z.GCD(nil, nil, a, b)
}

func (c *Calc) spendOnGCD(a, b *big.Int) {
	x, y := len(a.Bits()), len(b.Bits())
	c.Meter.Spend(20 + 25*min(x, y) + x*y/2)
}

// LCM returns the least common multiple, which may be a or b itself.
func (c *Calc) LCM(a, b *big.Int) *big.Int {
	order := a.Cmp(b)
	if order < 0 {
		a, b = b, a
	}
	if order == 0 || c.divides(b, a) {
		return a
	}
	factor := c.Quo(b, c.GCD(new(big.Int), b, &c.remainder))
	return new(big.Int).Mul(a, factor)
}

// divides reports whether divisor goes into n, and leaves the remainder in c.
func (c *Calc) divides(divisor, n *big.Int) bool {
	c.spendOnDivision(n, divisor)
	c.product.QuoRem(n, divisor, &c.remainder)
	return c.remainder.Sign() == 0
}

func (c *Calc) spendOnDivision(a, b *big.Int) {
	x, y := len(a.Bits()), len(b.Bits())
	c.Meter.Spend(4 + max(x-y+1, 0)*(y+8)/8)
}

// Quo returns a/b, which the caller must not change.
func (c *Calc) Quo(a, b *big.Int) *big.Int {
	if a.Cmp(b) == 0 {
		return One
	}
	c.spendOnDivision(a, b)
	return new(big.Int).Quo(a, b)
}

// Reduce divides the weights, in place, by what they have in common with their
// denominator, and returns the new denominator.
func (c *Calc) Reduce(polys []Poly, total *big.Int) *big.Int {
	common := new(big.Int).Set(total)
	for _, p := range polys {
		for i := range p.Weights {
			if common.BitLen() == 1 {
				return total
			}
			if !c.divides(common, &p.Weights[i]) {
				c.GCD(common, common, &c.remainder)
			}
		}
	}
	for _, p := range polys {
		for i := range p.Weights {
			c.spendOnDivision(&p.Weights[i], common)
			p.Weights[i].Quo(&p.Weights[i], common)
		}
	}
	return c.Quo(total, common)
}

// IsNegligible reports whether a weight of this many bits may be dropped from
// an answer that is not exact anyway. Thousands of them come to less than a tail.
func (c *Calc) IsNegligible(bits int, total *big.Int) bool {
	return total.BitLen()-bits > c.Precision+12
}

// Unit is the denominator of rounded weights.
func (c *Calc) Unit() *big.Int { return new(big.Int).Lsh(One, uint(c.Precision+Guard)) }

// Units sets z to a chance as a weight over Unit, rounded down.
func (c *Calc) Units(chance float64, z *big.Int) *big.Int {
	const bits = 53
	c.Meter.Spend(8)
	fraction, exponent := math.Frexp(chance)
	z.SetInt64(int64(math.Ldexp(fraction, bits)))
	if shift := exponent - bits + c.Precision + Guard; shift < 0 {
		return z.Rsh(z, uint(-shift))
	}
	return z.Lsh(z, uint(exponent-bits+c.Precision+Guard))
}

// Rounded returns p's weights over Unit instead of total. It rounds down, so
// whatever is lost counts as cut off.
func (c *Calc) Rounded(p Poly, total *big.Int) Poly {
	rounded := Poly{Min: p.Min, Weights: make([]big.Int, len(p.Weights))}
	for i := range p.Weights {
		c.product.Lsh(&p.Weights[i], uint(c.Precision+Guard))
		c.spendOnDivision(&c.product, total)
		rounded.Weights[i].QuoRem(&c.product, total, &c.remainder)
	}
	return rounded.Trimmed()
}

// Between is Trimmed for the weights from one number to another.
func (p Poly) Between(low, high int64) Poly {
	first := min(max(low-p.Min, 0), int64(len(p.Weights)))
	end := max(min(high-p.Min+1, int64(len(p.Weights))), first)
	return Poly{p.Min + first, p.Weights[first:end]}.Trimmed()
}

// Trimmed leaves out the weights of 0 at each end.
func (p Poly) Trimmed() Poly {
	for len(p.Weights) > 0 && p.Weights[0].Sign() == 0 {
		p.Min++
		p.Weights = p.Weights[1:]
	}
	for len(p.Weights) > 0 && p.Weights[len(p.Weights)-1].Sign() == 0 {
		p.Weights = p.Weights[:len(p.Weights)-1]
	}
	return p
}

// Pow returns base to a power.
func (c *Calc) Pow(base *big.Int, power int) *big.Int {
	words := float64(base.BitLen()-1) * float64(power) / 64
	c.Meter.Expect(words*words/40, words*8)
	c.Meter.Spend(10 + int(words*words/40))
	return new(big.Int).Exp(base, big.NewInt(int64(power)), nil)
}
