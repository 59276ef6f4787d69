package lint_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/link"
	"github.com/houserule/houserule/interp/internal/lint"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
)

const common = `
kind hero
  has level = 1 in 1..20
  has hp = 5 in 0..
  has die = 4 in [4, 6, 8]
  has mood = "calm" in ["calm", "angry"]
  has ward = none in 1..3
table spells
  | spell | rank |
  | Light | 1    |
  | Web   | 3    |
`

const flawed = common + `
value spare = 3
action act by hero
  rule never when hp < 0
    say "a"
  rule mighty when level > 10
    say "a"
`

func load(t testing.TB, text string) *check.Ruleset {
	t.Helper()
	beside := fstest.MapFS{"flawed.rules": {Data: []byte(flawed)}}
	tree, err := link.Load(lang.NewSource("test.rules", text), link.Finder{Beside: beside, Bundled: rulesets.Files})
	if err != nil {
		t.Fatal(err)
	}
	var rules *check.Ruleset
	if _, errs := tree.Check(func(file *lang.File) (errs lang.Errors) {
		rules, errs = check.Check(file)
		return errs
	}); len(errs) > 0 {
		t.Fatal(errs)
	}
	return rules
}

func TestWarnings(t *testing.T) {
	data, err := os.ReadFile("testdata/warnings.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range strings.Split(string(data), "====\n")[1:] {
		lines, want := strings.Split(chunk, "\n"), map[int]string{}
		for i, line := range lines {
			if code, words, ok := strings.Cut(line, " ### "); ok {
				lines[i] = code
				want[i+1] = words
			}
		}
		text := strings.Join(lines, "\n")
		if !strings.HasPrefix(text, "extends") {
			text += common
		}
		for _, warning := range lint.Warnings(load(t, text), interp.Verbs()) {
			at := warning.Span.Position()
			if words, ok := want[at.Line]; !ok || !strings.Contains(warning.Message, words) || warning.Hint == "" || at.File != "test.rules" {
				t.Errorf("%s\n\tgot: %v", at.Text, warning)
			}
			delete(want, at.Line)
		}
		for line, words := range want {
			t.Errorf("%s\n\tgot no warning of: %s", lines[line-1], words)
		}
	}
}

func TestSilentOnBundled(t *testing.T) {
	for _, name := range rulesets.Names() {
		text, err := fs.ReadFile(rulesets.Files, name+".rules")
		if err != nil {
			t.Fatal(err)
		}
		if warnings := lint.Warnings(load(t, string(text)), interp.Verbs()); len(warnings) > 0 {
			t.Errorf("%s: %v", name, warnings)
		}
	}
}

// Each rule leans twice on the one before, which would double the work at every line.
func BenchmarkWarnings(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		var text strings.Builder
		text.WriteString(common + "action act by hero\nrule r0 = d20 > level\n")
		for i := 1; i < size; i++ {
			fmt.Fprintf(&text, "rule r%d = d6 > 1 when r%d or hp > %[1]d otherwise not r%[2]d\n", i, i-1)
		}
		rules := load(b, text.String())
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				_ = lint.Warnings(rules, interp.Verbs())
			}
		})
	}
}
