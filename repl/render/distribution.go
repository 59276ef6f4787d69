package render

import (
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/internal/figure"
)

const (
	mostBins   = 16
	mostLabels = 30
)

func tellDistribution(doc document, name string, d *answer.Distribution, method answer.Method) {
	if d.Sort() == answer.Labels {
		doc.line(strong, name)
		doc.nest(func() { doc.table(binTable(figure.Labels(d, mostLabels), method)) })
		return
	}
	mean := strings.TrimSpace("mean " + figure.Mean(d, method).String() + " " + noneAside(d, method))
	if d.Unsettled {
		mean = "the mean is unsettled: " + unsettled
	}
	doc.line(strong, name, mean, rangeOf(d, method))
	bins := figure.Bins(d, method, mostBins)
	t := binTable(bins, method)
	for _, row := range t.rows {
		row[0].number = true
	}
	if figure.Some(d) > 2 {
		addAtLeast(&t, bins, method)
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

func binTable(bins []figure.Bin, method answer.Method) table {
	chances := make([]figure.Figure, len(bins))
	for i, bin := range bins {
		chances[i] = figure.Chance(bin.Chance, method)
	}
	t := table{bars: shares(chances, 0)}
	for i, chance := range figureCells(chances) {
		t.add(cell{text: bins[i].Label}, chance)
	}
	return t
}

func addAtLeast(t *table, bins []figure.Bin, method answer.Method) {
	var chances []figure.Figure
	for _, bin := range bins {
		if bin.AtLeast.Total != nil {
			chances = append(chances, figure.Chance(bin.AtLeast, method))
		}
	}
	t.header = []string{"", "chance", "at least"}
	for i, chance := range figureCells(chances) {
		chance.look = faint
		t.rows[i] = append(t.rows[i], chance)
	}
}

// figureCells writes figures to the same number of decimal places.
func figureCells(figures []figure.Figure) []cell {
	places := figure.Decimals(2, figures...)
	cells := make([]cell, len(figures))
	for i, f := range figures {
		cells[i] = cell{text: f.Text(places), number: true}
	}
	return cells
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
