package plot

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-analyze/charts"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/repl/render"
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

func faintFont() charts.FontStyle {
	return charts.FontStyle{FontSize: 10, FontColor: charts.ColorRGB(95, 95, 95)}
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

// spaced blanks as many labels as it takes for the rest to fit across the
// page. The library's own choice is uneven, and shifts labels off their bars.
func spaced(labels []string) (shown []string, count int) {
	const characterWidth, room, mostTicks = 8, width - 5*margin, 150
	if len(labels) > mostTicks {
		return labels, 0
	}
	longest := 0
	for _, label := range labels {
		longest = max(longest, utf8.RuneCountInString(label))
	}
	every := 1 + len(labels)*(longest+1)*characterWidth/room
	shown = make([]string, len(labels))
	for i := 0; i < len(labels); i += every {
		shown[i] = labels[i]
	}
	return shown, len(shown)
}

func (p *panel) height() int {
	if p.shape == heatMap {
		return 4*margin + barHeight*min(len(p.series), mostBars)
	}
	if p.shape == sidewaysBars {
		return 4*margin + barHeight*(len(p.labels)*len(p.series)+min(len(p.series)-1, 1))
	}
	return panelHeight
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
		TitleFontStyle: faintFont(), LabelFontStyle: faintFont(),
	}
	if p.shape != sidewaysBars {
		across.Labels, across.LabelCount = spaced(across.Labels)
	}
	switch p.shape {
	case lines:
		// With many points the library takes the gap from the line alone, leaving it off its labels.
		across.BoundaryGap = new(len(p.labels) <= 16)
		return canvas.LineChart(charts.LineChartOption{
			Padding: padding, Title: title, Legend: legend, XAxis: across, YAxis: p.valueAxis(),
			SeriesList: charts.NewSeriesListLine(p.values()), LineStrokeWidth: 2.5,
		})
	case heatMap:
		return canvas.HeatMapChart(p.heatMap(padding, title, across))
	}
	option := charts.BarChartOption{
		Padding: padding, Title: title, Legend: legend, CategoryAxis: across, ValueAxis: p.valueAxis(),
		SeriesList: charts.NewSeriesListBar(p.values()), Horizontal: p.shape == sidewaysBars,
	}
	if option.Horizontal { // which the library draws from the bottom up
		option.Padding.Right += 3 * margin
		option.CategoryAxis.Title = ""
		option.CategoryAxis.LabelCount = len(p.labels)
		slices.Reverse(option.CategoryAxis.Labels)
		for _, s := range option.SeriesList {
			slices.Reverse(s.Values)
		}
	}
	if option.Horizontal || len(p.labels)*len(p.series) <= p.mostLabelled() {
		for i, s := range p.series {
			option.SeriesList[i].Label = valueLabels(s.figures)
		}
	}
	return canvas.BarChart(option)
}

// mostLabelled is how many bars or columns have room for their figures.
func (p *panel) mostLabelled() int {
	if p.marginNote() != "" {
		return 8
	}
	return 20
}

// marginNote gives the widest margin, if any figure is an estimate.
func (p *panel) marginNote() string {
	widest, estimated := 0.0, false
	for _, f := range p.figures() {
		widest = max(widest, f.Margin)
		estimated = estimated || f.Method == answer.Estimate
	}
	if !estimated {
		return ""
	}
	if !figure.IsFinite(widest) {
		return " · estimates, with no known margin"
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
	low = min(low, 0)
	high = max(high, 0)
	if high-low < 1e-9 {
		high = 1
	}
	if p.shape == bars && high != 100 {
		high *= 1.04 // for the figure over the tallest bar
	}
	step := roundStep((high - low) / 7)
	first, last := math.Floor(low/step), math.Ceil(high/step)
	return []charts.ValueAxisOption{{
		Min: new(first * step), Max: new(last * step), LabelCount: int(last-first) + 1, LabelFontStyle: faintFont(),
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

func (p *panel) heatMap(padding charts.Box, title charts.TitleOption, across charts.CategoryAxisOption) charts.HeatMapOption {
	option := charts.HeatMapOption{
		Theme:   theme().WithSeriesColors([]charts.Color{charts.ColorFromHex("#3D9BE0")}),
		Padding: padding, Title: title, Values: p.values(),
		XAxis: charts.HeatMapAxis{Title: across.Title, Labels: across.Labels, LabelCount: across.LabelCount},
		YAxis: charts.HeatMapAxis{Title: clip(p.down, longestName), Labels: p.names()},
	}
	for _, axis := range []*charts.HeatMapAxis{&option.XAxis, &option.YAxis} {
		axis.TitleFontStyle = faintFont()
		axis.LabelFontStyle = faintFont()
	}
	labels := valueLabels(p.figures())
	low, high := figure.Span(p.figures())
	if len(p.series) <= mostBars {
		option.YAxis.LabelCount = len(p.series)
	}
	if len(p.labels) > p.mostLabelled() || len(p.series) > mostBars {
		option.Title.Text += " · palest " + labels.ValueFormatter(low) + ", darkest " + labels.ValueFormatter(high)
		return option
	}
	// The library starts each label just past the middle of its cell.
	labels.Distance = -3 * utf8.RuneCountInString(labels.ValueFormatter(high))
	option.ValuesLabel = labels
	return option
}
