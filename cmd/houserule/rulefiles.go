package main

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/disk"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
)

func initRuleset(_ context.Context, a *app, args []string) error {
	if len(args) == 2 && rulesetExists(args[1]) {
		return usageError{lang.Errorf("`init` takes just the new ruleset's name.").
			Try("For a variant, write: houserule init %s --extends %s", args[0], args[1])}
	}
	if joined := strings.Join(args, "-"); len(args) > 1 && isRulesetName(joined) {
		return usageError{lang.Errorf("A ruleset's name has no spaces.").Try("Write: houserule init %s", joined)}
	}
	if len(args) != 1 {
		return a.misused()
	}
	path := args[0]
	if !lang.HasEnding(path) {
		path += lang.Ending
	}
	name := lang.Stem(path)
	if !isRulesetName(name) {
		return usageError{lang.Errorf("A ruleset cannot be called %q.", name).
			Try("Use letters, digits and hyphens, as in my-magic.")}
	}
	text := interp.Starter(name)
	if a.flags.Changed("extends") {
		rules, err := loadParent(a.parent, path)
		if err != nil {
			return err
		}
		text = rules.VariantStarter(name, lang.Stem(a.parent))
	}
	if err := disk.Create(path, []byte(text), 0o666); errors.Is(err, fs.ErrExist) {
		return lang.Errorf("%s already exists, and is left as it is.", path).Try("Choose another name.")
	} else if err != nil {
		return lang.Errorf("%s cannot be written.", path).
			Try("Check that its folder exists, that you may write there, and that the disk is not full.")
	}
	return a.note("Wrote %s. Open it in any text editor.", path)
}

func isRulesetName(name string) bool {
	file, errs := lang.Parse(lang.NewSource("", "extends "+name))
	return len(errs) == 0 && len(file.Extends) == 1 && file.Extends[0].String() == name
}

// loadParent finds the parent as the new file's `extends` will: beside it, or else bundled.
func loadParent(parent, child string) (*interp.Ruleset, error) {
	name := lang.Stem(parent)
	beside := interp.Find(disk.Storage{}, filepath.Join(filepath.Dir(child), name+lang.Ending))
	switch given := interp.Find(disk.Storage{}, parent); {
	case !isRulesetName(name):
		return nil, usageError{lang.Errorf("`extends` cannot name %q.", parent).
			Try("Give a bundled ruleset, or a file named with letters, digits and hyphens.")}
	case given != "" && parent != name && !isSameFile(given, beside):
		return nil, lang.Errorf("A variant can extend only a .rules file in its own folder.").
			Try("Put %s.rules beside %s.", name, child)
	case beside != "":
		return interp.Load(beside)
	case given != "" && !rulesets.Has(name):
		return nil, lang.Errorf("There is no %s.rules beside %s.", name, child).
			Try("Keep a variant in the same folder as the file that it extends.")
	}
	return interp.Load(parent)
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func formatFiles(_ context.Context, a *app, names []string) error {
	return a.forEach(names, func(name string) error {
		source, path, err := interp.Read(disk.Storage{}, name)
		if err != nil {
			return err
		}
		if path == "" {
			return lang.Errorf("%s is a bundled ruleset, not a file.", name).
				Try("For a file of that name, write %s.rules.", name)
		}
		if _, err := interp.Load(path); err != nil {
			return err
		}
		tidy, err := lang.Format(source)
		if err != nil {
			return err
		}
		switch changed, err := rewrite(path, tidy); {
		case err != nil:
			return lang.Errorf("%s cannot be rewritten, and is as it was.", path).
				Try("Check that you may write to the file and its folder, and that the disk is not full.")
		case changed:
			return a.note("%s: tidied.", path)
		}
		return a.note("%s: already tidy.", path)
	})
}

// rewrite replaces a file's text all at once, unless it is the same.
func rewrite(path, text string) (changed bool, err error) {
	path, _ = filepath.EvalSymlinks(path) // if it fails, so does Stat
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false, fs.ErrInvalid
	}
	old, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	data, err := savedLike(old, text)
	if err != nil || bytes.Equal(data, old) {
		return false, err
	}
	return true, disk.Rewrite(path, data)
}

// savedLike gives text the encoding and line endings of the file that it replaces.
func savedLike(old []byte, text string) ([]byte, error) {
	saved := unicode.UTF8
	switch {
	case bytes.HasPrefix(old, []byte("\xff\xfe")):
		saved = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(old, []byte("\xfe\xff")):
		saved = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(old, []byte("\xef\xbb\xbf")):
		saved = unicode.UTF8BOM
	}
	old, err := saved.NewDecoder().Bytes(old)
	if err != nil {
		return nil, err
	}
	if at := bytes.IndexAny(old, "\r\n"); at >= 0 && old[at] == '\r' {
		ending := "\r"
		if bytes.Contains(old, []byte("\r\n")) {
			ending = "\r\n"
		}
		text = strings.ReplaceAll(text, "\n", ending)
	}
	return saved.NewEncoder().Bytes([]byte(text))
}
