package link

import (
	"container/list"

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

// A definition holds a name, for a declaration or a line as it stands so far.
// It outlives a removal, which another parent may dispute.
type definition struct {
	history
	head    lang.Head
	origin  site
	removed bool

	decl  *lang.Decl
	lines *section // of a kind, an action or the world
	grid  *grid    // of a table, once it is changed

	line  *lang.Line    // in place of decl
	place *list.Element // of the line in its section
}

// parts returns the history of each line and changed cell.
func (e *definition) parts() (all []*history) {
	if e.grid != nil {
		return e.grid.histories
	}
	if e.lines != nil {
		all = append(all, &e.lines.gives)
		for _, l := range e.lines.members() {
			all = append(all, &l.history)
		}
	}
	return all
}

// dissolve makes the definition answer for the history of its parts, and forgets them.
func (e *definition) dissolve() {
	for _, part := range e.parts() {
		e.absorb(*part)
		*part = history{}
	}
}
