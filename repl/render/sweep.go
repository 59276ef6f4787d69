package render

import (
	"cmp"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/stdlib/value"
)

const (
	mostLabelColumns = 12
	mostThresholds   = 10
	mostReasons      = 5
)

// A group is measures that belong in one table: those of a result's labels, or all the others.
type group struct {
	title    string
	measures []figure.Measure
}

func tellSweeps(d document, odds *answer.Odds) {
	varying, constant := sortResults(odds)
	axes := figure.Axes(odds)
	if len(axes) == 1 {
		isFixed := func(result int) bool { return isFixedLabel(odds, result) }
		fixed := slices.DeleteFunc(slices.Clone(varying), func(result int) bool { return !isFixed(result) })
		d.table(fixedTable(odds, fixed))
		varying = slices.DeleteFunc(varying, isFixed)
	}
	groups := groupMeasures(odds, varying)
	measures := slices.Concat(lang.Each(groups, func(g group) []figure.Measure { return g.measures })...)
	switch {
	case len(axes) > 1:
		tellGrids(d, axes, measures)
	case axes[0].IsPair():
		if len(varying) == 1 && !odds.MeanOnly {
			measures = slices.Insert(measures, 1, figure.AtLeast(odds, varying[0], mostThresholds)...)
		}
		d.gap()
		d.table(pairTable(axes[0], measures))
	default:
		for _, g := range groups {
			d.gap()
			d.line(strong, g.title)
			d.table(sweepTable(axes[0], g.measures))
		}
	}
	d.gap()
	d.line(plain, constant...)
	tellSweepNotes(d, odds, varying)
}

// isFixedLabel reports whether a result is labels, with no chance in any case.
func isFixedLabel(odds *answer.Odds, result int) bool {
	return figure.SortOf(odds, result) == answer.Labels && !slices.ContainsFunc(odds.Cases, func(c answer.Case) bool {
		d := figure.Result(&c, result)
		return d == nil || len(d.Values) != 1 || c.Method != answer.Exact
	})
}

func fixedTable(odds *answer.Odds, results []int) table {
	if len(results) == 0 {
		return table{}
	}
	names := lang.Each(results, func(result int) string { return odds.Results[result] })
	t := table{header: append([]string{odds.Sweeps[0].Name}, names...)}
	for _, c := range odds.Cases {
		cells := lang.Each(results, func(result int) cell { return cell{text: c.Results[result].Values[0].String()} })
		t.add(append([]cell{valueCell(c.With[0])}, cells...)...)
	}
	return t
}

func groupMeasures(odds *answer.Odds, results []int) []group {
	groups := []group{{}}
	for _, result := range results {
		measures := measuresOf(odds, result, mostLabelColumns)
		if figure.SortOf(odds, result) == answer.Labels {
			groups = append(groups, group{odds.Results[result], measures})
		} else {
			groups[0].measures = append(groups[0].measures, measures...)
		}
	}
	groups[0].measures = append(groups[0].measures, figure.Mishaps(odds)...)
	if groups[0].measures == nil {
		return groups[1:]
	}
	return groups
}

// measuresOf sums a result up, with its chance of none if nothing else accounts for that.
func measuresOf(odds *answer.Odds, result, mostLabels int) []figure.Measure {
	measures := figure.Measures(odds, result, mostLabels)
	if figure.SortOf(odds, result) == answer.Labels || !hasOwnNone(odds, result) {
		return measures
	}
	none := func(d *answer.Distribution, by answer.Method) figure.Figure { return figure.Chance(figure.None(d), by) }
	return append(measures, figure.Follow(odds, result, odds.Results[result]+": none", none))
}

// scaleOf returns how many decimal places figures need among many others, and how much of a bar each fills.
func scaleOf(figures []figure.Figure) (places int, filled []float64) {
	if slices.ContainsFunc(figures, func(f figure.Figure) bool { return f.Unit == figure.Probability }) {
		return figure.Decimals(1, figures...), shares(figures, 100)
	}
	return figure.Decimals(2, figures...), shares(figures, 0)
}

// sweepTable has a row for each value of a sweep. The first measure gets bars; labels get shades.
func sweepTable(axis figure.Axis, measures []figure.Measure) table {
	t := table{header: []string{axis.Name}}
	t.rows = lang.Each(axis.Values, func(v value.Value) []cell { return []cell{valueCell(v)} })
	labelPlaces := 0
	for _, m := range measures {
		labelPlaces = max(labelPlaces, figure.Decimals(1, m.Figures...))
	}
	for _, m := range measures {
		places, scaled := scaleOf(m.Figures)
		if m.Label != "" {
			places = labelPlaces
		}
		for i, f := range m.Figures {
			c := cell{text: f.Text(places), number: true}
			if m.Label != "" {
				c.shade = shadeOf(scaled[i])
			}
			t.rows[i] = append(t.rows[i], c)
		}
		t.header = append(t.header, cmp.Or(m.Label, m.Name))
		if m.Label == "" && t.bars == nil {
			t.bars = scaled
		}
	}
	if t.bars != nil && len(measures) > 1 {
		t.barsOf = measures[0].Name
	}
	return t
}

// tellSweepNotes explains what the tables have no room to.
func tellSweepNotes(d document, odds *answer.Odds, shown []int) {
	var reasons []string
	var unmet answer.Method
	var leftOut, moving bool
	for _, c := range odds.Cases {
		for _, refusal := range c.Refusals {
			if len(reasons) <= mostReasons && !slices.Contains(reasons, refusal.String()) {
				reasons = append(reasons, refusal.String())
			}
		}
		if c.Results == nil {
			unmet = c.Method.Or(unmet)
		}
	}
	for _, result := range shown {
		for _, dist := range figure.Cases(odds, result) {
			moving = moving || dist.Unsettled
			leftOut = leftOut || !figure.None(dist).IsZero() && dist.Sort() >= answer.Numbers
		}
	}
	if len(reasons) > mostReasons {
		reasons[mostReasons] = "(and for other reasons)"
	}
	for _, reason := range reasons {
		d.line(wary, "Refused: "+reason)
	}
	if unmet != "" {
		d.line(wary, neverMet(odds, unmet)+" where there is no figure.")
	}
	if leftOut {
		d.line(plain, "A mean leaves out the times that its result is none, as when it is refused.")
	}
	if moving {
		d.line(wary, "Where a mean is unsettled, "+unsettled+".")
	}
}
