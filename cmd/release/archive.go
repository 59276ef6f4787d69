package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"testing/fstest"
	"time"
)

// An archive is the files to pack, by path.
type archive fstest.MapFS

// add dates every file and folder alike, so that the same source gives the same checksums. The mode is
// given rather than read, so that an archive made on Windows still has a program that runs on Linux.
func (a archive) add(name string, mode fs.FileMode, content []byte) {
	stamp := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	a[name] = &fstest.MapFile{Data: content, Mode: mode, ModTime: stamp}
	if folder := path.Dir(name); folder != "." {
		a.add(folder, fs.ModeDir|0o755, nil)
	}
}

func (a archive) tar(out io.Writer) error {
	compressed := gzip.NewWriter(out)
	packed := tar.NewWriter(compressed)
	return errors.Join(packed.AddFS(fstest.MapFS(a)), packed.Close(), compressed.Close())
}

func (a archive) zip(out io.Writer) error {
	packed := zip.NewWriter(out)
	return errors.Join(packed.AddFS(fstest.MapFS(a)), packed.Close())
}
