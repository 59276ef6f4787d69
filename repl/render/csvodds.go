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
		wide = wide && !slices.ContainsFunc(odds.Cases, func(c answer.Case) bool {
			d := figure.Result(&c, result)
			return d != nil && (sort == answer.Labels && len(d.Values) > mostColumns ||
				sort >= answer.Numbers && figure.Some(d) > 1 && !odds.MeanOnly)
		})
	}
	if wide {
		s.rowPerCase(odds)
	} else {
		s.rowPerValue(odds)
	}
}

// appendFigure adds a figure's field, and another for its margin if the table has estimates.
func appendFigure(fields []string, f figure.Figure, margins bool) []string {
	text, margin := f.Field()
	fields = append(fields, text)
	if margins {
		return append(fields, margin)
	}
	return fields
}

func appendHeading(header []string, name string, margins bool) []string {
	header = append(header, textField(name))
	if margins {
		return append(header, textField(name+" margin"))
	}
	return header
}

func (s *spreadsheet) rowPerCase(odds *answer.Odds) {
	method, _ := figure.Method(odds)
	margins := method == answer.Estimate
	var measures []figure.Measure
	for result := range odds.Results {
		measures = append(measures, measuresOf(odds, result, math.MaxInt)...)
	}
	measures = append(measures, figure.Mishaps(odds)...)
	fields := textFields(sweepNames(odds))
	for _, m := range measures {
		fields = appendHeading(fields, m.Name, margins)
	}
	s.header(fields, "method")
	for i := range odds.Cases {
		fields = lang.Each(odds.Cases[i].With, valueField)
		for _, m := range measures {
			fields = appendFigure(fields, m.Figures[i], margins)
		}
		s.row(append(fields, string(odds.Cases[i].Method))...)
	}
}

func (s *spreadsheet) rowPerValue(odds *answer.Odds) {
	method, _ := figure.Method(odds)
	margins := method == answer.Estimate
	mishaps := figure.Mishaps(odds)
	fields := []string{"result", "value"}
	fields = appendHeading(appendHeading(fields, "chance", margins), "mean", margins)
	for _, m := range mishaps {
		fields = appendHeading(fields, m.Name, margins)
	}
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
