// Package oddstest builds odds by plain counting, for tests of how they are shown.
package oddstest

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// Weighted gives each value its weight, and leaves out those that have none.
func Weighted(values []value.Value, weights ...int64) *answer.Distribution {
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

// YesNo is yes with a chance of so many in so many.
func YesNo(yes, outOf int64) *answer.Distribution {
	return Weighted([]value.Value{value.No, value.Yes}, outOf-yes, yes)
}

// Dice is the sum of n dice.
func Dice(n, sides int) *answer.Distribution {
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
	d.Values = Range(n, n*sides)
	return d
}

// Range is the whole numbers from low to high.
func Range(low, high int) (values []value.Value) {
	for n := low; n <= high; n++ {
		values = append(values, value.Int(int64(n)))
	}
	return values
}

// Texts makes a value of each text.
func Texts(texts ...string) []value.Value {
	return lang.Each(texts, func(text string) value.Value { return value.NewText(text) })
}

// One is odds with one result and one case.
func One(name string, method answer.Method, d *answer.Distribution) *answer.Odds {
	return Swept(name, method, func([]int) *answer.Distribution { return d })
}

// A Result is worked out from each sweep's index.
type Result = func(at []int) *answer.Distribution

// Swept is odds with one result.
func Swept(name string, method answer.Method, result Result, sweeps ...answer.Sweep) *answer.Odds {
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

// Gallery has odds of every shape, by name. Text is put wherever a ruleset's words can go.
func Gallery(text string) map[string]*answer.Odds {
	level := answer.Sweep{Name: "level", Values: Range(1, 10)}
	wits := answer.Sweep{Name: "int", Values: []value.Value{value.Int(9), value.Int(13), value.Int(18)}}
	bonus := answer.Sweep{Name: "bonus", Values: Range(-3, 8)}
	rulesets := answer.Sweep{Name: "ruleset", Values: Texts("spell-points", text)}
	outcomes := Texts("critical", "partial", text, "exceptional")
	works := func(at []int) *answer.Distribution {
		yes := 3
		for i, n := range at {
			yes += n * (i + 1)
		}
		return YesNo(int64(min(yes, 20)), 20)
	}
	outcome := func(at []int) *answer.Distribution {
		return Weighted(outcomes, int64(max(5-at[0], 0)), 10, 5, int64(at[0]))
	}
	damage := func(at []int) *answer.Distribution { return Dice(1+at[0]+at[len(at)-1], 6) }
	refused := One(text, answer.Exact, Weighted(append(Range(-1, 1), value.None), 1, 2, 3, 2))
	chance := func(eighths int64) answer.Chance {
		return answer.Chance{Weight: big.NewInt(eighths), Total: big.NewInt(8)}
	}
	refused.Given = text
	refused.Cases[0].Refused = chance(2)
	tired := answer.Refusal{Reason: "Too tired.", Chance: chance(1)}
	refused.Cases[0].Refusals = []answer.Refusal{{Reason: text, Chance: chance(1)}, tired}
	return map[string]*answer.Odds{
		"yes-no":         One(text, answer.Exact, YesNo(19, 20)),
		"numbers":        One("3d6", answer.Exact, Dice(3, 6)),
		"binned":         One("100d6", answer.Exact, Dice(100, 6)),
		"labels":         One("outcome", answer.Exact, outcome([]int{1})),
		"estimate":       One("6d6", answer.Estimate, Dice(6, 6)),
		"refused":        refused,
		"sweep":          Swept("works", answer.Exact, works, level),
		"sweep-estimate": Swept("works", answer.Estimate, works, wits),
		"sweep-labels":   Swept("outcome", answer.Exact, outcome, level),
		"comparison":     Swept("damage", answer.Exact, damage, rulesets),
		"compared-sweep": Swept("damage", answer.Bounded, damage, rulesets, level),
		"grid":           Swept("works", answer.Exact, works, level, wits),
		"wide-grid":      Swept("works", answer.Exact, works, level, bonus),
	}
}
