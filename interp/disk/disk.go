// Package disk keeps rulesets and campaigns in the computer's own files, with
// locks and backups, and writes other files without harming a campaign.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/natefinch/atomic"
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
