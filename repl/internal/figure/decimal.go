package figure

import (
	"math"
	"math/big"
	"strconv"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/stdlib/num"
)

// Below this a float starts to lose digits.
const smallestNormal = 0x1p-1022

// AppendChance writes a chance from 0 to 1 for another program to read. Only
// those that are 0 or 1 come out so.
func AppendChance(text []byte, c answer.Chance) []byte {
	switch p := c.Float(); {
	case c.IsZero():
		return append(text, '0')
	case c.IsOne():
		return append(text, '1')
	case p >= smallestNormal:
		return AppendFloat(text, min(p, math.Nextafter(1, 0)))
	}
	// No float is this small, so work in logarithms.
	shift := c.Total.BitLen() - c.Weight.BitLen()
	c.Weight = new(big.Int).Lsh(c.Weight, uint(shift))
	log := math.Log10(c.Float()) - float64(shift)*math.Log10(2)
	power := math.Floor(log)
	text = strconv.AppendFloat(text, math.Pow(10, log-power), 'g', 9, 64)
	return strconv.AppendInt(append(text, 'e'), int64(power), 10)
}

// AppendFloat writes a finite float with every digit that it has.
func AppendFloat(text []byte, x float64) []byte {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(text, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, x, 'f', -1, 64)
}

// AppendRat writes a number of any size as a decimal.
func AppendRat(text []byte, r *big.Rat) []byte {
	x, _ := r.Float64()
	if math.IsInf(x, 0) || r.Sign() != 0 && math.Abs(x) < smallestNormal {
		return append(text, Large(r, 17)...)
	}
	return AppendFloat(text, x)
}

// Decimal writes a number without a slash, and a whole one in full.
func Decimal(n num.Num) string {
	if n.IsWhole() {
		return n.String()
	}
	return string(AppendRat(nil, n.Rat()))
}

// IsFinite reports whether x is a number that can be written.
func IsFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

// Field writes the figure and its margin for a spreadsheet, with chances from 0 to 1.
func (f Figure) Field() (text, margin string) {
	scale := 1.0
	suffix := ""
	switch f.Unit {
	case Missing:
		return "", ""
	case Unsettled:
		return f.String(), ""
	case Probability:
		text = string(AppendChance(nil, f.chance))
		scale = 100
	case Points:
		suffix = "%"
		fallthrough
	case Plain:
		text = string(AppendRat(nil, f.mean)) + suffix
	}
	if f.Method == answer.Estimate && IsFinite(f.Margin) {
		margin = strconv.FormatFloat(f.Margin/scale, 'g', 3, 64) + suffix
	}
	return text, margin
}
