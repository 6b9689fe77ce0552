package bot

import (
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockDir keeps a second process out of a data directory, whose work trees it would take over.
func lockDir(dir string) (release func() error, err error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another nextminor-bot is using %s; give each replica its own data directory", dir)
	}
	return lock.Unlock, err
}
