package num_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/houserule/houserule/stdlib/num"
)

// edges are where a machine word stops being enough.
var edges = []int64{0, 1, 2, 3, 7, 10, 1<<31 - 1, 1 << 31, 1<<31 + 1, 1 << 32, 1 << 62, math.MaxInt64}

func random(r *rand.Rand) *big.Rat {
	part := func() *big.Int { return big.NewInt(edges[r.IntN(len(edges))]) }
	top, bottom := part(), part()
	if r.IntN(4) == 0 {
		top.Mul(top, part())
	}
	if r.IntN(2) == 0 {
		top.Neg(top)
	}
	if bottom.Sign() == 0 || r.IntN(2) == 0 {
		bottom.SetInt64(1)
	}
	return new(big.Rat).SetFrac(top, bottom)
}

func floor(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func TestArithmeticAgreesWithBigRat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		x, y := random(r), random(r)
		a, b := num.FromRat(x), num.FromRat(y)
		check := func(op string, got num.Num, want *big.Rat) {
			if same := num.FromRat(want); got.String() != want.RatString() || got.Hash() != same.Hash() || got.IsLarge() != same.IsLarge() {
				t.Fatalf("%v %s %v = %v, want %v in its smallest form", a, op, b, got, same)
			}
		}
		check("+", a.Add(b), new(big.Rat).Add(x, y))
		check("-", a.Sub(b), new(big.Rat).Sub(x, y))
		check("*", a.Mul(b), new(big.Rat).Mul(x, y))
		check("floor", a.Floor(), floor(x))
		if y.Sign() != 0 {
			quotient := new(big.Rat).Quo(x, y)
			check("/", a.Div(b), quotient)
			check("mod", a.Mod(b), new(big.Rat).Sub(x, new(big.Rat).Mul(y, floor(quotient))))
		}
		if a.Cmp(b) != x.Cmp(y) {
			t.Fatalf("%v and %v compare as %d", a, b, a.Cmp(b))
		}
	}
}

func parse(t *testing.T, text string) num.Num {
	t.Helper()
	n, ok := num.Parse(text)
	if !ok {
		t.Fatalf("%s does not parse", text)
	}
	return n
}

func TestRounding(t *testing.T) {
	for text, want := range map[string]string{"5/2": "2 3 3", "-5/2": "-3 -2 -3", "7/3": "2 3 2", "-7/3": "-3 -2 -2", "4": "4 4 4", "0.1": "0 1 0", "010": "10 10 10"} {
		n := parse(t, text)
		if got := n.Floor().String() + " " + n.Ceil().String() + " " + n.Round().String(); got != want {
			t.Errorf("floor, ceil and round of %s are %s, want %s", text, got, want)
		}
	}
}

func TestPowersStopAtTheLimitOfDigits(t *testing.T) {
	for _, c := range []struct{ base, power, want string }{
		{"2/3", "-2", "9/4"}, {"0", "0", "1"}, {"-1", "1000000000000000000001", "-1"}, {"-1", "1000000000000", "1"},
		{"10", "9999", "1" + strings.Repeat("0", 9999)}, {"10", "10000", ""}, {"9", "387420489", ""},
	} {
		got, ok := parse(t, c.base).Pow(parse(t, c.power))
		if ok != (c.want != "") || ok && got.String() != c.want {
			t.Errorf("%s ^ %s = %.30s, %v; want %.30s", c.base, c.power, got, ok, c.want)
		}
	}
}
