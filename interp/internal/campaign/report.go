package campaign

import (
	"fmt"
	"maps"
	"slices"

	"github.com/houserule/houserule/lang/spelling"
)

// A Report says what Migrate did.
type Report struct {
	// Changed is set if anything was given a default, put aside or brought back.
	Changed bool

	events []string
	owners map[string][]string // by event
	more   int
	aside  map[string]bool
}

func (r *Report) add(owner string, isNew bool, event string) {
	const most = 20
	r.Changed = r.Changed || isNew
	switch owners := r.owners[event]; {
	case owners == nil && len(r.events) == most:
		r.more++
	case owners == nil:
		r.events = append(r.events, event)
		r.owners[event] = []string{owner}
	case !slices.Contains(owners, owner):
		r.owners[event] = append(owners, owner)
	}
}

// Notes returns the report as sentences, one for all to whom the same thing happened.
func (r Report) Notes() (notes []string) {
	for _, event := range r.events {
		notes = append(notes, Few(r.owners[event])+": "+event)
	}
	if r.more > 0 {
		notes = append(notes, fmt.Sprintf("There are %d more changes like these.", r.more))
	}
	if len(r.aside) > 0 {
		fields := Few(slices.Sorted(maps.Keys(r.aside)))
		notes = append(notes, "Still kept aside, until the rules allow them: values of "+fields+".")
	}
	return notes
}

// Few lists some names, and counts the rest.
func Few(names []string) string {
	const most = 6
	if len(names) > most+1 {
		names = append(slices.Clone(names[:most]), fmt.Sprintf("%d more", len(names)-most))
	}
	return spelling.Join(names, "and")
}
