package link

import (
	"slices"

	"github.com/houserule/houserule/lang"
)

// A key is a name within its name space.
type key struct {
	space       lang.Keyword
	owner, name string
}

func keyOf(d *lang.Decl) key {
	switch d.Keyword {
	case lang.Value:
		return key{lang.Value, d.Owner.Key, d.Name.Key}
	case lang.Table, lang.Ruling:
		return key{lang.Value, "", d.Name.Key}
	}
	return key{d.Keyword, "", d.Name.Key}
}

// A definition is a declaration as it stands so far.
type definition struct {
	slot
	decl  *lang.Decl
	lines *section // of a kind, an action or the world
	grid  *grid    // of a table, once it is changed
}

func (e *definition) slotOrNil() *slot {
	if e == nil {
		return nil
	}
	return &e.slot
}

// parts yields the history of each line and changed cell.
func (e *definition) parts(yield func(*history) bool) {
	var all []*history
	if e.lines != nil {
		all = e.lines.histories()
	}
	if e.grid != nil {
		all = e.grid.histories
	}
	slices.Values(all)(yield)
}

// dissolve makes the definition answer for the history of its parts, and forgets them.
func (e *definition) dissolve() {
	for part := range e.parts {
		e.absorb(*part)
		*part = history{}
	}
}
