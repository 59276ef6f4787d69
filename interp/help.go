package interp

import (
	"context"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/interp/internal/guide"
	"github.com/houserule/houserule/lang"
)

// Welcome returns the first thing to show at a prompt.
func (s *Session) Welcome() answer.Page { return s.guide().Welcome() }

// Complete returns what could come at the end of a line.
func (s *Session) Complete(lineBeforeCursor string) answer.Completion {
	return s.guide().Complete(lineBeforeCursor)
}

// Bundled lists the rulesets that come with the program.
func Bundled() answer.Page { return answer.Page{guide.Bundled()} }

func (s *Session) guide() guide.Guide {
	return guide.Guide{Commands: commandGuide, Game: s.game, Recent: s.last.played, Files: s.options.Files, Try: s.try}
}

func (s *Session) showRules(_ context.Context, cmd *lang.Command, a *answer.Answer) (err error) {
	a.Page, err = s.guide().Rules(cmd)
	return err
}

func (s *Session) showRulings(_ context.Context, cmd *lang.Command, a *answer.Answer) (err error) {
	a.Page, err = s.guide().Rulings(cmd)
	return err
}

func (s *Session) help(_ context.Context, cmd *lang.Command, a *answer.Answer) (err error) {
	a.Page, err = s.guide().Help(cmd.Subject.Span)
	return err
}

// try has a small budget, so that help is quick whatever the rules.
func (s *Session) try(game campaign.Game, command string) (*answer.Answer, campaign.Game) {
	scratch := NewSession(s.rules, Options{Seed: new(uint64), Budget: 0.01})
	scratch.game = game
	a, _ := scratch.Exec(context.Background(), command)
	return a, scratch.game
}
