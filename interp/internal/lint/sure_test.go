package lint_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/stdlib/value"
)

type inventor struct{ *rand.Rand }

func (r inventor) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

func (r inventor) amount(depth int) string {
	if depth == 0 || r.IntN(2) == 0 {
		return r.pick("level", "level", "die", "natural", "natural", "rolls(1, d3)", "d3", "2dF", "0", "1", "2", "3", "5", "-1", "1.5")
	}
	form := r.pick("(%s + %s)", "(%s - %s)", "(%s * %s)", "min(%s, %s)", "max(%s, %s)", "(%s when level > 1 otherwise -(%s))")
	return fmt.Sprintf(form, r.amount(depth-1), r.amount(depth-1))
}

func (r inventor) condition(depth int) string {
	if depth == 0 || r.IntN(3) == 0 {
		if r.IntN(5) == 0 {
			return r.amount(1) + r.pick(" in ", " not in ") + r.pick("1..2", "3..", "..0", "[1, 3]", "[2, 4]")
		}
		return r.amount(2) + r.pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + r.amount(0)
	}
	return fmt.Sprintf(r.pick("(%s and %s)", "(%s and %s)", "(%s or %s)", "not (%s or %s)"), r.condition(depth-1), r.condition(depth-1))
}

// Whenever a rule is said never to fire, its exact odds must be 0 for every character.
func TestWarningsAreSure(t *testing.T) {
	r, warned := inventor{rand.New(rand.NewPCG(1, 2))}, 0
	for range 1500 {
		text := fmt.Sprintf(`
kind hero
  has level = 1 in -1..3
  has die = 2 in [2, 4]
action act by hero
  rule natural = d4
  rule gate when %s
    refuse "no"
  rule shift when %s
    set level = 2
  rule target when %s
    say "fired"
`, r.condition(1), r.pick("natural > 4 - level", "die == 5"), r.condition(2))
		rules, err := interp.Parse("test.rules", text)
		if err != nil && strings.Contains(err.Error(), " rolled ") { // twice, or already
			continue
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if !strings.Contains(rules.Warnings().Error(), "rule target") {
			continue
		}
		warned++
		a, err := interp.NewSession(rules, interp.Options{}).Exec(t.Context(), "odds target after act with level=-1..3 die=[2, 4]")
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		for _, c := range a.Odds.Cases {
			if !c.Results[0].ChanceOf(value.Yes).IsZero() {
				t.Fatalf("target can fire with %v in:%s", c.With, text)
			}
		}
	}
	if warned < 100 {
		t.Errorf("only %d rulesets were warned of, which proves little", warned)
	}
}
