package lang

// Spans count bytes of normalised text, but an editor shows the file as it was saved. Normalising never
// joins characters across a line's end or a boundary of NFC, so doing it again piece by piece maps one to the other.

import (
	"cmp"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Position is a Span as an editor shows it. Lines and columns count from 1, and are 0 for a whole file.
// A byte order mark takes no column.
type Position struct {
	File         string
	Line, Column int    // the column is in characters
	Width        int    // characters covered on that line
	Text         string // the whole line
}

// UTF16 returns where the position starts and ends in its line, counted from 0 in the units that browsers use.
func (p Position) UTF16() (start, end int) {
	line := []rune(p.Text)
	units := func(column int) int { return len(utf16.Encode(line[:min(max(column-1, 0), len(line))])) }
	return units(p.Column), units(p.Column + p.Width)
}

type savedLine struct {
	text  string
	start int // in the normalised text
}

var (
	// A doubled return is two line ends to an editor, and one to the parser. The extra one keeps its \r.
	editorEnds = strings.NewReplacer("\r\r\n", "\n\r\n", "\r\n", "\n", "\r", "\n")
	unshown    = strings.NewReplacer("\u2028", " ", "\u2029", " ", "\x1a", " ")
)

func (s *Source) findLines() {
	start := 0
	for line := range strings.Lines(editorEnds.Replace(cmp.Or(s.saved, s.Text))) {
		s.lines = append(s.lines, savedLine{strings.TrimRight(line, "\r\n"), start})
		if line != "\r\n" {
			start += len(normalise(line))
		}
	}
}

// column counts the saved characters before an offset in the normalised text.
func (l savedLine) column(offset int) int {
	if normalise(l.text) == l.text {
		return utf8.RuneCountInString(l.text[:min(offset-l.start, len(l.text))])
	}
	end := 0
	for at := l.start; at < offset && end < len(l.text); {
		size := norm.NFC.NextBoundaryInString(l.text[end:], true)
		at += len(normalise(l.text[end : end+size]))
		end += size
	}
	return utf8.RuneCountInString(l.text[:end])
}

// Position works out where the span is.
func (s Span) Position() Position {
	if s.Source == nil {
		return Position{}
	}
	s = s.inFile()
	src := s.Source
	if src.Text == "" {
		return Position{File: src.Name}
	}
	src.once.Do(src.findLines)
	number := sort.Search(len(src.lines), func(i int) bool { return src.lines[i].start > s.Start })
	line := src.lines[number-1]
	before := line.column(s.Start)
	width := line.column(max(s.Start, s.End)) - before
	return Position{File: src.Name, Line: number, Column: before + 1, Width: width, Text: unshown.Replace(line.text)}
}
