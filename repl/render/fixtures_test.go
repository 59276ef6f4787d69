package render_test

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// These odds are built by plain counting, as no ruleset could give some of their shapes and texts.

// weighted gives each value its weight, and leaves out those that have none.
func weighted(values []value.Value, weights ...int64) *answer.Distribution {
	d := &answer.Distribution{Total: new(big.Int)}
	for i, weight := range weights {
		if weight > 0 {
			d.Values = append(d.Values, values[i])
			d.Weights = append(d.Weights, big.NewInt(weight))
			d.Total.Add(d.Total, big.NewInt(weight))
		}
	}
	return d
}

// yesNo is yes with a chance of so many in so many.
func yesNo(yes, outOf int64) *answer.Distribution {
	return weighted([]value.Value{value.No, value.Yes}, outOf-yes, yes)
}

// dice is the sum of n dice.
func dice(n, sides int) *answer.Distribution {
	d := &answer.Distribution{Weights: []*big.Int{big.NewInt(1)}, Total: big.NewInt(1)}
	for range n {
		next := make([]*big.Int, len(d.Weights)+sides-1)
		window := new(big.Int)
		for i := range next {
			if i < len(d.Weights) {
				window.Add(window, d.Weights[i])
			}
			if i >= sides {
				window.Sub(window, d.Weights[i-sides])
			}
			next[i] = new(big.Int).Set(window)
		}
		d.Weights = next
		d.Total.Mul(d.Total, big.NewInt(int64(sides)))
	}
	d.Values = wholes(n, n*sides)
	return d
}

// wholes is the whole numbers from low to high.
func wholes(low, high int) (values []value.Value) {
	for n := low; n <= high; n++ {
		values = append(values, value.Int(int64(n)))
	}
	return values
}

// textValues makes a value of each text.
func textValues(texts ...string) []value.Value {
	return lang.Each(texts, func(text string) value.Value { return value.NewText(text) })
}

// oneCase is odds with one result and one case.
func oneCase(name string, method answer.Method, d *answer.Distribution) *answer.Odds {
	return swept(name, method, func([]int) *answer.Distribution { return d })
}

// swept is odds with one result, worked out from each sweep's index.
func swept(name string, method answer.Method, result func(at []int) *answer.Distribution, sweeps ...answer.Sweep) *answer.Odds {
	odds := &answer.Odds{Results: []string{name}, Sweeps: sweeps}
	var fill func(at []int, with []value.Value)
	fill = func(at []int, with []value.Value) {
		if len(at) < len(sweeps) {
			for i, v := range sweeps[len(at)].Values {
				fill(append(at, i), append(with, v))
			}
			return
		}
		c := answer.Case{With: slices.Clone(with), Method: method}
		if d := result(at); d != nil {
			c.Results = []*answer.Distribution{d}
			if method == answer.Estimate {
				c.Samples = int(d.Total.Int64())
			}
		}
		odds.Cases = append(odds.Cases, c)
	}
	fill(nil, nil)
	return odds
}

// galleryOf has odds of every shape, by name. Text is put wherever a ruleset's words can go.
func galleryOf(text string) map[string]*answer.Odds {
	level := answer.Sweep{Name: "level", Values: wholes(1, 10)}
	wits := answer.Sweep{Name: "int", Values: []value.Value{value.Int(9), value.Int(13), value.Int(18)}}
	bonus := answer.Sweep{Name: "bonus", Values: wholes(-3, 8)}
	rulesets := answer.Sweep{Name: "ruleset", Values: textValues("spell-points", text)}
	outcomes := textValues("critical", "partial", text, "exceptional")
	works := func(at []int) *answer.Distribution {
		yes := 3
		for i, n := range at {
			yes += n * (i + 1)
		}
		return yesNo(int64(min(yes, 20)), 20)
	}
	outcome := func(at []int) *answer.Distribution {
		return weighted(outcomes, int64(max(5-at[0], 0)), 10, 5, int64(at[0]))
	}
	damage := func(at []int) *answer.Distribution { return dice(1+at[0]+at[len(at)-1], 6) }
	refused := oneCase(text, answer.Exact, weighted(append(wholes(-1, 1), value.None), 1, 2, 3, 2))
	chance := func(eighths int64) answer.Chance {
		return answer.Chance{Weight: big.NewInt(eighths), Total: big.NewInt(8)}
	}
	refused.Given = text
	refused.Cases[0].Refused = chance(2)
	tired := answer.Refusal{Reason: "Too tired.", Chance: chance(1)}
	refused.Cases[0].Refusals = []answer.Refusal{{Reason: text, Chance: chance(1)}, tired}
	return map[string]*answer.Odds{
		"yes-no":         oneCase(text, answer.Exact, yesNo(19, 20)),
		"numbers":        oneCase("3d6", answer.Exact, dice(3, 6)),
		"binned":         oneCase("100d6", answer.Exact, dice(100, 6)),
		"labels":         oneCase("outcome", answer.Exact, outcome([]int{1})),
		"estimate":       oneCase("6d6", answer.Estimate, dice(6, 6)),
		"refused":        refused,
		"sweep":          swept("works", answer.Exact, works, level),
		"sweep-estimate": swept("works", answer.Estimate, works, wits),
		"sweep-labels":   swept("outcome", answer.Exact, outcome, level),
		"comparison":     swept("damage", answer.Exact, damage, rulesets),
		"compared-sweep": swept("damage", answer.Bounded, damage, rulesets, level),
		"grid":           swept("works", answer.Exact, works, level, wits),
		"wide-grid":      swept("works", answer.Exact, works, level, bonus),
	}
}

// randomOdds makes odds of an awkward shape: with gaps, with none, with numbers of any size.
func randomOdds(r *rand.Rand) *answer.Odds {
	var sweeps []answer.Sweep
	for range r.IntN(4) {
		sweeps = append(sweeps, answer.Sweep{Name: "swept", Values: randomValues(r, 1+r.IntN(1+r.IntN(9)))})
	}
	method := []answer.Method{answer.Exact, answer.Bounded, answer.Estimate}[r.IntN(3)]
	values := randomValues(r, 1+r.IntN(1+r.IntN(120)))
	if r.IntN(3) == 0 {
		values = append(values, value.None)
	}
	odds := swept("result", method, func([]int) *answer.Distribution {
		weights := make([]int64, len(values))
		for i := range weights {
			weights[i] = r.Int64N(3) << r.IntN(30)
		}
		if d := weighted(values, weights...); d.Values != nil {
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
