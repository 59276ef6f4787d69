package lang

import (
	"slices"
	"strings"
)

// splitRow returns a row's cells, or nil for a wiki's markup.
func splitRow(line Span, style rowStyle) []Span {
	text := line.Text()
	var cells []Span
	switch style {
	case tabRow:
		cells = line.split("\t")
	case tabsRow:
		cells = slices.DeleteFunc(line.split("\t"), isEmpty)
	case titleRow, plainRow:
		cells = []Span{line}
	case bulletRow:
		cells = line.cutAt(bulletLength(text))[1:]
	case spaceRow:
		cells = line.cutAt(keyLength(text))
	case numberedRow:
		cells = line.cutAt(keyLength(text))
		cells[1] = cells[1].cutAt(bulletLength(cells[1].Text()))[1] // the dash of 1 - Rain
	case wikiRow:
		isMarkup := strings.HasPrefix(text, "|-") || strings.HasPrefix(text, "|+")
		if text[0] == '{' || strings.HasPrefix(text, "|}") || isMarkup && digits(text[2:]) == 0 {
			return nil
		}
		return line.part(1, len(text)).split(text[:1] + text[:1])
	default:
		bar := "|"
		hasSingleBar := strings.Contains(strings.ReplaceAll(text, "||", ""), "|")
		if strings.HasPrefix(text, "||") && strings.HasSuffix(text, "||") && !hasSingleBar {
			bar = "||" // the header of some wikis
		}
		if text[0] == '^' && !strings.Contains(text, "|") {
			bar = "^" // and of others
		}
		cells = line.split(bar)
		if text[0] == bar[0] {
			cells = cells[1:]
		}
		if n := len(cells); n > 1 && isEmpty(cells[n-1]) {
			cells = cells[:n-1]
		}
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
func (s Span) split(separator string) (parts []Span) {
	text := s.Text()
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
