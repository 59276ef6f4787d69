package interp

import "github.com/houserule/houserule/interp/internal/optimise"

// Checkpoint returns a function that puts the game back as it is now.
func (s *Session) Checkpoint() (restore func()) {
	game, kept := s.game, s.keeping
	return func() {
		s.game = game
		s.keeping = kept
	}
}

// SetPasses chooses the optimisations that questions use.
func (s *Session) SetPasses(passes optimise.Passes) { s.passes = passes }
