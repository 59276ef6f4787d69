package plot

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/stdlib/value"
)

const rules = `
value level = 1
value int = 9
value bonus = 0
value works = d20 <= level + int + bonus - 4
value outcome = ["critical", "partial", "partial", "exceptional"][min(d4 + level - 1, 4)]
value damage = sum(rolls(level + bonus, d6))
`

// ask returns real odds, which are exact if there are no samples.
func ask(t *testing.T, samples int, question string) *answer.Odds {
	t.Helper()
	ruleset, err := interp.Parse("test", rules)
	if err != nil {
		t.Fatal(err)
	}
	a, err := interp.NewSession(ruleset, interp.Options{Samples: samples, Seed: new(uint64(1))}).Exec(t.Context(), "odds "+question)
	if err != nil {
		t.Fatal(err)
	}
	return a.Odds
}

// galleryOf has odds of every shape, by name. Text is put wherever a ruleset's words can go.
func galleryOf(t *testing.T, text string) map[string]*answer.Odds {
	all := map[string]*answer.Odds{"estimate": ask(t, 46656, "6d6"), "sweep-estimate": ask(t, 20, "works int=9..11")}
	for name, question := range map[string]string{
		"yes-no": "works", "numbers": "3d6", "binned": "100d6", "labels": "outcome",
		"refused": "d3 when d4 > 1", "sweep": "works level=1..10", "sweep-labels": "outcome level=1..10",
		"comparison": "damage bonus=[0, 2]", "compared-sweep": "damage bonus=[0, 2] level=1..10",
		"grid": "works level=1..10 int=[9, 13, 18]", "wide-grid": "works level=1..10 bonus=-3..8",
	} {
		all[name] = ask(t, 0, question)
	}
	all["yes-no"].Results[0] = text
	all["labels"].Cases[0].Results[0].Values[0] = value.NewText(text)
	all["refused"].Given = text
	all["refused"].Cases[0].Refused = all["refused"].Cases[0].Results[0].ChanceOf(value.None)
	rulesets := answer.Sweep{Name: "ruleset", Values: []value.Value{value.NewText("spell-points"), value.NewText(text)}}
	all["comparison"].Sweeps[0] = rulesets
	all["compared-sweep"].Sweeps[0] = rulesets
	return all
}

// svgTexts draws the odds, and returns the words in the picture.
func svgTexts(t *testing.T, odds *answer.Odds, title string) []string {
	t.Helper()
	picture, err := Render(odds, title, SVG)
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(picture, &svg); err != nil || bytes.Contains(picture, []byte("<script")) || bytes.Contains(picture, []byte("NaN")) {
		t.Fatalf("%v in %s", err, picture)
	}
	return svg.Texts
}

func TestEveryShapeKeepsTextAsText(t *testing.T) {
	const hostile = `</text><script>"&`
	for name, odds := range galleryOf(t, hostile) {
		if texts := svgTexts(t, odds, hostile); texts[0] != hostile {
			t.Errorf("%s is titled %q", name, texts[0])
		}
	}
}

func TestPicturesCarryTheirFigures(t *testing.T) {
	gallery := galleryOf(t, "risky")
	for name, wanted := range map[string][]string{
		"numbers":    {"exact", "3d6 · mean 10.5", "12.5%", "18"},
		"estimate":   {"an estimate from 46656 samples · ± is a 95% margin"},
		"comparison": {"spell-points", "risky", "3.5", "10.5", "chance of at least this damage"},
		"grid":       {"level", "int=13"},
		"wide-grid":  {"level", "bonus", "15%", "100%"},
	} {
		texts := svgTexts(t, gallery[name], name)
		for _, want := range wanted {
			if !slices.Contains(texts, want) {
				t.Errorf("%s has no %q in %q", name, want, texts)
			}
		}
	}
}

func TestAComparisonShowsAtLeastChances(t *testing.T) {
	panels, err := figure.Charts(galleryOf(t, "risky")["comparison"])
	if err != nil {
		t.Fatal(err)
	}
	// A d6 reaches 4 half the time, and 3d6 reaches 11 half the time.
	p := panel{panels[1]}
	if values := p.values(); values[0][slices.Index(p.Labels, "4")] != 50 || values[1][slices.Index(p.Labels, "11")] != 50 {
		t.Errorf("got %v at %v", values, p.Labels)
	}
}

func TestPNG(t *testing.T) {
	format, err := FormatOf("odds.PNG")
	if err != nil {
		t.Fatal(err)
	}
	picture, err := Render(galleryOf(t, "risky")["grid"], "works", format)
	if err != nil {
		t.Fatal(err)
	}
	if image, err := png.Decode(bytes.NewReader(picture)); err != nil || image.Bounds().Dx() != width {
		t.Errorf("got %v", err)
	}
}

func TestAPNGHasNoEmptyBoxes(t *testing.T) {
	for name, odds := range galleryOf(t, "Огонь φως Żółć") {
		if _, err := Render(odds, name, PNG); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, word := range []string{"火球", "불", "نار", "אש", "आग", "ไฟ", "🐉"} {
		odds := galleryOf(t, word)["comparison"]
		_, err := Render(odds, "title", PNG)
		if err == nil || !strings.Contains(err.Error(), word) || !strings.Contains(err.Error(), ".svg") {
			t.Errorf("%s: got %v", word, err)
		}
		if !slices.Contains(svgTexts(t, odds, "title"), word) {
			t.Errorf("the SVG lacks %s", word)
		}
	}
}

func TestWhatCannotBeDrawnIsExplained(t *testing.T) {
	for want, odds := range map[string]*answer.Odds{
		"two sweeps":    ask(t, 0, "works level=1..2 int=1..2 bonus=1..2"),
		"no figures":    {Results: []string{"hit"}, Cases: []answer.Case{{Method: answer.Exact}}},
		"never reached": ask(t, 0, "works level=1..2 reaching 90%"),
	} {
		if _, err := Render(odds, "", SVG); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := FormatOf("odds.gif"); err == nil {
		t.Error("a GIF was accepted")
	}
}
