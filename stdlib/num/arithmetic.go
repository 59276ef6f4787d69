package num

import "math/big"

// Add returns a + b.
func (a Num) Add(b Num) Num {
	switch {
	case !a.narrow() || !b.narrow():
		return FromRat(new(big.Rat).Add(a.Rat(), b.Rat()))
	case a.bottom|b.bottom == 0:
		return Num{top: a.top + b.top}
	}
	return fraction(a.top*b.denominator()+b.top*a.denominator(), a.denominator()*b.denominator())
}

// Neg returns -a.
func (a Num) Neg() Num {
	if a.large != nil {
		return Num{large: new(big.Rat).Neg(a.large)}
	}
	return Num{top: -a.top, bottom: a.bottom}
}

// Abs returns a without its sign.
func (a Num) Abs() Num {
	if a.Sign() < 0 {
		return a.Neg()
	}
	return a
}

// Sub returns a - b.
func (a Num) Sub(b Num) Num { return a.Add(b.Neg()) }

// Mul returns a * b.
func (a Num) Mul(b Num) Num {
	switch {
	case !a.narrow() || !b.narrow():
		return FromRat(new(big.Rat).Mul(a.Rat(), b.Rat()))
	case a.bottom|b.bottom == 0:
		return Num{top: a.top * b.top}
	}
	return fraction(a.top*b.top, a.denominator()*b.denominator())
}

// Div returns a / b. b must not be zero.
func (a Num) Div(b Num) Num {
	if !a.narrow() || !b.narrow() {
		return FromRat(new(big.Rat).Quo(a.Rat(), b.Rat()))
	}
	return fraction(a.top*b.denominator(), a.denominator()*b.top)
}

// Mod returns the remainder of a / b, with the sign of b. b must not be zero.
func (a Num) Mod(b Num) Num { return a.Sub(b.Mul(a.Div(b).Floor())) }

// Pow returns a to a whole power, or false if that is past MaxDigits. Zero
// must not be raised to a negative power.
func (a Num) Pow(power Num) (Num, bool) {
	if power.Sign() < 0 {
		a = Int(1).Div(a)
		power = power.Neg()
	}
	base, exponent := a.Rat(), power.Rat().Num()
	bits := max(base.Num().BitLen(), base.Denom().BitLen()) - 1
	if bits > 0 && power.Cmp(Int(int64(maxBits/bits))) > 0 {
		return Num{}, false
	}
	if bits == 0 && power.Sign() > 0 { // 0, 1 and -1 care only for parity
		exponent = big.NewInt(2 - int64(exponent.Bit(0)))
	}
	top := new(big.Int).Exp(base.Num(), exponent, nil)
	bottom := new(big.Int).Exp(base.Denom(), exponent, nil)
	result := FromRat(new(big.Rat).SetFrac(top, bottom))
	return result, !result.TooLong()
}

// Floor rounds down.
func (a Num) Floor() Num {
	switch {
	case a.IsWhole():
		return a
	case a.large != nil:
		return FromRat(new(big.Rat).SetInt(new(big.Int).Div(a.large.Num(), a.large.Denom())))
	case a.top < 0:
		return Num{top: a.top/a.bottom - 1}
	}
	return Num{top: a.top / a.bottom}
}

// Ceil rounds up.
func (a Num) Ceil() Num { return a.Neg().Floor().Neg() }

// Round rounds to the nearest whole number, and halves away from zero.
func (a Num) Round() Num {
	rounded := a.Abs().Add(Num{top: 1, bottom: 2}).Floor()
	if a.Sign() < 0 {
		return rounded.Neg()
	}
	return rounded
}
