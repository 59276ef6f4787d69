package lang

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Bars and tabs mark a row wherever they are. CSV, lists and titles look like
// any other words, so the first few lines of a table decide which they are.

const (
	sampleLines = 8
	mostTitles  = 3
)

// firstStyle says what sort of row a line is, in a table that has none yet.
func (r *rowReader) firstStyle(line, whole Span) rowStyle {
	text := line.Text()
	if text[0] == '#' && !headsNumberedRows(line) {
		return notRow
	}
	if style := r.markedStyle(line, whole); style != notRow {
		return style
	}
	lines := r.sample(line)
	if style := csvStyle(lines); style != notRow && !r.isCode(line, style) {
		return style
	}
	if r.isCode(line, plainRow) || !fitsStyle(text, plainRow) || text[0] == '#' {
		return notRow
	}
	return r.wordsStyle(lines)
}

// markedStyle is the style that a line shows by itself, or notRow.
func (r *rowReader) markedStyle(line, whole Span) rowStyle {
	if !r.isChange && bulletLength(line.Text()) > 0 && !isRule(line.split("|")) {
		return bulletRow
	}
	return gridStyle(line, whole, notRow)
}

// sample returns a line and the next few of its table.
func (r *rowReader) sample(first Span) []Span {
	lines := []Span{first}
	source := first.Source
	for at := source.lineAt(first.End).End + 1; at < len(source.Text) && len(lines) < sampleLines; {
		whole := source.lineAt(at)
		at = whole.End + 1
		line := whole.trimmed()
		text := line.Text()
		switch {
		case text == "" || text[0] == '#' || strings.HasPrefix(text, "```"):
		case r.isCode(line, plainRow) && r.isCode(line, commaRow) && r.isCode(line, semicolonRow):
			return lines
		default:
			lines = append(lines, line)
		}
	}
	return lines
}

// csvStyle takes name,hp for CSV at once, but "name, hp" only if every line has a comma.
func csvStyle(lines []Span) rowStyle {
	for _, style := range []rowStyle{semicolonRow, commaRow} {
		fits := func(line Span) bool { return fitsStyle(line.Text(), style) }
		if isTight(lines[0].Text(), style) || len(lines) > 1 && all(lines, fits) {
			return style
		}
	}
	return notRow
}

// isTight reports whether a line has a separator that prose would not: one with no space after it.
func isTight(text string, style rowStyle) bool {
	for _, after := range strings.Split(withoutThousands(text), string(separators[style]))[1:] {
		if next, _ := utf8.DecodeRuneInString(after); after != "" && !IsBlank(next) {
			return true
		}
	}
	return strings.HasSuffix(text, strings.Repeat(string(separators[style]), 2))
}

// wordsStyle decides between a title, a rulebook's heading and the first item of a list.
func (r *rowReader) wordsStyle(lines []Span) rowStyle {
	text := lines[0].Text()
	words := strings.Fields(text)
	namesRoll := len(words) == 2 && (diceLength(text) > 0 || IsRollHeading(words[0]))
	switch {
	case namesRoll && len(lines) > 1 && numberingLength(lines[1].Text()) > 0:
		return spaceRow
	case r.isChange:
		return notRow
	case startsNumbering(lines):
		return numberedRow
	case looksLikeColumns(lines):
		return notRow
	}
	for i := 1; i < min(len(lines), 1+mostTitles); i++ {
		isCSV := isTight(lines[i].Text(), commaRow) || isTight(lines[i].Text(), semicolonRow)
		isMarked := r.markedStyle(lines[i], lines[i]) != notRow && !blockID().MatchString(lines[i].Text())
		if isMarked || isCSV && i+1 < len(lines) || startsNumbering(lines[i:]) {
			return titleRow
		}
	}
	return plainRow
}

// startsNumbering tells 1. Rain, or 1-2 Rain above 3 Fog, from an item such as 3 goblins.
func startsNumbering(lines []Span) bool {
	text := lines[0].Text()
	length := numberingLength(text)
	if length > 0 && !isDigit(text[length-1]) {
		return true
	}
	hasNumber := func(line Span) bool { return numberingLength(line.Text()) > 0 }
	first := strings.TrimLeft(text[:digits(text)], "0")
	startsLow := slices.Contains([]string{"1", "2", "3", "11"}, first) // as a die, 2d6, 3d6 and d66 do
	return startsLow && len(lines) > 1 && all(lines, hasNumber)
}

// looksLikeColumns spots headings with only spaces between them, above rows that
// end in numbers. There is no telling where such cells end.
func looksLikeColumns(lines []Span) bool {
	endsInAmount := func(line Span) bool {
		words := strings.Fields(line.Text())
		return len(words) > 1 && sortOf(lastOf(words)) > wordsSort
	}
	first := lines[0].Text()
	if len(lines) < 2 || endsInAmount(lines[0]) || len(strings.Fields(first)) < 2 || diceIn(first) != "" {
		return false
	}
	return all(lines[1:], func(line Span) bool {
		return endsInAmount(line) && !strings.ContainsAny(line.Text(), ",;|\t") && bulletLength(line.Text()) == 0
	})
}

func bulletLength(text string) int {
	bullet, size := utf8.DecodeRuneInString(text)
	next, _ := utf8.DecodeRuneInString(text[size:])
	if strings.ContainsRune("•◦▪●·", bullet) || strings.ContainsRune("-*+", plain(bullet)) && IsBlank(next) {
		return size
	}
	return 0
}

// numberingLength measures the 4, 4. or 4-5: before an item, or is 0.
func numberingLength(text string) int {
	length := keyLength(text)
	if !isDigit(text[0]) || length == len(text) || !isNumbered(text[:length]) {
		return 0
	}
	return length
}
