package campaign

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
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
	// Append adds bytes to a campaign's journal, which it makes if need be, and returns once they would
	// outlast a power cut. If it fails, none are added.
	Append(campaign, journal string, data []byte) error
	// Remove deletes a recovery file or a journal.
	Remove(path string) error
}

// FilesIn names those of one sort in a folder. One that cannot be read has none.
func FilesIn(files fs.FS, folder string, isOfSort func(name string) bool) []string {
	if files == nil {
		return nil
	}
	entries, _ := fs.ReadDir(files, filepath.ToSlash(filepath.Clean(folder)))
	return slices.DeleteFunc(lang.Each(entries, fs.DirEntry.Name), func(name string) bool { return !isOfSort(name) })
}

// NearestFile returns the file of one sort that a name with no file may be a slip for, or "". Endings do not count.
func NearestFile(files fs.FS, name string, isOfSort func(name string) bool) string {
	stemOf := func(file string) string { return strings.Split(file, ".")[0] }
	folder, base := filepath.Split(name)
	others := FilesIn(files, folder, isOfSort)
	if at := slices.IndexFunc(others, func(other string) bool { return other == base+filepath.Ext(other) }); at >= 0 {
		return folder + others[at] // only the ending was left off
	}
	stems := lang.Each(others, stemOf)
	if nearest := spelling.Nearest(stemOf(base), stems); nearest != "" {
		return folder + others[slices.Index(stems, nearest)]
	}
	return ""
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
