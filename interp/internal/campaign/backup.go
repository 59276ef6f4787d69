package campaign

import (
	"io/fs"
	"os"
	"strings"

	"github.com/houserule/houserule/lang"
)

// A backup opens like any campaign, and once it is played in it is one, and must not be
// replaced. The two are told apart by this: a campaign has a backup, and a backup has none.
const backupEnding = ".bak"

// firstBackup returns the first of NAME.bak, NAME-2.bak and so on that suits, and has not been played in.
func (f *File) firstBackup(suits func(*File) bool) *File {
	for n := 1; ; n++ {
		backup := &File{Name: numbered(f.Name, n, backupEnding), Path: numbered(f.Path, n, backupEnding)}
		if !exists(backup.Path+backupEnding) && suits(backup) {
			return backup
		}
	}
}

// claimBackup returns the first that nobody has open.
func (f *File) claimBackup() *File { return f.firstBackup((*File).claim) }

// backUp keeps what the campaign holds, with the permissions of like.
func (f *File) backUp(data []byte, like fs.FileInfo) error {
	backup := f.claimBackup()
	defer backup.releaseQuietly()
	if !isCampaign(backup.Path) {
		if err := f.setAside(backup); err != nil {
			return err
		}
	}
	return replaceFile(backup.Path, f.beside(".new"), data, like)
}

// startBackups readies the backup's name for a new campaign.
func (f *File) startBackups(data []byte) error {
	backup := f.claimBackup()
	err := f.setAside(backup) // a backup whose campaign is gone may be all that is left of it
	backup.releaseQuietly()
	if err == nil && strings.HasSuffix(strings.ToLower(f.Path), backupEnding) {
		return f.backUp(data, nil) // so that it is never taken for one
	}
	return err
}

// setAside moves whatever has the backup's name to one that no campaign would write to.
func (f *File) setAside(backup *File) error {
	for n := 1; backup.Exists(); n++ {
		owner := numbered(f.Path+".old", n, "")
		if !exists(owner) && !exists(owner+backupEnding) {
			return os.Rename(backup.Path, owner+backupEnding)
		}
	}
	return nil
}

// withBackup adds the way to the backup, if there is one.
func (f *File) withBackup(err *lang.Error) error {
	backup := f.firstBackup(func(*File) bool { return true })
	if !backup.Exists() {
		return err
	}
	if !exists(backup.Name) { // it is beside the file that a link leads to
		backup.Name = backup.Path
	}
	return err.Try("%s The save before its last is in the backup: open %s", sentences(err.Hint), backup.Name)
}
