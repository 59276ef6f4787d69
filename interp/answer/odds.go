package answer

import (
	"math"
	"math/big"

	"github.com/houserule/houserule/stdlib/dist"
	"github.com/houserule/houserule/stdlib/value"
)

// Odds answer a question.
type Odds struct {
	MeanOnly bool     // it was asked with mean
	Results  []string // the expressions, as typed
	Named    bool     // the results were asked for by name, so even one that is always 0 matters
	Given    string   // the condition, as typed
	Sweeps   []Sweep
	// Cases has every combination of the sweeps, the last varying fastest.
	// Under reaching it has just the one found, or none.
	Cases    []Case
	Reaching value.Value // the target, or nil
	Searched Method      // under reaching, the weakest method of any case looked at
}

// A Sweep is a setting with several values. A sweep of rulesets is named
// "ruleset", has texts for values, and comes first.
type Sweep struct {
	Name   string
	Values []value.Value
}

// A Method is how an answer was got.
type Method string

// The methods, best first.
const (
	Exact    Method = "exact"    // fractions, with no rounding anywhere
	Bounded  Method = "bounded"  // a tail with a chance under 1e-12 was cut off
	Estimate Method = "estimate" // sampled; weights are counts of samples
)

// Or returns the method that promises less. The empty one promises everything.
func (m Method) Or(other Method) Method {
	if m == Estimate || other == Exact || other == "" {
		return m
	}
	return other
}

// A Case is the answer for one combination of swept values.
type Case struct {
	With    []value.Value // one for each sweep
	Method  Method
	Samples int // how many were drawn, for an estimate
	// Results has one for each of Odds.Results. It is nil where `given` is never met.
	Results []*Distribution
	// Refused is the chance that something was refused, and Refusals splits it
	// by the first reason, likeliest first.
	Refused  Chance
	Refusals []Refusal
	// Endless is the chance that an until never ends. Its results are none.
	Endless Chance
}

// A Refusal is one rule's refusal.
type Refusal struct {
	Reason string
	// IsExample is set if the words can vary, so that Chance covers others like them.
	IsExample bool
	Chance    Chance
}

// String is the reason, marked if it is only an example.
func (r Refusal) String() string {
	if r.IsExample {
		return r.Reason + " (or the like)"
	}
	return r.Reason
}

// A Chance is Weight out of Total, not in lowest terms. The zero Chance is 0.
type Chance struct{ Weight, Total *big.Int }

// IsZero reports whether the chance is exactly 0.
func (c Chance) IsZero() bool { return c.Weight == nil || c.Weight.Sign() == 0 }

// IsOne reports whether the chance is exactly 1.
func (c Chance) IsOne() bool { return !c.IsZero() && c.Weight.Cmp(c.Total) == 0 }

// Float returns the chance from 0 to 1. A tiny one may come out as 0.
func (c Chance) Float() float64 {
	if c.IsZero() {
		return 0
	}
	return dist.Ratio(c.Weight, c.Total)
}

// Rat returns the chance in lowest terms.
func (c Chance) Rat() *big.Rat {
	if c.IsZero() {
		return new(big.Rat)
	}
	return new(big.Rat).SetFrac(c.Weight, c.Total)
}

// The two-sided 95% point of the normal distribution.
const z95 = 1.959964

// Margin is the 95% margin of a chance in an estimate: the further end of
// Wilson's interval, which stays honest near 0 and 1.
func (c Chance) Margin() float64 {
	if c.Total == nil {
		return 0
	}
	n, p := dist.Ratio(c.Total, dist.One), c.Float()
	centre := (p + z95*z95/(2*n)) / (1 + z95*z95/n)
	return math.Abs(centre-p) + z95*math.Sqrt(p*(1-p)/n+z95*z95/(4*n*n))/(1+z95*z95/n)
}

// A Distribution gives each value that can occur a weight. The weights add up
// to Total. Values are in rising order (texts as the rules list them), with
// none last. Cases of a sweep that come out alike may share one Distribution.
type Distribution struct {
	Values  []value.Value
	Weights []*big.Int
	Total   *big.Int
	// Unsettled is set if the mean kept moving as less of the tail was cut. It may be infinite.
	Unsettled bool
}

// Chance returns the chance of the i-th value.
func (d *Distribution) Chance(i int) Chance { return Chance{d.Weights[i], d.Total} }

// ChanceOf returns the chance of a value.
func (d *Distribution) ChanceOf(v value.Value) Chance {
	for i, other := range d.Values {
		if value.Same(v, other) {
			return d.Chance(i)
		}
	}
	return Chance{new(big.Int), d.Total}
}

// A Sort is what a distribution's values are, apart from none.
type Sort uint8

// The sorts.
const (
	Labels Sort = iota // texts, rows, lists, a mixture, or nothing but none
	YesNo
	Numbers
	Percentages
)

// Sort says what the values are.
func (d *Distribution) Sort() Sort {
	found := Labels
	for i, v := range d.Values {
		sort := Labels
		switch v.(type) {
		case value.Bool:
			sort = YesNo
		case *value.Number:
			sort = Numbers
		case *value.Percent:
			sort = Percentages
		}
		if v != value.None && i > 0 && sort != found {
			return Labels
		} else if v != value.None {
			found = sort
		}
	}
	return found
}

// Mean returns the chance of yes, or the mean of the numbers leaving none out.
// Percentages are in points. It is nil for Labels.
func (d *Distribution) Mean() *big.Rat {
	switch d.Sort() {
	case Labels:
		return nil
	case YesNo:
		return d.ChanceOf(value.Yes).Rat()
	}
	// Adding up by denominator keeps fractions out of the loop.
	var counted, term, small big.Int
	whole, fractions := new(big.Int), map[string]*big.Int{}
	for i, v := range d.Values {
		n, _, ok := value.Amount(v)
		if !ok {
			continue
		}
		counted.Add(&counted, d.Weights[i])
		if word, fits := n.Int64(); fits {
			whole.Add(whole, term.Mul(d.Weights[i], small.SetInt64(word)))
			continue
		}
		r := n.Rat()
		bottom := string(r.Denom().Bytes())
		if fractions[bottom] == nil {
			fractions[bottom] = new(big.Int)
		}
		fractions[bottom].Add(fractions[bottom], term.Mul(d.Weights[i], r.Num()))
	}
	mean := new(big.Rat).SetFrac(whole, &counted)
	for bottom, top := range fractions {
		mean.Add(mean, new(big.Rat).SetFrac(top, term.Mul(small.SetBytes([]byte(bottom)), &counted)))
	}
	return mean
}

// MeanMargin is the 95% margin of the Mean of an estimate.
func (d *Distribution) MeanMargin() float64 {
	switch d.Sort() {
	case Labels:
		return 0
	case YesNo:
		return d.ChanceOf(value.Yes).Margin()
	}
	mean, _ := d.Mean().Float64()
	var samples, squares float64
	for i, v := range d.Values {
		if n, _, ok := value.Amount(v); ok {
			count, off := dist.Ratio(d.Weights[i], dist.One), n.Float()-mean
			samples, squares = samples+count, squares+count*off*off
		}
	}
	return z95 * math.Sqrt(squares/max(samples-1, 1)/samples)
}
