package main

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/disk"
	"github.com/houserule/houserule/lang"
)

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
