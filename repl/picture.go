package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/disk"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/plot"
)

// A picture is the file that --plot names. It holds the latest question's odds.
type picture struct {
	path   string
	format plot.Format
	drawn  bool
}

// newPicture finds what is wrong with the path before a long question is asked.
func newPicture(path string) (*picture, error) {
	format, err := plot.FormatOf(path)
	if err != nil {
		return nil, usageError{err}
	}
	p := &picture{path: path, format: format}
	return p, p.checkReplaceable()
}

func (p *picture) draw(a *answer.Answer) error {
	data, err := plot.Render(a.Odds, a.Typed, p.format)
	if err == nil {
		err = p.checkReplaceable()
	}
	if err != nil {
		return err
	}
	p.drawn = true
	return disk.Export(p.path, data)
}

func (p *picture) checkReplaceable() error {
	info, err := os.Stat(p.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && (info.Size() == 0 || isPicture(p.path)) {
		return disk.CheckExport(p.path)
	}
	return lang.Errorf("%s is not a picture, so it will not be overwritten.", p.path).Try("Choose another name.")
}

func isPicture(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 1024))
	isSVG := bytes.HasPrefix(start, []byte("<svg")) || bytes.HasPrefix(start, []byte("<?xml")) && bytes.Contains(start, []byte("<svg"))
	return isSVG || bytes.HasPrefix(start, []byte("\x89PNG"))
}
