// Command houserule plays tabletop house rules, and gives their exact odds.
//
// These spare each start a goroutine, and some calls to the system:
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl"
	"github.com/houserule/houserule/repl/render"
)

// version is set for a release, with -ldflags "-X main.version=1.2.3".
var version string

// The exit statuses. Away from the prompt, Ctrl-C ends the process as it does any other.
const (
	succeeded  = 0
	failed     = 1
	wrongUsage = 2
)

// errReported fails the run when what went wrong has been written already.
var errReported = errors.New("already reported")

// A usageError is a mistake in how the program was called.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error {
	return usageError{lang.Errorf(format, args...).Try("See: houserule --help")}
}

func main() {
	home := currentCore()
	status := run(os.Args[1:])
	gatherThreads(home)
	os.Exit(status)
}

func run(args []string) int {
	a := newApp()
	err := a.dispatch(context.Background(), args)
	switch {
	case err == nil || errors.Is(err, repl.ErrPipeClosed):
		return succeeded
	case errors.Is(err, errReported) || errors.Is(err, repl.ErrTestsFailed):
		return failed
	}
	a.screen.Report(err)
	if errors.As(err, new(usageError)) {
		return wrongUsage
	}
	return failed
}

func (a *app) dispatch(ctx context.Context, args []string) error {
	words, err := a.parse(args)
	paceCollector(a.options.Budget)
	switch {
	case err != nil:
	case a.wantsHelp:
		_, err = fmt.Fprint(a.screen.Printer().Out, a.usage())
	case a.wantsVersion:
		_, err = fmt.Fprintln(a.screen.Printer().Out, "houserule", currentVersion())
	case a.output != "":
		err = a.redirect(ctx, words)
	default:
		err = a.carryOut(ctx, words)
	}
	return err
}

func (a *app) carryOut(ctx context.Context, words []string) error {
	if a.tool == nil {
		return a.play(ctx, words)
	}
	if err := a.checkToolFlags(); err != nil {
		return err
	}
	return a.tool.run(ctx, a, words[1:])
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// redirect gives the file that --output names all that is printed, in one step. If that cannot be
// done, or a command fails, the file stays as it was and what was printed goes to the screen.
func (a *app) redirect(ctx context.Context, words []string) error {
	format, err := a.outputFormat()
	if err := cmp.Or(err, repl.CheckOutput(a.output)); err != nil {
		return err
	}
	var printed bytes.Buffer
	a.screen.Elsewhere = &render.Printer{Out: &printed, Format: format}
	err = a.carryOut(ctx, words)
	a.screen.Elsewhere = nil
	if err == nil || errors.Is(err, repl.ErrTestsFailed) { // what was printed is whole
		writeErr := repl.WriteOutput(a.output, printed.Bytes(), format)
		if writeErr == nil {
			return err
		}
		err = writeErr
	}
	_, _ = printed.WriteTo(a.screen.Printer().Out) // the first error is the one to tell
	return err
}

// outputFormat is the one that the file's name promises, unless --format has chosen.
func (a *app) outputFormat() (render.Format, error) {
	endings := repl.AnswerEndings
	if a.tool != nil && a.tool.endings != nil {
		endings = a.tool.endings
	}
	format, err := repl.FormatOf(a.output, endings)
	switch {
	case err != nil:
		return "", usageError{err}
	case repl.IsWebPage(a.output):
		return render.Text, a.flags.Set("html", "true")
	}
	return cmp.Or(a.screen.Format, format), nil
}
