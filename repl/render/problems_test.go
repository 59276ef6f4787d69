package render_test

import (
	"strings"
	"testing"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
)

func spanOf(file, text, part string) lang.Span {
	start := strings.Index(text, part)
	return lang.Span{Source: lang.NewSource(file, text), Start: start, End: start + len(part)}
}

func TestAnErrorPointsAtItsPlace(t *testing.T) {
	const file = "value level = 1\n\tsay \"火\" + levl\n"
	err := spanOf("my.rules", file, "levl").Errorf("Nothing is called levl.").Try("Write level.").Note(spanOf("my.rules", file, "level"), "It is here.")
	wantText(t, ofError(err).as(t, render.Text), `error: Nothing is called levl.
  my.rules:2:12
  2 |     say "火" + levl
    |                ^^^^
  Write level.
  note: It is here.
  my.rules:1:7
  1 | value level = 1
    |       ^^^^^
`)
	err.Notes = nil
	const one = `{"message":"Nothing is called levl. Write level.","file":"my.rules","line":2,"column":12}`
	wantText(t, ofError(err).as(t, render.JSON), `{"error":`+one+"}\n")
	wantText(t, ofError(lang.Errors{err, err}).as(t, render.JSON), `{"error":`+one+`,"errors":[`+one+","+one+"]}\n")
}

func TestAnErrorInAWholeFileHasNoExcerpt(t *testing.T) {
	err := lang.Span{Source: lang.NewSource("my.rules", "")}.Errorf("It is empty.")
	wantText(t, ofError(err).as(t, render.Text), "error: It is empty.\n  my.rules\n")
}

func TestALongLineIsWindowed(t *testing.T) {
	for _, before := range []int{0, 7, 100} {
		for _, after := range []int{0, 7, 100} {
			err := spanOf("", strings.Repeat("1 + ", before)+"oops"+strings.Repeat(" + 1", after), "oops").Errorf("No.")
			got := ofError(err).with(t, render.Printer{Width: 40})
			lines := strings.Split(got, "\n")
			line, at := []rune(lines[1]), strings.Index(lines[2], "^^^^")
			if len(line) > 40 || at < 0 || string(line[at:at+4]) != "oops" {
				t.Error(got)
			}
		}
	}
}

func TestTestResults(t *testing.T) {
	tests := []answer.Test{{Title: "sleep"}, {Title: "cost", Failure: lang.Errorf("Expected 3, not 4."), Why: []answer.Reason{{Text: "cost = 4"}}}}
	print := printable(func(p render.Printer) error { return p.Tests("mine", tests) })
	wantLines(t, print.as(t, render.Text), "FAILED: cost", "error: Expected 3, not 4.", "cost = 4", "mine: 1 of 2 tests failed.")
	tests = tests[:1]
	wantText(t, print.as(t, render.Text), "mine: 1 test passed.\n")
}
