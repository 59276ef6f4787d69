// Package link finds the rulesets that a file extends, and merges them with
// its changes into one syntax tree.
package link

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// The limits on one tree of files.
const (
	maxFiles = 100
	maxBytes = 3 * lang.MaxFileSize
)

// A Finder says where to look for parents.
type Finder struct {
	Beside  fs.FS  // the folder of the root file; nil if it has none
	Dir     string // the path of that folder, for naming files in errors
	Bundled fs.FS
}

// A Tree is a ruleset and all its ancestors, parsed.
type Tree struct {
	units      []*unit     // in the order that they apply, so the root is last
	errs       lang.Errors // from finding and parsing
	incomplete bool        // a parent is missing
	bytes      int
}

// A unit is one file of a tree.
type unit struct {
	*lang.File
	sees map[*unit]bool // itself and its ancestors
}

// A folder is somewhere that parents are kept.
type folder struct {
	files fs.FS
	path  string
	names map[string][]string // files by folded ruleset name, best first
}

// A place is a file in a folder.
type place struct {
	folder *folder
	name   string
}

type loader struct {
	Tree
	bundled *folder
	loaded  map[place]*unit // nil for a file that could not be read
	work    int
	open    []*unit // from the root to the file being loaded
}

// Load parses a ruleset and its ancestors. Mistakes in them are kept for Check.
func Load(root *lang.Source, find Finder) (*Tree, error) {
	if len(root.Text) > maxBytes {
		return nil, tooLarge(lang.Span{Source: &lang.Source{Name: root.Name}})
	}
	l := loader{bundled: &folder{files: find.Bundled}, loaded: map[place]*unit{}}
	l.load(root, place{&folder{files: find.Beside, path: find.Dir}, value.Fold(filepath.Base(root.Name))})
	return &l.Tree, nil
}

func tooLarge(at lang.Span) *lang.Error {
	return at.Errorf("This ruleset and those that it extends are past the limit of 12 MB in all.")
}

func (l *loader) load(source *lang.Source, at place) *unit {
	file, errs := lang.Parse(source)
	for _, err := range errs {
		l.errs.Add(err)
	}
	u := &unit{File: file}
	u.sees = map[*unit]bool{u: true}
	l.loaded[at] = u
	l.open = append(l.open, u)
	l.bytes += len(source.Text)
	l.work += file.Work
	l.incomplete = l.incomplete || file.Broken["extends"] || file.Work > lang.MaxWork
	for _, name := range file.Extends {
		if len(l.errs) >= lang.MaxErrors {
			l.incomplete = true
			break
		}
		if parent := l.parent(name, at); parent != nil {
			maps.Copy(u.sees, parent.sees)
		} else {
			l.incomplete = true
		}
	}
	l.open = l.open[:len(l.open)-1]
	l.units = append(l.units, u)
	return u
}

// parent returns nil once it has reported why there is none.
func (l *loader) parent(name lang.Name, child place) *unit {
	for _, home := range []*folder{child.folder, l.bundled} {
		for _, file := range home.list()[name.Key] {
			if at := (place{home, value.Fold(file)}); at != child && home.isRegular(file) {
				return l.visit(name, at, file)
			}
		}
	}
	var known []string
	for _, home := range []*folder{child.folder, l.bundled} {
		for other, files := range home.list() {
			if other != name.Key && lang.IsRulesetFile(files[0]) {
				known = append(known, other)
			}
		}
	}
	slices.Sort(known)
	err := l.errs.Add(name.Span.Errorf("There is no ruleset called %s to extend.", name))
	if nearest := spelling.Nearest(name.Key, known); nearest != "" {
		err.Try("Did you mean %s?", nearest)
	} else {
		others := spelling.List("Others to extend are", slices.Compact(known))
		err.Try("%s", strings.TrimSpace("Put "+name.Key+lang.Ending+" in the same folder as this file. "+others))
	}
	return nil
}

func (l *loader) visit(name lang.Name, at place, file string) *unit {
	u, seen := l.loaded[at]
	switch from := slices.Index(l.open, u); {
	case from >= 0:
		circle := strings.Join(lang.Each(l.open[from:], func(member *unit) string { return member.Name }), " extends ")
		l.errs.Add(name.Span.Errorf("These rulesets extend one another in a circle: %s extends %s.", circle, u.Name)).
			Try("Take one of them out of its `extends` line.")
	case seen:
		return u
	case l.work > lang.MaxWork:
		l.errs.Add(lang.TooMuchWork(name.Span))
	case len(l.loaded) >= maxFiles:
		l.errs.Add(name.Span.Errorf("With %s, this ruleset is past the limit of 100 files that extend one another.", name))
	default:
		l.loaded[at] = nil
		source, err := at.folder.read(file, name)
		if err == nil && l.bytes+len(source.Text) <= maxBytes {
			return l.load(source, at)
		}
		l.errs.Add(lang.ErrorsOf(cmp.Or[error](err, tooLarge(name.Span)))[0])
	}
	return nil
}

// list reads the folder once. One that cannot be read has no rulesets in it.
func (f *folder) list() map[string][]string {
	if f.names != nil || f.files == nil {
		return f.names
	}
	f.names = map[string][]string{}
	entries, _ := fs.ReadDir(f.files, ".")
	for _, ending := range lang.Endings {
		for _, entry := range entries {
			if stem, ok := strings.CutSuffix(value.Fold(norm.NFC.String(entry.Name())), ending); ok {
				f.names[stem] = append(f.names[stem], entry.Name())
			}
		}
	}
	return f.names
}

// isRegular keeps out folders, and pipes and devices, which could block for ever.
func (f *folder) isRegular(file string) bool {
	info, err := fs.Stat(f.files, file)
	return err == nil && info.Mode().IsRegular()
}

func (f *folder) read(file string, wanted lang.Name) (*lang.Source, error) {
	path := filepath.Join(f.path, file)
	unreadable := wanted.Span.Errorf("The file %s cannot be read.", path).Try("Check that you may open it.")
	opened, err := f.files.Open(file)
	if err != nil {
		return nil, unreadable
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, lang.MaxFileSize+1))
	if err != nil {
		return nil, unreadable
	}
	return lang.Decode(path, data)
}

// Variant names the ruleset that a span lies in, if that ruleset extends another.
func (t *Tree) Variant(at lang.Span) string {
	for _, u := range t.units {
		if u.Source == at.Source && len(u.Extends) > 0 {
			return u.Name
		}
	}
	return ""
}
