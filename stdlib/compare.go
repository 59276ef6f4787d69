package stdlib

import (
	"slices"

	"github.com/houserule/houserule/stdlib/value"
)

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

func equality(want bool) func(a, b value.Value) (value.Value, error) {
	return func(a, b value.Value) (value.Value, error) {
		if _, _, ok := value.Amount(a); ok {
			if _, _, ok := value.Amount(b); ok {
				order, err := compare(a, b)
				return value.Bool(order == 0 == want), err
			}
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
		if _, _, ok := value.Amount(end); ok && v == value.None {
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
