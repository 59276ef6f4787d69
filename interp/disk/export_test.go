package disk

import (
	"testing"

	"github.com/gofrs/flock"
)

// RefuseLocks has every lock fail until the test ends, once its file has been made.
func RefuseLocks(t *testing.T, refusal error) {
	tryLock = func(lock *flock.Flock) (bool, error) {
		_, _ = lock.TryLock()
		_ = lock.Unlock()
		return false, refusal
	}
	t.Cleanup(func() { tryLock = (*flock.Flock).TryLock })
}
