// Package interp runs houserule: load a Ruleset, start a Session on it, and
// give the session commands. Answers are plain data, and nothing here prints.
package interp

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/houserule/houserule/interp/disk"
	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/link"
	"github.com/houserule/houserule/interp/internal/lint"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/rulesets"
	"github.com/houserule/houserule/stdlib/value"
)

// A Ruleset is loaded, checked and unchanging. Any number of sessions may use one at once.
type Ruleset struct {
	checked *check.Ruleset
	tree    *link.Tree

	path      string // "" unless it came from a file
	isBundled bool
	rulings   []value.Value
}

// Name is what the ruleset goes by, or "" for no ruleset at all.
func (r *Ruleset) Name() string { return r.checked.File.Name }

// Rulings returns the values that a new game starts with, in the order of its Syntax.
func (r *Ruleset) Rulings() []value.Value { return r.rulings }

// Warnings returns the likely mistakes in a ruleset's own file.
func (r *Ruleset) Warnings() lang.Errors {
	if r.isBundled || r.tree == nil {
		return nil
	}
	return lint.Warnings(r.checked, hidingVerbs)
}

// Load reads a bundled ruleset by its name, or a file by its path. The error
// is a lang.Errors with all that is wrong, or a *lang.Error.
func Load(nameOrPath string) (*Ruleset, error) { return LoadFS(disk.Storage{}, nameOrPath) }

// LoadFS is Load with some files in place of the disk.
func LoadFS(files fs.FS, nameOrPath string) (*Ruleset, error) {
	source, path, err := Read(files, nameOrPath)
	if err != nil {
		return nil, err
	}
	r := &Ruleset{path: path, isBundled: path == ""}
	if path == "" {
		return r.build(source, link.Finder{})
	}
	finder := link.Finder{Dir: filepath.Dir(path)}
	if own, ok := files.(fs.SubFS); ok { // fs.Sub would refuse a path of the disk
		finder.Beside, _ = own.Sub(finder.Dir)
	} else {
		finder.Beside, _ = fs.Sub(files, filepath.ToSlash(finder.Dir))
	}
	if storage, ok := files.(Storage); ok {
		if dir, err := storage.Resolve(finder.Dir); err == nil { // as a campaign's folder is
			r.path = filepath.Join(dir, filepath.Base(path))
		}
	}
	return r.build(source, finder)
}

// Parse loads a ruleset from its text. It can extend only bundled ones.
func Parse(name, text string) (*Ruleset, error) {
	source, err := lang.Decode(name, []byte(text))
	if err != nil {
		return nil, err
	}
	return new(Ruleset).build(source, link.Finder{})
}

// Find returns the file that a name or a path means, allowing for a missing
// .rules or Notepad's .txt, or "" if there is none.
func Find(files fs.FS, nameOrPath string) string {
	for _, ending := range append([]string{""}, lang.Endings...) {
		if info, err := fs.Stat(files, nameOrPath+ending); err == nil && !info.IsDir() {
			return nameOrPath + ending
		}
	}
	return ""
}

// Read returns a ruleset's text, and its path unless it is bundled.
func Read(files fs.FS, nameOrPath string) (source *lang.Source, path string, err error) {
	name := value.Fold(nameOrPath) + lang.Ending
	if rulesets.Has(nameOrPath) {
		files = rulesets.Files
	} else {
		path = Find(files, nameOrPath)
		name = path
	}
	if name == "" {
		return nil, "", noSuchRuleset(files, nameOrPath)
	}
	data, err := campaign.ReadAtMost(files, name, lang.MaxFileSize+1)
	if errors.Is(err, fs.ErrPermission) {
		return nil, "", lang.Errorf("You are not allowed to read %s.", name).Try("Check the file's permissions.")
	} else if err != nil {
		return nil, "", lang.Errorf("%s cannot be read.", name).
			Try("Check that it is a file, and that its disk is connected.")
	}
	source, err = lang.Decode(name, data)
	return source, path, err
}

func noSuchRuleset(files fs.FS, name string) *lang.Error {
	err := lang.Errorf("There is no ruleset or file called %s.", name)
	if nearest := campaign.NearestFile(files, name, isRulesetFile); nearest != "" {
		return err.Try("Did you mean %s?", nearest)
	}
	return err.Try("%s", bundledHint(name))
}

func isRulesetFile(name string) bool { return lang.HasEnding(name) && lang.IsRulesetFile(name) }

func bundledHint(name string) string {
	return spelling.Hint(lang.Stem(name), "The bundled ones are", rulesets.Names())
}

func (r *Ruleset) build(source *lang.Source, finder link.Finder) (*Ruleset, error) {
	return r.buildBy(check.Check, source, finder)
}

// A checkFunc does what check.Check does.
type checkFunc func(*lang.File) (*check.Ruleset, lang.Errors)

// buildBy checks the whole ruleset with a function of the caller's.
func (r *Ruleset) buildBy(checkWhole checkFunc, source *lang.Source, finder link.Finder) (*Ruleset, error) {
	finder.Bundled = rulesets.Files
	tree, err := link.Load(source, finder)
	if err != nil {
		return nil, err
	}
	r.tree = tree
	_, errs := tree.Check(func(file *lang.File) (errs lang.Errors) {
		if r.checked == nil {
			r.checked, errs = checkWhole(file)
		} else {
			_, errs = check.Check(file)
		}
		return errs
	})
	if len(errs) > 0 {
		return nil, errs.Err()
	}
	if len(r.checked.Rulings) == 0 {
		return r, nil
	}
	// The rulings' defaults are worked out once, for every session to start from.
	game, err := NewSession(r, Options{}).complete(context.Background(), r.newGame(), false)
	if err == nil {
		r.rulings = game.State[:len(r.checked.Rulings)]
	}
	return r, err
}

func (r *Ruleset) newGame() campaign.Game {
	state := r.checked.NewState()
	copy(state, r.rulings)
	return campaign.Game{Rules: r.checked, State: state}
}

func (r *Ruleset) variant(at lang.Span) string {
	if r.tree == nil {
		return ""
	}
	return r.tree.Variant(at)
}

// Syntax returns the ruleset's lines, merged with those of all that it extends. Nothing may change them.
func (r *Ruleset) Syntax() *lang.File { return r.checked.File }
