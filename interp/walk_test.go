package interp_test

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func mustExec(t failer, s *interp.Session, commands ...string) (last *answer.Answer) {
	t.Helper()
	for _, command := range commands {
		var err error
		if last, err = s.Exec(background, command); err != nil {
			t.Fatalf("%s: %v", command, err)
		}
	}
	return last
}

// A walker answers `dice ask` with every sequence of faces in turn.
type walker struct {
	faces, sides []int64
	used         int
}

func (w *walker) ask(question string) (string, error) {
	count, die, _ := strings.Cut(strings.Fields(strings.TrimSuffix(question, "?"))[0], "d")
	n, _ := strconv.Atoi(count)
	sides, _ := strconv.ParseInt(die, 10, 64)
	low := int64(1)
	if die == "F" {
		low, sides = -1, 3
	}
	var reply []string
	for range max(n, 1) {
		if w.used == len(w.faces) {
			w.faces, w.sides = append(w.faces, 0), append(w.sides, sides)
		}
		reply = append(reply, strconv.FormatInt(low+w.faces[w.used], 10))
		w.used++
	}
	return strings.Join(reply, " "), nil
}

func (w *walker) chance() *big.Rat {
	chance := big.NewRat(1, 1)
	for _, sides := range w.sides {
		chance.Quo(chance, big.NewRat(sides, 1))
	}
	return chance
}

func (w *walker) next() bool {
	for n := len(w.faces) - 1; n >= 0; n-- {
		if w.faces[n]++; w.faces[n] < w.sides[n] {
			w.faces, w.sides, w.used = w.faces[:n+1], w.sides[:n+1], 0
			return true
		}
	}
	return false
}

// chances are keyed by value, and by "refused".
type chances map[string]*big.Rat

func (c chances) add(key string, chance *big.Rat) {
	if chance.Sign() != 0 {
		if c[key] == nil {
			c[key] = new(big.Rat)
		}
		c[key].Add(c[key], chance)
	}
}

func (c chances) equal(other chances) bool {
	return maps.EqualFunc(c, other, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
}

// A trial is a question in parts, so that it can also be played.
type trial struct {
	rules        *interp.Ruleset
	setup        []string
	steps, asked string
}

func (q trial) String() string { return fmt.Sprintf("odds %s after %s", q.asked, q.steps) }

// walk plays the steps with every sequence of faces. It gives up, with nil,
// after the given number of plays. The error is that of a play.
func (q trial) walk(t failer, most int) (chances, error) {
	w, found := &walker{}, chances{}
	s := interp.NewSession(q.rules, interp.Options{Ask: w.ask})
	mustExec(t, s, append(q.setup, "dice ask")...)
	restore := s.Checkpoint()
	for plays := 0; plays == 0 || w.next(); plays++ {
		if plays == most {
			return nil, nil
		}
		played, err := s.Exec(background, q.steps)
		if err != nil {
			return nil, err
		}
		result, err := s.Exec(background, "roll "+q.asked)
		if err != nil {
			return nil, err
		}
		if found.add(strings.ToLower(result.Roll.Value.String()), w.chance()); played.Play.Refused != "" {
			found.add("refused", w.chance())
		}
		restore()
	}
	return found, nil
}

func (q trial) ask(t failer, options interp.Options) (chances, answer.Case, error) {
	s := interp.NewSession(q.rules, options)
	mustExec(t, s, q.setup...)
	a, err := s.Exec(background, q.String())
	if err != nil {
		return nil, answer.Case{}, err
	}
	c, found := a.Odds.Cases[0], chances{}
	for i, v := range c.Results[0].Values {
		found.add(strings.ToLower(v.String()), c.Results[0].Chance(i).Rat())
	}
	found.add("refused", c.Refused.Rat())
	return found, c, nil
}

// checkSampler allows six standard errors, which chance alone passes once in 500 million.
func (q trial) checkSampler(t failer, exact chances) {
	const samples = 2000
	seed := uint64(7)
	sampled, c, err := q.ask(t, interp.Options{Samples: samples, Seed: &seed})
	if err != nil || c.Method != answer.Estimate {
		t.Fatalf("%s: sampling gave %q, %v", q, c.Method, err)
	}
	for key := range sampled {
		if exact[key] == nil {
			t.Fatalf("%s: sampled %s, which cannot happen", q, key)
		}
	}
	for key, chance := range exact {
		want, _ := chance.Float64()
		got := 0.0
		if sampled[key] != nil {
			got, _ = sampled[key].Float64()
		}
		if math.Abs(got-want) > 6*math.Sqrt(want*(1-want)/samples)+4.0/samples {
			t.Fatalf("%s: sampled %s at %.4f, want %.4f", q, key, got, want)
		}
	}
}

func TestPlayAndOddsAgreeInBothSystems(t *testing.T) {
	points, risky := load(t, "spell-points"), load(t, "risky-magic")
	mira := []string{"new caster Mira level=3 max_points=8 known=spells"}
	wren := []string{"new caster Wren level=0 int=6 known=[magic missile, web]"}
	for _, q := range []trial{
		{points, mira, "cast magic missile", "damage"},
		{points, mira, "cast magic missile at=2", "damage"},
		{points, mira, "cast sleep then cast web", "points"},
		{points, mira, "cast web then sleep 4", "points"},
		{points, mira, "level_up 2 times", "max_points"},
		{risky, wren, "learn fireball", "hours"},
		{risky, wren, "learn ice storm from=book", "learned"},
		{risky, wren, "cast web ritual", "duration"},
		{risky, []string{"new caster Ash known=spells"}, "cast magic missile", "damage"},
	} {
		t.Run(q.String(), func(t *testing.T) {
			t.Parallel()
			walked, err := q.walk(t, 20_000)
			if err != nil || walked == nil {
				t.Fatalf("walking: %v, %v", walked, err)
			}
			exact, c, err := q.ask(t, interp.Options{})
			if err != nil || c.Method != answer.Exact || !exact.equal(walked) {
				t.Fatalf("odds gave %v (%s, %v)\nplay gave %v", exact, c.Method, err, walked)
			}
			q.checkSampler(t, exact)
		})
	}
}
