package interp_test

import (
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/lang"
)

// A faulty line in testdata/slips ends with "### words of the message | words of the advice".
func TestEachSlipIsReportedOnItsLineAndNothingElseIs(t *testing.T) {
	slips := 0
	for name, chunk := range readParts(t, "testdata/slips/*.txt") {
		lines, wanted := strings.Split(chunk, "\n"), map[int]string{}
		for i, line := range lines {
			if code, note, annotated := strings.Cut(line, " ### "); annotated {
				lines[i] = code
				wanted[i+1] = note
			}
		}
		slips += len(wanted)
		_, err := interp.Parse("slip.rules", strings.Join(lines, "\n"))
		for _, e := range lang.ErrorsOf(err) {
			at := e.Span.Position()
			want, expected := wanted[at.Line]
			message, advice, _ := strings.Cut(want, " | ")
			if !expected || at.File != "slip.rules" || !strings.Contains(e.Message, message) || !strings.Contains(e.Message+" "+e.Hint, advice) {
				t.Errorf("%s: %s\ngot  %v\nwant %q", name, at.Text, e, want)
			}
			delete(wanted, at.Line)
		}
		for line, want := range wanted {
			t.Errorf("%s: %s\nno error, want %q", name, lines[line-1], want)
		}
	}
	t.Logf("%d slips", slips)
	if slips < 60 {
		t.Errorf("only %d slips were found in testdata", slips)
	}
}
