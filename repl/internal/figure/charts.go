package plot

import (
	"math"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

const (
	mostBars   = 60
	mostLabels = 16
	mostSeries = 6
)

// A shape is a way to draw a panel.
type shape uint8

const (
	bars shape = iota
	sidewaysBars
	lines
	heatMap
)

// A panel is one chart. In a heat map, each series is a row.
type panel struct {
	shape  shape
	title  string
	across string // what the labels are values of
	labels []string
	down   string // in a heat map, what the series' names are values of
	series []series
}

type series struct {
	name    string
	figures []figure.Figure
}

func panelsOf(odds *answer.Odds) ([]panel, error) {
	if len(odds.Cases) == 0 {
		return nil, lang.Errorf("There is nothing to draw, as the target was never reached.").Try("Leave out reaching, to draw the whole sweep.")
	}
	axes := slices.DeleteFunc(figure.Axes(odds), func(a figure.Axis) bool { return len(a.Values) == 1 || odds.Reaching != nil })
	if len(axes) > 2 {
		return nil, lang.Errorf("A picture can show two sweeps, and this question has %d.", len(axes)).Try("Give the others one value each.")
	}
	var panels []panel
	for _, result := range worthDrawing(odds) {
		panels = append(panels, resultPanels(odds, result, axes)...)
	}
	if len(axes) > 0 {
		for _, m := range figure.Mishaps(odds) {
			panels = append(panels, sweepPanels(m.Name, []figure.Measure{m}, axes)...)
		}
	}
	panels = slices.DeleteFunc(panels, func(p panel) bool { return !slices.ContainsFunc(p.figures(), figure.Figure.Known) })
	if len(panels) == 0 {
		return nil, lang.Errorf("There is nothing to draw, as this question has no figures.").Try("Ask it without --plot to see why.")
	}
	for _, p := range panels {
		if slices.ContainsFunc(p.figures(), func(f figure.Figure) bool { return math.Abs(f.Value) > 1e15 }) {
			return nil, lang.Errorf("The numbers in %s are too large to draw.", p.title).Try("Divide them by something first.")
		}
	}
	return panels, nil
}

func (p *panel) figures() (all []figure.Figure) {
	for _, s := range p.series {
		all = append(all, s.figures...)
	}
	return all
}

// worthDrawing returns the results that vary, or all of them if none does.
func worthDrawing(odds *answer.Odds) []int {
	var all, varying []int
	for result := range odds.Results {
		all = append(all, result)
		if figure.Constant(odds, result) == nil {
			varying = append(varying, result)
		}
	}
	if varying == nil {
		return all
	}
	return varying
}

func resultPanels(odds *answer.Odds, result int, axes []figure.Axis) []panel {
	name := odds.Results[result]
	if len(axes) > 0 {
		panels := sweepPanels(name, figure.Measures(odds, result, mostSeries), axes)
		if len(axes) == 1 && axes[0].IsPair() && !odds.MeanOnly {
			panels = append(panels, atLeast(odds, result, axes[0])...)
		}
		return panels
	}
	c := &odds.Cases[0]
	if d := figure.Result(c, result); d != nil {
		return []panel{distribution(name, d, c)}
	}
	return nil
}

func distribution(name string, d *answer.Distribution, c *answer.Case) panel {
	p, bins := panel{shape: sidewaysBars}, figure.Labels(d, mostLabels)
	phrases := []string{clip(name, longestName)}
	if d.Sort() >= answer.Numbers {
		p.shape = bars
		bins = figure.Bins(d, c.Method, mostBars)
		phrases = append(phrases, "mean "+figure.Mean(d, c.Method).String())
		if !figure.None(d).IsZero() {
			phrases[1] += ", leaving out none"
		}
	}
	if !c.Refused.IsZero() {
		phrases = append(phrases, "refused "+figure.Chance(c.Refused, c.Method).String())
	}
	if !c.Endless.IsZero() {
		phrases = append(phrases, "never ends "+figure.Chance(c.Endless, c.Method).String())
	}
	p.title = strings.Join(phrases, " · ")
	p.series = make([]series, 1)
	for _, bin := range bins {
		p.labels = append(p.labels, bin.Label)
		p.series[0].figures = append(p.series[0].figures, figure.Chance(bin.Chance, c.Method))
	}
	return p
}

func atLeast(odds *answer.Odds, result int, pair figure.Axis) []panel {
	p := panel{shape: lines, title: "chance of at least this " + odds.Results[result]}
	for _, name := range pair.Labels() {
		p.series = append(p.series, series{name: name})
	}
	for _, m := range figure.AtLeast(odds, result, mostBars) {
		p.labels = append(p.labels, m.Label)
		for i, f := range m.Figures {
			p.series[i].figures = append(p.series[i].figures, f)
		}
	}
	if p.labels == nil {
		return nil
	}
	return []panel{p}
}

// sweepPanels draws one result's measures: together along one sweep, or apart across two.
func sweepPanels(name string, measures []figure.Measure, axes []figure.Axis) []panel {
	if len(measures) == 0 {
		return nil
	}
	if len(axes) == 1 {
		p := along(axes[0], name)
		for _, m := range measures {
			p.series = append(p.series, series{m.Label, m.Figures})
			if m.Label == "" {
				p.title = m.Name
			}
		}
		return []panel{p}
	}
	long, short := axes[0], axes[1]
	if len(short.Values) > len(long.Values) || len(short.Values) == len(long.Values) && long.IsPair() {
		long, short = short, long
	}
	if len(short.Values) > mostSeries && !long.IsNumeric() { // names read better down the side
		long, short = short, long
	}
	panels := make([]panel, len(measures))
	for i, m := range measures {
		p, prefix := along(long, m.Name), short.Name+"="
		if len(short.Values) > mostSeries {
			p.shape = heatMap
			p.down = short.Name
		}
		if p.shape == heatMap || short.Name == "ruleset" {
			prefix = ""
		}
		for at, label := range short.Labels() {
			p.series = append(p.series, series{prefix + label, long.Along(m.Figures, at*short.Stride)})
		}
		panels[i] = p
	}
	return panels
}

// along starts a panel of a sweep. A line would mislead unless the values rise in even steps.
func along(axis figure.Axis, title string) panel {
	p := panel{shape: bars, title: title, across: axis.Name, labels: axis.Labels()}
	switch {
	case !axis.IsNumeric():
		if len(axis.Values) <= mostBars {
			p.shape = sidewaysBars
		}
	case len(axis.Values) > 3 && isEven(axis.Values):
		p.shape = lines
	}
	return p
}

func isEven(values []value.Value) bool {
	step := func(i int) num.Num {
		from, _, _ := value.Amount(values[i-1])
		to, _, _ := value.Amount(values[i])
		return to.Sub(from)
	}
	for i := 2; i < len(values); i++ {
		if step(i).Cmp(step(1)) != 0 {
			return false
		}
	}
	return true
}
