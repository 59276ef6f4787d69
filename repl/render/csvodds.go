package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
)

// odds writes a row for each case where that leaves out nothing that was asked
// for, and otherwise a row for each value. Chances run from 0 to 1.
func (s *spreadsheet) odds(odds *answer.Odds) {
	const mostColumns = 100
	odds = new(*odds)
	odds.Results = distinct(odds.Results)
	wide := odds.MeanOnly || len(odds.Sweeps) > 0
	for result := range odds.Results {
		sort := figure.SortOf(odds, result)
		for _, d := range figure.Cases(odds, result) {
			isSpread := sort >= answer.Numbers && figure.Some(d) > 1 && !odds.MeanOnly
			wide = wide && !isSpread && (sort != answer.Labels || len(d.Values) <= mostColumns)
		}
	}
	if method, _ := figure.Method(odds); wide {
		s.rowPerCase(odds, method == answer.Estimate)
	} else {
		s.rowPerValue(odds, method == answer.Estimate)
	}
}

// appendFigure adds a figure's field, and another for its margin if the table has estimates.
func appendFigure(fields []string, f figure.Figure, margins bool) []string {
	text, margin := f.Field()
	if margins {
		return append(fields, text, margin)
	}
	return append(fields, text)
}

// headings names the fields of some figures, as appendFigure writes them.
func headings(margins bool, names ...string) (header []string) {
	for _, name := range names {
		header = append(header, textField(name))
		if margins {
			header = append(header, textField(name+" margin"))
		}
	}
	return header
}

func nameOf(m figure.Measure) string { return m.Name }

func (s *spreadsheet) rowPerCase(odds *answer.Odds, margins bool) {
	var measures []figure.Measure
	for result := range odds.Results {
		measures = append(measures, measuresOf(odds, result, math.MaxInt)...)
	}
	measures = append(measures, figure.Mishaps(odds)...)
	s.header(append(textFields(sweepNames(odds)), headings(margins, lang.Each(measures, nameOf)...)...), "method")
	for i := range odds.Cases {
		fields := lang.Each(odds.Cases[i].With, valueField)
		for _, m := range measures {
			fields = appendFigure(fields, m.Figures[i], margins)
		}
		s.row(append(fields, string(odds.Cases[i].Method))...)
	}
}

func (s *spreadsheet) rowPerValue(odds *answer.Odds, margins bool) {
	mishaps := figure.Mishaps(odds)
	figures := append([]string{"chance", "mean"}, lang.Each(mishaps, nameOf)...)
	fields := append([]string{"result", "value"}, headings(margins, figures...)...)
	s.header(textFields(sweepNames(odds)), append(fields, "method")...)
	width := len(odds.Sweeps) + len(fields)
	names := textFields(odds.Results)
	written := sharedUses[[][]string](odds)
	for i := range odds.Cases {
		c := &odds.Cases[i]
		var ending []string
		for _, m := range mishaps {
			ending = appendFigure(ending, m.Figures[i], margins)
		}
		ending = append(ending, string(c.Method))
		fields = lang.Each(c.With, valueField)
		if c.Results == nil {
			s.row(slices.Concat(fields, make([]string, width+1-len(fields)-len(ending)), ending)...)
		}
		for result, d := range c.Results {
			if d == nil {
				continue
			}
			u := use{d, c.Method}
			rows := cmp.Or(written[u], new([][]string))
			if *rows == nil {
				*rows = valueRows(u, margins)
			}
			for _, middle := range *rows {
				fields = append(append(append(fields[:len(c.With)], names[result]), middle...), ending...)
				s.row(fields...)
			}
		}
	}
}

// valueRows returns each value with its chance and the mean of them all.
func valueRows(u use, margins bool) [][]string {
	mean := appendFigure(nil, figure.Mean(u.Distribution, u.method), margins)
	rows := make([][]string, len(u.Values))
	for i, v := range u.Values {
		row := append(make([]string, 0, 1+2*len(mean)), valueField(v))
		rows[i] = append(appendFigure(row, figure.Chance(u.Chance(i), u.method), margins), mean...)
	}
	return rows
}
