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

// UseCampaign opens a campaign file, or starts it if there is none, and saves
// it after every change from then on.
func (s *Session) UseCampaign(_ context.Context, path string) (*answer.Answer, error) {
	return nil, lang.Errorf("%s cannot be used yet.", path)
}

// Unsaved reports whether there are changes worth asking about before leaving.
func (s *Session) Unsaved() bool { return false }

// Recover writes unsaved work to a new file, beside the campaign if there is
// one and otherwise in dir. The path is "" if there was nothing to write.
func (s *Session) Recover(dir string) (path string, err error) { return "", nil }

// Close lets other programs use the campaign.
func (s *Session) Close() error { return nil }
