package interp

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"time"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/interp/internal/query"
	"github.com/houserule/houserule/lang"
)

// Options set a Session up. The zero Options suit a program that passes on
// commands from strangers.
type Options struct {
	// Seed makes rolls and estimates repeatable. With nil they differ each time.
	Seed *uint64
	// Samples, if set, answers every question by drawing this many.
	Samples int
	// Budget multiplies the work and memory that one command may take. 0 means 1.
	Budget float64
	// Files lets commands read rulesets, and read and write campaigns.
	Files bool
	// Storage, if set, lets them do so there in place of the disk.
	Storage Storage
	// Exporter, if commands may touch files, lets them write answers, pictures and handouts.
	Exporter Exporter
	// Now is the clock by which the log is dated. With nil it is the computer's.
	Now func() time.Time
	// Ask puts a question to the players under `dice ask`. An error cancels the command.
	Ask func(question string) (reply string, err error)
	// Choose has the players make a choice, and returns the place of their option. An error cancels the command.
	// With nil they are asked through Ask, and with neither, each choice is the usual one.
	Choose func(answer.Choice) (index int, err error)
	// Progress hears, from any goroutine, how far a long question has got, from 0 to 1.
	Progress func(method answer.Method, done float64)
	// Dump, if set, is given the steps that each question is compiled to.
	Dump io.Writer
	// Crew, if set, shares sweeps with other sessions. It is for a browser, whose threads share no memory.
	Crew Crew
}

// A Crew joins a session to others that have the same rules, seed and commands, so that each solves a part of a sweep.
type Crew = query.Crew

// A Session is one game in progress. It is for one goroutine at a time.
type Session struct {
	options Options
	rules   *Ruleset
	game    campaign.Game
	dice    diceSource
	library lower.Library
	last    lastAnswer
	shown   shown
	history history
	saves   saves
	passes  optimise.Passes // only tests switch any off
	spent   int64           // work, over all commands
}

// NewSession starts a game. With a nil ruleset it has only dice and numbers.
func NewSession(rules *Ruleset, options Options) *Session {
	if rules == nil {
		checked, _ := check.Check(&lang.File{})
		rules = &Ruleset{checked: checked}
	}
	s := &Session{options: options, rules: rules, game: rules.newGame()}
	seed := rand.Uint64()
	if options.Seed != nil {
		seed = *options.Seed
	}
	s.dice.reseed(seed)
	s.dice.choose = options.Choose
	if options.Choose == nil && options.Ask != nil {
		s.dice.choose = askingFor(options.Ask)
	}
	return s
}

// Ruleset returns the rules in play.
func (s *Session) Ruleset() *Ruleset { return s.rules }

// Commands cuts a line at each ; and drops any comment, whatever its commands are.
func Commands(line string) []string {
	return lang.Each(lang.SplitCommands(lang.NewSource("", line).Whole()), lang.Span.Text)
}

// Exec carries out one command. If there is an error, no character has changed;
// it is the context's error, or else one that lang.ErrorsOf can read.
func (s *Session) Exec(ctx context.Context, command string) (*answer.Answer, error) {
	if len(command) > lang.MaxFileSize {
		return nil, lang.Errorf("This command is past the limit of 4 MB.")
	}
	spans := s.Commands(command)
	switch len(spans) {
	case 0:
		return nil, lang.Errorf("There is no command here.").Try("Type help for a list.")
	case 1:
		a, err := s.exec(ctx, spans[0])
		s.suggest(spans[0], err)
		return a, err
	}
	return nil, spans[1].Errorf("This is a second command.").Try("Give them one at a time.")
}

func (s *Session) parse(span lang.Span) (*lang.Command, error) {
	rules := s.rules
	if names := lang.RulesetSetting(span); names != nil && !s.isNote(span) {
		// A comparison is read in the words of the first.
		var err error
		rules, err = s.compared(names[0])
		if err != nil {
			return nil, err
		}
	}
	return lang.ParseCommand(span, verbs, s.vocabulary(rules))
}

func (s *Session) exec(ctx context.Context, span lang.Span) (*answer.Answer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	cmd, err := s.parse(span)
	if err != nil {
		return nil, err
	}
	a := &answer.Answer{Command: cmd.Verb, Typed: span.Text()}
	before := s.rules
	if err := commands[cmd.Verb].run(s, ctx, cmd, a); err != nil {
		return nil, err
	}
	if s.rules != before && cmd.Verb != "undo" && cmd.Verb != "redo" {
		a.Warnings = s.rules.Warnings()
	}
	s.shown.remember(a)
	return a, nil
}

func (s *Session) stage(game campaign.Game) check.Stage {
	stage := check.Stage{
		Characters: game.Characters, Current: game.Current, State: game.State, Chosen: game.Chosen,
		Verbs: verbNames, HidingVerbs: hidingVerbs,
	}
	if game.Rules == s.last.rules {
		stage.Recent = s.last.played
		stage.RecentTries = s.last.tries
		stage.TooMany = s.last.tooMany
	}
	return stage
}

func (s *Session) limits() (work, memory int64) {
	scale := s.options.Budget
	if scale <= 0 {
		scale = 1
	}
	return int64(scale * budget.DefaultWork), int64(scale * budget.DefaultMemory)
}

// IsCancelled reports whether an error only says that the user gave up.
func IsCancelled(err error) bool { return errors.Is(err, context.Canceled) }
