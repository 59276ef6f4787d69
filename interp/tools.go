package interp

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/guide"
	"github.com/houserule/houserule/interp/internal/link"
	"github.com/houserule/houserule/lang"
)

// Syntax returns the ruleset's lines, merged with those of all that it extends. Nothing may change them.
func (r *Ruleset) Syntax() *lang.File { return r.checked.File }

// Flatten returns the text of a ruleset that has the same rules and extends nothing.
func (r *Ruleset) Flatten() string { return r.tree.Flatten() }

// Starter returns the text of a small ruleset to start from.
func Starter(name string) string { return fmt.Sprintf(guide.Starter, name) }

// VariantStarter returns the text of a variant that changes nothing yet, and calls this ruleset by some name.
func (r *Ruleset) VariantStarter(name, parentName string) string {
	return guide.VariantStarter(name, parentName, r.checked)
}

// Diff returns a block for each thing in which another ruleset differs.
func (r *Ruleset) Diff(other *Ruleset) (page answer.Page) {
	for _, d := range link.Diff(r.Syntax(), other.Syntax()) {
		heading := fmt.Sprintf("%s %s", d.Change, d.What)
		if at := d.Where.Position(); d.Change != link.Removed && at.Line > 0 {
			heading += fmt.Sprintf(" (%s:%d)", at.File, at.Line)
		}
		lines := append(marked("- ", d.Before), marked("+ ", d.After)...)
		page = append(page, answer.Block{Heading: heading, Code: lines})
	}
	return page
}

func marked(mark, text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, mark+strings.TrimSuffix(line, "\n"))
	}
	return lines
}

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
