package host

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"unicode/utf16"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
)

// loaded is the latest ruleset, which serves until a file changes.
type loaded struct {
	name    string
	edition int
	rules   *interp.Ruleset
	err     error
	files   []string
}

func (h *Host) load(name string) (*interp.Ruleset, error) {
	if name == "" {
		return nil, nil
	}
	if l := h.loaded; l.name == name && l.edition == h.folder.edition {
		return l.rules, l.err
	}
	h.folder.takeRead()
	rules, err := interp.LoadFS(h.folder, name)
	h.loaded = loaded{name, h.folder.edition, rules, err, h.folder.takeRead()}
	return rules, err
}

// nameOf is what the page calls a ruleset: its file, unless it is bundled.
func nameOf(rules *interp.Ruleset) string { return cmp.Or(rules.Path(), rules.Name()) }

type rulesetInput struct {
	Ruleset string `json:"ruleset"`
}

// A description is what Ask shows of a ruleset.
type description struct {
	Name    string        `json:"name"`
	Title   string        `json:"title"`
	Help    string        `json:"help"`
	Credits []string      `json:"credits"`
	Form    answer.Form   `json:"form"`
	Ideas   []answer.Idea `json:"ideas"`
	// First is a question to start from, if one was wanted and there is one.
	First *answer.Draft `json:"first,omitempty"`
}

type describeInput struct {
	rulesetInput
	WantsFirst bool `json:"wantsFirst"`
}

func (h *Host) describe(_ context.Context, in describeInput) (description, error) {
	rules, err := h.load(in.Ruleset)
	if err != nil {
		return description{}, err
	}
	session := interp.NewSession(rules, interp.Options{})
	file := session.Ruleset().Syntax()
	d := description{
		Name: file.Name, Title: file.Title, Help: file.Help, Credits: file.Credits,
		Form: session.Form(""), Ideas: session.Ideas(),
	}
	if in.WantsFirst {
		if first, found := session.FirstQuestion(d.Form); found {
			d.First = &first
		}
	}
	return d, nil
}

// An opening is all that the page shows before the engine has started. It is worked out when the page is built.
type opening struct {
	Bundled     [][]string  `json:"bundled"` // each name, and its title
	Ruleset     string      `json:"ruleset"`
	Description description `json:"description"`
	Shown       shown       `json:"shown"`
}

func (h *Host) opening(ctx context.Context, in askInput) (opening, error) {
	d, err := h.describe(ctx, describeInput{rulesetInput: in.rulesetInput})
	if err != nil {
		return opening{}, err
	}
	d.First = in.Draft
	first, err := h.ask(ctx, in)
	return opening{interp.Bundled()[0].Rows, in.Ruleset, d, first}, err
}

// A command is typed, or else comes from a form.
type command struct {
	Line  string        `json:"line"`
	Draft *answer.Draft `json:"draft"`
}

func (h *Host) lineOf(c command) string {
	if c.Draft == nil {
		return c.Line
	}
	line := c.Draft.String()
	h.send(message{Wrote: line})
	return line
}

type askInput struct {
	rulesetInput
	command
	// IsAside leaves the answer that is on show as the one to explain or export.
	IsAside bool `json:"isAside"`
}

// asked is the session of the answer that is on show.
type asked struct {
	session *interp.Session
	out     *downloads
	answer  *answer.Answer
}

var followsUp = regexp.MustCompile(`(?i)^\s*(why|write)\b`)

// ask starts each line afresh, so that it gives the same answer in a link, as a pin, or after an edit.
func (h *Host) ask(ctx context.Context, in askInput) (shown, error) {
	line := h.lineOf(in.command)
	rules, err := h.load(in.Ruleset)
	if err != nil {
		failed := failure(line, err)
		failed.Uses = h.loaded.files
		return failed, nil
	}
	a := h.asked
	if a.session == nil || !followsUp.MatchString(line) {
		a.out = &downloads{}
		session, dismiss := h.lead(rules, job{Ruleset: in.Ruleset, Lines: []string{line}}, h.options(a.out))
		defer dismiss()
		a.session = session
	}
	h.folder.takeRead()
	result, last := carryOut(ctx, a.session, line, a.out)
	if last != nil && a.session.Unsaved() && last.Odds == nil && last.Why == nil {
		const note = "Nothing is kept here, as each line starts afresh. Join commands with ; or keep a game in Play."
		result.Blocks = append(result.Blocks, render.Block{Sort: "line", Look: "faint", Texts: []string{note}})
	}
	result.Ruleset = nameOf(a.session.Ruleset())
	result.Uses = slices.Concat(h.loaded.files, h.folder.takeRead())
	if !in.IsAside {
		a.answer = last
		h.asked = a
	}
	return result, nil
}

type exportInput struct {
	Name string `json:"name"`
}

func (h *Host) export(_ context.Context, in exportInput) (downloads, error) {
	if h.asked.answer == nil {
		return nil, lang.Errorf("There is no answer to save.").Try("Ask the question again.")
	}
	var out downloads
	err := out.Answer(in.Name, h.asked.answer)
	return out, err
}

type completeInput struct {
	rulesetInput
	Line string `json:"line"`
}

type completion struct {
	Start   int      `json:"start"` // as JavaScript counts
	Choices []string `json:"choices"`
}

// complete knows the party, where there is a game.
func (h *Host) complete(_ context.Context, in completeInput) (completion, error) {
	session := h.game.session
	if session == nil {
		rules, _ := h.load(in.Ruleset) // with none, there are still the commands
		session = interp.NewSession(rules, interp.Options{})
	}
	found := session.Complete(in.Line)
	return completion{len(utf16.Encode([]rune(in.Line[:found.Start]))), found.Choices}, nil
}

type scriptInput struct {
	rulesetInput
	Lines  []string          `json:"lines"`
	Seed   *uint64           `json:"seed"`
	Budget float64           `json:"budget"`
	Files  map[string]string `json:"files"`
}

// script gives what the program prints for some lines under --format json.
func (h *Host) script(ctx context.Context, in scriptInput) (string, error) {
	var printed bytes.Buffer
	printer := render.Printer{Out: &printed, Format: render.JSON}
	if err := h.runScript(ctx, in, printer); err != nil {
		_ = printer.Error(err) // a buffer takes anything
	}
	return printed.String(), nil
}

func (h *Host) runScript(ctx context.Context, in scriptInput, printer render.Printer) error {
	j := job{Ruleset: in.Ruleset, Lines: in.Lines, Files: map[string]string{}}
	maps.Copy(j.Files, in.Files)
	rules, options, err := h.prepare(j)
	if err != nil {
		return err
	}
	options.Seed = in.Seed
	options.Budget = in.Budget
	session, dismiss := h.lead(rules, j, options)
	defer dismiss()
	return j.run(ctx, session, func(a *answer.Answer) { _ = printer.Answer(a) })
}
