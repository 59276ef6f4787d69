package interp_test

import (
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/lang"
)

// FuzzCheck loads a ruleset and runs the commands after it, which start with "> ".
// Whatever they are, there is no panic, and each error can say where it is.
func FuzzCheck(f *testing.F) {
	for _, text := range readParts(f, "testdata/slips/*.txt") {
		f.Add(text)
	}
	for _, part := range readParts(f, "testdata/sessions/[adeqt]*.txt") {
		text, commands, _ := strings.Cut("\n"+part, "\n> ")
		var few []string
		for line := range strings.SplitSeq(commands, "\n> ") {
			command, _, _ := strings.Cut(line, " => ")
			few = append(few, command)
			if len(few) == 4 {
				f.Add(text + "\n> " + strings.Join(few, "\n> "))
				few = nil
			}
		}
	}
	f.Fuzz(func(t *testing.T, input string) {
		located := func(err error) {
			for _, e := range lang.ErrorsOf(err) {
				e.Span.Position()
				if e.Message == "" || strings.Contains(e.Message+e.Hint, "%!") && !strings.Contains(input, "%") {
					t.Errorf("a garbled error: %v", e)
				}
			}
		}
		text, commands, _ := strings.Cut(input, "\n> ")
		rules, err := interp.Parse("fuzz.rules", text)
		located(err)
		if err != nil {
			return
		}
		located(rules.Warnings().Err())
		seed := uint64(1)
		s := interp.NewSession(rules, interp.Options{Seed: &seed, Budget: 0.002})
		for command := range strings.SplitSeq(commands, "\n> ") {
			_, err := s.Exec(t.Context(), command)
			located(err)
			_, err = s.Exec(t.Context(), "why")
			located(err)
		}
	})
}
