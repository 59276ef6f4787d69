package render

import (
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/houserule/houserule/lang"
)

// A terminal is a document in columns of a fixed width.
type terminal struct {
	output
	width  int
	colour bool

	margin       int
	begun, apart bool
}

const indentWidth = 2

func (t *terminal) room() int { return t.width - t.margin }

// emit writes a line that is already safe and fitted.
func (t *terminal) emit(line string) {
	if t.apart && t.begun {
		t.put("\n")
	}
	t.begun = true
	t.apart = false
	t.put(strings.TrimRight(spaces(t.margin)+line, " "))
	t.put("\n")
}

func (t *terminal) paint(look style, text string) string {
	if !t.colour || look == plain || text == "" {
		return text
	}
	return "\x1b[" + string(look) + "m" + text + "\x1b[0m"
}

func (t *terminal) caption(string) {}

func (t *terminal) gap() { t.apart = true }

func (t *terminal) nest(body func()) {
	t.margin += indentWidth
	body()
	t.margin -= indentWidth
}

func (t *terminal) line(look style, phrases ...string) {
	var lines []string
	for _, phrase := range phrases {
		if phrase == "" {
			continue
		}
		if lines == nil {
			lines = wrap(Safe(phrase), t.room())
			continue
		}
		last := len(lines) - 1
		more := wrap(Safe(phrase), t.room()-indentWidth)
		if joined := lines[last] + phraseBreak + more[0]; len(more) == 1 && widthOf(joined) <= t.room() {
			lines[last] = joined
			continue
		}
		for _, line := range more {
			lines = append(lines, spaces(indentWidth)+line)
		}
	}
	for _, line := range lines {
		t.emit(t.paint(look, line))
	}
}

func (t *terminal) items(items []string) {
	for _, item := range items {
		lead := "- "
		for _, line := range wrap(Safe(item), t.room()-len(lead)) {
			t.emit(lead + line)
			lead = "  "
		}
	}
}

func (t *terminal) code(lines []string) {
	for _, line := range lines {
		t.emit(t.paint(ink, Safe(line)))
	}
}

func (t *terminal) excerpt(look style, at lang.Position) {
	number := ""
	if at.File != "" {
		number = strconv.Itoa(at.Line)
	}
	line, carets := pointAt(at, t.room()-len(number)-len(" | "))
	t.emit(t.paint(faint, number+" | ") + line)
	t.emit(t.paint(faint, spaces(len(number))+" | ") + t.paint(look, carets))
}

// pointAt returns as much of a line as fits round the position, and carets to go under it.
func pointAt(at lang.Position, room int) (line, carets string) {
	runes := []rune(at.Text)
	start := min(max(at.Column-1, 0), len(runes))
	end := min(start+at.Width, len(runes))
	show := func(part []rune) string { return strings.ReplaceAll(Safe(string(part)), "\t", "    ") }
	before := show(runes[:start])
	marked := show(runes[start:end])
	after := show(runes[end:])
	// One column is kept for a caret past the end of the line.
	if keep := max(room/3, room-1-widthOf(marked+after)); widthOf(before) > keep {
		before = columns.TruncateLeft(before, widthOf(before)-keep+1, "…")
	}
	room -= widthOf(before)
	line = before + columns.Truncate(marked+after, room, "…")
	return line, spaces(widthOf(before)) + strings.Repeat("^", max(min(widthOf(marked), room), 1))
}

// columns measures text the same way in every locale.
var columns = &runewidth.Condition{}

func widthOf(text string) int { return columns.StringWidth(text) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// wrap breaks text into lines between words, or within a word that is too long.
func wrap(text string, room int) []string {
	if widthOf(text) <= room && !strings.ContainsAny(text, "\n\t") {
		return []string{text}
	}
	room = max(room, 2) // the widest character
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		used := 0
		for word := range strings.FieldsFuncSeq(paragraph, func(r rune) bool { return r == ' ' || r == '\t' }) {
			width := widthOf(word)
			if line != "" && used+1+width <= room {
				line += " " + word
				used += 1 + width
				continue
			}
			if line != "" {
				lines = append(lines, line)
			}
			pieces := strings.Split(columns.Wrap(word, room), "\n")
			last := len(pieces) - 1
			lines = append(lines, pieces[:last]...)
			line = pieces[last]
			used = widthOf(line)
		}
		lines = append(lines, line)
	}
	return lines
}
