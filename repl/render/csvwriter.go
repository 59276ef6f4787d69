package render

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/stdlib/value"
)

const (
	formulaSigns = "=+-@＝＋－＠"
	// otherBreaks end a cell in a spreadsheet that does not split at commas, as is usual in much of Europe.
	otherBreaks = ";\t\n"
)

// A spreadsheet writes CSV in which numbers are numbers and text stays text.
// encoding/csv cannot be told to quote a field for a semicolon or a tab.
type spreadsheet struct{ out output }

// row writes fields that are already fit for a spreadsheet.
func (s *spreadsheet) row(fields ...string) {
	for i, field := range fields {
		if i > 0 {
			s.out.put(",")
		}
		if strings.ContainsAny(field, `,"`+otherBreaks) || strings.HasPrefix(field, " ") {
			field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
		s.out.put(field)
	}
	s.out.put("\n")
}

func (s *spreadsheet) texts(texts ...string) { s.row(textFields(texts)...) }

// header writes the headings that come from a question, and then the format's own, which keep their names.
func (s *spreadsheet) header(asked []string, fixed ...string) {
	s.row(append(distinct(asked, fixed...), fixed...)...)
}

func textFields(texts []string) []string { return lang.Each(texts, textField) }

// textField puts an apostrophe before text that would be taken for a formula, a date or a time.
func textField(text string) string {
	text = guardBreaks(Safe(text))
	trimmed := strings.TrimSpace(text)
	first, _ := utf8.DecodeRuneInString(trimmed)
	_, err := strconv.ParseInt(trimmed, 10, 64)
	isFormula := strings.ContainsRune(formulaSigns, first) && (err != nil || first == '+')
	hasLetters := strings.ContainsFunc(trimmed, unicode.IsLetter)
	isDate := unicode.IsDigit(first) && strings.ContainsAny(trimmed, "/-–:") && !hasLetters
	if isFormula || isDate || strings.HasPrefix(text, "\t") {
		return "'" + text
	}
	return text
}

// guardBreaks puts an apostrophe before a formula that follows one of otherBreaks. Quotes are not
// enough: a spreadsheet that ignores the commas finds them in mid-cell, where they mean nothing.
func guardBreaks(text string) string {
	if !strings.ContainsAny(text, otherBreaks) {
		return text
	}
	var guarded strings.Builder
	startsCell := false
	for _, r := range text {
		if startsCell && strings.ContainsRune(formulaSigns, r) {
			guarded.WriteByte('\'')
		}
		guarded.WriteRune(r)
		startsCell = strings.ContainsRune(otherBreaks, r) || startsCell && (r == '"' || unicode.IsSpace(r))
	}
	return guarded.String()
}

func valueField(v value.Value) string {
	if v == nil {
		return ""
	}
	switch n, percent, isAmount := value.Amount(v); {
	case !isAmount:
		return textField(v.String())
	case percent:
		return figure.Decimal(n) + "%"
	default:
		return figure.Decimal(n)
	}
}
