package interp

import (
	"cmp"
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
		err = file.Write(s.now().record())
		a.Notes = []string{"Started the campaign " + path + "."}
	}
	if err != nil {
		return nil, err
	}
	// An undo from here would save some earlier game over the campaign.
	s.history = history{log: s.history.log}
	s.saves.file = file
	s.saves.savesItself = true
	a.Notes[0] += " Every change is saved as it is made."
	return a, nil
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
	ruled = new(*c.rules)
	ruled.rulings = c.game.State[:len(ruled.rulings)]
	return ruled, c.report.Notes(), nil
}

// Close lets other programs use the campaign. It saves nothing.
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

// named is the path that a command gives. There is no shell at the prompt to expand a ~.
func named(cmd *lang.Command) string {
	if rest, ok := strings.CutPrefix(cmd.Path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return cmd.Path
}

func (m moment) record() campaign.Record {
	r := m.game.Record()
	r.Ruleset = m.rules.origin()
	r.Log = m.log
	return r
}

func (r *Ruleset) origin() campaign.Origin {
	return campaign.Origin{Name: r.Name(), Bundled: r.path == "" && rulesets.Has(r.Name()), File: r.path}
}

func (s *Session) save(_ context.Context, cmd *lang.Command, a *answer.Answer) (err error) {
	file := s.saves.file
	if name := named(cmd); name != "" {
		file, err = s.locate(name)
		if err != nil {
			return err
		}
	} else if file == nil {
		return cmd.Span.Errorf("`save` needs a file's name the first time.").Try("For example: save evening.json")
	}
	if err := file.Write(s.now().record()); err != nil {
		return err
	}
	if s.saves.savesItself && file != s.saves.file {
		a.Notes = []string{"Saved a copy as " + file.Name + ". Changes still go to " + s.saves.file.Name + "."}
	} else {
		s.saves.file = file
		a.Notes = []string{"Saved " + file.Name + "."}
	}
	return nil
}

func (s *Session) open(ctx context.Context, cmd *lang.Command, a *answer.Answer) error {
	if named(cmd) == "" {
		return cmd.Span.Errorf("`open` needs a campaign's file.").Try("For example: open evening.json")
	}
	file, err := s.locate(named(cmd))
	if err != nil {
		return err
	}
	before := s.now()
	wasUnsaved := before.isUnsaved()
	if err := s.openFile(ctx, file, a); err != nil {
		return err
	}
	if s.saves.savesItself {
		a.Notes[0] += " Every change is saved there now."
	}
	if wasUnsaved && before.isUnsaved() {
		a.Notes = append(a.Notes, "The game before this was not saved. `undo` brings it back.")
	} else if wasUnsaved {
		a.Notes = append(a.Notes, "The game before this is saved in "+before.file.Name+".")
	}
	return nil
}

// A reading is a campaign that has been read from its file, but is not yet in play.
type reading struct {
	moment
	origin campaign.Origin // of the rules that it was last played under
	report campaign.Report
	accept func()
}

// read lays a campaign out under the rules that are loaded, or else under its own.
func (s *Session) read(ctx context.Context, file *campaign.File) (reading, error) {
	record, accept, err := file.Read()
	if err != nil {
		return reading{}, err
	}
	rules := s.rules
	if rules.Name() == "" && record.Ruleset.Name != "" {
		rules, err = s.loadOrigin(record.Ruleset)
	}
	if errs := lang.ErrorsOf(err); err != nil {
		const whose = "That is the ruleset of %s. To use another, load it first and then open the campaign."
		errs[0].Note(lang.Span{}, whose, file.Name)
		return reading{}, errs
	}
	game, report, err := record.Migrate(ctx, rules.newGame(), s.referee(ctx))
	return reading{moment{game, rules, record.Log, file}, record.Ruleset, report, accept}, err
}

func (s *Session) openFile(ctx context.Context, file *campaign.File, a *answer.Answer) error {
	if err := file.Claim(); err != nil {
		return err
	}
	c, err := s.read(ctx, file)
	if err != nil {
		return err
	}
	opened := "Opened " + file.Name
	if c.rules.Name() != "" {
		opened += ", playing " + c.rules.Name()
	}
	if party := c.game.Party(); len(party) > 0 {
		opened += " with " + campaign.Few(party)
	}
	a.Notes = []string{opened + "."}
	// A ruleset is named as seen from the campaign, since the log may be passed on.
	name := func(o campaign.Origin) string { return cmp.Or(o.FileFrom(filepath.Dir(file.Path)), o.Name) }
	then, now := c.origin, c.rules.origin()
	isOther := now.Bundled != then.Bundled || now.File != then.File || now.File == "" && now.Name != then.Name
	if then.Name != "" && isOther {
		a.Notes = append(a.Notes, "It was last played under "+name(then)+", but "+name(now)+" is loaded, so that is used.")
	}
	a.Notes = append(a.Notes, c.report.Notes()...)
	if c.report.Changed {
		c.log = c.log.With(a)
	}
	if err := s.advance(c.moment, a.Typed, true); err != nil {
		return err
	}
	c.accept()
	file.Saved = c.log
	s.last = lastAnswer{}
	return nil
}
