package plot

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-analyze/charts"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
)

// longestTitle is in characters. The library escapes all text for SVG.
const longestTitle = 100

var padding = charts.NewBox(margin, margin/2, margin, margin/2)

// A panel is a chart in a picture.
type panel struct{ figure.Chart }

func clipName(text string) string { return figure.Clip(text, figure.LongestName) }

func (p *panel) names() []string {
	return lang.Each(p.Series, func(s figure.Series) string { return clipName(s.Name) })
}

// theme has colours from Okabe and Ito's palette, which most colour-blind readers can tell apart.
func theme() charts.ColorPalette {
	colours := []string{"#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"}
	return charts.GetTheme(charts.ThemeLight).WithSeriesColors(lang.Each(colours, charts.ColorFromHex))
}

func textFont(size float64) charts.FontStyle {
	return charts.FontStyle{FontSize: size, FontColor: charts.ColorRGB(30, 30, 30)}
}

func faintFont() charts.FontStyle {
	return charts.FontStyle{FontSize: 10, FontColor: charts.ColorRGB(95, 95, 95)}
}

// spaced blanks as many labels as it takes for the rest to fit across the
// page. The library's own choice is uneven, and shifts labels off their bars.
func spaced(labels []string) (shown []string, count int) {
	const characterWidth, room, mostTicks = 8, width - 5*margin, 150
	if len(labels) > mostTicks {
		return labels, 0
	}
	longest := slices.Max(lang.Each(labels, utf8.RuneCountInString))
	every := 1 + len(labels)*(longest+1)*characterWidth/room
	shown = make([]string, len(labels))
	for i := 0; i < len(labels); i += every {
		shown[i] = labels[i]
	}
	return shown, len(shown)
}

func (p *panel) height() int {
	switch p.Shape {
	case figure.HeatMap:
		return 4*margin + barHeight*min(len(p.Series), figure.MostColumns)
	case figure.Bars:
		return 4*margin + barHeight*(len(p.Labels)*len(p.Series)+min(len(p.Series)-1, 1))
	}
	return panelHeight
}

func (p *panel) draw(canvas *charts.Painter) error {
	title := charts.TitleOption{Text: figure.Clip(p.Title+p.marginNote(), longestTitle), FontStyle: textFont(12)}
	legend := charts.LegendOption{
		Show: new(len(p.Series) > 1), SeriesNames: p.names(), FontStyle: textFont(10),
		Offset: charts.OffsetStr{Left: charts.PositionLeft, Top: "26"},
	}
	across := charts.CategoryAxisOption{
		Title: clipName(p.Across), Labels: lang.Each(p.Labels, clipName), BoundaryGap: new(true),
		TitleFontStyle: faintFont(), LabelFontStyle: faintFont(),
	}
	if p.Shape != figure.Bars {
		across.Labels, across.LabelCount = spaced(across.Labels)
	}
	switch p.Shape {
	case figure.Lines:
		// With many points the library takes the gap from the line alone, leaving it off its labels.
		across.BoundaryGap = new(len(p.Labels) <= 16)
		return canvas.LineChart(charts.LineChartOption{
			Padding: padding, Title: title, Legend: legend, XAxis: across, YAxis: p.valueAxis(),
			SeriesList: charts.NewSeriesListLine(p.values()), LineStrokeWidth: 2.5,
		})
	case figure.HeatMap:
		return canvas.HeatMapChart(p.heatMap(title, across))
	}
	option := charts.BarChartOption{
		Padding: padding, Title: title, Legend: legend, CategoryAxis: across, ValueAxis: p.valueAxis(),
		SeriesList: charts.NewSeriesListBar(p.values()), Horizontal: p.Shape == figure.Bars,
	}
	if option.Horizontal { // which the library draws from the bottom up
		option.Padding.Right += 3 * margin
		option.CategoryAxis.Title = ""
		option.CategoryAxis.LabelCount = len(p.Labels)
		slices.Reverse(option.CategoryAxis.Labels)
		for _, s := range option.SeriesList {
			slices.Reverse(s.Values)
		}
	}
	if option.Horizontal || len(p.Labels)*len(p.Series) <= p.mostLabelled() {
		for i, s := range p.Series {
			option.SeriesList[i].Label = valueLabels(s.Figures)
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
	figures := p.Figures()
	if !slices.ContainsFunc(figures, func(f figure.Figure) bool { return f.Method == answer.Estimate }) {
		return ""
	}
	widest := slices.Max(lang.Each(figures, func(f figure.Figure) float64 { return f.Margin }))
	if !figure.IsFinite(widest) {
		return " · estimates, with no known margin"
	}
	return " · estimates, to within ±" + strconv.FormatFloat(widest, 'g', 2, 64)
}

func (p *panel) values() [][]float64 {
	valueOf := func(f figure.Figure) float64 {
		if !f.Known() {
			return charts.GetNullValue()
		}
		return f.Value
	}
	return lang.Each(p.Series, func(s figure.Series) []float64 { return lang.Each(s.Figures, valueOf) })
}

// valueAxis takes in 0, and has a line at each round number.
func (p *panel) valueAxis() []charts.ValueAxisOption {
	figures := p.Figures()
	suffix := ""
	if slices.ContainsFunc(figures, func(f figure.Figure) bool { return f.Known() && f.Unit != figure.Plain }) {
		suffix = "%"
	}
	low, high := figure.Span(figures)
	low = min(low, 0)
	high = max(high, 0)
	if high-low < 1e-9 {
		high = 1
	}
	if p.Shape == figure.Columns && high != 100 {
		high *= 1.04 // for the figure over the tallest bar
	}
	step := roundStep((high - low) / 7)
	first, last := math.Floor(low/step), math.Ceil(high/step)
	write := func(v float64) string { return strconv.FormatFloat(math.Round(v/step)*step, 'g', 7, 64) + suffix }
	return []charts.ValueAxisOption{{
		Min: new(first * step), Max: new(last * step), LabelCount: int(last-first) + 1, LabelFontStyle: faintFont(),
		ValueFormatter: write,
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
	write := func(v float64) string { return texts[v] }
	return charts.SeriesLabel{Show: new(true), FontStyle: textFont(9), ValueFormatter: write}
}

func (p *panel) heatMap(title charts.TitleOption, across charts.CategoryAxisOption) charts.HeatMapOption {
	option := charts.HeatMapOption{
		Theme:   theme().WithSeriesColors([]charts.Color{charts.ColorFromHex("#3D9BE0")}),
		Padding: padding, Title: title, Values: p.values(),
		XAxis: charts.HeatMapAxis{Title: across.Title, Labels: across.Labels, LabelCount: across.LabelCount},
		YAxis: charts.HeatMapAxis{Title: clipName(p.Down), Labels: p.names()},
	}
	for _, axis := range []*charts.HeatMapAxis{&option.XAxis, &option.YAxis} {
		axis.TitleFontStyle = faintFont()
		axis.LabelFontStyle = faintFont()
	}
	labels := valueLabels(p.Figures())
	low, high := figure.Span(p.Figures())
	if len(p.Series) <= figure.MostColumns {
		option.YAxis.LabelCount = len(p.Series)
	}
	if len(p.Labels) > p.mostLabelled() || len(p.Series) > figure.MostColumns {
		option.Title.Text += " · palest " + labels.ValueFormatter(low) + ", darkest " + labels.ValueFormatter(high)
		return option
	}
	// The library starts each label just past the middle of its cell.
	labels.Distance = -3 * utf8.RuneCountInString(labels.ValueFormatter(high))
	option.ValuesLabel = labels
	return option
}
