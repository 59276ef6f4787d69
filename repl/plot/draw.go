package plot

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-analyze/charts"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/render"
	"github.com/houserule/houserule/repl/render/figure"
)

// Lengths in characters.
const (
	longestTitle = 100
	longestName  = 40
)

// theme has colours from Okabe and Ito's palette, which most colour-blind readers can tell apart.
func theme() charts.ColorPalette {
	var colours []charts.Color
	for _, hex := range []string{"#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"} {
		colours = append(colours, charts.ColorFromHex(hex))
	}
	return charts.GetTheme(charts.ThemeLight).WithSeriesColors(colours)
}

func textFont(size float64) charts.FontStyle {
	return charts.FontStyle{FontSize: size, FontColor: charts.ColorRGB(30, 30, 30)}
}

func faintFont(size float64) charts.FontStyle {
	return charts.FontStyle{FontSize: size, FontColor: charts.ColorRGB(95, 95, 95)}
}

// clip makes text safe and short, on one line. The library escapes it for SVG.
func clip(text string, longest int) string {
	runes := []rune(strings.Join(strings.Fields(render.Safe(text)), " "))
	if len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return string(runes)
}

func clipAll(texts []string) []string {
	clipped := make([]string, len(texts))
	for i, text := range texts {
		clipped[i] = clip(text, longestName)
	}
	return clipped
}

func (p *panel) draw(canvas *charts.Painter) error {
	padding := charts.NewBox(margin, margin/2, margin, margin/2)
	title := charts.TitleOption{Text: clip(p.title+p.marginNote(), longestTitle), FontStyle: textFont(12)}
	legend := charts.LegendOption{
		Show: new(len(p.series) > 1), SeriesNames: p.names(), FontStyle: textFont(10),
		Offset: charts.OffsetStr{Left: charts.PositionLeft, Top: "26"},
	}
	across := charts.CategoryAxisOption{
		Title: clip(p.across, longestName), Labels: clipAll(p.labels), BoundaryGap: new(true),
		TitleFontStyle: faintFont(10), LabelFontStyle: faintFont(10),
	}
	switch p.shape {
	case lines:
		return canvas.LineChart(charts.LineChartOption{
			Padding: padding, Title: title, Legend: legend, XAxis: across, YAxis: p.valueAxis(),
			SeriesList: charts.NewSeriesListLine(p.values()), LineStrokeWidth: 2.5,
		})
	case heatMap:
		return canvas.HeatMapChart(p.heatMap(padding, title))
	}
	option := charts.BarChartOption{
		Padding: padding, Title: title, Legend: legend, CategoryAxis: across, ValueAxis: p.valueAxis(),
		SeriesList: charts.NewSeriesListBar(p.values()), Horizontal: p.shape == sidewaysBars,
	}
	if option.Horizontal { // which the library draws from the bottom up
		option.Padding.Right += 3 * margin
		option.CategoryAxis.Title, option.CategoryAxis.LabelCount = "", len(p.labels)
		slices.Reverse(option.CategoryAxis.Labels)
		for _, s := range option.SeriesList {
			slices.Reverse(s.Values)
		}
	}
	if len(p.labels)*len(p.series) <= p.mostLabelled() {
		for i, s := range p.series {
			option.SeriesList[i].Label = valueLabels(s.figures)
		}
	}
	return canvas.BarChart(option)
}

// mostLabelled is how many bars or columns have room for their figures.
func (p *panel) mostLabelled() int {
	if p.shape != sidewaysBars && p.marginNote() != "" {
		return 8
	}
	return 20
}

// marginNote gives the widest margin, if any figure is an estimate.
func (p *panel) marginNote() string {
	widest, estimated := 0.0, false
	for _, f := range p.figures() {
		widest, estimated = max(widest, f.Margin), estimated || f.Method == answer.Estimate
	}
	if !estimated {
		return ""
	}
	return " · estimates, to within ±" + strconv.FormatFloat(widest, 'g', 2, 64)
}

func (p *panel) names() []string {
	names := make([]string, len(p.series))
	for i, s := range p.series {
		names[i] = s.name
	}
	return clipAll(names)
}

func (p *panel) values() [][]float64 {
	values := make([][]float64, len(p.series))
	for i, s := range p.series {
		for _, f := range s.figures {
			if f.Known() {
				values[i] = append(values[i], f.Value)
			} else {
				values[i] = append(values[i], charts.GetNullValue())
			}
		}
	}
	return values
}

// valueAxis takes in 0, and has a line at each round number.
func (p *panel) valueAxis() []charts.ValueAxisOption {
	figures, suffix := p.figures(), ""
	if slices.ContainsFunc(figures, func(f figure.Figure) bool { return f.Known() && f.Unit != figure.Plain }) {
		suffix = "%"
	}
	low, high := figure.Span(figures)
	if low, high = min(low, 0), max(high, 0); high-low < 1e-9 {
		high = 1
	}
	step := roundStep((high - low) / 6)
	first, last := math.Floor(low/step), math.Ceil(high/step)
	return []charts.ValueAxisOption{{
		Min: new(first * step), Max: new(last * step), LabelCount: int(last-first) + 1, LabelFontStyle: faintFont(10),
		ValueFormatter: func(v float64) string { return strconv.FormatFloat(math.Round(v/step)*step, 'g', 7, 64) + suffix },
	}}
}

func roundStep(least float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, times := range []float64{1, 2, 5} {
		if unit*times >= least {
			return unit * times
		}
	}
	return unit * 10
}

// valueLabels writes figures as the terminal would. The library hands back only a value, so each is found by that.
func valueLabels(figures []figure.Figure) charts.SeriesLabel {
	places := figure.Decimals(1, figures...)
	texts := map[float64]string{}
	for _, f := range figures {
		if f.Known() {
			texts[f.Value] = f.Text(places)
		}
	}
	return charts.SeriesLabel{Show: new(true), FontStyle: textFont(9), ValueFormatter: func(v float64) string { return texts[v] }}
}

func (p *panel) heatMap(padding charts.Box, title charts.TitleOption) charts.HeatMapOption {
	const mostLabelledRows = 16
	axis := func(name string, labels []string, room int) charts.HeatMapAxis {
		a := charts.HeatMapAxis{Title: clip(name, longestName), Labels: labels, TitleFontStyle: faintFont(10), LabelFontStyle: faintFont(10)}
		if len(labels) <= room {
			a.LabelCount = len(labels)
		}
		return a
	}
	low, high := figure.Span(p.figures())
	option := charts.HeatMapOption{
		Theme:   theme().WithSeriesColors([]charts.Color{charts.ColorFromHex("#3D9BE0")}),
		Padding: padding, Title: title, Values: p.values(),
		XAxis: axis(p.across, clipAll(p.labels), 0), YAxis: axis(p.down, p.names(), mostLabelledRows),
	}
	if len(p.labels) <= p.mostLabelled() && len(p.series) <= mostLabelledRows {
		option.ValuesLabel = valueLabels(p.figures())
	} else {
		text := valueLabels(p.figures()).ValueFormatter
		option.Title.Text += " · palest " + text(low) + ", darkest " + text(high)
	}
	return option
}
