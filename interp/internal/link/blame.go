package link

import (
	"math"
	"slices"

	"github.com/houserule/houserule/lang"
)

// Check merges the tree and returns the result with all that is wrong with it.
// The first call of check is on that result. If it finds fault with inherited
// lines, more calls on partial merges find the changes to blame.
func (t *Tree) Check(check func(*lang.File) lang.Errors) (*lang.File, lang.Errors) {
	m := t.merge(math.MaxInt)
	file := m.file()
	errs := slices.Clone(t.errs)
	if t.incomplete {
		return file, errs
	}
	for _, err := range m.errs {
		errs.Add(err)
	}
	// Several errors are worth the search, but not at any price in a huge ruleset.
	checks := min(80, 2*maxBytes/(t.bytes+1))
	b := blamer{tree: t, whole: m, check: check, found: map[int]lang.Errors{}, mostChecks: checks}
	for _, err := range check(file) {
		errs.Add(b.blame(err))
	}
	return file, errs
}

type blamer struct {
	tree       *Tree
	whole      *merger
	check      func(*lang.File) lang.Errors
	found      map[int]lang.Errors // by the number of edits made
	mostChecks int
}

// blame moves an error in inherited lines to the later edit that brings it about. It bisects: the error
// is absent after `without` edits and present after `with`, so when they meet, one edit lies between.
func (b *blamer) blame(err *lang.Error) *lang.Error {
	without, inherited := b.whole.editsThrough[err.Span.Source]
	with := len(b.whole.edits)
	if !inherited || without == with {
		return err
	}
	if present, known := b.occurs(err, without); present || !known {
		return err
	}
	for with-without > 1 {
		middle := (without + with) / 2
		switch present, known := b.occurs(err, middle); {
		case !known:
			return err
		case present:
			with = middle
		default:
			without = middle
		}
	}
	notes := append([]lang.Note{{Span: err.Span, Message: "The change breaks this inherited line."}}, err.Notes...)
	return &lang.Error{Span: b.whole.edits[with-1], Message: err.Message, Hint: err.Hint, Notes: notes}
}

// occurs reports whether the error is there after the first few edits.
func (b *blamer) occurs(err *lang.Error, edits int) (present, known bool) {
	errs, known := b.found[edits]
	if !known {
		if len(b.found) == b.mostChecks {
			return false, false
		}
		errs = b.check(b.tree.merge(edits).file())
		b.found[edits] = errs
	}
	isSame := func(e *lang.Error) bool { return e.Span == err.Span && e.Message == err.Message }
	return slices.ContainsFunc(errs, isSame), true
}
