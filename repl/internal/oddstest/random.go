package oddstest

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// Random makes odds of an awkward shape: with gaps, with none, with numbers of any size.
func Random(r *rand.Rand) *answer.Odds {
	var sweeps []answer.Sweep
	for range r.IntN(4) {
		sweeps = append(sweeps, answer.Sweep{Name: "swept", Values: randomValues(r, 1+r.IntN(1+r.IntN(9)))})
	}
	method := []answer.Method{answer.Exact, answer.Bounded, answer.Estimate}[r.IntN(3)]
	values := randomValues(r, 1+r.IntN(1+r.IntN(120)))
	if r.IntN(3) == 0 {
		values = append(values, value.None)
	}
	odds := Swept("result", method, func([]int) *answer.Distribution {
		weights := make([]int64, len(values))
		for i := range weights {
			weights[i] = r.Int64N(3) << r.IntN(30)
		}
		if d := Weighted(values, weights...); d.Values != nil {
			d.Unsettled = method == answer.Bounded && r.IntN(9) == 0
			return d
		}
		return nil
	}, sweeps...)
	odds.MeanOnly = r.IntN(4) == 0
	return odds
}

func randomValues(r *rand.Rand, n int) []value.Value {
	sort := r.IntN(7)
	if sort == 0 {
		return []value.Value{value.No, value.Yes}
	}
	values := make([]value.Value, n)
	for i := range values {
		whole := num.Int(r.Int64N(400) - 50)
		switch sort {
		case 1:
			values[i] = value.NewText("label " + whole.String())
		case 2:
			values[i] = value.Of(whole.Div(num.Int(1 + r.Int64N(90))))
		case 3:
			values[i] = value.Of(whole.Mul(num.FromRat(new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), r.UintN(1500))))))
		default:
			values[i] = value.OfAmount(whole, sort == 4)
		}
	}
	slices.SortFunc(values, value.Compare)
	return slices.CompactFunc(values, value.Same)
}
