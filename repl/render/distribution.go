package render

import (
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
)

const (
	mostBins   = 16
	mostLabels = 30
)

func tellDistribution(doc document, name string, d *answer.Distribution, method answer.Method) {
	chart, atLeast := figure.Histogram(d, method, mostBins, mostLabels)
	t := table{bars: shares(chart.Figures(), 0)}
	for i, chance := range figureCells(chart.Figures(), plain) {
		t.add(cell{text: chart.Labels[i], number: atLeast != nil}, chance)
	}
	switch {
	case atLeast == nil:
		doc.line(strong, name)
	case d.Unsettled:
		doc.line(strong, name, "the mean is unsettled: "+unsettled, rangeOf(d, method))
	default:
		mean := strings.TrimSpace("mean " + figure.Mean(d, method).String() + " " + noneAside(d, method))
		doc.line(strong, name, mean, rangeOf(d, method))
	}
	if atLeast != nil && figure.Some(d) > 2 {
		t.header = []string{"", "chance", "at least"}
		for i, chance := range figureCells(atLeast, faint) {
			t.rows[i] = append(t.rows[i], chance)
		}
	}
	doc.nest(func() { doc.table(t) })
}

func rangeOf(d *answer.Distribution, method answer.Method) string {
	low, high := figure.Short(d.Values[0]), figure.Short(d.Values[figure.Some(d)-1])
	switch {
	case method == answer.Estimate:
		return "seen from " + low + " to " + high
	case figure.Endless(d, method) && d.Chance(0).Float() < 1e-9:
		return "with long tails both ways"
	case figure.Endless(d, method):
		return "from " + low + " up"
	case method == answer.Bounded && d.Chance(0).Float() < 1e-9:
		return "up to " + high
	}
	return "range " + low + " to " + high
}

// figureCells writes figures to the same number of decimal places.
func figureCells(figures []figure.Figure, look style) []cell {
	places := figure.Decimals(2, figures...)
	return lang.Each(figures, func(f figure.Figure) cell { return cell{text: f.Text(places), number: true, look: look} })
}

// shares scales figures from 0 to 1, on an axis that takes in 0 and reaches at least to top.
func shares(figures []figure.Figure, top float64) []float64 {
	low, high := figure.Span(figures)
	low = min(low, 0)
	high = max(high, top)
	scaled := make([]float64, len(figures))
	for i, f := range figures {
		if f.Known() && high > low {
			scaled[i] = (f.Value - low) / (high - low)
		}
	}
	return scaled
}
