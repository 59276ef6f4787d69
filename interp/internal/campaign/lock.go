package campaign

import (
	"errors"
	"os"

	"github.com/gofrs/flock"
)

var errInUse = errors.New("in use")

// tryLock is a variable so that tests can stand in for a drive that has no locks.
var tryLock = (*flock.Flock).TryLock

// claim takes the lock, which the system lets go of if the program dies. It is false only if
// another has it. Where there can be none, as on some network drives, play goes on without:
// Write still refuses a file that has changed.
func (f *File) claim() bool {
	for f.lock == nil {
		lock := flock.New(f.beside(".lock"), flock.SetPermissions(0o644))
		locked, err := tryLock(lock)
		switch {
		case err != nil:
			_ = os.Remove(lock.Path())
			return true
		case !locked:
			return false
		case wasRemoved(lock):
			_ = lock.Unlock()
		default:
			f.lock = lock
		}
	}
	return true
}

// wasRemoved reports whether the lock's last holder removed its file after it was opened here.
func wasRemoved(lock *flock.Flock) bool {
	held, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(lock.Path())
	return err != nil || !os.SameFile(held, named)
}

// Claim tells other programs that the campaign is in use. It fails only if one has it already.
func (f *File) Claim() error {
	if !f.claim() {
		return f.trouble("opened", errInUse)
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
	return f.trouble("closed", lock.Unlock())
}

// releaseQuietly is for a lock that does no harm if it is held until the program ends.
func (f *File) releaseQuietly() { _ = f.Release() }
