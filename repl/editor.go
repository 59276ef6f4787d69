package repl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/chzyer/readline"
	"github.com/mattn/go-runewidth"

	"github.com/houserule/houserule/interp/guide"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
)

var errHungUp = errors.New("the terminal has gone")

// An editor reads lines from the terminal. It writes to standard error, so
// that answers can be sent to a file.
//
// Its readline is never closed: that can hang, and between lines the terminal is already restored.
type editor struct {
	lines       *readline.Instance
	keys        *keys
	complete    func(beforeCursor string) guide.Completion
	isDumb      bool
	asking      atomic.Bool
	promptWidth atomic.Int64
}

// newEditor returns an editor that hangs up when ctx ends.
func newEditor(ctx context.Context, complete func(string) guide.Completion) (*editor, error) {
	e := &editor{keys: &keys{ReadCloser: readline.NewCancelableStdin(readline.Stdin)}, complete: complete, isDumb: !obeysEscapes(os.Stderr)}
	context.AfterFunc(ctx, func() {
		e.keys.gone.Store(true)
		e.keys.Close()
	})
	config := &readline.Config{
		Stdin: e.keys, Stdout: os.Stderr,
		HistoryLimit: mostHistory + 1, HistorySearchFold: true, DisableAutoSaveHistory: true,
		AutoComplete: noMenu{}, Listener: e,
		FuncIsTerminal: func() bool { return !e.isDumb },
		// Readline loops for ever if the window shrinks to the width of the prompt.
		FuncGetWidth: func() int { return max(widthOf(os.Stderr), int(e.promptWidth.Load())+1) },
	}
	if e.isDumb { // the terminal does its own editing
		config.FuncMakeRaw = func() error { return nil }
	}
	var err error
	if e.lines, err = readline.NewEx(config); err != nil {
		return nil, lang.Errorf("The terminal cannot be used.").Try("Give the command on the command line instead.")
	}
	return e, nil
}

// command reads a line, with completion and history.
func (e *editor) command(label string, history []string) (string, error) {
	e.asking.Store(false)
	prompt := keepEnd(label, widthOf(os.Stderr)/2-len("> ")) + ">"
	if printer(os.Stderr, render.Text).Colour {
		return e.read("\x1b[1m"+prompt+"\x1b[0m ", history)
	}
	return e.read(prompt+" ", history)
}

// reply reads the answer to a question.
func (e *editor) reply(question string) (string, error) {
	const roomToType = 4
	e.asking.Store(true)
	if question = render.Safe(question); runewidth.StringWidth(question)+roomToType > widthOf(os.Stderr) {
		fmt.Fprintln(os.Stderr, question)
		question = "?"
	}
	return e.read(question+" ", nil)
}

// read fails with io.EOF for Ctrl-D, readline.ErrInterrupt for Ctrl-C, or errHungUp.
func (e *editor) read(prompt string, history []string) (string, error) {
	if e.keys.gone.Load() {
		return "", errHungUp
	}
	e.setHistory(history)
	e.lines.SetPrompt(prompt)
	runes := readline.Runes{}
	e.promptWidth.Store(int64(runes.WidthAll(runes.ColorFilter([]rune(prompt)))))
	if e.isDumb {
		fmt.Fprint(os.Stderr, prompt)
	} else {
		fmt.Fprint(os.Stderr, markPastes)
		defer fmt.Fprint(os.Stderr, unmarkPastes)
	}
	line, err := e.lines.Readline()
	switch {
	case e.keys.gone.Load(): // what was half typed comes back as a line
		fmt.Fprintln(os.Stderr)
		return "", errHungUp
	case err != nil:
		return "", err
	}
	return line, nil
}

// setHistory starts afresh, because readline files a line found by searching as a blank.
func (e *editor) setHistory(history []string) {
	e.lines.ResetHistory()
	if len(history) == 0 {
		history = []string{""} // searching no history at all panics
	}
	for _, line := range history {
		_ = e.lines.SaveHistory(line) // only a history file can fail
	}
}

// queued counts the pasted bytes that are still to be read.
func (e *editor) queued() int { return len(e.keys.queue) }

func (e *editor) dropQueued() { e.keys.queue = nil }

// OnChange implements readline.Listener, which hears each key.
func (e *editor) OnChange(line []rune, cursor int, key rune) (newLine []rune, newCursor int, changed bool) {
	e.keys.lineIsEmpty.Store(len(line) == 0)
	if key != readline.CharTab || e.asking.Load() || e.isDumb {
		return nil, 0, false
	}
	before, choices := advance(string(line[:cursor]), e.complete)
	if choices != nil {
		fmt.Fprint(e.lines.Stdout(), columns(choices, widthOf(os.Stderr)))
	}
	newLine = []rune(before)
	e.keys.lineIsEmpty.Store(len(line)+len(newLine) == 0)
	return append(newLine, line[cursor:]...), len(newLine), true
}

// noMenu turns readline's own completion off. That can only add to a word,
// never mend its letter case, and panics at a choice wider than the window.
type noMenu struct{}

func (noMenu) Do([]rune, int) ([][]rune, int) { return nil, 0 }

// keepEnd shortens text from the front.
func keepEnd(text string, width int) string {
	text = render.Safe(text)
	if over := runewidth.StringWidth(text) - max(width, 1); over > 0 {
		return runewidth.TruncateLeft(text, over+1, "…")
	}
	return text
}
