package interp

// Checkpoint returns a function that puts the game back as it is now.
func (s *Session) Checkpoint() (restore func()) {
	game, kept := s.game, s.keeping
	return func() { s.game, s.keeping = game, kept }
}
