package num

import (
	"math"
	"math/big"
)

// An Interval is the numbers between two ends. The zero Interval has them all.
// Each operation covers every result for operands in its intervals, and perhaps more.
type Interval struct {
	Low, High End
	IsWhole   bool // it has only whole numbers
}

// An End is one end of an Interval. The zero End is no limit.
type End struct {
	At       Num
	IsSet    bool
	IsStrict bool // At itself is left out
}

// The sides of an interval, as the sign that leads outwards.
const (
	lower = -1
	upper = 1
)

// Some intervals.
var (
	Never   = Span(1, 0)
	Zero    = Span(0, 0)
	Natural = Interval{Low: Zero.Low, IsWhole: true}
)

// Span is the whole numbers from low to high.
func Span(low, high int64) Interval {
	return Interval{End{At: Int(low), IsSet: true}, End{At: Int(high), IsSet: true}, true}
}

// Exactly is one number.
func Exactly(n Num) Interval { return Interval{endAt(n, lower), endAt(n, upper), n.IsWhole()} }

// endAt rounds a long number outwards to a float, so that ends stay cheap however often they are multiplied.
func endAt(n Num, side int) End {
	const mostBits = 128
	if n.Bits() <= mostBits {
		return End{At: n, IsSet: true}
	}
	f, isExact := n.Rat().Float64()
	if !isExact {
		f = math.Nextafter(f, math.Inf(side))
	}
	if math.IsInf(f, 0) {
		return End{}
	}
	return End{At: FromRat(new(big.Rat).SetFloat64(f)), IsSet: true}
}

// admits reports whether n is on the inner side of the end.
func (e End) admits(n Num, side int) bool {
	beyond := n.Cmp(e.At) * side
	return !e.IsSet || beyond < 0 || beyond == 0 && !e.IsStrict
}

// nested returns two ends of one side, the inner first.
func nested(a, b End, side int) (inner, outer End) {
	if b.IsSet && a.admits(b.At, side) {
		return b, a
	}
	return a, b
}

// whole moves an end inwards to the first whole number.
func (e End) whole(side int) End {
	if !e.IsSet {
		return e
	}
	n := e.At.Floor()
	for !e.admits(n, side) {
		n = n.Sub(Int(int64(side)))
	}
	return End{At: n, IsSet: true}
}

// Has reports whether n is in the interval.
func (a Interval) Has(n Num) bool {
	return a.Low.admits(n, lower) && a.High.admits(n, upper) && (!a.IsWhole || n.IsWhole())
}

// IsEmpty reports whether the ends leave no number between them.
func (a Interval) IsEmpty() bool {
	return a.IsFinite() && (!a.High.admits(a.Low.At, upper) || !a.Low.admits(a.High.At, lower))
}

// IsFinite reports whether both ends are set.
func (a Interval) IsFinite() bool { return a.Low.IsSet && a.High.IsSet }

// Or covers what is in either.
func (a Interval) Or(b Interval) Interval {
	switch {
	case b.IsEmpty():
		return a
	case a.IsEmpty():
		return b
	}
	_, low := nested(a.Low, b.Low, lower)
	_, high := nested(a.High, b.High, upper)
	return Interval{low, high, a.IsWhole && b.IsWhole}
}

// And is what is in both.
func (a Interval) And(b Interval) Interval {
	low, _ := nested(a.Low, b.Low, lower)
	high, _ := nested(a.High, b.High, upper)
	if a.IsWhole || b.IsWhole {
		return Interval{low.whole(lower), high.whole(upper), true}
	}
	return Interval{low, high, false}
}

// Widened drops each end that has moved, so that a fixed point is soon reached.
func (a Interval) Widened(from Interval) Interval {
	if a.Low != from.Low && !from.IsEmpty() {
		a.Low = End{}
	}
	if a.High != from.High && !from.IsEmpty() {
		a.High = End{}
	}
	return a
}

// Rising covers f(a, b), where f never falls as an operand rises and is whole if they are.
func (a Interval) Rising(b Interval, f func(x, y Num) Num) (result Interval) {
	if a.IsEmpty() || b.IsEmpty() {
		return Never
	}
	if a.Low.IsSet && b.Low.IsSet {
		result.Low = endAt(f(a.Low.At, b.Low.At), lower)
	}
	if a.High.IsSet && b.High.IsSet {
		result.High = endAt(f(a.High.At, b.High.At), upper)
	}
	result.IsWhole = a.IsWhole && b.IsWhole
	return result
}

// Add covers a + b.
func (a Interval) Add(b Interval) Interval { return a.Rising(b, Num.Add) }

// Sub covers a - b.
func (a Interval) Sub(b Interval) Interval { return a.Add(b.Neg()) }

// Neg covers -a.
func (a Interval) Neg() Interval {
	a.Low, a.High = a.High, a.Low
	a.Low.At = a.Low.At.Neg()
	a.High.At = a.High.At.Neg()
	return a
}

// Abs covers a without its sign.
func (a Interval) Abs() Interval { return a.Max(a.Neg()).Max(Zero) }

// Max covers the larger of a and b.
func (a Interval) Max(b Interval) Interval {
	if a.IsEmpty() || b.IsEmpty() {
		return Never
	}
	larger := a.Or(b)
	larger.Low, _ = nested(a.Low, b.Low, lower)
	return larger
}

// Min covers the smaller of a and b.
func (a Interval) Min(b Interval) Interval { return a.Neg().Max(b.Neg()).Neg() }

// Mul covers a * b. It splits each at 0, as a product of parts that are not negative rises with both.
func (a Interval) Mul(b Interval) Interval {
	product := a.mulSizes(b).Or(a.Neg().mulSizes(b.Neg()))
	return product.Or(a.Neg().mulSizes(b).Or(a.mulSizes(b.Neg())).Neg())
}

func (a Interval) mulSizes(b Interval) Interval {
	a = a.And(Interval{Low: Zero.Low})
	b = b.And(Interval{Low: Zero.Low})
	product := a.Rising(b, Num.Mul)
	if !product.IsEmpty() && (a.High == Zero.High || b.High == Zero.High) { // even if the other has no limit
		return Zero
	}
	return product
}

// Div covers a / b.
func (a Interval) Div(b Interval) Interval {
	switch {
	case b.IsEmpty():
		return Never
	case b.Low.At.Sign() <= 0 && b.High.At.Sign() >= 0: // it may come near 0
		return Interval{}
	}
	inverse := func(e End) Interval {
		if !e.IsSet {
			return Zero
		}
		return Exactly(Int(1).Div(e.At))
	}
	quotient := a.Mul(inverse(b.Low).Or(inverse(b.High)))
	quotient.IsWhole = false
	return quotient
}

// Pow covers a to the whole power b.
func (a Interval) Pow(b Interval) Interval {
	b = b.And(Interval{IsWhole: true})
	size := a.Abs()
	switch {
	case a.IsEmpty() || b.IsEmpty():
		return Never
	case size.Low.At.Sign() == 0 && (!b.Low.IsSet || b.Low.At.Sign() < 0): // it may divide by next to nothing
		return Interval{}
	}
	// A power of a size is monotonic in each operand, so it is extreme at a corner.
	power := Never
	for _, base := range []End{size.Low, size.High} {
		power = power.Or(cornerPower(base, b.Low, lower)).Or(cornerPower(base, b.High, upper))
	}
	power.IsWhole = false
	if !a.Low.IsSet || a.Low.At.Sign() < 0 {
		return power.Or(power.Neg())
	}
	return power
}

// cornerPower takes the limit where an end is not set, or the power is too long to work out.
func cornerPower(base, exponent End, side int) Interval {
	if base.IsSet && exponent.IsSet {
		if power, ok := base.At.Pow(exponent.At); ok {
			return Exactly(power)
		}
	}
	growth := upper
	if base.IsSet {
		growth = base.At.Cmp(Int(1))
	}
	if exponent.IsSet {
		side = exponent.At.Sign()
	}
	switch growth * side {
	case lower:
		return Span(0, 1)
	case upper:
		return Interval{Low: Span(1, 1).Low}
	}
	return Span(1, 1)
}
