package link

import (
	"cmp"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
)

// A mark is a place where a file declares or changes something.
type mark struct {
	by *unit
	at lang.Span
}

// A conflict is a change that would discard one made by an unrelated file.
type conflict struct {
	what           string
	earlier, later mark
}

// A history says whose changes a definition rests on, and which are in dispute.
type history struct {
	changes   []mark
	conflicts []conflict
}

// A slot holds a name, for a declaration or a line. It outlives a removal,
// which another parent may dispute.
type slot struct {
	history
	head    lang.Head
	origin  mark
	removed bool
}

func (m *merger) here(at lang.Span) mark { return mark{m.unit, at} }

func (m *merger) isUnseen(change mark) bool { return !m.unit.sees[change.by] }

// isContested reports whether the last change comes from a file that the current one does not inherit.
func (m *merger) isContested(h history) bool {
	return len(h.changes) > 0 && m.isUnseen(h.changes[len(h.changes)-1])
}

// stack records a change that builds on those before it.
func (m *merger) stack(h *history, at lang.Span) {
	h.conflicts = slices.DeleteFunc(h.conflicts, func(c conflict) bool { return !m.isUnseen(c.earlier) && !m.isUnseen(c.later) })
	if n := len(h.changes); n == 0 || h.changes[n-1].by != m.unit {
		h.changes = append(slices.Clip(h.changes), m.here(at))
	}
}

// overwrite records a change that discards those before it.
func (m *merger) overwrite(h *history, what string, at lang.Span) {
	m.dispute(h, what, at)
	h.changes = nil
	m.stack(h, at)
}

// dispute records a conflict with each change that the current file does not inherit.
func (m *merger) dispute(h *history, what string, at lang.Span) {
	for _, change := range h.changes {
		isKnown := func(c conflict) bool { return c.earlier.by == change.by && c.later.by == m.unit }
		if m.isUnseen(change) && !slices.ContainsFunc(h.conflicts, isKnown) {
			h.conflicts = append(h.conflicts, conflict{what, change, m.here(at)})
		}
	}
}

// replace records a replacement. One that uses `original`, or that leaves the
// definition as it is, discards nothing.
func (m *merger) replace(h *history, what string, at lang.Span, keeps bool) {
	if keeps {
		m.stack(h, at)
		return
	}
	if n := len(h.changes) - 1; n >= 0 && h.changes[n].by == m.unit {
		m.errs.Add(at.Errorf("This file changes %s twice, so the first change would do nothing.", what)).
			Try("Keep one, or build on the first with `original`.").Note(h.changes[n].at, "The first change is here.")
	}
	m.overwrite(h, what, at)
}

// absorb takes in the history of a part that is about to go with the whole.
func (h *history) absorb(part history) {
	for _, change := range part.changes {
		if !slices.ContainsFunc(h.changes, func(old mark) bool { return old.by == change.by }) {
			h.changes = append([]mark{change}, h.changes...)
		}
	}
	h.conflicts = append(h.conflicts, part.conflicts...)
}

func (m *merger) reportConflicts(h history) {
	for _, c := range h.conflicts {
		if len(m.errs) >= lang.MaxErrors {
			return
		}
		m.errs.Add(c.later.at.Errorf("Both %s and %s have their own version of %s, and one would be lost.", c.earlier.by.Name, c.later.by.Name, c.what)).
			Try("Settle it in the ruleset that extends both, by replacing or removing it there.").
			Note(c.earlier.at, "This is the version in %s.", c.earlier.by.Name)
	}
}

// noun is what a keyword declares.
func noun(keyword lang.Keyword) string {
	switch keyword {
	case lang.Has:
		return "field"
	case lang.Takes:
		return "parameter"
	case lang.Gives:
		return "result"
	case lang.Change:
		return "table, kind or action"
	}
	return string(keyword)
}

func describe(head lang.Head) string {
	if head.Keyword == lang.World {
		return "the world"
	}
	return "the " + noun(head.Keyword) + " " + head.Name.String()
}

// declare makes the slot for a new name, in place of any old one. It fails if
// the current file knows that the name is taken.
func (m *merger) declare(old *slot, head lang.Head) (slot, bool) {
	fresh := slot{head: head, origin: m.here(head.Span)}
	switch {
	case old == nil:
		return fresh, true
	case old.removed:
		fresh.conflicts = old.conflicts
	case m.isUnseen(old.origin):
		fresh.conflicts = slices.Concat(old.conflicts, []conflict{{describe(head), old.origin, fresh.origin}})
	default:
		err := m.errs.Add(head.Name.Span.Errorf("The name %s is taken already, by %s.", head.Name, describe(old.head))).
			Try("Choose another name, or delete one of the two.").Note(old.head.Name.Span, "It is declared here.")
		if old.origin.by != m.unit && old.head.Keyword == head.Keyword {
			err.Try("To redefine it, write `replace %s %s`. Otherwise choose another name.", head.Keyword, head.Name)
		}
		return fresh, false
	}
	fresh.changes = []mark{fresh.origin}
	old.removed = true
	old.history = history{}
	return fresh, true
}

// isGone reports whether the current file knows a name to be removed, beyond dispute.
func (m *merger) isGone(s *slot) bool {
	return s.removed && len(s.conflicts) == 0 && !slices.ContainsFunc(s.changes, m.isUnseen)
}

// canEdit reports whether a slot, which may be nil, holds what an edit names.
func (m *merger) canEdit(s *slot, head lang.Head, known func() []string) bool {
	verb, name := cmp.Or(string(head.Edit), "change"), head.Name
	switch {
	case s == nil && m.broken[name.Key]:
	case s == nil:
		hint := spelling.Hint(name.Key, "There are", known())
		if hint == "" && head.Edit == lang.Replace {
			hint = "To add a new one, leave out `replace`."
		}
		m.errs.Add(name.Span.Errorf("There is no %s called %s to %s.", noun(head.Keyword), name, verb)).Try("%s", hint)
	case m.isGone(s):
		m.errs.Add(name.Span.Errorf("There is nothing to %s: %s has been removed.", verb, describe(s.head))).
			Try("Delete this, or declare it afresh.").Note(s.changes[len(s.changes)-1].at, "It is removed here.")
	case head.Keyword != lang.Change && head.Keyword != s.head.Keyword && len(s.conflicts) == 0:
		m.errs.Add(name.Span.Errorf("%s is declared with `%s`, not `%s`.", name, s.head.Keyword, head.Keyword)).
			Try("Write `%s %s %s`.", verb, s.head.Keyword, name).Note(s.head.Name.Span, "It is declared here.")
	default:
		return true
	}
	return false
}

func (m *merger) remove(s *slot, head lang.Head) {
	if s.removed {
		m.stack(&s.history, head.Span)
	} else {
		m.overwrite(&s.history, describe(head), head.Span)
	}
	s.removed = true
}
