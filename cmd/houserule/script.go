package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/transform"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/lang"
)

// runScript answers each line as it arrives, so that another program can hold a conversation.
func (a *app) runScript(ctx context.Context, session *interp.Session, script io.Reader) error {
	in := bufio.NewReader(transform.NewReader(script, lang.Decoder()))
	for number := 0; ; {
		text, readErr := in.ReadString('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return lang.Errorf("The script cannot be read.").Try("Check that it is a text file.")
		}
		for line := range strings.Lines(lang.NewSource("", text).Text) { // a lone CR ends a line too
			number++
			if quit, err := a.runLine(ctx, session, strings.TrimSuffix(line, "\n"), number); quit || err != nil {
				return err
			}
		}
		if readErr != nil {
			return nil //nolint:nilerr // the end of the script
		}
	}
}

// runLine carries out a line's commands as far as the first error. Outside a script its number is 0.
func (a *app) runLine(ctx context.Context, session *interp.Session, line string, number int) (quit bool, err error) {
	source := lang.NewSource("", line)
	for _, command := range lang.SplitCommands(lang.Span{Source: source, End: len(source.Text)}) {
		quit, err = a.screen.Exec(ctx, session, command.Text())
		if err != nil && number > 0 {
			placeInScript(err, command, number)
		}
		if quit || err != nil {
			break
		}
	}
	return quit, err
}

// placeInScript makes an error point at the script's line or, if it lies in a ruleset, mention that line.
func placeInScript(err error, command lang.Span, number int) {
	above := strings.Repeat("\n", number-1)
	script := &lang.Source{Name: "script", Text: above + command.Source.Text}
	start := len(above) + command.Start
	whole := lang.Span{Source: script, Start: start, End: len(above) + command.End}
	switch problem := lang.ErrorsOf(err)[0]; {
	case problem.Span.Source == nil:
		problem.Span = whole
	case problem.Span.Source.Name == "" && problem.Span.Source.Text == command.Text():
		problem.Span = lang.Span{Source: script, Start: start + problem.Span.Start, End: start + problem.Span.End}
	default:
		problem.Note(whole, "The script stopped at line %d.", number)
	}
}
