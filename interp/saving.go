package interp

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/disk"
	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
)

// A Storage is where a session finds rulesets and keeps campaigns. Package disk has the usual one.
type Storage = campaign.Storage

// storage is nil if commands may not touch files.
func (s *Session) storage() Storage {
	if s.options.Storage == nil && s.options.Files {
		return disk.Storage{}
	}
	return s.options.Storage
}

// withFiles guards a command that reads or writes files.
func withFiles(run handler) handler {
	return func(s *Session, ctx context.Context, cmd *lang.Command, a *answer.Answer) error {
		if s.storage() == nil {
			return noFiles(cmd.Span, "`"+cmd.Verb+"`")
		}
		defer s.tidyFiles()
		return run(s, ctx, cmd, a)
	}
}

func noFiles(at lang.Span, what string) error {
	return at.Errorf("%s cannot be used here, where commands may not touch files.", what).
		Try("Use it at houserule's own prompt.")
}

// saves is what a session knows of campaign files, so that nothing is lost.
type saves struct {
	file        *campaign.File   // where `save` goes; nil until there is one
	files       []*campaign.File // all that were named
	savesItself bool
	scribe      campaign.Scribe

	left       []moment       // unsaved games that only `undo` can reach
	unattended bool           // see RunUnattended
	draft      *campaign.File // holds an unattended game's changes until they are saved
}

// UseCampaign opens a campaign file, or starts it if there is none, and from
// then on saves every change before its command returns. If the session has no
// ruleset, it gets the campaign's.
func (s *Session) UseCampaign(ctx context.Context, path string) (*answer.Answer, error) {
	if s.storage() == nil {
		return nil, noFiles(lang.Span{}, "A campaign")
	}
	defer s.tidyFiles()
	file, err := s.locate(path)
	if err != nil {
		return nil, err
	}
	a := &answer.Answer{Command: "open", Typed: "open " + path}
	switch exists := file.Exists(); {
	case exists && s.Unsaved():
		err = lang.Errorf("Opening %s would lose the changes that are not saved.", path).
			Try("Keep them first with: save FILE")
	case exists:
		err = s.openFile(ctx, file, a)
	default:
		err = s.startFile(file, a)
	}
	if err != nil {
		return nil, err
	}
	// An undo from here would save some earlier game over the campaign.
	s.history = history{log: s.history.log, timeline: s.history.timeline}
	s.saves.file = file
	s.saves.savesItself = true
	a.Notes[0] += " Every change is saved as it is made."
	return a, nil
}

func (s *Session) startFile(file *campaign.File, a *answer.Answer) error {
	mended, err := file.Mend()
	if err != nil {
		return err
	}
	nearest := file.Nearest()
	timeline, err := file.Write(nil, s.record(s.now()))
	if err != nil {
		return withNotes(err, mended)
	}
	s.history.timeline = timeline
	a.Notes = append([]string{"Started the campaign " + file.Name + "."}, mended...)
	if nearest != "" {
		a.Notes = append(a.Notes, "If you meant "+nearest+", that is as you left it.")
	}
	return nil
}

// withNotes adds to an error what was done before it.
func withNotes(err error, notes []string) error {
	if notes == nil || IsCancelled(err) {
		return err
	}
	errs := lang.ErrorsOf(err)
	errs[0].Note(lang.Span{}, "%s", strings.Join(notes, " "))
	return errs
}

// WithRulingsOf returns the rules as a campaign plays them, without disturbing a game in progress.
// With nil rules it takes the campaign's. The notes say what in the campaign does not fit them.
func WithRulingsOf(ctx context.Context, path string, rules *Ruleset) (ruled *Ruleset, notes []string, err error) {
	s := NewSession(rules, Options{Files: true})
	file, err := s.locate(path)
	if err != nil {
		return nil, nil, err
	}
	c, err := s.read(ctx, file)
	if err != nil {
		return nil, nil, err
	}
	return c.ruled(), c.report.Notes(), nil
}

// ruled returns the rules with the game's rulings in place of their defaults.
func (m moment) ruled() *Ruleset {
	ruled := new(*m.rules)
	ruled.rulings = m.game.State[:len(ruled.rulings)]
	return ruled
}

// Close folds any journal into the campaign's file, and lets other programs use it. Unsaved changes stay unsaved.
func (s *Session) Close() error {
	if s.saves.file == nil {
		return nil
	}
	return s.saves.file.Release()
}

// tidyFiles removes a recovery file that has nothing in it to lose, and leaves only the campaign in play locked.
func (s *Session) tidyFiles() {
	if s.saves.draft != nil && !s.Unsaved() {
		s.saves.draft.Discard()
		s.saves.draft = nil
	}
	for _, file := range s.saves.files {
		if file != s.saves.file {
			_ = file.Release() // at worst it is held until the program ends
		}
	}
}

// locate gives the same File for every name of one path.
func (s *Session) locate(name string) (*campaign.File, error) {
	file, err := campaign.Locate(s.storage(), name)
	if err != nil {
		return nil, err
	}
	for _, known := range s.saves.files {
		if known.Is(file) {
			return known, nil
		}
	}
	s.saves.files = append(s.saves.files, file)
	return file, nil
}

// expanded is the path that a command gives. There is no shell at the prompt to expand a ~.
func expanded(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return name
}

// record returns a moment as it is to be saved.
func (s *Session) record(m moment) campaign.Record {
	r := s.saves.scribe.Record(m.game)
	r.Ruleset = m.rules.origin()
	r.Log = m.log
	return r
}

func (r *Ruleset) origin() campaign.Origin {
	return campaign.Origin{Name: r.Name(), Bundled: r.path == "" && rulesets.Has(r.Name()), File: r.path}
}

func (s *Session) save(_ context.Context, cmd *lang.Command, a *answer.Answer) (err error) {
	file := s.saves.file
	if name := expanded(cmd.Path); name != "" {
		file, err = s.locate(name)
		if err != nil {
			return err
		}
	} else if file == nil {
		return cmd.Span.Errorf("`save` needs a file's name the first time.").Try("For example: save evening.json")
	}
	if err := s.saveTo(file); err != nil {
		return err
	}
	a.Notes = []string{"Saved " + file.Name + "."}
	if file != s.saves.file {
		a.Notes = []string{"Saved a copy as " + file.Name + ". Changes still go to " + s.saves.file.Name + "."}
	}
	return nil
}

// saveTo writes the game to a file, which becomes its own unless it saves itself to another.
func (s *Session) saveTo(file *campaign.File) error {
	timeline, err := file.Write(s.history.timeline, s.record(s.now()))
	if err == nil && (!s.saves.savesItself || file == s.saves.file) {
		s.saves.file = file
		s.history.timeline = timeline
	}
	return err
}
