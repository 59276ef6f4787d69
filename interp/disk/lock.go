package disk

import (
	"os"

	"github.com/gofrs/flock"
)

// tryLock is a variable so that tests can stand in for a drive that has no locks.
var tryLock = (*flock.Flock).TryLock

// Lock takes a lock that the system lets go of if the program dies. Some network drives have none.
func (Storage) Lock(path string) (unlock func() error, ok bool) {
	for {
		lock := flock.New(hidden(path, ".lock"), flock.SetPermissions(0o644))
		locked, err := tryLock(lock)
		switch {
		case err != nil:
			_ = os.Remove(lock.Path())
			return nil, true
		case !locked:
			return nil, false
		case !wasRemoved(lock):
			return func() error {
				_ = os.Remove(lock.Path()) // Windows refuses, and then it is used again next time
				return lock.Unlock()
			}, true
		}
		_ = lock.Unlock()
	}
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
