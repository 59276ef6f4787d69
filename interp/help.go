package interp

import (
	"context"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/campaign"
	"github.com/houserule/houserule/interp/guide"
)

// Guide gives the welcome, and completes commands, for the game as it stands.
func (s *Session) Guide() guide.Guide {
	return guide.Guide{Game: s.game, Recent: s.last.played, Files: s.options.Files, Try: s.try}
}

// try has a small budget, so that help is quick whatever the rules.
func (s *Session) try(game campaign.Game, command string) (*answer.Answer, campaign.Game) {
	scratch := NewSession(s.rules, Options{Seed: new(uint64), Budget: 0.01})
	scratch.game = game
	a, _ := scratch.Exec(context.Background(), command)
	return a, scratch.game
}
