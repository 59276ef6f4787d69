package render

import (
	"html"
	"strings"
	"unicode"

	"github.com/houserule/houserule/lang"
)

// A markdown document has a blank line after every block, so that answers can follow one another.
type markdown struct{ output }

func (m *markdown) block(text string) { m.put(text + "\n\n") }

func (m *markdown) gap()             {}
func (m *markdown) nest(body func()) { body() }

func (m *markdown) caption(text string) {
	if text != "" {
		m.block("### " + escapeMarkdown(text))
	}
}

func (m *markdown) line(look style, phrases ...string) {
	text := escapeMarkdown(strings.Join(phrases, phraseBreak))
	switch {
	case text == "":
	case look == strong || look == bad:
		m.block("**" + text + "**")
	case look == faint:
		m.block("*" + text + "*")
	case look == spoken:
		m.block("> " + text)
	default:
		m.block(text)
	}
}

func (m *markdown) items(items []string) {
	if len(items) > 0 {
		m.block("- " + strings.Join(lang.Each(items, escapeMarkdown), "\n- "))
	}
}

func (m *markdown) code(lines []string) {
	if len(lines) == 0 {
		return
	}
	text := Safe(strings.Join(lines, "\n"))
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	m.block(fence + "\n" + text + "\n" + fence)
}

func (m *markdown) excerpt(_ style, at lang.Position) {
	const room = 100
	line, carets := pointAt(at, room)
	m.code([]string{line, carets})
}

func (m *markdown) table(t table) {
	const barRoom = 20
	if len(t.rows) == 0 {
		return
	}
	n := t.columns()
	row := func(cells []cell, last string) {
		for _, c := range cells {
			m.put("| " + strings.Repeat("\u2003", min(c.indent, deepestIndent)) + escapeMarkdown(c.text) + " ")
		}
		m.put(strings.Repeat("|  ", n-len(cells)))
		if t.bars != nil {
			m.put("| " + last + " ")
		}
		m.put("|\n")
	}
	row(textCells(t.header), escapeMarkdown(t.barsOf))
	for i := range n {
		if t.isNumeric(i) {
			m.put("|--:")
		} else {
			m.put("|---")
		}
	}
	if t.bars != nil {
		m.put("|---")
	}
	m.put("|\n")
	for i, cells := range t.rows {
		drawn := ""
		if t.bars != nil {
			drawn = bar(t.bars[i], barRoom)
		}
		row(cells, drawn)
	}
	m.put("\n")
}

// escapeMarkdown puts text on one line, where it can start no markup, HTML or link.
func escapeMarkdown(text string) string {
	text = strings.TrimSpace(Safe(text))
	var out strings.Builder
	out.Grow(len(text))
	for i, r := range text {
		switch r {
		case '\n', '\t':
			out.WriteByte(' ')
		case '<', '>', '&':
			out.WriteString(html.EscapeString(string(r)))
		default:
			if isMarkup(text, i) {
				out.WriteByte('\\')
			}
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isMarkup reports whether the character at i would mean something where it stands.
func isMarkup(text string, i int) bool {
	before, after := text[:i], text[i+1:]
	endsWord := after == "" || after[0] == ' ' || after[0] == '\t' || after[0] == '\n'
	switch text[i] {
	case '\\', '`', '*', '[', ']', '|', '~', '#', '$', '{', '}', '@':
		return true
	case '_':
		return before == "" || after == "" || !isWordByte(before[i-1]) || !isWordByte(after[0])
	case '-', '+', '=':
		return before == "" && (after == "" || !unicode.IsDigit(rune(after[0])))
	case ':':
		return strings.HasPrefix(after, "//")
	case '.', ')':
		isListNumber := endsWord && i > 0 && i < 10 && strings.Trim(before, "0123456789") == ""
		return isListNumber || strings.EqualFold(before[max(i-3, 0):], "www")
	}
	return false
}

func isWordByte(b byte) bool {
	return b < unicode.MaxASCII && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
}
