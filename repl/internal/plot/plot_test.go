package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/repl/internal/oddstest"
)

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
	for name, odds := range oddstest.Gallery(hostile) {
		if texts := svgTexts(t, odds, hostile); texts[0] != hostile {
			t.Errorf("%s is titled %q", name, texts[0])
		}
	}
}

func TestPicturesCarryTheirFigures(t *testing.T) {
	gallery := oddstest.Gallery("risky")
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
	panels, err := figure.Charts(oddstest.Gallery("risky")["comparison"])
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
	picture, err := Render(oddstest.Gallery("risky")["grid"], "works", format)
	if err != nil {
		t.Fatal(err)
	}
	if image, err := png.Decode(bytes.NewReader(picture)); err != nil || image.Bounds().Dx() != width {
		t.Errorf("got %v", err)
	}
}

func TestAPNGHasNoEmptyBoxes(t *testing.T) {
	for name, odds := range oddstest.Gallery("Огонь φως Żółć") {
		if _, err := Render(odds, name, PNG); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, word := range []string{"火球", "불", "نار", "אש", "आग", "ไฟ", "🐉"} {
		odds := oddstest.Gallery(word)["comparison"]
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
	sweep := answer.Sweep{Name: "n", Values: oddstest.Range(1, 2)}
	coin := func([]int) *answer.Distribution { return oddstest.YesNo(1, 2) }
	for want, odds := range map[string]*answer.Odds{
		"two sweeps":    oddstest.Swept("hit", answer.Exact, coin, sweep, sweep, sweep),
		"no figures":    oddstest.One("hit", answer.Exact, nil),
		"never reached": {Reaching: sweep.Values[0]},
	} {
		if _, err := Render(odds, "", SVG); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := FormatOf("odds.gif"); err == nil {
		t.Error("a GIF was accepted")
	}
}

func TestAwkwardOddsAreDrawnOrExplained(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		picture, err := Render(oddstest.Random(r), "title", SVG)
		var explained *lang.Error
		if err != nil && !errors.As(err, &explained) || err == nil && !bytes.HasSuffix(picture, []byte("</svg>")) {
			t.Fatalf("%v in %s", err, picture)
		}
	}
}
