package answer

import (
	"math/big"

	"github.com/houserule/houserule/interp/internal/dist"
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
	Bounded  Method = "bounded"  // a tail with a chance under 1e-12 was cut off, or fractions too long were rounded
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
	// Refused is the chance that something was refused, and Refusals has that of each
	// reason, likeliest first. Several steps can be refused, so those may add up to more.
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

// A Distribution gives each value that can occur a weight. The weights add up
// to Total. Values are in rising order (texts as the rules list them), with
// none last. Cases of a sweep that come out alike may share one Distribution.
type Distribution struct {
	Values  []value.Value
	Weights []*big.Int
	Total   *big.Int
	// Unsettled is set if the mean kept moving as less of the tail was cut. It may be infinite.
	Unsettled bool
	// Limits has the least and the greatest number that the rules allow, if an estimate has both.
	Limits *[2]float64

	mean *big.Rat // if SettleMean found it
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

// Fractions returns something that appends the i-th chance to a text, in lowest terms.
func (d *Distribution) Fractions() func(text []byte, i int) []byte {
	fractions := dist.NewFractions(d.Total)
	return func(text []byte, i int) []byte { return fractions.Append(text, d.Weights[i]) }
}
