package campaign

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/houserule/houserule/lang"
)

// A File is a campaign in a Storage, and what this program last knew it to hold. It replaces
// only what it knows, so no other program's work is lost even where there are no locks.
// Its errors are each a *lang.Error.
type File struct {
	Name string // as the user gave it
	Path string // as the Storage resolved it
	// Saved is the point in the story that the file holds.
	Saved *Log

	storage Storage
	known   []byte       // nil until it is read or written
	unlock  func() error // nil unless it is locked
	isDraft bool         // it is a recovery file

	held    *Timeline // what the file and its journal come to
	journal journal
	// These are of the last whole save.
	seen    fs.FileInfo
	bulk    bulk
	savedAt time.Time
}

// Locate finds where a name leads. The file need not exist, but its folder must.
func Locate(storage Storage, name string) (*File, error) {
	path, err := storage.Resolve(name)
	f := &File{Name: name, Path: path, storage: storage}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, lang.Errorf("The folder for %s does not exist.", name).
			Try("Check the name, or make the folder first.")
	} else if err != nil {
		return nil, f.Trouble("found", err)
	}
	if info := f.stat(path); info != nil && !info.Mode().IsRegular() {
		return nil, lang.Errorf("%s is a folder or a device, not a file.", name).
			Try("Give a file's name, such as evening.json.")
	}
	return f, nil
}

// stat is nil if there is nothing at a path.
func (f *File) stat(path string) fs.FileInfo {
	info, _ := fs.Stat(f.storage, path)
	return info
}

// Exists reports whether there is anything at the file's path.
func (f *File) Exists() bool { return f.stat(f.Path) != nil }

// Is reports whether two Files are one, as on a drive that ignores letter case.
func (f *File) Is(other *File) bool {
	isAlike := strings.EqualFold(f.Path, other.Path)
	return f.Path == other.Path || isAlike && os.SameFile(f.stat(f.Path), f.stat(other.Path))
}

// Claim tells other programs that the campaign is in use. It fails only if one has it already.
func (f *File) Claim() error {
	ok := true
	if f.unlock == nil {
		f.unlock, ok = f.storage.Lock(f.Path)
	}
	if !ok {
		return lang.Errorf("%s is in use by another houserule.", f.Name).
			Try("Leave that one first, so that neither overwrites the other's play.")
	}
	return nil
}

// Release makes the file whole, and lets other programs use it until it is next claimed or written.
func (f *File) Release() (err error) {
	if f.journal.isOwn {
		err = f.foldOrRescue()
	}
	unlock := f.unlock
	if unlock == nil {
		return err
	}
	f.unlock = nil
	return cmp.Or(err, f.Trouble("closed", unlock()))
}

// A Reading is a campaign as it was found, with the changes in its journal.
type Reading struct {
	Record
	Timeline *Timeline

	data    []byte
	journal journal
}

// Read reads the campaign. To play it, Mend it first, and Accept it once it is in play.
func (f *File) Read() (Reading, error) {
	// The journal is read first, so that if another program folds it meanwhile, the file has it all.
	replay, err := f.readJournal()
	if err != nil {
		return Reading{}, err
	}
	r, err := f.readWhole()
	if err != nil || replay.start != nil && !replay.start.now.isLike(r.Timeline.now) {
		return r, err
	}
	r.journal = replay.journal
	if replay.end != nil {
		r.Timeline = replay.end
		r.Record, err = replay.end.now.record()
	}
	return r, err
}

// Accept lets Write replace what was read.
func (f *File) Accept(r Reading) {
	f.known = r.data
	f.held = r.Timeline
	f.journal = r.journal
	f.seen = nil
}

// Nearest names the campaign that one with no file may be a slip for, or is "".
func (f *File) Nearest() string {
	return NearestFile(f.storage, f.Name, func(name string) bool { return strings.HasSuffix(name, ".json") })
}

func (f *File) readWhole() (r Reading, err error) {
	if !f.Exists() {
		missing := lang.Errorf("There is no campaign called %s.", f.Name)
		if nearest := f.Nearest(); nearest != "" {
			return r, f.withBackup(missing.Try("Did you mean %s?", nearest))
		}
		return r, f.withBackup(missing.Try("Check the name, or start it with: save %s", f.Name))
	}
	data, err := ReadAtMost(f.storage, f.Path, MaxFileSize+1)
	if err != nil {
		return r, f.Trouble("read", err)
	}
	record, timeline, err := decode(data, filepath.Dir(f.Path))
	problem := "%s is damaged: %s."
	switch {
	case err == nil:
		return Reading{Record: record, Timeline: timeline, data: data}, nil
	case errors.Is(err, errNewer):
		return r, lang.Errorf("%s cannot be opened: %s.", f.Name, err).
			Try("It is left untouched. Update houserule to open it.")
	case errors.Is(err, errNotCampaign), errors.Is(err, errTooLarge):
		problem = "%s cannot be opened: %s."
	}
	return r, f.withBackup(lang.Errorf(problem, f.Name, err).Try("It is left untouched."))
}

// withBackup adds the way to the backup, if there is one.
func (f *File) withBackup(err *lang.Error) error {
	path := f.storage.Backup(f.Path)
	if path == "" {
		return err
	}
	name := f.Name + strings.TrimPrefix(path, f.Path)
	if f.stat(name) == nil { // it is beside the file that a link leads to
		name = path
	}
	hint := err.Hint
	if strings.TrimRight(hint, ".!?") == hint {
		hint += "."
	}
	return err.Try("%s The save before its last is in the backup: open %s", hint, name)
}

// Write replaces the campaign with a game that goes on from a timeline, and keeps what it
// held as the backup. If it fails, or the program is killed, the campaign is whole, old or new.
func (f *File) Write(from *Timeline, r Record) (*Timeline, error) {
	if r.isTooLarge() {
		return nil, f.tooLarge()
	}
	next := from.After(Move{Way: Drift}, r)
	return next, f.write(next)
}

func (f *File) write(t *Timeline) error {
	if err := f.Claim(); err != nil {
		return err
	}
	if err := f.checkReplaceable(); err != nil {
		return err
	}
	if err := f.fold(); err != nil {
		return err
	}
	if err := f.replace(t, f.known); err != nil {
		return err
	}
	f.held = t
	f.Saved = t.now.log
	return nil
}

func (f *File) replace(t *Timeline, previous []byte) (err error) {
	data := t.encode(filepath.Dir(f.Path))
	size := bulkOf(data)
	switch {
	case size.isTooLarge():
		return f.tooLarge()
	case bytes.Equal(f.known, data) && f.Exists():
	case f.isDraft:
		err = f.storage.Draft(f.Path, data, false)
	default:
		err = f.storage.Save(f.Path, data, previous)
	}
	if err == nil {
		f.known = data
		f.bulk = size
		f.seen = f.stat(f.Path)
	}
	return f.Trouble("saved", err)
}

func (f *File) tooLarge() error {
	const cure = "To make room, shorten its longest lists, or take old lines out of its log with a text editor."
	return lang.Errorf("%s cannot be saved: %s.", f.Name, errTooLarge).Try("The file is as it was. %s", cure)
}

func (f *File) checkReplaceable() error {
	switch exists := f.Exists(); {
	case !exists && f.known == nil && PromisesOtherFormat(f.Name):
		ending := filepath.Ext(f.Name)
		const hint = "Call it %s. For its story as a page, type: recap to recap.md"
		return lang.Errorf("A campaign is not a %s file, so it cannot be saved as %s.", ending, f.Name).
			Try(hint, strings.TrimSuffix(f.Name, ending)+".json")
	case !exists && f.journalSize() == f.journal.size:
		return nil
	case !exists:
		return lang.Errorf("%s is gone, but its journal still has a game.", f.Name).
			Try("Save under another name. To get that game back, type: open %s", f.Name)
	case f.known == nil:
		return lang.Errorf("%s already exists, and was neither opened nor saved here.", f.Name).
			Try("It is left untouched. Save under another name, or use it with: open %s", f.Name)
	}
	held, err := ReadAtMost(f.storage, f.Path, len(f.known)+1)
	if err != nil || bytes.Equal(held, f.known) && f.journalSize() == f.journal.size {
		return f.Trouble("saved", err)
	}
	return lang.Errorf("%s has been changed by another program since it was last opened or saved here.", f.Name).
		Try("It is left untouched. Keep this game with `save` and another name, or take that one with: open %s", f.Name)
}
