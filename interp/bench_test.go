package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
)

const day = "cast fireball 2 times then cast ice storm 2 times then cast teleport 2 times then sleep 8"

var workloads = []struct{ name, ruleset, question string }{
	{"one", "risky-magic", "odds damage after cast fireball with level=5 int=16"},
	{"sweep", "risky-magic", `odds outcome == "normal" after cast with spell=[magic missile, web, fireball, ice storm, teleport, disintegrate] level=0..20 int=3..18 ritual=[no, yes]`},
	{"chain", "spell-points", "odds total(damage) after cast magic missile at=3 until refused with raising=free max_points=600"},
	{"month", "spell-points", "odds points after (" + day + ") 28 times with level=3 max_points=200"},
	{"big_sum", "", "odds 1000d6 >= 3600"},
	{"keep", "", "odds 100d20kh10"},
	{"sets", "", "odds largest_set(30d10)"},
	{"explode", "", "odds 20d6! >= 100"},
}

func BenchmarkOdds(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) { repeat(b, w.ruleset, interp.Options{}, w.question) })
	}
}

func BenchmarkSampling(b *testing.B) {
	options := interp.Options{Samples: 100_000}
	b.Run("4d6kh3", func(b *testing.B) { repeat(b, "", options, "odds 4d6kh3") })
	b.Run("cast", func(b *testing.B) { repeat(b, "risky-magic", options, "odds cast fireball level=5 int=16") })
}

func BenchmarkPlay(b *testing.B) {
	repeat(b, "risky-magic", interp.Options{}, "try cast fireball level=5")
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(b, "risky-magic")
	}
}

func BenchmarkLoadAndCheck(b *testing.B) {
	for _, lines := range []int{1000, 10_000} {
		var text strings.Builder
		text.WriteString("extends spell-points\n")
		for _, section := range [][2]string{
			{"", "value v%d = success_cost + 2d6\n"},
			{"change cast\n", "rule r%d before pay = v%[1]d * at\n"},
			{"change spells\n|spell|level|\n", "|s%d|1|\n"},
		} {
			text.WriteString(section[0])
			for i := range lines / 3 {
				fmt.Fprintf(&text, section[1], i)
			}
		}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				rules, err := interp.Parse("long.rules", text.String())
				if err != nil {
					b.Fatal(err)
				}
				_ = rules.Warnings()
			}
		})
	}
}

func repeat(b *testing.B, ruleset string, options interp.Options, command string) {
	b.ReportAllocs()
	s := interp.NewSession(load(b, ruleset), options)
	for b.Loop() {
		if _, err := s.Exec(b.Context(), command); err != nil {
			b.Fatal(err)
		}
	}
}

func load(t testing.TB, name string) *interp.Ruleset {
	t.Helper()
	if name == "" {
		return nil
	}
	rules, err := interp.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}
