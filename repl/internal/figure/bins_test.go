package figure_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/repl/internal/oddstest"
	"github.com/houserule/houserule/stdlib/value"
)

func TestBinsAreFewAndLoseNothing(t *testing.T) {
	for _, dice := range [][2]int{{1, 21}, {1, 1000}, {2, 12}, {5, 6}, {9, 6}, {30, 2}, {40, 10}, {300, 6}} {
		d := oddstest.Dice(dice[0], dice[1])
		bins, left := figure.Bins(d, answer.Exact, 16), new(big.Int).Set(d.Total)
		for _, bin := range bins {
			if bin.AtLeast.Weight.Cmp(left) != 0 {
				t.Errorf("%v: at least %s weighs %v, want %v", dice, bin.Label, bin.AtLeast.Weight, left)
			}
			left.Sub(left, bin.Chance.Weight)
		}
		if left.Sign() != 0 || len(bins) < 8 || len(bins) > 16 {
			t.Errorf("%v: %d bins leave %v", dice, len(bins), left)
		}
	}
}

func TestAD100FallsInTens(t *testing.T) {
	bins := figure.Bins(oddstest.Dice(1, 100), answer.Exact, 16)
	if len(bins) != 10 || bins[0].Label != "1–10" || bins[9].Label != "91–100" || bins[4].Chance.Float() != 0.1 {
		t.Errorf("got %v", bins)
	}
}

func TestAFailureKeepsABinOfItsOwn(t *testing.T) {
	d := oddstest.Dice(10, 6)
	d.Values = slices.Insert(d.Values, 0, value.Value(value.Int(0)))
	d.Weights = slices.Insert(d.Weights, 0, d.Total)
	d.Total = new(big.Int).Lsh(d.Total, 1)
	if first := figure.Bins(d, answer.Exact, 16)[0]; first.Label != "0" || first.Chance.Float() != 0.5 {
		t.Errorf("got %v", first)
	}
}

func TestRareLabelsArePutTogether(t *testing.T) {
	bins := figure.Labels(oddstest.Weighted(oddstest.Texts("a", "b", "c", "d"), 1, 3, 2, 4), 3)
	if len(bins) != 3 || bins[0].Label != "b" || bins[1].Label != "d" || bins[2].Label != "(2 others)" || bins[2].Chance.Float() != 0.3 {
		t.Errorf("got %v", bins)
	}
}
