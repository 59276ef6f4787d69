package figure

import (
	"math/big"
	"slices"
	"testing"

	"github.com/houserule/houserule/interp"
)

func oddsOf(t *testing.T, formula string) Result {
	t.Helper()
	a, err := interp.NewSession(nil, interp.Options{}).Exec(t.Context(), "odds "+formula)
	if err != nil {
		t.Fatal(err)
	}
	return ResultOf(&a.Odds.Cases[0], 0)
}

func TestBinsAreFewAndLoseNothing(t *testing.T) {
	for _, dice := range []string{"d21", "d1000", "2d12", "5d6", "9d6", "30d2", "40d10", "300d6"} {
		d := oddsOf(t, dice)
		c, atLeast := Histogram(d, 16, 0)
		left := new(big.Int).Set(d.Total)
		for i, f := range c.Figures() {
			if got := atLeast[i].chance.Weight; got.Cmp(left) != 0 {
				t.Errorf("%s: at least %s weighs %v, want %v", dice, c.Labels[i], got, left)
			}
			left.Sub(left, f.chance.Weight)
		}
		if left.Sign() != 0 || len(c.Labels) < 8 || len(c.Labels) > 16 {
			t.Errorf("%s: %d bins leave %v", dice, len(c.Labels), left)
		}
	}
}

func TestAD100FallsInTens(t *testing.T) {
	c, _ := Histogram(oddsOf(t, "d100"), 16, 0)
	if len(c.Labels) != 10 || c.Labels[0] != "1–10" || c.Labels[9] != "91–100" || c.Figures()[4].String() != "10%" {
		t.Errorf("got %v", c)
	}
}

func TestAFailureKeepsABinOfItsOwn(t *testing.T) {
	c, _ := Histogram(oddsOf(t, "0 when d2 == 1 otherwise 10d6"), 16, 0)
	if c.Labels[0] != "0" || c.Figures()[0].Value != 50 {
		t.Errorf("got %v", c)
	}
}

func TestRareLabelsArePutTogether(t *testing.T) {
	c, _ := Histogram(oddsOf(t, `["a", "b", "b", "b", "c", "c", "d", "d", "d", "d"][d10]`), 0, 3)
	if !slices.Equal(c.Labels, []string{"b", "d", "(2 others)"}) || c.Figures()[2].String() != "30%" {
		t.Errorf("got %v", c)
	}
}
