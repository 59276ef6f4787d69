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
	tabsRow           // lined up by hand, so that several tabs count as one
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
	isComment := text[0] == '#' && (table != notRow || !headsNumberedRows(line))
	hasTab := strings.Contains(text, "\t")
	switch {
	case strings.HasPrefix(text, "{|") || table == wikiRow && (text[0] == '|' || text[0] == '!'):
		return wikiRow
	case text[0] == '|' || table == notRow && text[0] == '^':
		return barRow
	case isComment:
		return notRow
	case table == tabRow && (hasTab || !isKeyword && strings.Contains(whole.Source.Text[line.End:whole.End], "\t")):
		return tabRow
	case table == tabsRow && hasTab:
		return tabsRow
	case table == notRow && hasTab && !strings.Contains(text, "|") && !startsSectionLine(word, text):
		if slices.ContainsFunc(line.split("\t"), isEmpty) {
			return tabsRow
		}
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

// headsNumberedRows tells a pasted header whose first cell is # from a comment.
func headsNumberedRows(line Span) bool {
	return strings.HasPrefix(line.Text(), "#\t") && digits(strings.TrimLeft(line.Source.Text[line.End:], " \t\n")) > 0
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
	switch style {
	case tabRow:
		cells = line.split("\t")
	case tabsRow:
		cells = slices.DeleteFunc(line.split("\t"), isEmpty)
	case spaceRow:
		cut := line.Start + keyLength(text)
		cells = []Span{{line.Source, line.Start, cut}, Span{line.Source, cut, line.End}.trimmed()}
	case wikiRow:
		isMarkup := strings.HasPrefix(text, "|-") || strings.HasPrefix(text, "|+")
		if text[0] == '{' || strings.HasPrefix(text, "|}") || isMarkup && digits(text[2:]) == 0 {
			return nil
		}
		return Span{line.Source, line.Start + 1, line.End}.split(text[:1] + text[:1])
	default:
		bar := "|"
		if strings.HasPrefix(text, "||") && strings.HasSuffix(text, "||") && !strings.Contains(strings.ReplaceAll(text, "||", ""), "|") {
			bar = "||" // the header of some wikis
		}
		if text[0] == '^' && !strings.Contains(text, "|") {
			bar = "^" // and of others
		}
		if cells = line.split(bar); text[0] == bar[0] {
			cells = cells[1:]
		}
		if n := len(cells); n > 1 && cells[n-1].Text() == "" {
			cells = cells[:n-1]
		}
	}
	if onlyRule(cells) {
		return nil
	}
	return cells
}

// onlyRule reports whether cells hold nothing but the dashes of a ruled line.
func onlyRule(cells []Span) bool {
	return !slices.ContainsFunc(cells, func(cell Span) bool {
		return strings.Trim(strings.Map(plain, tidy(unmarked(cell).Text())), "-:=+ ") != ""
	})
}

func isEmpty(cell Span) bool { return cell.Start == cell.End }

// keyLength measures the 4, 4 - 5 or 1, 3 at the start of a row that has only spaces in it.
func keyLength(text string) (end int) {
	at, goesOn := 0, true
	for word := range strings.FieldsFuncSeq(text, IsBlank) {
		at += strings.Index(text[at:], word) + len(word)
		typed := strings.Map(plain, word)
		isDash := at > len(word) && typed == "-"
		if !isDash && (!goesOn || end > 0 && strings.Trim(typed, "0123456789,-+") != "") {
			break
		}
		if goesOn = isDash || strings.HasSuffix(typed, ","); !isDash {
			end = at
		}
	}
	return end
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
