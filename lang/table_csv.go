package lang

import (
	"bufio"
	"encoding/csv"
	"errors"
	"strings"
)

var separators = map[rowStyle]rune{commaRow: ',', semicolonRow: ';'}

// A csvReader reads one record at a time, from wherever a row starts.
type csvReader struct {
	buffer bufio.Reader // shared, as each csv.Reader would make its own
}

// read returns the record that starts a line. A quoted field may run on to later lines.
func (c *csvReader) read(line Span, style rowStyle) logicalLine {
	if text := line.Text(); strings.Contains(text, "“") && !strings.Contains(text, `"`) {
		straight := strings.NewReplacer("“", `"`, "”", `"`).Replace(text)
		if row, err := c.record(line.rewritten(straight), style, false); err == nil {
			row.span = line
			return row
		}
	}
	rest := Span{line.Source, line.Start, len(line.Source.Text)}
	row, err := c.record(rest, style, false)
	if errors.Is(err, csv.ErrBareQuote) { // as in 6" nail
		row, err = c.record(line, style, true)
	}
	if err != nil {
		row.span = line
		row.err = line.Errorf("A cell of this row opens a quote, but does not end where the quote is closed.").
			Try(`Put the whole cell in quotes, and double any quotes within it, as in "a ""lucky"" coin".`)
	}
	return row
}

func (c *csvReader) record(from Span, style rowStyle, allowBareQuotes bool) (logicalLine, error) {
	c.buffer.Reset(strings.NewReader(from.Text()))
	reader := csv.NewReader(&c.buffer)
	reader.Comma = separators[style]
	reader.TrimLeadingSpace = true
	reader.LazyQuotes = allowBareQuotes
	row := logicalLine{style: style}
	fields, err := reader.Read()
	if err != nil {
		return row, err
	}
	row.span = Span{from.Source, from.Start, from.Start + int(reader.InputOffset())}.trimmed()
	starts := fieldStarts(reader, row.span, len(fields))
	for i, field := range fields {
		field = trimBlanks(strings.ReplaceAll(field, "\n", " "))
		if style == semicolonRow && i > 0 {
			field = withDecimalPoint(field)
		}
		typed := Span{from.Source, starts[i], max(starts[i], starts[i+1]-1)}.trimmed()
		row.cells = append(row.cells, typed.rewritten(field))
	}
	return row, nil
}

// fieldStarts returns where each field is in the file, and where one more would be.
func fieldStarts(reader *csv.Reader, record Span, fields int) (starts []int) {
	lineNumber := 1
	lineStart := record.Start
	for i := range fields {
		line, column := reader.FieldPos(i)
		for ; lineNumber < line; lineNumber++ {
			lineStart = record.Source.lineAt(lineStart).End + 1
		}
		starts = append(starts, min(lineStart+column-1, record.End))
	}
	return append(starts, record.End+1)
}

var (
	groupedOrDecimal = pattern(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	decimalComma     = pattern(`^[-+]?\d+,\d+ ?%?$`)
)

// withDecimalPoint rewrites the numbers of the lands where CSV has semicolons.
// There 1.500 and 1,500 may each be one and a half or fifteen hundred, so they stay text.
func withDecimalPoint(field string) string {
	switch {
	case groupedOrDecimal().MatchString(field):
		return `"` + field + `"`
	case decimalComma().MatchString(field):
		return strings.Replace(field, ",", ".", 1)
	}
	return field
}
