package repl

import (
	"context"
	"errors"
	"os"

	"golang.org/x/term"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
)

// ErrPipeClosed means that nobody reads the output any more, which is no mistake.
var ErrPipeClosed = errors.New("the output's pipe is closed")

// A Screen is where answers, errors and progress go, at the prompt or not.
type Screen struct {
	Format render.Format
	// Picture, if set, is also given each answer that has odds.
	Picture *Picture
	// Elsewhere, if set, takes the answers in place of standard output. Errors stay.
	Elsewhere *render.Printer

	progress progress
}

// Printer writes Elsewhere, or else to standard output at its present width.
func (s *Screen) Printer() render.Printer {
	if s.Elsewhere != nil {
		return *s.Elsewhere
	}
	return printer(os.Stdout, s.Format)
}

// Aside writes what is no answer, as text on standard error.
func (*Screen) Aside(a *answer.Answer) {
	_ = printer(os.Stderr, render.Text).Answer(a) // there is nowhere else to say so
}

// Report writes an error: to standard output in JSON, and otherwise to standard error.
func (s *Screen) Report(err error) {
	if s.Format != render.JSON || printer(os.Stdout, s.Format).Error(err) != nil {
		_ = printer(os.Stderr, render.Text).Error(err) // there is nowhere else to say so
	}
}

// Progress suits interp.Options.
func (s *Screen) Progress(method answer.Method, done float64) { s.progress.show(method, done) }

// Exec carries out one command and writes its answer.
func (s *Screen) Exec(ctx context.Context, session *interp.Session, command string) (quit bool, err error) {
	s.progress.begin()
	a, err := session.Exec(ctx, command)
	s.progress.end()
	if err != nil {
		return false, err
	}
	if a.Command == "quit" && a.Play == nil {
		return true, nil
	}
	if err := s.Printer().Answer(a); err != nil || a.Odds == nil || s.Picture == nil {
		return false, err
	}
	return false, s.Picture.draw(a)
}

func printer(file *os.File, format render.Format) render.Printer {
	p := render.Printer{Out: output{file}, Format: format}
	if IsTerminal(file) {
		p.Width = widthOf(file)
		p.Colour = obeysEscapes(file) && os.Getenv("NO_COLOR") == ""
	}
	return p
}

// An output fails in a game master's words.
type output struct{ file *os.File }

func (o output) Write(data []byte) (int, error) {
	n, err := o.file.Write(data)
	if errors.Is(err, errnoPipeClosed) {
		return n, ErrPipeClosed
	} else if err != nil {
		return n, lang.Errorf("The output could not be written.").Try("Check that the disk is not full.")
	}
	return n, nil
}

// IsTerminal reports whether a person, and not a file or a pipe, is at the other end.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func obeysEscapes(file *os.File) bool {
	return IsTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

func widthOf(file *os.File) int {
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}
