package render_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/plot"
	"github.com/houserule/houserule/repl/render"
	"github.com/houserule/houserule/stdlib/value"
)

var formats = []render.Format{render.Text, render.JSON, render.CSV, render.Markdown}

// A printable is anything that a Printer can be asked to write.
type printable func(render.Printer) error

func of(a *answer.Answer) printable { return func(p render.Printer) error { return p.Answer(a) } }

func ofOdds(odds *answer.Odds) printable { return of(&answer.Answer{Command: "odds", Odds: odds}) }

func ofError(err error) printable { return func(p render.Printer) error { return p.Error(err) } }

func (print printable) with(t *testing.T, p render.Printer) string {
	t.Helper()
	var out strings.Builder
	p.Out = &out
	if err := print(p); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func (print printable) as(t *testing.T, format render.Format) string {
	t.Helper()
	return print.with(t, render.Printer{Format: format})
}

var layout = regexp.MustCompile(`[ █▏▎▍▌▋▊▉░▒▓]+`)

// wantLines checks that the text has each of these whole lines, apart from spacing and bars.
func wantLines(t *testing.T, text string, wanted ...string) {
	t.Helper()
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[strings.TrimSpace(layout.ReplaceAllString(line, " "))] = true
	}
	for _, line := range wanted {
		if !lines[line] {
			t.Errorf("no line %q in:\n%s", line, text)
		}
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func named(name string, n int64) answer.Named { return answer.Named{Name: name, Value: value.Int(n)} }

func chance(weight, total int64) answer.Chance {
	return answer.Chance{Weight: big.NewInt(weight), Total: big.NewInt(total)}
}

// everything has each sort of output, with the text wherever a ruleset's words can go.
func everything(text string) map[string]printable {
	word := value.NewText(text)
	fields := []answer.Named{{Name: text, Value: word}, named("points", -3), {Name: "known", Value: value.NewList([]value.Value{word, word})}}
	changes := []answer.Change{{Owner: text, Field: text, From: value.Empty, To: fields[2].Value}}
	act := answer.Act{
		Actor: text, Action: text, Title: text, Results: fields, Said: []string{text}, Changes: changes,
		Workings: []answer.Working{{Name: text, Filled: text, Value: word}}, Rolls: []answer.Rolled{{Dice: text, Faces: make([]int64, 99)}},
	}
	why := []answer.Reason{{Text: text}, {Depth: 9, Text: text, Variant: text, At: lang.Position{File: "a.rules", Line: 3, Column: 1}}}
	sheet := answer.Sheet{Name: text, Kind: text, Fields: fields, Derived: fields[:1]}
	mistake := lang.Errorf("%s", text).Try("%s", text).Note(lang.Span{}, "%s", text)
	all := map[string]printable{
		"act":     of(&answer.Answer{Play: &answer.Play{Acts: []answer.Act{act}}, Actor: text, Rulings: fields, Notes: []string{text}}),
		"acts":    of(&answer.Answer{Play: &answer.Play{Acts: []answer.Act{act, {Title: text, Refused: text}}, Totals: fields, Changes: changes}}),
		"roll":    of(&answer.Answer{Roll: &answer.Roll{Value: word, Cells: fields}}),
		"sheet":   of(&answer.Answer{Sheets: []answer.Sheet{sheet}}),
		"party":   of(&answer.Answer{Sheets: []answer.Sheet{sheet, sheet}}),
		"why":     of(&answer.Answer{Why: why}),
		"changes": of(&answer.Answer{Changes: changes}),
		"page":    of(&answer.Answer{Page: answer.Page{{Heading: text, Text: text, Header: []string{text, text}, Rows: [][]string{{text}, {text, text, text}}, Items: []string{text}}}}),
		"error":   ofError(lang.Errors{mistake, mistake}),
		"warning": func(p render.Printer) error { return p.Warnings(lang.Errors{mistake}) },
		"tests": func(p render.Printer) error {
			return p.Tests(text, []answer.Test{{Title: text}, {Title: text, Failure: mistake, Why: why}})
		},
	}
	for name, odds := range galleryOf(text) {
		all[name] = of(&answer.Answer{Command: "odds", Typed: text, Odds: odds})
	}
	return all
}

func TestEverythingFitsTheTerminal(t *testing.T) {
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	narrow := &runewidth.Condition{}
	for _, text := range []string{"web", strings.Repeat("火の玉 goes\tfar ", 12), strings.Repeat("x", 200)} {
		for name, print := range everything(text) {
			for _, width := range []int{20, 40, 80} {
				got := print.with(t, render.Printer{Width: width})
				for line := range strings.Lines(got) {
					if narrow.StringWidth(line) > width {
						t.Errorf("%s is wider than %d: %q", name, width, line)
					}
				}
				coloured := colours.ReplaceAllString(print.with(t, render.Printer{Width: width, Colour: true}), "")
				if strings.Join(strings.Fields(coloured), " ") != strings.Join(strings.Fields(got), " ") {
					t.Errorf("%s reads differently in colour:\n%s\n%s", name, coloured, got)
				}
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = "=SUM(A1) <img src=x> *b* [l](u) \"q\" \\ \x1b[2J\u009b\u202e\r\x7f\xff"
	markup := regexp.MustCompile(`<img|[^\\]\*b\b|[^\\]\[l`)
	for name, print := range everything(hostile) {
		for _, format := range formats {
			if got := print.as(t, format); got == "" || strings.ContainsFunc(got, lang.IsUnsafe) {
				t.Errorf("%s as %s: %q", name, format, got)
			}
		}
		if got := print.as(t, render.JSON); !json.Valid([]byte(got)) || strings.Count(got, "\n") != 1 {
			t.Errorf("%s is not one line of JSON: %s", name, got)
		}
		if got := print.as(t, render.Markdown); markup.MatchString(got) {
			t.Errorf("%s has markup: %s", name, got)
		}
		reader := csv.NewReader(strings.NewReader(print.as(t, render.CSV)))
		if name == "page" {
			reader.FieldsPerRecord = -1
		}
		rows, err := reader.ReadAll()
		if err != nil {
			t.Errorf("%s as CSV: %v", name, err)
		}
		for _, row := range rows {
			if strings.Contains("\n"+strings.Join(row, "\n"), "\n=") {
				t.Errorf("%s has a formula: %q", name, row)
			}
		}
	}
}

func TestMarkdownStartsNoBlock(t *testing.T) {
	for text, want := range map[string]string{
		"# big": `\# big`, "- item": `\- item`, "1. first": `1\. first`, "> quote": "&gt; quote", "---": `\---`,
		"a|b\nc": `a\|b c`, "_it_ max_points": `\_it\_ max_points`, "http://a www.b": `http\://a www\.b`, "-3.5": "-3.5",
	} {
		wantText(t, of(&answer.Answer{Notes: []string{text}}).as(t, render.Markdown), want+"\n\n")
	}
	code := of(&answer.Answer{Page: answer.Page{{Code: []string{"```", "<b>"}}}})
	wantText(t, code.as(t, render.Markdown), "````\n```\n<b>\n````\n\n")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.ErrUnsupported }

func TestAFailedWriteIsReported(t *testing.T) {
	for _, format := range formats {
		err := ofOdds(oneCase("d6", answer.Exact, dice(1, 6)))(render.Printer{Out: fullDisk{}, Format: format})
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestParseFormat(t *testing.T) {
	if format, err := render.ParseFormat("JSON"); format != render.JSON || err != nil {
		t.Errorf("got %q, %v", format, err)
	}
	if _, err := render.ParseFormat("xml"); err == nil || !strings.Contains(err.Error(), "markdown") {
		t.Errorf("got %v", err)
	}
}

func TestAwkwardOddsAreWellFormed(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		odds := randomOdds(r)
		picture, err := plot.Render(odds, "title", plot.SVG)
		if err != nil && !errors.As(err, new(*lang.Error)) || err == nil && !strings.HasSuffix(string(picture), "</svg>") {
			t.Fatalf("neither drawn nor explained: %v in %s", err, picture)
		}
		print := ofOdds(odds)
		for _, format := range formats {
			got := print.as(t, format)
			if strings.Contains(got, "NaN") || strings.Contains(got, "Inf") || format == render.JSON && !json.Valid([]byte(got)) {
				t.Fatalf("%.2000s", got)
			}
			if format != render.CSV {
				continue
			}
			if _, err := csv.NewReader(strings.NewReader(got)).ReadAll(); err != nil {
				t.Fatalf("%v in %.2000s", err, got)
			}
		}
	}
}
