package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/transform"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/disk"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/repl"
	"github.com/houserule/houserule/rulesets"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// play runs the words as a command or, with none, the prompt or a script.
func (a *app) play(ctx context.Context, words []string) (err error) {
	if a.flags.Changed("plot") {
		a.screen.Picture, err = repl.NewPicture(a.picture)
		if err != nil {
			return usageError{err}
		}
		if err := a.screen.Picture.Check(); err != nil {
			return err
		}
	}
	var rules *interp.Ruleset
	typed := words
	if len(words) > 0 && a.isRuleset(words[0]) {
		rules, err = interp.Load(words[0])
		if err != nil {
			return suggestTool(words[0], err)
		}
		words = words[1:]
	}
	prompt := repl.Prompt{Screen: &a.screen}
	atPrompt := len(words) == 0 && repl.IsTerminal(os.Stdin)
	if atPrompt && a.output != "" {
		return usageError{lang.Errorf("--output needs a command, or a script, whose answers it is to keep.").
			Try("For example: houserule --output odds.csv odds 3d6")}
	}
	if atPrompt {
		a.options.Ask = prompt.Ask
	}
	a.options.Exporter = &repl.Exporter{Ask: a.options.Ask}
	if a.wantsDump {
		a.options.Dump = os.Stderr
	}
	session := interp.NewSession(rules, a.options)
	defer func() { err = cmp.Or(err, session.Close()) }()
	if a.campaign != "" {
		opened, err := session.UseCampaign(ctx, a.campaign)
		if err != nil {
			return err
		}
		a.screen.Aside(opened)
	}
	a.screen.Aside(&answer.Answer{Warnings: session.Ruleset().Warnings()})
	if atPrompt {
		return prompt.Run(ctx, session)
	}
	saved, err := session.RunUnattended(func() error {
		if len(words) == 0 {
			return a.runScript(ctx, session)
		}
		_, err := a.runLine(ctx, session, strings.Join(words, " "), 0)
		return err
	})
	if saved != "" {
		a.screen.Aside(&answer.Answer{Notes: []string{"Saved " + saved + "."}})
	}
	if err != nil && rules != nil && len(words) == 1 && slices.Contains(toolNames(), words[0]) {
		if problem := lang.ErrorsOf(err)[0]; problem.Span.Source != nil && problem.Span.Source.Name == "" {
			return problem.Try("A tool comes before the ruleset: houserule %s %s", typed[1], typed[0])
		}
	}
	if err == nil && a.screen.Picture != nil && !a.screen.Picture.Drawn {
		return lang.Errorf("There were no odds to draw in %s.", a.picture).Try("Ask a question, as in: odds 3d6")
	}
	return err
}

// isRuleset reports whether the first word is meant as one, even if there is no such ruleset.
func (a *app) isRuleset(word string) bool {
	folded := value.Fold(word)
	first, _, _ := strings.Cut(folded, " ")
	switch {
	case slices.Contains(interp.Verbs(), folded): // even beside a file called odds.txt or recap.txt
		return interp.Yields(folded) && rulesetExists(word+lang.Ending)
	case rulesetExists(word):
		return true
	case slices.Contains(interp.Verbs(), first) || strings.Contains(word, ";"):
		return false
	case lang.HasEnding(word):
		return true
	case a.campaign != "": // it brings its own actions and characters
		return strings.Contains(word, "-") && spelling.Nearest(word, rulesets.Names()) != ""
	}
	return looksLikeName(word)
}

func rulesetExists(word string) bool {
	return rulesets.Has(word) || interp.Find(disk.Storage{}, word) != ""
}

// looksLikeName reports whether a word could be a name or a path, and could not start arithmetic.
func looksLikeName(word string) bool {
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_./\:~`, r)
	}
	word = value.Fold(strings.TrimLeft(word, `./\~`))
	if strings.IndexFunc(word, unicode.IsLetter) != 0 || strings.ContainsFunc(word, isOdd) {
		return false
	}
	first, _, _ := strings.Cut(word, "-")
	isDice := first == "df" || len(word) > 1 && word[0] == 'd' && unicode.IsDigit(rune(word[1]))
	isKeyword := slices.Contains([]string{"yes", "no", "none", "true", "false", "not"}, word)
	return !isDice && !isKeyword && stdlib.Lookup(word) == nil
}

// suggestTool improves the hint for a first word that is no ruleset, and is more like a tool or a command.
func suggestTool(word string, err error) error {
	known := slices.Concat(rulesets.Names(), interp.Verbs(), toolNames())
	if nearest := spelling.Nearest(word, known); nearest != "" && filepath.Ext(word) == "" && !rulesetExists(word) {
		return lang.ErrorsOf(err)[0].Try("Did you mean %s?", nearest)
	}
	return err
}

// runScript answers each line as it arrives, so that another program can hold a conversation.
func (a *app) runScript(ctx context.Context, session *interp.Session) error {
	in := bufio.NewReader(transform.NewReader(os.Stdin, lang.Decoder()))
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
	for _, command := range session.Commands(line) {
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
