package lang

import (
	"bytes"
	"cmp"
	"path/filepath"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// MaxFileSize is the most bytes that a ruleset file may have.
const MaxFileSize = 4 << 20

// A Source is the text of a file or of a command, with "\n" ending its lines.
type Source struct {
	Name string // "" for a command
	Text string

	saved  string // the text before NewSource normalised it
	origin Span   // what this text stands for, if it is a rewritten part of a file
	once   sync.Once
	lines  []savedLine
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\x1a", "")

// NewSource wraps text that is already decoded.
func NewSource(name, text string) *Source {
	return &Source{Name: name, Text: normalise(text), saved: text}
}

func normalise(text string) string {
	if strings.ContainsAny(text, "\r\x1a") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029") {
		text = lineEnds.Replace(text)
	}
	return norm.NFC.String(text)
}

// Decoder turns bytes into text: UTF-8, or whatever a byte order mark says.
// Bytes that are neither come out as U+FFFD.
func Decoder() transform.Transformer { return xunicode.BOMOverride(xunicode.UTF8.NewDecoder()) }

// Decode turns a file's bytes into a Source.
func Decode(name string, data []byte) (*Source, error) {
	whole := Span{Source: &Source{Name: name}}
	if len(data) > MaxFileSize {
		return nil, whole.Errorf("This file is past the limit of 4 MB.").Try("Split it into files that extend one another.")
	}
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	if starts("PK\x03\x04") || starts(`{\rtf`) || starts("%PDF") {
		return nil, whole.Errorf("This is a word processor's document or an archive, not plain text.").
			Try("Save it as plain text, in UTF-8.")
	}
	text, _, err := transform.Bytes(Decoder(), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, whole.Errorf("This is not a text file, or is UTF-16 without a byte order mark.").
			Try("Save it as plain text, in UTF-8.")
	}
	source := NewSource(name, string(text))
	if err := source.Whole().checkCharacters(); err != nil {
		return nil, err
	}
	return source, nil
}

// IsUnsafe reports whether a character could drive a terminal or reorder text.
func IsUnsafe(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069
}

func (s Span) checkCharacters() *Error {
	for at, r := range s.Text() {
		if r >= ' ' && r < 0x7F {
			continue
		}
		here := s.part(at, at+1)
		if r == utf8.RuneError {
			return here.Errorf("This character is not UTF-8: the text was saved in an older encoding, such as Windows' ANSI.").
				Try("Save it again, choosing UTF-8 as the encoding.")
		}
		if IsUnsafe(r) && r != '\f' {
			return here.Errorf("There is an invisible control character here, U+%04X.", r).
				Try("Delete it, or type the line again.")
		}
	}
	return nil
}

// A Span is a stretch of a Source, in bytes.
type Span struct {
	Source     *Source
	Start, End int
}

// Text is what the span covers.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// Whole is the span of all the text.
func (s *Source) Whole() Span { return Span{s, 0, len(s.Text)} }

// part counts from the start of s.
func (s Span) part(from, to int) Span { return Span{s.Source, s.Start + from, s.Start + to} }

// To returns the span from the start of s to the end of last. Where a variant
// has put the two in different files, it is just s.
func (s Span) To(last Span) Span {
	if s.Source == last.Source {
		s.End = max(s.End, last.End)
	}
	return s
}

// Holds reports whether another span lies within this one.
func (s Span) Holds(inner Span) bool {
	return s.Source == inner.Source && s.Start <= inner.Start && inner.End <= s.End
}

// wholeLines widens a span to the ends of its first and last lines.
func (s Span) wholeLines() Span {
	return Span{s.Source, strings.LastIndexByte(s.Source.Text[:s.Start], '\n') + 1, s.Source.lineAt(s.End).End}
}

// rewritten returns a span over other text, such as a cell without its markup.
// Errors within it point at the whole of s.
func (s Span) rewritten(text string) Span {
	if text == s.Text() {
		return s
	}
	return Span{&Source{Name: s.Source.Name, Text: text, origin: s.inFile()}, 0, len(text)}
}

// inFile undoes rewritten.
func (s Span) inFile() Span {
	if s.Source != nil && s.Source.origin.Source != nil {
		return s.Source.origin
	}
	return s
}

// Ending is that of a ruleset's file.
const Ending = ".rules"

// Endings are those that a ruleset's file may have, best first. Notepad adds .txt.
var Endings = []string{Ending, Ending + ".txt", ".txt"}

// Stem returns the name that a ruleset file goes by: my for dir/my.rules.txt.
func Stem(path string) string {
	name := filepath.Base(path)
	for _, ending := range Endings {
		if cut := len(name) - len(ending); cut >= 0 && strings.EqualFold(name[cut:], ending) {
			return name[:cut]
		}
	}
	return name
}

// HasEnding reports whether a file's name ends in one of the Endings.
func HasEnding(path string) bool { return Stem(path) != filepath.Base(path) }

// IsRulesetFile reports whether a file's name says that it is a ruleset, which .txt alone does not.
func IsRulesetFile(name string) bool { return strings.Contains(strings.ToLower(name), Ending) }

func (s Span) trimmed() Span {
	text := strings.TrimLeftFunc(s.Text(), IsBlank)
	s.Start = s.End - len(text)
	s.End = s.Start + len(strings.TrimRightFunc(text, IsBlank))
	return s
}

// Unquoted returns the span's text, without any quotes round it.
func (s Span) Unquoted() string {
	first, size := utf8.DecodeRuneInString(s.Text())
	last, _ := utf8.DecodeLastRuneInString(s.Text())
	if strings.ContainsRune(`"'`, plain(first)) && plain(last) == plain(first) && size < len(s.Text()) {
		return inside(s).Text()
	}
	return s.Text()
}

// Spans count bytes of normalised text, but an editor shows the file as it was saved. Normalising never
// joins characters across a line's end or a boundary of NFC, so doing it again piece by piece maps one to the other.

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
