package exact

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/stdlib/value"
)

// A trail is the rolls that led to a world, latest first.
type trail struct {
	before, within *trail
	step           *lower.Step
	result         value.Value
	isCall         bool // where a call began
}

// rolls lists them, going back only to the start of the call if it is one that has ended.
func (t *trail) rolls(ended bool) (rolls []string) {
	for ; t != nil && len(rolls) < 20 && (!ended || !t.isCall); t = t.before {
		rolls = append(rolls, t.within.rolls(true)...)
		if _, unseen := t.result.(machine.Unseen); t.result != nil && !unseen {
			rolls = append(rolls, strings.Join(strings.Fields(t.step.Span.Text()), " ")+" comes to "+value.Quote(t.result))
		}
	}
	return rolls
}

func (t *trail) String() string {
	const most = 8
	rolls := t.rolls(false)
	if len(rolls) > most {
		rolls = append(rolls[:most], "other rolls come first")
	}
	slices.Reverse(rolls)
	return strings.Join(rolls, ", then ")
}
