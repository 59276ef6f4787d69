package stdlib

import (
	"errors"
	"fmt"
	"slices"

	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

var (
	hundred = num.Int(100)

	errZero    = errors.New("This divides by zero. Guard it with a condition, as in: 0 when b == 0 otherwise a / b")
	errTooLong = errors.New("This number is past the limit of 10,000 digits.")
)

func amount(n num.Num, percent bool) (value.Value, error) {
	if n.IsLarge() && n.TooLong() {
		return nil, errTooLong
	}
	return value.OfAmount(n, percent), nil
}

func onAmount(f func(num.Num) num.Num) func(value.Value) (value.Value, error) {
	return func(v value.Value) (value.Value, error) {
		n, percent, ok := value.Amount(v)
		if !ok {
			return nil, wrongSort(v, "a number")
		}
		return value.OfAmount(f(n), percent), nil
	}
}

// A pair is two amounts.
type pair struct {
	x, y               num.Num
	xPercent, yPercent bool
}

func amounts(a, b value.Value) (p pair, err error) {
	var ok bool
	p.x, p.xPercent, ok = value.Amount(a)
	if !ok {
		return p, wrongSort(a, "a number")
	}
	p.y, p.yPercent, ok = value.Amount(b)
	if !ok {
		return p, wrongSort(b, "a number")
	}
	return p, nil
}

// alike reads two numbers, or two percentages.
func alike(a, b value.Value) (pair, error) {
	p, err := amounts(a, b)
	if err == nil && p.xPercent != p.yPercent {
		const message = "This mixes %s with %s. For a share of a number, write it as 50%% of the number."
		err = fmt.Errorf(message, value.Describe(a), value.Describe(b))
	}
	return p, err
}

// onPair makes a function of two amounts.
func onPair(f func(pair) (value.Value, error)) func(a, b value.Value) (value.Value, error) {
	return func(a, b value.Value) (value.Value, error) {
		p, err := amounts(a, b)
		if err != nil {
			return nil, err
		}
		return f(p)
	}
}

// Add adds amounts and joins lists or texts.
func Add(a, b value.Value) (value.Value, error) {
	switch a := a.(type) {
	case *value.Number:
		if b, ok := b.(*value.Number); ok {
			return amount(a.Add(b.Num), false)
		}
	case *value.List:
		return join(a, b)
	case *value.Text:
		if _, ok := b.(*value.Text); ok {
			return concatenate([]value.Value{a, b})
		}
	}
	p, err := alike(a, b)
	if err != nil {
		return nil, err
	}
	return amount(p.x.Add(p.y), p.xPercent)
}

func subtract(a, b value.Value) (value.Value, error) {
	if list, ok := a.(*value.List); ok {
		return remove(list, b)
	}
	p, err := alike(a, b)
	if err != nil {
		return nil, err
	}
	return amount(p.x.Sub(p.y), p.xPercent)
}

func multiply(p pair) (value.Value, error) {
	product := p.x.Mul(p.y)
	if p.xPercent && p.yPercent {
		product = product.Div(hundred)
	}
	return amount(product, p.xPercent || p.yPercent)
}

func share(p pair) (value.Value, error) {
	if p.xPercent {
		p.x = p.x.Div(hundred)
	}
	return amount(p.x.Mul(p.y), p.yPercent)
}

func divide(p pair) (value.Value, error) {
	switch {
	case p.y.Sign() == 0:
		return nil, errZero
	case p.yPercent && !p.xPercent:
		p.x = p.x.Mul(hundred)
	}
	return amount(p.x.Div(p.y), p.xPercent && !p.yPercent)
}

func mod(a, b value.Value) (value.Value, error) {
	p, err := alike(a, b)
	switch {
	case err != nil:
		return nil, err
	case p.y.Sign() == 0:
		return nil, errZero
	}
	return amount(p.x.Mod(p.y), p.xPercent)
}

func power(p pair) (value.Value, error) {
	switch {
	case p.yPercent || !p.y.IsWhole():
		const message = "A power must be a whole number, but this one is %s."
		return nil, fmt.Errorf(message, value.Quote(value.OfAmount(p.y, p.yPercent)))
	case p.x.Sign() == 0 && p.y.Sign() < 0:
		return nil, errZero
	case p.xPercent:
		p.x = p.x.Div(hundred)
	}
	result, ok := p.x.Pow(p.y)
	if !ok {
		return nil, errTooLong
	}
	if p.xPercent {
		result = result.Mul(hundred)
	}
	return amount(result, p.xPercent)
}

func same(v value.Value) (value.Value, error) { return v, nil }

func points(v value.Value) (value.Value, error) {
	if p, ok := v.(*value.Percent); ok {
		return value.Of(p.Points), nil
	}
	return v, nil
}

func not(v value.Value) (value.Value, error) {
	holds, err := Truth(v)
	return value.Bool(!holds), err
}

// isMet reads the condition of a given or an until, which none does not meet.
func isMet(v value.Value) (value.Value, error) {
	if v == value.None {
		return value.No, nil
	}
	holds, err := Truth(v)
	return value.Bool(holds), err
}

func parity(remainder int64) func(value.Value) (value.Value, error) {
	return func(v value.Value) (value.Value, error) {
		n, ok := v.(*value.Number)
		if !ok || !n.IsWhole() {
			return nil, wrongSort(v, "a whole number")
		}
		return value.Bool(n.Mod(num.Int(2)) == num.Int(remainder)), nil
	}
}

func clamp(args []value.Value) (value.Value, error) {
	order, err := compare(args[1], args[2])
	if err != nil {
		return nil, err
	}
	if order > 0 {
		const message = "clamp's lowest, %s, is above its highest, %s. The order is clamp(number, lowest, highest)."
		return nil, fmt.Errorf(message, value.Quote(args[1]), value.Quote(args[2]))
	}
	raised, err := Larger.Two(args[0], args[1])
	if err != nil {
		return nil, err
	}
	return Smaller.Two(raised, args[2])
}

// Equal is the language's ==. A text equals the row or character that it names.
func Equal(a, b value.Value) bool {
	if _, ok := a.(*value.Text); ok {
		a, b = b, a
	}
	text, named := b.(*value.Text)
	switch a := a.(type) {
	case *value.Row:
		if named {
			row := a.Table.Find(text)
			return row != nil && row.Index == a.Index
		}
		other, ok := b.(*value.Row)
		return ok && a.Table == other.Table && a.Index == other.Index
	case *value.Character:
		if named {
			return value.Fold(a.Name) == value.Fold(text.String())
		}
	case *value.List:
		other, ok := b.(*value.List)
		return ok && slices.EqualFunc(a.Items, other.Items, Equal)
	}
	return value.Same(a, b)
}

func isAmount(v value.Value) bool {
	_, _, ok := value.Amount(v)
	return ok
}

func equality(want bool) func(a, b value.Value) (value.Value, error) {
	return func(a, b value.Value) (value.Value, error) {
		if isAmount(a) && isAmount(b) {
			order, err := compare(a, b)
			return value.Bool(order == 0 == want), err
		}
		return value.Bool(Equal(a, b) == want), nil
	}
}

func compare(a, b value.Value) (int, error) {
	if x, ok := a.(*value.Number); ok {
		if y, ok := b.(*value.Number); ok {
			return x.Cmp(y.Num), nil
		}
	}
	p, err := alike(a, b)
	return p.x.Cmp(p.y), err
}

// ordering tests whether comparing does, or does not, give this sign.
func ordering(sign int, want bool) func(a, b value.Value) (value.Value, error) {
	return func(a, b value.Value) (value.Value, error) {
		order, err := compare(a, b)
		return value.Bool(order == sign == want), err
	}
}

func extreme(sign int) func(a, b value.Value) (value.Value, error) {
	return func(a, b value.Value) (value.Value, error) {
		order, err := compare(b, a)
		if order == sign {
			return b, err
		}
		return a, err
	}
}

// wholeAndNot tests one end of a range, which holds only whole numbers.
func wholeAndNot(sign int) func(v, end value.Value) (value.Value, error) {
	return func(v, end value.Value) (value.Value, error) {
		if v == value.None && isAmount(end) {
			return value.No, nil
		}
		order, err := compare(v, end)
		n, isNumber := v.(*value.Number)
		return value.Bool(order != sign && (!isNumber || n.IsWhole())), err
	}
}

func between(args []value.Value) (value.Value, error) {
	above, err := AtLeast.Two(args[0], args[1])
	if err != nil || above == value.No {
		return above, err
	}
	return AtMost.Two(args[0], args[2])
}
