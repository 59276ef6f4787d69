package interp_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib/value"
)

var background = context.Background()

var (
	questionCount = flag.Int("questions", 1000, "how many generated questions to compare")
	firstSeed     = flag.Uint64("seed", 1, "the seed of the first generated ruleset")
)

const questionsPerRuleset = 5

// A comparison sets the optimised engine against the plain one, against one with some
// passes off, against the sampler, against a crew, and against every possible play.
type comparison struct {
	testing.TB
	fired [optimise.PassCount]atomic.Int64
	tally map[string]int
}

func TestEnginesAndPlayAgreeOnGeneratedRulesets(t *testing.T) {
	t.Parallel()
	c := &comparison{TB: t, tally: map[string]int{}}
	failures := 0
	for seed := *firstSeed; c.tally["asked"] < *questionCount && failures < 5 && c.tally["rulesets with slips"] < *questionCount; seed++ {
		w := newWriter(seed)
		text := w.ruleset()
		rules, err := interp.Parse("made.rules", text)
		if err != nil { // such as one roll written twice
			c.tally["rulesets with slips"]++
			continue
		}
		for range questionsPerRuleset {
			q, s := c.worthAsking(w, text, rules)
			if err := c.compare(q, s, w.Uint64()); err != nil {
				t.Errorf("-seed=%d: %s\n%v\n%s\n%s", seed, q, err, strings.Join(q.setup, "; "), text)
				failures++
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(c.tally)) {
		t.Logf("%7d %s", c.tally[what], what)
	}
	for pass := range optimise.PassCount {
		t.Logf("%7d firings of %s", c.fired[pass].Load(), pass)
		if c.fired[pass].Load() < int64(*questionCount/100) {
			t.Errorf("%s was hardly tested", pass)
		}
	}
	for _, what := range []string{"parts from a helper", "same when repeated"} {
		if c.tally[what] < *questionCount/10 {
			t.Errorf("there were only %d %s", c.tally[what], what)
		}
	}
	for _, what := range []string{"same as plain", "same as play"} {
		if c.tally[what] < *questionCount/3 {
			t.Errorf("only %d were the %s", c.tally[what], what)
		}
	}
}

// worthAsking makes a few tries at a question whose answer hangs on the dice, as most have nothing to do with their steps.
func (c *comparison) worthAsking(w *writer, text string, rules *interp.Ruleset) (q trial, s *interp.Session) {
	for try := range 1 + w.IntN(16) {
		if try%4 == 0 {
			q = w.trial(text)
			q.rules = rules
			s = q.start(c, smallBudget)
		}
		q = w.reask(q)
		if cases, err := q.ask(s, optimise.Passes{}); err == nil && varies(cases) {
			break
		}
	}
	return q, s
}

func varies(cases []answer.Case) bool {
	return cases[0].Results != nil && len(cases[0].Results[0].Values) > 1
}

// The plain engine is slow, so a question that takes more than this is passed over.
var smallBudget = interp.Options{Budget: 0.003}

func isTooLarge(cases []answer.Case, err error) bool {
	isEstimate := func(c answer.Case) bool { return c.Method == answer.Estimate }
	return slices.ContainsFunc(cases, isEstimate) || err != nil && strings.Contains(err.Error(), "past the limit")
}

func (c *comparison) compare(q trial, s *interp.Session, seed uint64) error {
	c.tally["asked"]++
	fast, fastErr := q.ask(s, optimise.Passes{Fired: &c.fired})
	if isTooLarge(fast, fastErr) {
		c.tally["too large"]++
		return nil
	}
	var some optimise.Passes
	for pass := range optimise.PassCount {
		if seed>>(2*pass)&3 == 0 {
			some = some.Without(pass)
		}
	}
	for name, passes := range map[string]optimise.Passes{"plain": optimise.Plain, "some passes": some} {
		slow, slowErr := q.ask(s, passes)
		switch {
		case isTooLarge(slow, slowErr):
			c.tally["too large for "+name]++
		case fastErr != nil && slowErr != nil:
			c.tally["an error, as with "+name]++
		case slowErr != nil && !isRangeError(slowErr): // in a rule that the question does not need
			c.tally["an error only with "+name]++
		case fastErr != nil || slowErr != nil:
			return fmt.Errorf("optimised: %w\n%s %v: %w", fastErr, name, passes, slowErr)
		case !slices.EqualFunc(fast, slow, casesAgree):
			return fmt.Errorf("optimised: %v\n%s %v: %v", describe(fast), name, passes, describe(slow))
		default:
			c.tally["same as "+name]++
		}
	}
	if fast == nil {
		return nil
	}
	if varies(fast) {
		c.tally["with more than one value"]++
	}
	if len(fast) > 1 {
		if err := errors.Join(c.share(q), c.repeat(q, fast)); err != nil {
			return err
		}
	}
	if seed>>60 < 4 {
		if err := c.sample(q, fast, seed); err != nil {
			return err
		}
	}
	return c.play(q, fast)
}

// repeat sweeps the same values over and over, so that an engine takes what it remembers from one case to the next.
func (c *comparison) repeat(q trial, apart []answer.Case) error {
	const times = 12
	q.sweep.values = slices.Repeat(q.sweep.values, times)
	together, err := q.ask(q.start(c, interp.Options{Budget: times * smallBudget.Budget}), optimise.Passes{})
	if isTooLarge(together, err) {
		return nil
	}
	if err != nil || !slices.EqualFunc(together, slices.Repeat(apart, times), casesAgree) {
		return fmt.Errorf("apart: %v\ntogether: %v, %w", describe(apart), describe(together), err)
	}
	c.tally["same when repeated"]++
	return nil
}

func isRangeError(err error) bool { return strings.Contains(err.Error(), "a cannot be") }

func describe(cases []answer.Case) (all []chances) {
	for _, c := range cases {
		found := chancesOf(c)
		if found == nil {
			all = append(all, nil)
			continue
		}
		for _, refusal := range c.Refusals {
			if strings.HasSuffix(refusal.Reason, " is gone.") { // who is only an example
				refusal.Reason = "gone"
			}
			found.add("refused: "+refusal.Reason, refusal.Chance.Rat())
		}
		found.add("endless", c.Endless.Rat())
		all = append(all, found)
	}
	return all
}

func casesAgree(a, b answer.Case) bool {
	tolerance := 0.0
	if a.Method.Or(b.Method) == answer.Bounded {
		tolerance = 1e-11
	}
	both := describe([]answer.Case{a, b})
	return (both[0] == nil) == (both[1] == nil) && both[0].agree(both[1], tolerance)
}

func (c *comparison) sample(q trial, exact []answer.Case, seed uint64) error {
	options := interp.Options{Samples: 300, Seed: &seed}
	sampled, err := q.ask(q.start(c, options), optimise.Passes{Fired: &c.fired})
	if err != nil && strings.Contains(err.Error(), "never met in the samples") {
		return nil
	}
	uncached, uncachedErr := q.ask(q.start(c, options), optimise.Passes{}.Without(optimise.PathCache))
	if err != nil || uncachedErr != nil || !slices.EqualFunc(sampled, uncached, casesAgree) {
		return fmt.Errorf("sampled: %v, %w\nwithout the cache: %v, %w", describe(sampled), err, describe(uncached), uncachedErr)
	}
	c.tally["sampled"]++
	for i := range exact {
		err = errors.Join(err, checkSamples(sampled[i], exact[i]))
	}
	return err
}

func (c *comparison) play(q trial, exact []answer.Case) error {
	const mostPlays = 100
	for i, want := range exact {
		walked, err := q.inCase(c, i).walk(c, mostPlays)
		switch {
		case errors.Is(err, errTooManyPlays):
			c.tally["too many plays"]++
			return nil
		case err != nil && !isRangeError(err): // odds pass over rules that they do not need, and results that are none
			c.tally["an error only in play"]++
			return nil
		case err != nil || want.Method != answer.Exact || (walked == nil) != (want.Results == nil) || !chancesOf(want).agree(walked, 0):
			return fmt.Errorf("odds: %v, %s\nplay: %v, %w", chancesOf(want), want.Method, walked, err)
		}
	}
	c.tally["same as play"]++
	return nil
}

// Here many cases come to the same roll, and differ only in what was stored before it, or is read after it.
func TestASweepOfOneActionTellsItsCasesApart(t *testing.T) {
	s := interp.NewSession(parse(t, `world
  has gold = 0
  has luck = 0
  has stake = 0
action bet
  gives won
  rule pay
    set gold -= stake
  rule won = d2
`), interp.Options{})
	for _, c := range mustExec(t, s, "mean gold + 10 * luck + 100 * won after bet with luck=0..4 stake=0..6").Odds.Cases {
		luck, _ := value.Whole(c.With[0])
		stake, _ := value.Whole(c.With[1])
		if want := big.NewRat(150+10*luck-stake, 1); c.Results[0].Mean().Cmp(want) != 0 {
			t.Errorf("with %v: %s, want %s", c.With, c.Results[0].Mean(), want)
		}
	}
}
