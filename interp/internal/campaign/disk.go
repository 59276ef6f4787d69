package campaign

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/natefinch/atomic"
)

// RealPath makes a path absolute and follows its links, even to a file that is not there yet.
func RealPath(name string) (string, error) {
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
	return "", errLinkLoop
}

var errLinkLoop = errors.New("links in a circle")

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// numbered returns the nth of a.json, a-2.json, a-3.json and so on.
func numbered(stem string, n int, ending string) string {
	if n == 1 {
		return stem + ending
	}
	return stem + "-" + strconv.Itoa(n) + ending
}

func readAtMost(path string, most int) ([]byte, error) {
	file, err := os.Open(path)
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

// writable describes a file that may be changed. Replacing one needs only its
// folder's permission, which would get round a file marked read-only.
func writable(path string) (fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && info.Mode()&0o222 == 0 {
		err = fs.ErrPermission
	}
	return info, err
}

// writeNew makes a file that does not exist, and sees its bytes onto the disk.
func writeNew(path string, data []byte, mode fs.FileMode) error {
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

// replaceFile gives a path new bytes in one step, with the permissions of like
// if that is not nil. atomic.WriteFile would hide why it failed, and leave
// another scratch file behind at each kill.
func replaceFile(path, scratch string, data []byte, like fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	}
	_ = os.Remove(scratch)
	if err := writeNew(scratch, data, mode); err != nil {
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
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}
