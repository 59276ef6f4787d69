package dist_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/dist"
)

// ruin is a walk from 0 to n that steps up one time in three. Exit 0 is the
// bottom and exit 1 the top. Each step adds the given amount to the total.
func ruin(n int, counts int64) dist.Chain {
	chain := dist.Chain{Exits: 2}
	for at := 1; at < n; at++ {
		down, up := at-2, at
		if at == 1 {
			down = ^0
		}
		if at == n-1 {
			up = ^1
		}
		chain.States = append(chain.States, dist.State{Total: big.NewInt(3), Edges: []dist.Edge{
			{To: down, Weight: dist.Point(counts, big.NewInt(2))}, {To: up, Weight: dist.Point(counts, dist.One)},
		}})
	}
	return chain
}

func solve(t *testing.T, chain dist.Chain) dist.Absorbed {
	c := &dist.Calc{Meter: budget.New(t.Context(), budget.DefaultWork, budget.DefaultMemory), Precision: 64}
	return c.Solve(chain, []dist.Poly{dist.Point(0, dist.One)}, dist.One, false)
}

func TestGamblersRuinIsExact(t *testing.T) {
	// From 1, the top is reached with a chance of 1 / (2^n - 1).
	ends := solve(t, ruin(30, 0))
	got := new(big.Rat).SetFrac(ends.Exits[1].Sum(), ends.Exits[1].Total)
	if want := big.NewRat(1, 1<<30-1); got.Cmp(want) != 0 || ends.Rounded {
		t.Errorf("the top is reached with a chance of %v (rounded: %v), want %v", got, ends.Rounded, want)
	}
}

func TestCountingStepsInACycleIsBounded(t *testing.T) {
	// The mean length of the walk is 3 - 3n / (2^n - 1).
	ends, mean := solve(t, ruin(10, 1)), 0.0
	for _, exit := range ends.Exits {
		for i := range exit.Weights {
			mean += float64(exit.Min+int64(i)) * dist.Ratio(&exit.Weights[i], exit.Total)
		}
	}
	if want := 3 - 30.0/1023; math.Abs(mean-want) > 1e-13 || !ends.Rounded {
		t.Errorf("the mean length is %v (rounded: %v), want %v", mean, ends.Rounded, want)
	}
}

func TestWhatEntersATrapNeverEnds(t *testing.T) {
	to := func(places ...int) (state dist.State) {
		for _, place := range places {
			state.Edges = append(state.Edges, dist.Edge{To: place, Weight: dist.Point(0, dist.One)})
		}
		state.Total = big.NewInt(int64(len(places)))
		return state
	}
	ends := solve(t, dist.Chain{Exits: 1, States: []dist.State{to(0, 1, ^0, 3), to(2), to(1), to(^0)}})
	if got := new(big.Rat).SetFrac(ends.Endless.Sum(), ends.Endless.Total); got.Cmp(big.NewRat(1, 3)) != 0 {
		t.Errorf("it never ends with a chance of %v, want 1/3", got)
	}
}

func TestFractionsAndRatiosAgreeWithBigRat(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	product := func() *big.Int {
		n := big.NewInt(1)
		for range r.IntN(60) {
			n.Mul(n, big.NewInt([]int64{2, 3, 5, 6, 97, 101, 1009}[r.IntN(7)]))
		}
		return n
	}
	for range 300 {
		total := product()
		fractions := dist.NewFractions(total)
		for range 10 {
			weight := product()
			want := new(big.Rat).SetFrac(weight, total)
			float, _ := want.Float64()
			if got := string(fractions.Append(nil, weight)); got != want.RatString() || math.Abs(dist.Ratio(weight, total)/float-1) > 1e-15 {
				t.Fatalf("got %s and %g, want %s", got, dist.Ratio(weight, total), want.RatString())
			}
		}
	}
}

func TestAddProductAgreesWithBigInt(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	random := func() *big.Int {
		words := make([]big.Word, r.IntN(4))
		for i := range words {
			words[i] = []big.Word{0, 1, ^big.Word(0), big.Word(r.Uint())}[r.IntN(4)]
		}
		n := new(big.Int).SetBits(words)
		if r.IntN(5) == 0 {
			n.Neg(n)
		}
		return n
	}
	c := &dist.Calc{Meter: budget.New(t.Context(), budget.DefaultWork, 0)}
	for range 20_000 {
		sum := random()
		a := random()
		b := random()
		want := new(big.Int).Add(sum, new(big.Int).Mul(a, b))
		c.AddProduct(sum, a, b)
		if sum.Cmp(want) != 0 {
			t.Fatalf("adding %v * %v gave %v, want %v", a, b, sum, want)
		}
	}
}
