package interp_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
)

var background = context.Background()

// Property tests use one seed unless told otherwise: -rapid.seed=0 -rapid.checks=100000 explores.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A writer makes up small rulesets that use as much of the language as it can.
type writer struct {
	*rapid.T
	numbers, conditions, pools, rows []string // the names in scope
	diceLeft                         int
}

func (w *writer) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(w.T, "") }

// expand fills in N, B, P and R in a pattern with a number, a condition, a pool and a row.
func (w *writer) expand(pattern string, depth int) string {
	var text strings.Builder
	for _, r := range pattern {
		switch r {
		case 'N':
			text.WriteString(w.number(depth - 1))
		case 'B':
			text.WriteString(w.condition(depth - 1))
		case 'P':
			text.WriteString(w.pool(depth - 1))
		case 'R':
			text.WriteString(w.row())
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

// rolling picks one of the patterns that roll, while there are dice left, or else a plain one.
func (w *writer) rolling(rolls, plain []string) string {
	if w.diceLeft > 0 && rapid.IntRange(0, 2).Draw(w.T, "") > 0 {
		w.diceLeft--
		return w.pick(rolls...)
	}
	return w.pick(plain...)
}

func (w *writer) number(depth int) string {
	if depth <= 0 {
		return w.rolling([]string{"d2", "d3", "luck", "dF", "swing(2)"}, append([]string{"0", "1", "2", "a", "b", "clock", "other.a", "edge", "marks[\"x\"]", "len(bag)"}, w.numbers...))
	}
	return w.expand(w.pick("N", "N", "(N + N)", "(N - N)", "(N + N - N)", "(N * N)", "floor(N / 2)", "max(N, N)", "(N when B otherwise N)", "P", "count(P, it >= N)",
		"largest_set(P)", "max(P)", "min(P)", "len(P)", "sum(map(P, it * it))", "sum(filter(P, it > 1))", "hits(P)", "R.size", "R.boost", "twice(N)",
		"sum(map(1..2, it + N))", "count(1..2, B)", "sort(P)[1]", "(count(P, it == 1) + P)", "mod(N, 3)", "floor(sum(map(P, it / 2)))"), depth)
}

func (w *writer) condition(depth int) string {
	if depth <= 0 {
		return w.pick(append([]string{"a > 1", "b == 0", "mode == \"on\"", "other.a < a"}, w.conditions...)...)
	}
	return w.expand(w.pick("N >= N", "N == N", "N in 1..2", "(B and B)", "(B or B)", "(not B)", "any(P, it == 2)", "all(P, it > 1)", "R == things[1]", "N in bag", "B"), depth)
}

func (w *writer) pool(depth int) string {
	plain := append([]string{"highest([1, 2, 2], 2)"}, w.pools...)
	if len(w.pools) > 0 {
		plain = append(plain, w.pools...)
	}
	if depth <= 0 {
		return w.rolling([]string{"2d2", "2d3", "3d2kh2", "2d2r1", "3d2dl1", "2d2kl1r1", "pair", "rolls(2, d2 + a)"}, plain)
	}
	return w.expand(w.pick("P", "P", "(P + P)", "highest(P, 2)", "lowest(P, 1)", "(P when B otherwise P)"), depth)
}

func (w *writer) row() string {
	return w.rolling([]string{"roll(things)"}, append([]string{"things[1]", "things[3]"}, w.rows...))
}

const preamble = `
ruling mode = "on" in ["on", "off"]
value luck = d2 when d2 == 1 otherwise 0
value pair = 2d2
value hits(dice) = count(dice, it >= 2)
value twice(x) = x + x
value swing(n) = 0 when n == 0 otherwise d2 - swing(n - 1)
value edge of hero = a - b
table things
  | d3  | size | boost   |
  | 1   | d2   | {a + 1} |
  | 2-3 | 2    | 0       |
table labels
  | label |
  | x     |
  | y     |
world
  has clock = 0
kind hero
  has a = 1 in 0..3
  has b = 0
  has bag = [] of number
  has marks = 0 per labels
`

// action writes one that gives r, and may do those named.
func (w *writer) action(name string, may ...string) string {
	w.numbers, w.conditions, w.pools, w.rows = []string{"k"}, nil, nil, nil
	lines := []string{"action " + name + " by hero", "takes other = self in hero", "takes k = 1", "gives r"}
	for i := range rapid.IntRange(1, 5).Draw(w.T, "rules") {
		rule := fmt.Sprintf("%s%d", name, i)
		define := func(pattern string, names *[]string) {
			lines = append(lines, "rule "+rule+" = "+w.expand(pattern, 3))
			*names = append(*names, rule)
		}
		switch w.pick("number", "number", "condition", "pool", "pool", "row", "statements", "statements", "do") {
		case "number":
			define("N", &w.numbers)
		case "condition":
			define("B", &w.conditions)
		case "pool":
			define("P", &w.pools)
		case "row":
			define("R", &w.rows)
		case "do":
			if len(may) > 0 {
				lines = append(lines, "rule "+rule+" = do "+w.pick("", "other ")+w.pick(may...)+w.pick("", " 2 times", " k=2 2 times until r > 1", " 2 times until refused")+w.pick("", " when a > 0"))
				w.numbers = append(w.numbers, "total("+rule+".r)")
				break
			}
			fallthrough
		default:
			lines = append(lines, "rule "+rule+w.expand(w.pick("", " when B"), 2))
			for range rapid.IntRange(1, 2).Draw(w.T, "statements") {
				lines = append(lines, w.expand(w.pick("set a = clamp(N, 0, 3)", "set b += N", "set b = N when B", "set other.a = clamp(other.a - 1, 0, 3)", "set clock += 1",
					"set bag += [N]", "set bag -= [1]", "set marks[\"x\"] += N", "refuse \"no\" when B", "stop when B", "set a += 1"), 2))
			}
		}
	}
	return strings.Join(append(lines, "rule r = "+w.expand("N", 3), ""), "\n")
}

func TestExactPlayAndSamplerAgreeOnGeneratedRulesets(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t, diceLeft: 2}
		text := preamble + w.action("jab")
		w.diceLeft = 2
		text += w.action("act", "jab")
		rules, err := interp.Parse("made.rules", text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		q := trial{rules: rules, setup: []string{"new hero Bob a=2", "new hero Ann", "set mode = " + w.pick("on", "off")}}
		q.steps = w.pick("act", "act Bob", "jab then act Bob", "jab 2 times", "jab Bob 3 times until b > 1", "(jab then Bob jab Ann) 2 times until refused",
			"(Ann jab then Bob jab) 2 times", "Ann act then Bob jab then Ann jab", "(Bob jab 2 times until r > 1) then Ann act",
			"who jab for who in [Ann, Bob]", "(who jab for who in [Bob, Ann]) 2 times", "(who jab 2 times until r > 1) for who in [Bob, Ann]",
			"act who for who in [Ann, Bob]", "jab 3 times until sum(bag) > 1",
			"jab k=n for n in 1..2", "act 2 times until total(r) >= 2", "(jab then tick) until clock >= 2", "((jab 2 times until r > 0) then tick) until refused")
		q.asked = w.pick("total(r)", "total(r)", "last(r)", "Ann.a + Bob.a", "Ann.b", "Ann.bag", "total(r > 1) + Ann.b", "Ann.marks", "clock",
			"count([Ann, Bob], it.b > 0)", "Ann.a > 1 and Bob.b > 0", "sum([Ann.a, Ann.b, Bob.b]) + len(Ann.bag)", "all([Ann, Bob], it.edge > 0) or total(r) > 2", "sum(Ann.bag) - Bob.a")
		if strings.Contains(q.steps, "tick") {
			if q.rules, err = interp.Parse("made.rules", text+"action tick\nrule late when clock >= 2\nrefuse \"late\"\nrule go\nset clock += 1"); err != nil {
				t.Fatalf("%v", err)
			}
		}
		walked, playErr := q.walk(t, 400)
		exact, c, err := q.ask(t, interp.Options{})
		switch {
		case playErr != nil && strings.Contains(playErr.Error(), "a cannot be 4"):
			if err == nil {
				t.Fatalf("%s: play failed with %v, but odds gave %v\n%s", q, playErr, exact, text)
			}
		case playErr != nil || walked == nil: // a rule that the question does not need may fail in play
		case err != nil || c.Method != answer.Exact || !exact.equal(walked):
			t.Fatalf("%s\nodds gave %v (%s, %v)\nplay gave %v\n%s", q, exact, c.Method, err, walked, text)
		default:
			q.checkSampler(t, exact)
			compared++
		}
	})
	if t.Logf("%d questions compared", compared); compared < 80 {
		t.Errorf("only %d questions were small enough to compare", compared)
	}
}
