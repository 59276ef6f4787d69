package interp

import (
	"context"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/campaign"
	"github.com/houserule/houserule/lang"
)

// keeping is what a session remembers so that nothing is lost.
type keeping struct{}

// commit makes a command's changes the game. If it fails, the game is as it was.
func (s *Session) commit(game campaign.Game, _ *answer.Answer) error {
	s.game = game
	return nil
}

// keep carries out undo, redo, log, save, open, load and reload.
func (s *Session) keep(_ context.Context, cmd *lang.Command, _ *answer.Answer) error {
	return cmd.Span.Errorf("not written yet")
}
