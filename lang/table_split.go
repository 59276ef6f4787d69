package lang

import (
	"encoding/csv"
	"errors"
	"slices"
	"strings"
)

// splitRow returns a row's cells, or nil for a wiki's markup.
func splitRow(line Span, style rowStyle) []Span {
	text := line.Text()
	switch style {
	case tabRow:
		return line.split("\t")
	case tabsRow:
		return slices.DeleteFunc(line.split("\t"), isEmpty)
	case titleRow, plainRow:
		return []Span{line}
	case bulletRow:
		return line.cutAt(bulletLength(text))[1:]
	case spaceRow:
		return line.cutAt(keyLength(text))
	case numberedRow:
		cells := line.cutAt(keyLength(text))
		return []Span{cells[0], cells[1].cutAt(bulletLength(cells[1].Text()))[1]} // the dash of 1 - Rain
	case wikiRow:
		isMarkup := strings.HasPrefix(text, "|-") || strings.HasPrefix(text, "|+")
		if text[0] == '{' || strings.HasPrefix(text, "|}") || isMarkup && digits(text[2:]) == 0 {
			return nil
		}
		return line.part(1, len(text)).split(text[:1] + text[:1])
	}
	bar := "|"
	hasSingleBar := strings.Contains(strings.ReplaceAll(text, "||", ""), "|")
	if strings.HasPrefix(text, "||") && strings.HasSuffix(text, "||") && !hasSingleBar {
		bar = "||" // the header of some wikis
	}
	if text[0] == '^' && !strings.Contains(text, "|") {
		bar = "^" // and of others
	}
	cells := line.split(bar)
	if text[0] == bar[0] {
		cells = cells[1:]
	}
	if n := len(cells); n > 1 && isEmpty(cells[n-1]) {
		cells = cells[:n-1]
	}
	return cells
}

func (s Span) cutAt(length int) []Span {
	return []Span{s.part(0, length), s.part(length, s.End-s.Start).trimmed()}
}

// isRule reports whether cells hold the dashes of a ruled line, and nothing else.
func isRule(cells []Span) bool {
	isForeign := func(r rune) bool { return !IsBlank(r) && !strings.ContainsRune("-:=+", plain(r)) }
	hasWords := func(cell Span) bool { return strings.ContainsFunc(cell.Text(), isForeign) }
	return !slices.ContainsFunc(cells, hasWords) && !all(cells, isEmpty)
}

func isEmpty(cell Span) bool { return cell.Start == cell.End }

// keyLength measures the 4, 4 - 5 or 1, 3 at the start of a row that has only spaces in it.
func keyLength(text string) (end int) {
	at := 0
	goesOn := true
	for word := range strings.FieldsFuncSeq(text, IsBlank) {
		at += strings.Index(text[at:], word) + len(word)
		typed := plainText(word)
		isDash := at > len(word) && typed == "-"
		if !isDash && (!goesOn || end > 0 && strings.Trim(typed, "0123456789,-+.):") != "") {
			break
		}
		goesOn = isDash || strings.HasSuffix(typed, ",")
		if !isDash {
			end = at
		}
	}
	return end
}

// split cuts a span at each separator that has no backslash before it, and is not in a [[wiki|link]].
func (s Span) split(separator string) []Span {
	text := s.Text()
	parts := make([]Span, 0, min(strings.Count(text, separator), 16)+1)
	start := 0
	for at := 0; at < len(text); at++ {
		switch {
		case text[at] == '\\' && separator != "\t":
			at++
		case separator == "|" && strings.HasPrefix(text[at:], "[["):
			at += max(0, len(wikiLink().FindString(text[at:min(len(text), at+500)]))-1)
		case strings.HasPrefix(text[at:], separator):
			parts = append(parts, s.part(start, at).trimmed())
			start = at + len(separator)
			at = start - 1
		}
	}
	return append(parts, s.part(start, len(text)).trimmed())
}

var separators = map[rowStyle]rune{commaRow: ',', semicolonRow: ';'}

// readCSV returns the record that starts a line. A quoted field may run on to later lines.
func (r *rowReader) readCSV(line Span, style rowStyle) logicalLine {
	if text := line.Text(); strings.Contains(text, "“") && !strings.Contains(text, `"`) {
		straight := strings.NewReplacer("“", `"`, "”", `"`).Replace(text)
		if row, err := r.record(line.rewritten(straight), style, false); err == nil {
			row.span = line
			return row
		}
	}
	rest := Span{line.Source, line.Start, len(line.Source.Text)}
	row, err := r.record(rest, style, false)
	if errors.Is(err, csv.ErrBareQuote) { // as in 6" nail
		row, err = r.record(line, style, true)
	}
	if err != nil {
		row.span = line
		row.err = line.Errorf("A cell of this row opens a quote, but does not end where the quote is closed.").
			Try(`Put the whole cell in quotes, and double any quotes within it, as in "a ""lucky"" coin".`)
	}
	return row
}

func (r *rowReader) record(from Span, style rowStyle, allowBareQuotes bool) (logicalLine, error) {
	r.buffer.Reset(strings.NewReader(from.Text()))
	reader := csv.NewReader(&r.buffer)
	reader.Comma = separators[style]
	reader.TrimLeadingSpace = true
	reader.LazyQuotes = allowBareQuotes
	row := logicalLine{style: style}
	fields, err := reader.Read()
	if err != nil {
		return row, err
	}
	row.span = from.part(0, int(reader.InputOffset())).trimmed()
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
	groupedOrDecimal = Pattern(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	decimalComma     = Pattern(`^[-+]?\d+,\d+ ?%?$`)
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
