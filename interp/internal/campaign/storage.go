package campaign

import (
	"bytes"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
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
