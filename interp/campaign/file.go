package campaign

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/houserule/houserule/lang"
)

// A File is a campaign on disk, and what this program last knew it to hold.
// Its errors are each a *lang.Error.
type File struct {
	Name string // as the user gave it
	Path string // absolute, with links followed
	// Saved is the point in the story that the file holds.
	Saved *Log

	known []byte // nil until it is read or written
	lock  *flock.Flock
}

// Locate finds where a name leads. The file need not exist, but its folder must.
func Locate(name string) (*File, error) {
	f := &File{Name: name}
	var err error
	if f.Path, err = RealPath(name); errors.Is(err, fs.ErrNotExist) {
		return nil, lang.Errorf("The folder for %s does not exist.", name).Try("Check the name, or make the folder first.")
	} else if err != nil {
		return nil, f.trouble("found", err)
	}
	if info, err := os.Stat(f.Path); err == nil && !info.Mode().IsRegular() {
		return nil, lang.Errorf("%s is a folder or a device, not a file.", name).Try("Give a file's name, such as evening.json.")
	}
	return f, nil
}

// Exists reports whether there is anything at the file's path.
func (f *File) Exists() bool { return exists(f.Path) }

const backupEnding = ".bak"

// beside names a hidden file that goes with the campaign.
func (f *File) beside(ending string) string {
	return filepath.Join(filepath.Dir(f.Path), "."+filepath.Base(f.Path)+ending)
}

var errInUse = errors.New("in use")

// acquire takes the lock, which the system lets go of if the program dies.
func (f *File) acquire() error {
	for f.lock == nil {
		lock := flock.New(f.beside(".lock"), flock.SetPermissions(0o644))
		if locked, err := lock.TryLock(); err != nil {
			return err
		} else if !locked {
			return errInUse
		}
		// Its last holder removes it, and may have done so since it was opened here.
		held, err := lock.Stat()
		if err != nil {
			return errors.Join(err, lock.Unlock())
		}
		if named, err := os.Stat(lock.Path()); err == nil && os.SameFile(held, named) {
			f.lock = lock
		} else if err := lock.Unlock(); err != nil {
			return err
		}
	}
	return nil
}

// Claim tells other programs that the campaign is in use. It fails only if one
// has it already: a folder that cannot hold a lock can still be read.
func (f *File) Claim() error {
	if err := f.acquire(); errors.Is(err, errInUse) {
		return f.trouble("opened", err)
	}
	return nil
}

// Release lets other programs use the campaign, until it is next read or written.
func (f *File) Release() error {
	lock := f.lock
	if lock == nil {
		return nil
	}
	f.lock = nil
	_ = os.Remove(lock.Path()) // Windows refuses, and then it is used again next time
	if err := lock.Unlock(); err != nil {
		return f.trouble("closed", err)
	}
	return nil
}

// Read claims the campaign and reads it. Once it is in play, call accept: only
// from then on may Write replace it.
func (f *File) Read() (r Record, accept func(), err error) {
	if !f.Exists() {
		missing := lang.Errorf("There is no campaign called %s.", f.Name).Try("Check the name, or start it with: save %s", f.Name)
		if exists(f.Path + ".json") {
			missing.Try("Did you mean %s.json?", f.Name)
		}
		return r, nil, f.withBackup(missing)
	}
	if err := f.Claim(); err != nil {
		return r, nil, err
	}
	data, err := readAtMost(f.Path, maxFileSize+1)
	if err != nil {
		return r, nil, f.trouble("read", err)
	}
	r, err = decode(data, filepath.Dir(f.Path))
	switch {
	case err == nil:
		return r, func() { f.known = data }, nil
	case errors.Is(err, errNewer):
		return r, nil, lang.Errorf("%s cannot be opened: %s.", f.Name, err).Try("It is left untouched. Update houserule to open it.")
	case errors.Is(err, errNotCampaign), errors.Is(err, errTooLarge):
		return r, nil, f.withBackup(lang.Errorf("%s cannot be opened: %s.", f.Name, err).Try("It is left untouched."))
	}
	return r, nil, f.withBackup(lang.Errorf("%s is damaged: %s.", f.Name, err).Try("It is left untouched."))
}

func (f *File) withBackup(err *lang.Error) error {
	if !exists(f.Path + backupEnding) {
		return err
	}
	name := f.Name + backupEnding
	if !exists(name) { // it is beside the file that a link leads to
		name = f.Path + backupEnding
	}
	return err.Try("%s The save before its last is in the backup: open %s", sentences(err.Hint), name)
}

// Write replaces the campaign, and keeps what it held as the backup. If it
// fails, or the program is killed, the campaign is whole, old or new.
func (f *File) Write(r Record) error {
	data := r.encode(filepath.Dir(f.Path))
	if isTooLarge(data) || r.isTooLarge() {
		return lang.Errorf("%s cannot be saved: %s.", f.Name, errTooLarge).Try("The file is as it was. To make room, shorten its longest lists, or take old lines out of its log with a text editor.")
	}
	if err := f.acquire(); err != nil {
		return f.trouble("saved", err)
	}
	var err error
	if f.Exists() {
		err = f.replace(data)
	} else {
		err = f.create(data)
	}
	if err == nil {
		f.known, f.Saved = data, r.Log
	}
	return err
}

func (f *File) create(data []byte) error {
	// A backup whose campaign is gone may be all that is left of it.
	if backup := f.Path + backupEnding; f.known == nil && exists(backup) {
		if err := os.Rename(backup, unusedName(f.Path+".old", backupEnding)); err != nil {
			return f.trouble("saved", err)
		}
	}
	return f.trouble("saved", replaceFile(f.Path, f.beside(".new"), data, nil))
}

func (f *File) replace(data []byte) error {
	if f.known == nil {
		return lang.Errorf("%s already exists, and was neither opened nor saved here.", f.Name).Try("It is left untouched. Save under another name, or use it with: open %s", f.Name)
	}
	old, err := readAtMost(f.Path, len(f.known)+1)
	switch {
	case err != nil:
		return f.trouble("saved", err)
	case !bytes.Equal(old, f.known):
		return lang.Errorf("%s has been changed by another program since it was last opened or saved here.", f.Name).
			Try("It is left untouched. Keep this game with `save` and another name, or take that one with: open %s", f.Name)
	case bytes.Equal(old, data):
		return nil
	}
	info, err := writable(f.Path)
	if err == nil {
		err = replaceFile(f.Path+backupEnding, f.beside(".new"), old, info)
	}
	if err == nil {
		err = replaceFile(f.Path, f.beside(".new"), data, info)
	}
	return f.trouble("saved", err)
}

// Rescue writes a campaign to a new file in a folder, and returns its path.
func Rescue(r Record, dir, stem string) (string, error) {
	for {
		f := &File{Name: unusedName(filepath.Join(dir, stem+"-recovered"), ".json")}
		path, err := RealPath(f.Name)
		if err == nil {
			err = writeNew(path, r.encode(filepath.Dir(path)), 0o600)
		}
		if !errors.Is(err, fs.ErrExist) { // else another program took the name first
			return f.Name, f.trouble("saved", err)
		}
	}
}

// trouble puts the system's error, if there is one, into a game master's words.
func (f *File) trouble(verb string, err error) error {
	why, hint := "the disk reported a problem", "Check that it is connected and has room, and that no other program has the file open."
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errInUse):
		return lang.Errorf("%s is in use by another houserule.", f.Name).Try("Leave that one first, so that neither overwrites the other's play.")
	case errors.Is(err, errLinkLoop):
		why, hint = "its links lead in a circle", "Give the file's own name."
	case isDiskFull(err):
		why, hint = "the disk is full", "The file is as it was. Make some room, or save to another disk."
	case errors.Is(err, fs.ErrPermission):
		why, hint = "you do not have permission", "Check whether the file or its folder is read-only."
	case errors.Is(err, fs.ErrNotExist):
		why, hint = "its folder is gone", "Check that its disk is connected."
	}
	return lang.Errorf("%s cannot be %s: %s.", f.Name, verb, why).Try("%s", hint)
}
