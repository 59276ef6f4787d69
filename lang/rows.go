package lang

import (
	"slices"
	"strings"
)

// A rowStyle is how a table was typed or pasted.
type rowStyle uint8

const (
	notRow   rowStyle = iota
	barRow            // Markdown, with or without the outer bars
	tabRow            // from a spreadsheet or a web page
	spaceRow          // from a rulebook: dice and one column, with only spaces between
	wikiRow           // MediaWiki, between {| and |}
)

// styleOfRow says what sort of row a line is, given the style of its table so far.
func styleOfRow(line, whole Span, table rowStyle) rowStyle {
	text := line.Text()
	if text == "" {
		return notRow
	}
	word := strings.ToLower(text[:wordLength(text)])
	isKeyword := slices.Contains(TopLevelWords, word) || slices.Contains(SectionWords, word) || word == "replace" || word == "remove"
	isComment := text[0] == '#' && !(table == notRow && strings.HasPrefix(text, "#\t"))
	hasTab := strings.Contains(text, "\t")
	switch {
	case strings.HasPrefix(text, "{|") || table == wikiRow && (text[0] == '|' || text[0] == '!'):
		return wikiRow
	case text[0] == '|':
		return barRow
	case isComment:
		return notRow
	case table == tabRow && (hasTab || !isKeyword && strings.Contains(whole.Source.Text[line.End:whole.End], "\t")):
		return tabRow
	case table == notRow && hasTab && !strings.Contains(text, "|") && !startsSectionLine(word, text):
		return tabRow
	case isKeyword:
		return notRow
	case strings.Contains(text, "|"):
		return barRow
	case table == spaceRow && isDigit(text[0]) || table == notRow && diceLength(text) > 0 && len(strings.Fields(text)) == 2:
		return spaceRow
	}
	return notRow
}

// startsSectionLine tells a line of a change that happens to hold a tab from a header.
func startsSectionLine(word, text string) bool {
	return word == "replace" || word == "remove" || word == "gives" ||
		slices.Contains(SectionWords, word) && (strings.Contains(text, "=") || !strings.HasPrefix(text[len(word):], "\t"))
}

// splitRow returns a row's cells, or nil if it has nothing in it.
func splitRow(line Span, style rowStyle) []Span {
	text := line.Text()
	var cells []Span
	switch {
	case style == tabRow:
		cells = line.split("\t")
	case style == spaceRow:
		key := strings.IndexFunc(text, func(r rune) bool {
			return !strings.ContainsRune("0123456789dDfF%+-., \t", plain(r))
		})
		cut := strings.LastIndexFunc(text[:max(key, 0)], isBlank)
		if key < 0 {
			cut = strings.LastIndexFunc(text, isBlank)
		}
		if cut < 0 {
			cut = len(text)
		}
		cells = []Span{Span{line.Source, line.Start, line.Start + cut}.trimmed(), Span{line.Source, line.Start + cut, line.End}.trimmed()}
	case style == wikiRow:
		if text[0] == '{' || strings.HasPrefix(text, "|-") || strings.HasPrefix(text, "|}") || strings.HasPrefix(text, "|+") {
			return nil
		}
		return Span{line.Source, line.Start + 1, line.End}.split(text[:1] + text[:1])
	default:
		bar := "|"
		if strings.HasPrefix(text, "||") && strings.HasSuffix(text, "||") && !strings.Contains(strings.ReplaceAll(text, "||", ""), "|") {
			bar = "||" // the header of some wikis
		}
		if cells = line.split(bar); text[0] == '|' {
			cells = cells[1:]
		}
		if n := len(cells); n > 1 && cells[n-1].Text() == "" {
			cells = cells[:n-1]
		}
	}
	isRule := func(cell Span) bool { return strings.Trim(strings.Map(plain, cell.Text()), "-:=+ ") == "" }
	if !slices.ContainsFunc(cells, func(cell Span) bool { return !isRule(cell) }) {
		return nil
	}
	return cells
}

// split cuts a span at each separator that has no backslash before it.
func (s Span) split(separator string) (parts []Span) {
	text, start := s.Text(), 0
	for at := 0; at < len(text); at++ {
		if text[at] == '\\' && separator != "\t" {
			at++
		} else if strings.HasPrefix(text[at:], separator) {
			parts = append(parts, Span{s.Source, s.Start + start, s.Start + at}.trimmed())
			start = at + len(separator)
			at = start - 1
		}
	}
	return append(parts, Span{s.Source, s.Start + start, s.End}.trimmed())
}
