package interp

import (
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

// look carries out help, rules and rulings.
func (s *Session) look(cmd *lang.Command, _ *answer.Answer) error {
	return cmd.Span.Errorf("not written yet")
}
