package interp

import (
	"io/fs"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/link"
	"github.com/houserule/houserule/lang"
)

// An Outline is what could be understood of a file, whatever is wrong with it.
type Outline struct {
	Errors, Warnings lang.Errors    // there are warnings only if there are no errors
	Declarations     []*Declaration // with those that it inherits
	Uses             []Use          // in this file, in reading order
}

// A Declaration gives a name its meaning.
type Declaration = check.Declaration

// A Use is a name and what it means there.
type Use = check.Use

// OutlineOf reads a file's text. It looks for parents in the file's folder, which
// may be nil, and then among the bundled rulesets.
func OutlineOf(name, text string, folder fs.FS) Outline {
	source, err := lang.Decode(name, []byte(text))
	if err != nil {
		return Outline{Errors: lang.ErrorsOf(err)}
	}
	var r Ruleset
	_, err = r.build(source, link.Finder{Beside: folder})
	outline := Outline{Errors: lang.ErrorsOf(err)}
	if err == nil {
		outline.Warnings = r.Warnings()
	}
	if r.tree != nil {
		merged, _ := r.tree.Check(func(*lang.File) lang.Errors { return nil })
		outline.Declarations, outline.Uses = check.Bindings(merged)
	}
	return outline
}
