package campaign

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Rescue writes a campaign to a new file in a folder.
func Rescue(r Record, dir, stem string) (*File, error) {
	for n := 1; ; n++ {
		f := &File{Name: numbered(filepath.Join(dir, stem+"-recovered"), n, ".json"), isRecovery: true}
		if exists(f.Name) {
			continue
		}
		var err error
		f.Path, err = RealPath(f.Name)
		if err == nil {
			f.known = r.encode(filepath.Dir(f.Path))
			err = writeNew(f.Path, f.known, 0o600)
		}
		if err == nil {
			return f, nil
		}
		if !errors.Is(err, fs.ErrExist) { // else another program took the name first
			return nil, f.trouble("saved", err)
		}
	}
}

// Discard removes a recovery file whose game is safe elsewhere, unless another has taken it up.
func (f *File) Discard() {
	if f.claim() && f.checkUnchanged() == nil {
		_ = os.Remove(f.Path) // at worst a spare copy stays
	}
	f.releaseQuietly()
}
