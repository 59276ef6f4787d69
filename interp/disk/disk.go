// Package disk keeps rulesets and campaigns in the computer's own files, with
// locks and backups, and writes other files without harming a campaign.
package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/natefinch/atomic"
	"golang.org/x/text/transform"

	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/lang"
)

// Storage is an interp.Storage. Unlike other file systems, it takes any path that the system does.
type Storage struct{}

func (Storage) Open(path string) (fs.File, error)     { return os.Open(path) }
func (Storage) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }
func (Storage) Sub(dir string) (fs.FS, error)         { return os.DirFS(dir), nil }
func (Storage) Remove(path string) error              { return os.Remove(path) }

// Draft makes a recovery file that only its owner can read.
func (Storage) Draft(path string, data []byte, isNew bool) error {
	if isNew {
		return Create(path, data, 0o600)
	}
	return Rewrite(path, data)
}

// Rewrite gives a file new bytes in one step, unless it is read-only. It would replace a link, not follow it.
func Rewrite(path string, data []byte) error {
	like, err := writable(path)
	if err != nil {
		return err
	}
	return replace(path, hidden(path, ".new"), data, like)
}

// Resolve makes a path absolute and follows its links, even to a file that is not there yet.
func (Storage) Resolve(name string) (string, error) {
	path, err := filepath.Abs(name)
	const mostLinks = 40
	for range mostLinks {
		if err != nil {
			return "", err
		}
		var dir string
		dir, err = filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, filepath.Base(path))
		if info, _ := os.Lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		path, err = os.Readlink(path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
	}
	return "", syscall.ELOOP
}

// hidden names a hidden file that goes with another.
func hidden(path, ending string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+ending)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// writable describes a file that may be changed, or is nil if there is none. Replacing one needs only its
// folder's permission, which would get round a file marked read-only.
func writable(path string) (fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && info.Mode()&0o222 == 0 {
		err = fs.ErrPermission
	}
	return info, err
}

// Create makes a file that does not exist, and sees its bytes onto the disk.
func Create(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

// replace gives a path new bytes in one step, with the permissions of like
// if that is not nil. atomic.WriteFile would hide why it failed, and leave
// another scratch file behind at each kill.
func replace(path, scratch string, data []byte, like fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	}
	_ = os.Remove(scratch)
	if err := Create(scratch, data, mode); err != nil {
		return err
	}
	if like != nil {
		_ = os.Chmod(scratch, mode) // undoes the umask, on a disk that has permissions
	}
	if err := atomic.ReplaceFile(scratch, path); err != nil {
		_ = os.Remove(scratch)
		return err
	}
	// The new name must outlast a power cut too. Windows cannot do this, but has written the move through.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}

// PromisesOtherFormat reports whether a name ends as some well-known sort of file does, other than JSON.
func PromisesOtherFormat(name string) bool { return campaign.PromisesOtherFormat(name) }

// isCampaign reports whether a file calls itself one, even if it is too damaged to open.
func isCampaign(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	const opening = 256 // where it says so, unless an editor has sorted its parts
	return slices.ContainsFunc([]int{opening, campaign.MaxFileSize}, func(size int) bool {
		data, _ := campaign.ReadAtMost(Storage{}, path, size)
		text, _, _ := transform.Bytes(lang.Decoder(), data)
		return bytes.Contains(text, []byte(`"`+campaign.FormatName+`"`))
	})
}

// CheckExport finds why Export would refuse a name, if it would.
func CheckExport(name string) error {
	return export(name, func(path string) error {
		_, err := writable(path)
		return err
	})
}

// Export writes a file that is no campaign, such as a picture, in one step, and never over a campaign.
func Export(name string, data []byte) error {
	return export(name, func(path string) error { return Rewrite(path, data) })
}

func export(name string, write func(path string) error) error {
	f, err := campaign.Locate(Storage{}, name)
	if err != nil {
		return err
	}
	if isCampaign(f.Path) {
		return lang.Errorf("%s is a campaign, so it will not be overwritten.", name).Try("Choose another name.")
	}
	return f.Trouble("written", write(f.Path))
}
