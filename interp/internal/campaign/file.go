package campaign

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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

	known      []byte // nil until it is read or written
	lock       *flock.Flock
	isRecovery bool // it needs no backup
}

// Locate finds where a name leads. The file need not exist, but its folder must.
func Locate(name string) (*File, error) {
	f := &File{Name: name}
	var err error
	f.Path, err = RealPath(name)
	if errors.Is(err, fs.ErrNotExist) {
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

// Is reports whether two Files are one, as on a drive that ignores letter case.
func (f *File) Is(other *File) bool {
	if !strings.EqualFold(f.Path, other.Path) {
		return false
	}
	ours, _ := os.Stat(f.Path)
	theirs, _ := os.Stat(other.Path)
	return f.Path == other.Path || os.SameFile(ours, theirs)
}

// beside names a hidden file that goes with the campaign.
func (f *File) beside(ending string) string {
	return filepath.Join(filepath.Dir(f.Path), "."+filepath.Base(f.Path)+ending)
}

// Read reads the campaign. To play it, Claim it first, and call accept once it is in
// play: only from then on may Write replace it.
func (f *File) Read() (r Record, accept func(), err error) {
	if !f.Exists() {
		missing := lang.Errorf("There is no campaign called %s.", f.Name).Try("Check the name, or start it with: save %s", f.Name)
		if exists(f.Path + ".json") {
			missing.Try("Did you mean %s.json?", f.Name)
		}
		return r, nil, f.withBackup(missing)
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

// Write replaces the campaign, and keeps what it held as the backup. If it
// fails, or the program is killed, the campaign is whole, old or new.
func (f *File) Write(r Record) error {
	data := r.encode(filepath.Dir(f.Path))
	if isTooLarge(data) || r.isTooLarge() {
		return lang.Errorf("%s cannot be saved: %s.", f.Name, errTooLarge).Try("The file is as it was. To make room, shorten its longest lists, or take old lines out of its log with a text editor.")
	}
	if !f.claim() {
		return f.trouble("saved", errInUse)
	}
	var err error
	if f.Exists() {
		err = f.replace(data)
	} else {
		err = f.create(data)
	}
	if err == nil {
		f.known = data
		f.Saved = r.Log
	}
	return err
}

func (f *File) create(data []byte) error {
	if f.known == nil {
		if PromisesOtherFormat(f.Name) {
			return f.misnamed()
		}
		if err := f.startBackups(data); err != nil {
			return f.trouble("saved", err)
		}
	}
	return f.trouble("saved", replaceFile(f.Path, f.beside(".new"), data, nil))
}

func (f *File) misnamed() error {
	ending := filepath.Ext(f.Name)
	proper := strings.TrimSuffix(f.Name, ending) + ".json"
	return lang.Errorf("A campaign is not a %s file, so it cannot be saved as %s.", ending, f.Name).
		Try("Call it %s. For its story as a page, then run: houserule --campaign %[1]s --output recap.md log", proper)
}

func (f *File) replace(data []byte) error {
	if f.known == nil {
		return lang.Errorf("%s already exists, and was neither opened nor saved here.", f.Name).
			Try("It is left untouched. Save under another name, or use it with: open %s", f.Name)
	}
	err := f.checkUnchanged()
	if err != nil || bytes.Equal(f.known, data) {
		return err
	}
	info, err := writable(f.Path)
	if err == nil && !f.isRecovery {
		err = f.backUp(f.known, info)
	}
	if err == nil {
		err = replaceFile(f.Path, f.beside(".new"), data, info)
	}
	return f.trouble("saved", err)
}

func (f *File) checkUnchanged() error {
	held, err := readAtMost(f.Path, len(f.known)+1)
	if err != nil || bytes.Equal(held, f.known) {
		return f.trouble("saved", err)
	}
	return lang.Errorf("%s has been changed by another program since it was last opened or saved here.", f.Name).
		Try("It is left untouched. Keep this game with `save` and another name, or take that one with: open %s", f.Name)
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
		why = "its links lead in a circle"
		hint = "Give the file's own name."
	case isDiskFull(err):
		why = "the disk is full"
		hint = "The file is as it was. Make some room, or save to another disk."
	case errors.Is(err, fs.ErrPermission):
		why = "you do not have permission"
		hint = "Check whether the file or its folder is read-only."
	case errors.Is(err, fs.ErrNotExist):
		why = "its folder is gone"
		hint = "Check that its disk is connected."
	}
	return lang.Errorf("%s cannot be %s: %s.", f.Name, verb, why).Try("%s", hint)
}
