package campaign

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/houserule/houserule/lang"
)

// A Storage is where rulesets are found and campaigns are kept: the disk, or a
// browser's own. It deals in bytes, and its errors are those of io/fs and syscall.
type Storage interface {
	// FS is given names as they were typed, and the paths that Resolve makes of them.
	fs.FS
	// Resolve gives the one path of all names for a file or folder, which need not exist.
	Resolve(name string) (path string, err error)
	// Lock is false only if another program has the campaign. Where there are no locks, unlock is nil.
	Lock(path string) (unlock func() error, ok bool)
	// Save replaces a campaign in one step, and keeps previous as its backup. That is nil for a new one.
	Save(path string, data, previous []byte) error
	// Backup returns the path of a campaign's backup, or "" if it has none.
	Backup(path string) string
	// Draft is Save for a recovery file, which has no backup. If isNew, it fails with fs.ErrExist rather than replace.
	Draft(path string, data []byte, isNew bool) error
	// Remove deletes a recovery file.
	Remove(path string) error
}

// ReadAtMost reads the start of a file, so that no file can use up the memory.
func ReadAtMost(files fs.FS, path string, most int) ([]byte, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), int64(most))+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, int64(most)))
	return data.Bytes(), err
}

// Numbered returns the nth of a.json, a-2.json, a-3.json and so on.
func Numbered(stem string, n int, ending string) string {
	if n == 1 {
		return stem + ending
	}
	return stem + "-" + strconv.Itoa(n) + ending
}

// otherEndings lead people and programs to expect something that is not JSON.
const otherEndings = ".rules .txt .md .markdown .csv .tsv .html .htm .xml .yaml .yml .toml " +
	".pdf .doc .docx .odt .rtf .pages .xls .xlsx .ods .numbers .svg .png .jpg .jpeg .gif .webp .zip .gz .lock"

// PromisesOtherFormat reports whether a name ends as some well-known sort of file does, other than JSON.
func PromisesOtherFormat(name string) bool {
	return slices.Contains(strings.Fields(otherEndings), strings.ToLower(filepath.Ext(name)))
}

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

// Release lets other programs use the campaign, until it is next claimed or written.
func (f *File) Release() error {
	unlock := f.unlock
	if unlock == nil {
		return nil
	}
	f.unlock = nil
	return f.Trouble("closed", unlock())
}

// Read reads the campaign. To play it, Claim it first, and call accept once it is in
// play: only from then on may Write replace it.
func (f *File) Read() (r Record, accept func(), err error) {
	if !f.Exists() {
		missing := lang.Errorf("There is no campaign called %s.", f.Name)
		if f.stat(f.Path+".json") != nil {
			return r, nil, f.withBackup(missing.Try("Did you mean %s.json?", f.Name))
		}
		return r, nil, f.withBackup(missing.Try("Check the name, or start it with: save %s", f.Name))
	}
	data, err := ReadAtMost(f.storage, f.Path, MaxFileSize+1)
	if err != nil {
		return r, nil, f.Trouble("read", err)
	}
	r, err = Decode(data, filepath.Dir(f.Path))
	problem := "%s is damaged: %s."
	switch {
	case err == nil:
		return r, func() { f.known = data }, nil
	case errors.Is(err, errNewer):
		return r, nil, lang.Errorf("%s cannot be opened: %s.", f.Name, err).
			Try("It is left untouched. Update houserule to open it.")
	case errors.Is(err, errNotCampaign), errors.Is(err, errTooLarge):
		problem = "%s cannot be opened: %s."
	}
	return r, nil, f.withBackup(lang.Errorf(problem, f.Name, err).Try("It is left untouched."))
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

// Write replaces the campaign, and keeps what it held as the backup. If it
// fails, or the program is killed, the campaign is whole, old or new.
func (f *File) Write(r Record) error {
	data := r.Encode(filepath.Dir(f.Path))
	if isTooLarge(data) || r.isTooLarge() {
		const cure = "To make room, shorten its longest lists, or take old lines out of its log with a text editor."
		return lang.Errorf("%s cannot be saved: %s.", f.Name, errTooLarge).Try("The file is as it was. %s", cure)
	}
	err := f.Claim()
	if err == nil {
		err = f.checkReplaceable()
	}
	switch {
	case err != nil || bytes.Equal(f.known, data) && f.Exists():
	case f.isDraft:
		err = f.Trouble("saved", f.storage.Draft(f.Path, data, false))
	default:
		err = f.Trouble("saved", f.storage.Save(f.Path, data, f.known))
	}
	if err == nil {
		f.known = data
		f.Saved = r.Log
	}
	return err
}

func (f *File) checkReplaceable() error {
	switch exists := f.Exists(); {
	case !exists && f.known == nil && PromisesOtherFormat(f.Name):
		ending := filepath.Ext(f.Name)
		const hint = "Call it %s. For its story as a page, then run: houserule --campaign %[1]s --output recap.md log"
		return lang.Errorf("A campaign is not a %s file, so it cannot be saved as %s.", ending, f.Name).
			Try(hint, strings.TrimSuffix(f.Name, ending)+".json")
	case !exists:
		return nil
	case f.known == nil:
		return lang.Errorf("%s already exists, and was neither opened nor saved here.", f.Name).
			Try("It is left untouched. Save under another name, or use it with: open %s", f.Name)
	}
	held, err := ReadAtMost(f.storage, f.Path, len(f.known)+1)
	if err != nil || bytes.Equal(held, f.known) {
		return f.Trouble("saved", err)
	}
	return lang.Errorf("%s has been changed by another program since it was last opened or saved here.", f.Name).
		Try("It is left untouched. Keep this game with `save` and another name, or take that one with: open %s", f.Name)
}

// Rescue writes a campaign to a new recovery file, whose name starts with stem.
func Rescue(storage Storage, r Record, stem string) (*File, error) {
	dir, dirErr := storage.Resolve(filepath.Dir(stem))
	f := &File{storage: storage, known: r.Encode(dir), isDraft: true}
	for n := 1; ; n++ {
		f.Name = Numbered(stem+"-recovered", n, ".json")
		f.Path = filepath.Join(dir, filepath.Base(f.Name))
		if dirErr != nil {
			return nil, f.Trouble("saved", dirErr)
		}
		if err := storage.Draft(f.Path, f.known, true); err == nil {
			return f, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, f.Trouble("saved", err)
		}
	}
}

// Discard removes a recovery file whose game is safe elsewhere, unless another has taken it up.
func (f *File) Discard() {
	if f.Claim() == nil && f.checkReplaceable() == nil {
		_ = f.storage.Remove(f.Path) // at worst a spare copy stays
	}
	_ = f.Release() // at worst it is held until the program ends
}

// Trouble puts a Storage's error, if there is one, into a game master's words.
func (f *File) Trouble(verb string, err error) error {
	because := func(why, hint string) error {
		return lang.Errorf("%s cannot be %s: %s.", f.Name, verb, why).Try("%s", hint)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ELOOP):
		return because("its links lead in a circle", "Give the file's own name.")
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG):
		return because("the disk is full", "The file is as it was. Make some room, or save to another disk.")
	case errors.Is(err, fs.ErrPermission):
		return because("you do not have permission", "Check whether the file or its folder is read-only.")
	case errors.Is(err, fs.ErrNotExist):
		return because("its folder is gone", "Check that its disk is connected.")
	}
	const hint = "Check that it is connected and has room, and that no other program has the file open."
	return because("the disk reported a problem", hint)
}
