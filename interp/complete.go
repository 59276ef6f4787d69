package interp

// A Completion is the ways to finish what is being typed.
type Completion struct {
	Start   int
	Choices []string
}

// Complete returns what could come at the end of a line.
func (s *Session) Complete(lineBeforeCursor string) Completion { return Completion{} }
