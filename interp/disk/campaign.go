package disk

import (
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"

	"github.com/houserule/houserule/interp/internal/campaign"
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

// A backup opens like any campaign, and once it is played in it is one, and must not be
// replaced. The two are told apart by this: a campaign has a backup, and a backup has none.
const backupEnding = ".bak"

// firstBackup returns the first of NAME.bak, NAME-2.bak and so on that suits, and has not been played in.
func firstBackup(path string, suits func(backup string) bool) string {
	for n := 1; ; n++ {
		if backup := campaign.Numbered(path, n, backupEnding); !exists(backup+backupEnding) && suits(backup) {
			return backup
		}
	}
}

func (Storage) Backup(path string) string {
	if backup := firstBackup(path, func(string) bool { return true }); exists(backup) {
		return backup
	}
	return ""
}

// Save writes the backup first, so that a kill at any point leaves the last two saves or the last one twice.
func (s Storage) Save(path string, data, previous []byte) error {
	like, err := writable(path)
	switch {
	case err != nil:
	case previous == nil && strings.HasSuffix(strings.ToLower(path), backupEnding):
		err = s.backUp(path, data, nil) // so that it is never taken for a backup itself
	case previous == nil || like != nil:
		err = s.backUp(path, previous, like)
	}
	if err != nil {
		return err
	}
	return replace(path, hidden(path, ".new"), data, like)
}

// backUp puts data, if there is any, in the first backup that nobody has open. like is nil for a new campaign.
func (s Storage) backUp(path string, data []byte, like fs.FileInfo) (err error) {
	var unlock func() error
	backup := firstBackup(path, func(backup string) (ok bool) {
		unlock, ok = s.Lock(backup)
		return ok
	})
	if unlock != nil {
		defer func() { _ = unlock() }() // at worst it is held until the program ends
	}
	if like == nil || !isCampaign(backup) { // a backup whose campaign is gone may be all that is left of it
		err = setAside(path, backup)
	}
	if err != nil || data == nil {
		return err
	}
	return replace(backup, hidden(path, ".new"), data, like)
}

// setAside moves whatever has the backup's name to one that no campaign would write to.
func setAside(path, backup string) error {
	for n := 1; exists(backup); n++ {
		owner := campaign.Numbered(path+".old", n, "")
		if !exists(owner) && !exists(owner+backupEnding) {
			return os.Rename(backup, owner+backupEnding)
		}
	}
	return nil
}
