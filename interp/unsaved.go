package interp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/lang"
)

// Unsaved reports whether the game has changes worth asking about before leaving.
func (s *Session) Unsaved() bool { return s.now().isUnsaved() }

// UnsavedEarlier reports whether `open` has left behind a game with such changes.
func (s *Session) UnsavedEarlier() bool { return len(s.keeping.left) > 0 }

func (m moment) isUnsaved() bool {
	if m.file == nil {
		return m.log != nil
	}
	return m.log != m.file.Saved
}

// Recover writes unsaved work to a new file, beside the campaign if there is
// one and otherwise in dir. The path is "" if there was nothing to write.
func (s *Session) Recover(dir string) (path string, err error) {
	if !s.Unsaved() {
		return "", nil
	}
	if !s.options.Files {
		return "", noFiles(lang.Span{}, "A recovery file")
	}
	return s.now().rescue(dir)
}

// RecoverEarlier does the same for each game that `open` has left behind.
func (s *Session) RecoverEarlier(dir string) (paths []string, err error) {
	for _, m := range s.keeping.left {
		path, err := m.rescue(dir)
		if err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (m moment) rescue(dir string) (path string, err error) {
	dirs := []string{dir}
	if m.file != nil {
		dirs = []string{filepath.Dir(m.file.Path), dir}
	}
	for _, dir := range dirs {
		var file *campaign.File
		file, err = campaign.Rescue(m.record(), dir, m.stem())
		if err == nil {
			return file.Name, nil
		}
	}
	return "", err
}

func (m moment) stem() string {
	if m.file == nil {
		return "houserule"
	}
	return strings.TrimSuffix(filepath.Base(m.file.Path), filepath.Ext(m.file.Path))
}

// RunUnattended runs a script, at whose end there is nobody to ask about unsaved changes. So a
// game that has a file is saved there when the script ends or opens another, and saved names the
// last such file. Saving sooner would spoil `open a.json; set …; save b.json`. Meanwhile each
// change goes to a recovery file before it is reported, and that stays if the script fails or is killed.
func (s *Session) RunUnattended(script func() error) (saved string, err error) {
	s.keeping.unattended = true
	err = script()
	s.keeping.unattended = false
	if err == nil && s.keeping.draft != nil {
		saved = s.keeping.file.Name
		err = s.keeping.file.Write(s.now().record())
		s.dropDraft()
	}
	draft := s.keeping.draft
	if draft == nil {
		return saved, err
	}
	_ = draft.Release()
	const whereabouts = "The changes before this are not in %s. They are kept in %s."
	lang.ErrorsOf(err)[0].Note(lang.Span{}, whereabouts, s.keeping.file.Name, draft.Name)
	return "", err
}

// secure sees that nothing is lost in going to a moment.
func (s *Session) secure(next moment, isChange bool) error {
	k := &s.keeping
	switch {
	case k.savesItself && isChange:
		return next.file.Write(next.record())
	case next.file == k.file:
	case k.draft != nil:
		return k.file.Write(s.now().record())
	case s.Unsaved():
		k.left = append(k.left, s.now())
	}
	k.left = slices.DeleteFunc(k.left, func(m moment) bool { return m.log == next.log })
	if k.unattended && isChange && next.file != nil && next.isUnsaved() {
		return s.writeDraft(next)
	}
	return nil
}

func (s *Session) writeDraft(m moment) (err error) {
	if s.keeping.draft != nil {
		return s.keeping.draft.Write(m.record())
	}
	s.keeping.draft, err = campaign.Rescue(m.record(), filepath.Dir(m.file.Path), m.stem())
	return err
}

// dropDraft removes the recovery file once there is nothing in it to lose.
func (s *Session) dropDraft() {
	if s.keeping.draft != nil && !s.Unsaved() {
		s.keeping.draft.Discard()
		s.keeping.draft = nil
	}
}
