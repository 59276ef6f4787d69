// Package guide tells a game master what can be typed: help, the rules, the
// welcome and completions, all from the ruleset's own names and comments.
package guide

import (
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/interp/internal/check"
)

// A Guide knows one moment of a game.
type Guide struct {
	Game   campaign.Game
	Recent []check.Played // the last steps, whose results can be named
	Files  bool           // whether the names of files may be offered
	// Try carries out a command on a copy of a game, and returns the copy. The answer is nil if it fails.
	Try func(game campaign.Game, command string) (*answer.Answer, campaign.Game)
}
