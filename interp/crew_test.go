package interp_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/render"
)

// A relay is a crew of two whose members take turns: the helper does all that it can, and then the leader starts.
type relay struct {
	member, sweeps, started int
	parts                   map[string][]byte
	heard                   map[string]bool
	lateBy, delay           int // in tries at hearing
}

func (r *relay) Begin() (member, members int) {
	r.sweeps++
	return r.member, 2
}

func (r *relay) End() {}

func (r *relay) Tell(part string, solved []byte) {
	if r.member > 0 {
		r.parts[fmt.Sprint(r.sweeps, " ", part)] = solved
	}
}

// Start has every other part come only when the leader is some way into it.
func (r *relay) Start(string, bool) {
	r.started++
	r.delay = r.started % 2 * r.lateBy
}

func (r *relay) Hear(part string) []byte {
	part = fmt.Sprint(r.sweeps, " ", part)
	r.delay--
	if r.delay >= 0 || r.parts[part] == nil {
		return nil
	}
	r.heard[part] = true
	return r.parts[part]
}

// withHelper checks that a question prints the same with a helper as without, and says how many parts the helper gave.
func withHelper(start func(interp.Options) *interp.Session, options interp.Options, question string) (int, error) {
	options.Seed = new(uint64(1))
	printed := func(crew interp.Crew) string {
		options.Crew = crew
		a, err := start(options).Exec(background, question)
		if err != nil {
			return fmt.Sprint(err)
		}
		var out strings.Builder
		for _, format := range []render.Format{render.JSON, render.Text, render.CSV} {
			_ = render.Printer{Out: &out, Format: format}.Answer(a) // a builder takes anything
		}
		return out.String()
	}
	parts := map[string][]byte{}
	heard := map[string]bool{}
	printed(&relay{member: 1, parts: parts})
	alone := printed(nil)
	for _, lateBy := range []int{0, 2} {
		if helped := printed(&relay{parts: parts, heard: heard, lateBy: lateBy}); helped != alone {
			return 0, fmt.Errorf("alone: %s\nwith a helper: %s", alone, helped)
		}
	}
	return len(heard), nil
}

func (c *comparison) share(q trial) error {
	start := func(options interp.Options) *interp.Session { return q.start(c, options) }
	parts, err := withHelper(start, smallBudget, q.String())
	c.tally["parts from a helper"] += parts
	return err
}

func TestAHelperChangesNoAnswer(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		ruleset, question string
		budget            float64
		parts             int
	}{
		{"risky-magic", "odds outcome, damage after cast fireball with level=0..20 int=3..18", 1, 8},
		{"risky-magic", "odds damage by outcome after cast fireball with level=1..3", 1, 3},
		{"risky-magic", `mean damage after cast fireball given outcome == "exceptional" with level=0..1 int=[3, 18]`, 1, 4},
		{"risky-magic", "odds pick(spells) with level=1..2", 1, 2},
		{"spell-points", "odds points after cast fireball 3 times with max_points=1..9", 1, 8},
		{"spell-points", "odds points after cast fireball vs cast web with level=1..2", 1, 4},
		{"spell-points", "most total(damage) after cast any at=any until refused with max_points=[8, 12]", 1, 2},
		{"spell-points", "odds (n)d6 / 7 - 2 with n=[1, 40]", 1, 2},
		{"spell-points", "odds pick([12.5%, 1%]), 10 ^ (20 * d2), [[d2], [n]] with n=1..2", 1, 2},
		{"spell-points", "odds d6 > n, (1 when d2 == n otherwise none) with n=1..2", 1, 2},
		{"risky-magic", "mean total(damage) after cast fireball 4 times with level=9..10 int=3..18", 1, 8},
		{"spell-points", "odds (n)d6! with n=1..2", 1, 2},
		{"spell-points", "odds sets((n)d6) with n=2..3", 1, 2},
		{"spell-points", "odds self with level=1..2", 1, 0},                             // a character is not passed on
		{"spell-points", "odds d6 / (n - 7) / (n - 5) with n=1..8", 1, 2},               // the first error is told
		{"spell-points", "mean highest((n)d100, n - 1) with n=[2, 3, 4, 100]", 0.01, 1}, // the last is an estimate
	} {
		rules, err := interp.Load(test.ruleset)
		if err != nil {
			t.Fatal(err)
		}
		start := func(options interp.Options) *interp.Session { return interp.NewSession(rules, options) }
		parts, err := withHelper(start, interp.Options{Budget: test.budget}, test.question)
		if err != nil || parts != test.parts {
			t.Errorf("%s: %d parts, want %d: %v", test.question, parts, test.parts, err)
		}
	}
}

func TestACrewPassesOnEveryFieldOfACase(t *testing.T) {
	for sort, known := range map[reflect.Type]int{
		reflect.TypeFor[answer.Case](): 11, reflect.TypeFor[answer.Distribution](): 8, reflect.TypeFor[answer.Grid](): 3,
		reflect.TypeFor[answer.Refusal](): 3, reflect.TypeFor[answer.FirstOption](): 2,
	} {
		if sort.NumField() != known {
			t.Errorf("%s has changed, so query/coder.go may need to as well", sort)
		}
	}
}
