// Package render writes answers, errors and test results as text for a
// terminal, or as JSON, CSV or Markdown.
//
// Text and Markdown are two ways to set the same document: the code that tells
// an answer calls a [document], and never knows which it has.
package render

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

// A Format is a way to write answers.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
)

// ParseFormat returns the format with this name.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(name)); format {
	case Text, JSON, CSV, Markdown:
		return format, nil
	}
	return "", lang.Errorf("There is no format called %q.", name).Try("Choose text, json, csv or markdown.")
}

// A Printer writes to Out. Its methods fail only if Out does.
type Printer struct {
	Out    io.Writer
	Format Format // "" is Text
	Width  int    // of the terminal; 0 is 80
	Colour bool
}

// Answer writes what a command gave.
func (p Printer) Answer(a *answer.Answer) error {
	return p.print(
		func(d document) { tell(d, a) },
		func(j *jsonWriter) { j.answer(a) },
		func(s *spreadsheet) { s.answer(a) })
}

// Error writes all that is wrong, each mistake with its line.
func (p Printer) Error(err error) error { return p.problems(mistake, lang.ErrorsOf(err)) }

// Warnings writes the mistakes that did not stop a ruleset from loading.
func (p Printer) Warnings(warnings lang.Errors) error { return p.problems(warning, warnings) }

func (p Printer) problems(level severity, list lang.Errors) error {
	if len(list) == 0 {
		return nil
	}
	return p.print(
		func(d document) { tellProblems(d, level, list) },
		func(j *jsonWriter) { j.problems(level, list) },
		func(s *spreadsheet) { s.problems(level, list) })
}

// Tests writes the results of a ruleset's tests.
func (p Printer) Tests(ruleset string, tests []answer.Test) error {
	return p.print(
		func(d document) { tellTests(d, ruleset, tests) },
		func(j *jsonWriter) { j.tests(ruleset, tests) },
		func(s *spreadsheet) { s.tests(ruleset, tests) })
}

// An output keeps the first error in writing until it is flushed, so that nothing else need check.
type output struct{ *bufio.Writer }

func (o output) put(text string) { _, _ = o.WriteString(text) }

// print calls whichever function suits the format.
func (p Printer) print(asDocument func(document), asJSON func(*jsonWriter), asCSV func(*spreadsheet)) error {
	const narrowest = 20
	out := output{bufio.NewWriterSize(p.Out, 32<<10)}
	switch p.Format {
	case JSON:
		j := &jsonWriter{answer.JSON{Clean: Safe}, out}
		j.Object(func() { asJSON(j) })
		j.spill()
		out.put("\n")
	case CSV:
		asCSV(&spreadsheet{out})
	case Markdown:
		asDocument(&markdown{out: out})
	default:
		asDocument(&terminal{out: out, width: max(cmp.Or(p.Width, 80), narrowest), colour: p.Colour})
	}
	return out.Flush()
}

// Safe replaces each character that could drive a terminal or reorder its text.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && lang.IsUnsafe(r) {
			return '\uFFFD'
		}
		return r
	}, text)
}
