package check

import (
	"math"

	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// A question must work out any `set` that could go outside its field's range,
// even where nothing reads that field. This file proves of the usual ones, such
// as max(0, hp - damage), that they cannot, so that such fields split no worlds.

// A Stretch is the whole numbers from Low to High. An end at ±endless is open.
type Stretch struct{ Low, High int64 }

const endless = math.MaxInt64 / 4

func stretch(low, high float64) *Stretch {
	const largest = 1 << 52 // floats are exact up to here
	s := &Stretch{-endless, endless}
	if low > -largest {
		s.Low = int64(min(low, largest))
	}
	if high < largest {
		s.High = int64(max(high, -largest))
	}
	return s
}

func (s *Stretch) ends() (low, high float64) {
	low = float64(s.Low)
	high = float64(s.High)
	if s.Low == -endless {
		low = math.Inf(-1)
	}
	if s.High == endless {
		high = math.Inf(1)
	}
	return low, high
}

// extentBetween is what a declared range allows, at its widest.
func extentBetween(low, high *Expr) *Stretch {
	s := &Stretch{-endless, endless}
	if e := extentOf(low); e != nil {
		s.Low = e.Low
	}
	if e := extentOf(high); e != nil {
		s.High = e.High
	}
	return s
}

func staysWithin(e *Expr, low, high value.Value) bool {
	s := extentOf(e)
	from, hasLow := value.Whole(low)
	to, hasHigh := value.Whole(high)
	return s != nil && (low == value.None || hasLow && s.Low > -endless && s.Low >= from) && (high == value.None || hasHigh && s.High < endless && s.High <= to)
}

// extentOf returns a stretch that holds all that e can come to, or nil if it
// may be anything but a whole number.
func extentOf(e *Expr) *Stretch {
	if e.Type.Base != Number {
		return nil
	}
	switch e.Op {
	case Const:
		if n, ok := value.Whole(e.Value); ok {
			return stretch(float64(n), float64(n))
		}
	case Get:
		return e.Local.extent
	case Load:
		return e.Field.extent
	case Call:
		if e.Function.Value == nil || len(e.Args) > 0 { // a setting may replace a constant value
			return e.Function.extent
		}
	case Dice:
		return extentOfDice(e)
	case Choose:
		return combine(e.Args[1], e.Args[2], func(a, b, c, d float64) *Stretch { return stretch(min(a, c), max(b, d)) })
	case Join:
		return extentOfCall(stdlib.Operators["+"], e.Args)
	case Apply:
		return extentOfCall(e.Func, e.Args)
	}
	return nil
}

func extentOfDice(e *Expr) *Stretch {
	count, sides := extentOf(e.Args[0]), extentOf(e.Args[1])
	if e.Shape != dice.Plain {
		return &Stretch{-endless, endless}
	}
	if count == nil || sides == nil || len(e.Suffixes) > 0 || count.High <= 0 || sides.High <= 0 {
		return &Stretch{0, endless}
	}
	fewest, most := count.ends()
	_, highest := sides.ends()
	return stretch(max(fewest, 0), most*highest)
}

func extentOfCall(f *stdlib.Func, args []*Expr) *Stretch {
	switch f {
	case stdlib.Operators["+"]:
		return combine(args[0], args[1], func(a, b, c, d float64) *Stretch { return stretch(a+c, b+d) })
	case stdlib.Operators["-"]:
		return combine(args[0], args[1], func(a, b, c, d float64) *Stretch { return stretch(a-d, b-c) })
	case stdlib.Larger:
		return combine(args[0], args[1], func(a, b, c, d float64) *Stretch { return stretch(max(a, c), max(b, d)) })
	case stdlib.Smaller:
		return combine(args[0], args[1], func(a, b, c, d float64) *Stretch { return stretch(min(a, c), min(b, d)) })
	case stdlib.Operators["*"]:
		return combine(args[0], args[1], func(a, _, c, _ float64) *Stretch {
			if a >= 0 && c >= 0 {
				return stretch(a*c, math.Inf(1))
			}
			return &Stretch{-endless, endless}
		})
	case stdlib.Lookup("floor"), stdlib.Lookup("ceil"), stdlib.Lookup("round"):
		return &Stretch{-endless, endless}
	case stdlib.Lookup("clamp"):
		if extentOf(args[0]) != nil {
			return combine(args[1], args[2], func(a, _, _, d float64) *Stretch { return stretch(a, d) })
		}
	}
	return nil
}

func combine(x, y *Expr, f func(xLow, xHigh, yLow, yHigh float64) *Stretch) *Stretch {
	first, second := extentOf(x), extentOf(y)
	if first == nil || second == nil {
		return nil
	}
	a, b := first.ends()
	c, d := second.ends()
	return f(a, b, c, d)
}
