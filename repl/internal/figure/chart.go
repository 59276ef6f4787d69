package figure

import (
	"math"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

// A Chart is what terminal bars, a plot and a handout all draw: series of figures
// over some labels. It says nothing of pixels, colours or characters.
type Chart struct {
	Shape  Shape
	Title  string
	Across string // what the labels are values of
	Labels []string
	Down   string // in a heat map, what the series' names are values of
	Series []Series
}

// A Series has a figure for each label. In a heat map it is a row.
type Series struct {
	Name    string
	Figures []Figure
}

// A Shape is the way that a chart is best drawn, where there is a choice.
type Shape uint8

// The shapes.
const (
	Columns Shape = iota
	Bars
	Lines
	HeatMap
)

// Add gives the chart another label, with its figure in each series.
func (c *Chart) Add(label string, figures ...Figure) {
	if c.Series == nil {
		c.Series = make([]Series, len(figures))
	}
	c.Labels = append(c.Labels, label)
	for i, f := range figures {
		c.Series[i].Figures = append(c.Series[i].Figures, f)
	}
}

// Figures returns those of all the series.
func (c Chart) Figures() []Figure {
	return slices.Concat(lang.Each(c.Series, func(s Series) []Figure { return s.Figures })...)
}

// Histogram charts the chances of one distribution, in about so many bins or labels. Numbers
// also get the chance of reaching each bin, apart from one for none.
func Histogram(d *answer.Distribution, method answer.Method, mostBins, mostLabels int) (c Chart, atLeast []Figure) {
	var bins []Bin
	if d.Sort() >= answer.Numbers {
		bins = Bins(d, method, mostBins)
	} else {
		c.Shape = Bars
		bins = Labels(d, mostLabels)
	}
	for _, bin := range bins {
		c.Add(bin.Label, Chance(bin.Chance, method))
		if bin.AtLeast.Total != nil {
			atLeast = append(atLeast, Chance(bin.AtLeast, method))
		}
	}
	return c, atLeast
}

// Span returns the least and greatest known values.
func Span(figures []Figure) (low, high float64) {
	low = math.Inf(1)
	high = math.Inf(-1)
	for _, f := range figures {
		if f.Known() {
			low = min(low, f.Value)
			high = max(high, f.Value)
		}
	}
	return low, high
}
