package host

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/houserule/houserule/lang"
)

// A folder is a copy of the files that the page keeps in the browser. They are all side by side, apart from
// those that came in a link or the like: each lot of those has a folder, so that it neither replaces nor
// extends the user's own.
type folder struct {
	mutex sync.Mutex // the language server reads it too
	files fstest.MapFS
	// edition counts the changes that the page has made.
	edition int
	edits   map[string]int // likewise, of each file
	read    map[string]bool
	saved   map[string]string
}

func newFolder() *folder {
	return &folder{files: fstest.MapFS{}, edits: map[string]int{}, read: map[string]bool{}, saved: map[string]string{}}
}

func (f *folder) update(files map[string]*string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for name, text := range files {
		delete(f.files, name)
		if text != nil {
			f.files[name] = &fstest.MapFile{Data: []byte(*text)}
		}
		f.edition++
		f.edits[name]++
	}
}

// with returns another folder, in which one file is different.
func (f *folder) with(name, text string) *folder {
	other := newFolder()
	maps.Copy(other.files, f.files)
	other.update(map[string]*string{name: &text})
	return other
}

func (f *folder) texts() map[string]string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	texts := map[string]string{}
	for name, file := range f.files {
		texts[name] = string(file.Data)
	}
	return texts
}

var received = regexp.MustCompile(`^received-\d+`)

// flat drops the folders of a path from some computer, such as that of a campaign's ruleset.
func flat(name string) string {
	name = path.Clean(name)
	lot := received.FindString(name)
	if name == lot || name == "." {
		return name
	}
	return path.Join(lot, path.Base(name))
}

func (f *folder) Open(name string) (fs.File, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	name = flat(name)
	if f.files[name] != nil && lang.IsRulesetFile(name) {
		f.read[name] = true
	}
	return f.files.Open(name)
}

// Resolve takes a name with no ending for a folder.
func (f *folder) Resolve(name string) (string, error) {
	name = flat(name)
	if path.Ext(name) == "" {
		return path.Clean(received.FindString(name)), nil
	}
	return name, nil
}

func (*folder) Lock(string) (func() error, bool) { return nil, true }
func (*folder) Backup(string) string             { return "" }

func (f *folder) Save(name string, data, _ []byte) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.files[name] = &fstest.MapFile{Data: data}
	f.saved[name] = string(data)
	return nil
}

func (f *folder) Draft(name string, data []byte, isNew bool) error {
	if _, err := fs.Stat(f, name); isNew && err == nil {
		return fs.ErrExist
	}
	return f.Save(name, data, nil)
}

// Append keeps a journal to itself. It is folded into its campaign before the page hears of the change.
func (f *folder) Append(_, journal string, data []byte) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if old := f.files[journal]; old != nil {
		data = slices.Concat(old.Data, data)
	}
	f.files[journal] = &fstest.MapFile{Data: data}
	return nil
}

func (f *folder) Remove(name string) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	delete(f.files, name)
	return nil
}

// takeSaved returns the campaigns that have been saved since it was last called.
func (f *folder) takeSaved() map[string]string {
	saved := f.saved
	f.saved = map[string]string{}
	return saved
}

// takeRead returns the rulesets that have been read since it was last called.
func (f *folder) takeRead() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	names := slices.SortedFunc(maps.Keys(f.read), strings.Compare)
	clear(f.read)
	return names
}

// readOnly is for sessions whose games are not kept, so that none of them says that it has saved.
type readOnly struct{ *folder }

func (readOnly) Save(string, []byte, []byte) error   { return fs.ErrPermission }
func (readOnly) Draft(string, []byte, bool) error    { return fs.ErrPermission }
func (readOnly) Append(string, string, []byte) error { return fs.ErrPermission }
