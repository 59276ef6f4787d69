package figure

import (
	"math"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

const (
	// MostColumns is how many have room for a label each.
	MostColumns = 60
	mostLabels  = 16
	mostSeries  = 6
)

// Charts chooses a chart or two for each result that is worth drawing.
func Charts(odds *answer.Odds) ([]Chart, error) {
	if len(odds.Cases) == 0 {
		return nil, lang.Errorf("There is nothing to draw, as the target was never reached.").
			Try("Leave out reaching, to draw the whole sweep.")
	}
	isFixed := func(a Axis) bool { return len(a.Values) == 1 || odds.Reaching != nil }
	axes := slices.DeleteFunc(Axes(odds), isFixed)
	if len(axes) > 2 {
		return nil, lang.Errorf("A picture can show two sweeps, and this question has %d.", len(axes)).
			Try("Give the others one value each.")
	}
	var charts []Chart
	for _, result := range worthDrawing(odds) {
		charts = append(charts, resultCharts(odds, result, axes)...)
	}
	if len(axes) > 0 {
		for _, m := range Mishaps(odds) {
			charts = append(charts, sweepCharts(m.Name, []Measure{m}, axes)...)
		}
	}
	charts = slices.DeleteFunc(charts, func(c Chart) bool { return !slices.ContainsFunc(c.Figures(), Figure.Known) })
	if len(charts) == 0 {
		return nil, lang.Errorf("There is nothing to draw, as this question has no figures.").
			Try("Ask it without --plot to see why.")
	}
	for _, c := range charts {
		if slices.ContainsFunc(c.Figures(), func(f Figure) bool { return math.Abs(f.Value) > 1e15 }) {
			return nil, lang.Errorf("The numbers in %s are too large to draw.", c.Title).Try("Divide them by something first.")
		}
	}
	return charts, nil
}

// worthDrawing returns the results that vary, or all of them if none does.
func worthDrawing(odds *answer.Odds) []int {
	isConstant := func(result int) bool { return Constant(odds, result) != nil }
	if varying := slices.DeleteFunc(upTo(len(odds.Results)), isConstant); len(varying) > 0 {
		return varying
	}
	return upTo(len(odds.Results))
}

func resultCharts(odds *answer.Odds, result int, axes []Axis) []Chart {
	name := odds.Results[result]
	if len(axes) > 0 {
		charts := sweepCharts(name, Measures(odds, result, mostSeries), axes)
		if len(axes) == 1 && axes[0].IsPair() && !odds.MeanOnly {
			charts = append(charts, atLeast(odds, result, axes[0]))
		}
		return charts
	}
	if d := Result(&odds.Cases[0], result); d != nil {
		return []Chart{distribution(name, d, &odds.Cases[0])}
	}
	return nil
}

func distribution(name string, d *answer.Distribution, of *answer.Case) Chart {
	c, _ := Histogram(d, of.Method, MostColumns, mostLabels)
	c.Title = Clip(name, LongestName)
	if d.Sort() >= answer.Numbers {
		c.Title += " · mean " + Mean(d, of.Method).String()
		if !None(d).IsZero() {
			c.Title += ", leaving out none"
		}
	}
	for _, m := range Mishaps(&answer.Odds{Cases: []answer.Case{*of}}) {
		c.Title += " · " + m.Name + " " + m.Figures[0].String()
	}
	return c
}

// atLeast has no figures unless the result is whole numbers with some spread.
func atLeast(odds *answer.Odds, result int, pair Axis) Chart {
	c := Chart{Shape: Lines, Title: "chance of at least this " + odds.Results[result]}
	c.Series = lang.Each(pair.Labels(), func(name string) Series { return Series{Name: name} })
	for _, m := range AtLeast(odds, result, MostColumns) {
		c.Add(m.Label, m.Figures...)
	}
	return c
}

// sweepCharts draws one result's measures: together along one sweep, or apart across two.
func sweepCharts(name string, measures []Measure, axes []Axis) []Chart {
	if len(axes) == 1 {
		c := along(axes[0], name)
		for _, m := range measures {
			c.Series = append(c.Series, Series{m.Label, m.Figures})
			if m.Label == "" {
				c.Title = m.Name
			}
		}
		return []Chart{c}
	}
	long, short := axes[0], axes[1]
	if len(short.Values) > len(long.Values) || len(short.Values) == len(long.Values) && long.IsPair() {
		long, short = short, long
	}
	if len(short.Values) > mostSeries && !long.IsNumeric() { // names read better down the side
		long, short = short, long
	}
	return lang.Each(measures, func(m Measure) Chart {
		c := along(long, m.Name)
		prefix := short.Name + "="
		if len(short.Values) > mostSeries {
			c.Shape = HeatMap
			c.Down = short.Name
		}
		if c.Shape == HeatMap || short.Name == "ruleset" {
			prefix = ""
		}
		for at, label := range short.Labels() {
			c.Series = append(c.Series, Series{prefix + label, long.Along(m.Figures, at*short.Stride)})
		}
		return c
	})
}

// along starts a chart of a sweep. A line would mislead unless the values rise in even steps.
func along(axis Axis, title string) Chart {
	c := Chart{Shape: Columns, Title: title, Across: axis.Name, Labels: axis.Labels()}
	switch {
	case !axis.IsNumeric():
		if len(axis.Values) <= MostColumns {
			c.Shape = Bars
		}
	case len(axis.Values) > 3 && axis.isEven():
		c.Shape = Lines
	}
	return c
}
