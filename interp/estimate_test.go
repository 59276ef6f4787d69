package interp_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
)

func TestTheMarginOfAChanceCovers95PercentAtAnyChance(t *testing.T) {
	for _, n := range []int{1, 5, 30, 100, 1000} {
		for p := 1e-5; p < 0.51; p *= 1.07 {
			covered := 0.0
			for k := range n + 1 {
				seen := answer.Chance{Weight: big.NewInt(int64(k)), Total: big.NewInt(int64(n))}
				if math.Abs(seen.Float()-p) <= seen.Margin() {
					covered += binomial(n, k, p)
				}
			}
			if covered < 0.95 {
				t.Errorf("%d samples of a chance of %.5f are within the margin %.3f of the time", n, p, covered)
			}
		}
	}
}

func binomial(n, k int, p float64) float64 {
	logFactorial := func(n int) float64 {
		log, _ := math.Lgamma(float64(n + 1))
		return log
	}
	ways := logFactorial(n) - logFactorial(k) - logFactorial(n-k)
	return math.Exp(ways + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p))
}

func TestTheMarginOfAMeanCoversRarePrizesAndRareGivens(t *testing.T) {
	t.Parallel()
	const runs = 200
	for question, want := range map[string]float64{
		"mean (1000 when d1000 == 1 otherwise 0)":              1,
		"mean d6 + (100000 when d2000 == 1 otherwise 0)":       53.5,
		"mean d6 - (5000 when 4d6 == 24 otherwise 0)":          3.5 - 5000.0/1296,
		"mean 10 ^ count(5d6, it == 6)":                        math.Pow(2.5, 5),
		"mean (100 when d20 == 1 otherwise 0) given d100 <= 2": 5,
		"mean d6!": 4.2,
		"mean sum(rolls(3, 1000 when d300 == 1 otherwise d2))/2": 1.5 * (1000 + 299*1.5) / 300,
	} {
		covered := 0
		for seed := range uint64(runs) {
			s := interp.NewSession(nil, interp.Options{Samples: 1000, Seed: &seed})
			d := mustExec(t, s, question).Odds.Cases[0].Results[0]
			mean, _ := d.Mean().Float64()
			if margin := d.MeanMargin(); math.Abs(mean-want) <= margin && !math.IsInf(margin, 0) {
				covered++
			}
		}
		if covered < runs*95/100 {
			t.Errorf("%s: %d of %d margins cover %g", question, covered, runs, want)
		}
	}
}

func TestAMeanWithNoLimitSaysThatItHasNoMargin(t *testing.T) {
	s := interp.NewSession(load(t, "usage-die"), interp.Options{Samples: 1000})
	a := mustExec(t, s, "mean tries, min(tries, 50) after use until size == 0")
	if c := a.Odds.Cases[0]; !c.LacksMargin(0) || c.LacksMargin(1) || !strings.Contains(a.Notes[0], "mean of tries:") {
		t.Errorf("margins %g and %g, notes %q", c.Results[0].MeanMargin(), c.Results[1].MeanMargin(), a.Notes)
	}
}

func TestFractionsTooLongForTheBudgetAreRounded(t *testing.T) {
	sum := 0.0
	for n := 1000.0; n > 0; n-- {
		sum += 1 / (math.Pow(n, 30) + 1)
	}
	for budget, want := range map[float64]answer.Method{1: answer.Exact, 0.01: answer.Bounded} {
		s := interp.NewSession(nil, interp.Options{Budget: budget})
		c := mustExec(t, s, "mean 1 / (d1000^30 + 1)").Odds.Cases[0]
		if mean, _ := c.Results[0].Mean().Float64(); c.Method != want || math.Abs(mean*1000-sum) > 1e-11 {
			t.Errorf("with a budget of %g: %s, %g", budget, c.Method, mean)
		}
	}
	c := mustExec(t, interp.NewSession(nil, interp.Options{}), "odds 10000d6").Odds.Cases[0]
	if c.Method != answer.Bounded || c.Results[0].Mean().Cmp(big.NewRat(35000, 1)) != 0 {
		t.Errorf("10000d6: %s, %s", c.Method, c.Results[0].Mean())
	}
}

// The walk is too long for fractions. It is as likely to end up as down, so the mean of its way is 0.
const longWalk = `world
  has place = 0
  has hunger = 0
action step
  rule move
    set place += d6 - d6
    set hunger = clamp(hunger + d3 - 2, 0, 30)
action wander
  gives way
  rule start
    set place = 0
    set hunger = 0
  rule walk = do step until abs(place) >= 25 or hunger == 30
  rule way = clamp(place, -1, 1)
action quest
  takes pay = 0
  gives gold
  rule trip = do wander
  rule gold = trip.way + pay
`

func TestEachUseOfARoundedLoopAddsToTheBound(t *testing.T) {
	t.Parallel()
	s := interp.NewSession(parse(t, longWalk), interp.Options{Budget: 4})
	once := mustExec(t, s, "mean way after wander").Odds.Cases[0].Rounding
	for question, uses := range map[string]float64{
		"mean total(way) after wander then wander":  2,
		"mean total(way) after wander 12 times":     12,
		"mean gold - pay after quest with pay=1..9": 1,
	} {
		for _, c := range mustExec(t, s, question).Odds.Cases {
			mean, _ := c.Results[0].Mean().Float64()
			if once == 0 || c.Rounding < 0.999*uses*once || math.Abs(mean) > uses*c.Rounding {
				t.Errorf("%s %v: %g within %g, where one walk is within %g", question, c.With, mean, c.Rounding, once)
			}
		}
	}
}

func TestARoundedLoopInARecursionInALoopClaimsNoBound(t *testing.T) {
	t.Parallel()
	s := interp.NewSession(parse(t, longWalk+`action delve
  takes depth = 1
  gives way
  rule trip = do wander
  rule way = trip.way
  rule deeper when depth > 1
    do delve depth=(depth - 1)
`), interp.Options{})
	if c := mustExec(t, s, "odds tries > 1 after delve until way == 1").Odds.Cases[0]; c.Method != answer.Estimate {
		t.Errorf("it is %s, within %g", c.Method, c.Rounding)
	}
}

func TestAnEstimateNamesWhatMadeItLarge(t *testing.T) {
	rules := parse(t, `
world
  has kept = [] of number
action hoard
  rule coin = d2
  rule heap = 30d20
  rule store
    set kept = heap
action gather
  rule store
    set kept += [d6]
`)
	for question, culprit := range map[string]string{
		"mean kept[3] after hoard":           "`heap` (made.rules:8)",
		"mean draw(1..52, 9)[9] + d4":        "`draw(1..52, 9)`",
		"mean kept[3] after gather 40 times": "`gather 40 times`",
	} {
		s := interp.NewSession(rules, interp.Options{Budget: 0.05})
		a := mustExec(t, s, question)
		if a.Odds.Cases[0].Method != answer.Estimate || !strings.Contains(strings.Join(a.Notes, " "), "Most come from "+culprit) {
			t.Errorf("%s: %s, with the notes %q", question, a.Odds.Cases[0].Method, a.Notes)
		}
	}
}

const loops = `
world
  has a = 0
  has b = 0
  has c = 0
action spread
  rule grow
    set a += d20
    set b += d20 + (1 when a > c otherwise 0)
    set c += d20 + (1 when b > a otherwise 0)
action linger
  rule grow
    set a += d6
    set c = d100
action funnel
  rule wide when c < 12
    set a += d10
    set b += d10 + (1 when a > b otherwise 0)
  rule narrow when c == 12
    set a += b
    set b = 0
  rule on
    set c += 1 when c < 13 otherwise d2
`

func TestALoopWithNoCountIsSoonSeenToBeTooLarge(t *testing.T) {
	for _, question := range []string{
		"mean a * b - c after spread until a + b + c > 900",
		"mean a * b - c after spread until d4 == 1",
		"mean a * b - c after spread until c > 2000",
	} {
		spent := 0.0 // as a share of what exact work may take
		note := func(method answer.Method, share float64) {
			if method == answer.Exact {
				spent = share
			}
		}
		s := interp.NewSession(parse(t, loops), interp.Options{Budget: 0.25, Progress: note})
		if c := mustExec(t, s, question).Odds.Cases[0]; c.Method != answer.Estimate || spent == 0 || spent > 0.4 {
			t.Errorf("%s: %s, after %.2f of the budget", question, c.Method, spent)
		}
	}
}

func TestALoopThatStartsWideButFitsIsNotGivenUp(t *testing.T) {
	s := interp.NewSession(parse(t, loops), interp.Options{Budget: 0.25})
	c := mustExec(t, s, "mean min(a, 1) * (1502 - c) after funnel until c > 1500").Odds.Cases[0]
	// Steps of 1 or 2 land on a far square two times in three.
	if mean, _ := c.Results[0].Mean().Float64(); c.Method == answer.Estimate || math.Abs(mean-2.0/3) > 1e-9 {
		t.Errorf("%s, with the mean %v", c.Method, mean)
	}
}

func TestPlaysOfVeryDifferentLengthsAreSampledWithAnySeed(t *testing.T) {
	for seed := range uint64(20) {
		s := interp.NewSession(parse(t, loops), interp.Options{Budget: 0.01, Seed: &seed})
		if c := mustExec(t, s, "mean a * a after linger until c == 1").Odds.Cases[0]; c.Method != answer.Estimate {
			t.Errorf("seed %d: %s", seed, c.Method)
		}
	}
}
