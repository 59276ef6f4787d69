package plot

import (
	"slices"
	"unicode"

	"github.com/go-analyze/charts"
	"github.com/go-analyze/charts/chartdraw/drawing"
)

// missingGlyphs returns, once each, the characters that the library would draw as empty boxes.
func missingGlyphs(text string) string {
	var missing []rune
	for _, r := range text {
		if r > unicode.MaxASCII && !slices.Contains(missing, r) && !hasGlyph(r) {
			missing = append(missing, r)
		}
	}
	return string(missing)
}

func hasGlyph(r rune) bool {
	inFont := func(name string) bool { return charts.GetFont(name).Index(r) != 0 }
	return inFont(charts.FontFamilyRoboto) || slices.ContainsFunc(drawing.FallbackFonts, inFont)
}
