package lang

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// A logicalLine is a line with those that it runs on to, or one row of a table.
type logicalLine struct {
	span   Span
	tokens []token // nil for a row
	cells  []Span  // nil for a ruled line, or a wiki's markup
	style  rowStyle
	err    *Error // why a row has no cells
	help   string
}

// edit splits off any replace or remove, which are words like any other
// unless a keyword follows.
func (l logicalLine) edit() (Edit, []token) {
	if len(l.tokens) > 1 && isEdit(l.tokens[0].text) && declares(l.tokens[1].text) {
		return Edit(l.tokens[0].text), l.tokens[1:]
	}
	return "", l.tokens
}

// A lineReader cuts a file into logical lines.
type lineReader struct {
	lines   []logicalLine
	comment []string   // the comment lines just read
	depth   int        // of the brackets left open by the last line
	spare   []token    // room for the next line's
	table   *rowReader // nil unless rows may come next
}

// readLines yields each line once the next has begun, and then uses the room of its tokens again.
func readLines(source *Source) iter.Seq[logicalLine] {
	return func(yield func(logicalLine) bool) {
		var r lineReader
		for at := 0; at < len(source.Text); {
			at = r.read(source.lineAt(at)) + 1
			if len(r.lines) == 2 {
				if !yield(r.lines[0]) {
					return
				}
				if done := r.lines[0].tokens; done != nil {
					r.spare = done
				}
				r.lines = slices.Delete(r.lines, 0, 1)
			}
		}
		slices.Values(r.lines)(yield)
	}
}

// lineAt returns the rest of a line, without its newline.
func (s *Source) lineAt(start int) Span {
	text, _, _ := strings.Cut(s.Text[start:], "\n")
	return Span{s, start, start + len(text)}
}

// read takes a line, with any more that its row runs on to, and returns where they end.
func (r *lineReader) read(whole Span) int {
	if r.table != nil {
		if row := r.table.read(whole); row.style != notRow {
			r.lines = append(r.lines, row)
			r.comment = nil
			return whole.Source.lineAt(row.span.End).End
		}
	}
	r.readTokens(whole.trimmed())
	return whole.End
}

func (r *lineReader) readTokens(span Span) {
	tokens, comment := scan(r.spare[:0], span)
	r.spare = tokens
	switch {
	case len(tokens) == 0 && comment < span.End:
		r.comment = append(r.comment, tidy(strings.TrimLeft(span.Text(), "#")))
		return
	case len(tokens) == 0 || strings.HasPrefix(span.Text(), "```"): // the fences of a chat message
	case r.runsOn(tokens):
		last := &r.lines[len(r.lines)-1]
		if tokens[0].is(tMark, "]") && lastOf(last.tokens).is(tMark, ",") {
			last.tokens = last.tokens[:len(last.tokens)-1]
		}
		// Past the limit, only the length and the ending matter.
		last.tokens = append(last.tokens[:min(len(last.tokens), MaxTokens)], tokens...)
		last.span = last.span.To(lastOf(tokens).span)
		r.deepen(tokens)
	default:
		line := logicalLine{span: spanOf(tokens), tokens: tokens, help: oneLine(strings.Join(r.comment, " "))}
		r.lines = append(r.lines, line)
		r.spare = nil
		r.depth = 0
		r.deepen(tokens)
		if edit, rest := line.edit(); declares(rest[0].text) {
			r.table = nil
			if keyword := Keyword(rest[0].text); edit != Remove && (keyword == Table || keyword == Change) {
				r.table = &rowReader{isChange: keyword == Change, capitalised: isCapitalised(span.Text())}
			}
		}
	}
	r.comment = nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (r *lineReader) deepen(tokens []token) {
	for _, t := range tokens {
		r.depth += t.depthChange()
	}
}

// runsOn reports whether a line's tokens belong to the line before. One that
// plainly starts something new never does, so an open bracket spoils one line.
func (r *lineReader) runsOn(tokens []token) bool {
	before := lastOf(r.lines).tokens
	first := tokens[0].text
	isStep := levelOf(first) == inRule && lastOf(before).is(tKeyword, "then")
	standsAlone := first == string(Stop) || first == string(Original) || isStep
	startsLine := levelOf(first) != 0 && !standsAlone || first == "expect" || isEdit(first)
	if before == nil || levelOf(first) == topLevel || startsLine && len(tokens) > 1 && tokens[1].kind <= tText {
		return false
	}
	last := lastOf(before)
	return r.depth > 0 || first == "otherwise" || last.kind == tSign || last.kind == tInfix && last.text != ".." ||
		last.is(tMark, ",") || last.assigns() || last.is(tKeyword, "then")
}

// SplitCommands cuts a line at each ; and drops any comment.
func SplitCommands(line Span) (commands []Span) {
	text := line.Text()
	start := 0
	cut := func(end int) {
		if part := line.part(start, end).trimmed(); part.Start < part.End {
			commands = append(commands, part)
		}
		start = end + 1
	}
	for at, afterBlank := 0, true; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case plain(r) == '"':
			size, _ = textLength(text[at:], 0)
		case r == ';':
			cut(at)
		case r == '#' && afterBlank:
			size = strings.IndexByte(text[at:], '\n')
			if size < 0 {
				cut(at)
				return commands
			}
		}
		at += size
		afterBlank = IsBlank(r)
	}
	cut(len(text))
	return commands
}

// scanLines scans a span that may run over several lines.
func scanLines(span Span) (tokens []token) {
	at := span.Start
	for line := range strings.Lines(span.Text()) {
		tokens, _ = scan(tokens, Span{span.Source, at, at + len(strings.TrimSuffix(line, "\n"))})
		at += len(line)
	}
	return tokens
}
