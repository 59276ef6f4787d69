package interp

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
)

// UseCampaign opens a campaign file, or starts it if there is none, and from
// then on saves every change before its command returns. If the session has no
// ruleset, it gets the campaign's.
func (s *Session) UseCampaign(ctx context.Context, path string) (*answer.Answer, error) {
	if !s.options.Files {
		return nil, noFiles(lang.Span{}, "A campaign")
	}
	defer s.releaseOthers()
	file, err := s.locate(path)
	if err != nil {
		return nil, err
	}
	a := &answer.Answer{Command: "open", Typed: "open " + path}
	if file.Exists() {
		if s.Unsaved() {
			return nil, lang.Errorf("Opening %s would lose the changes that are not saved.", path).Try("Keep them first with: save FILE")
		}
		err = s.openFile(ctx, file, a)
	} else if err = file.Write(s.now().record()); err == nil {
		s.keeping.file = file
		a.Notes = []string{"Started the campaign " + path + "."}
	}
	if err != nil {
		return nil, err
	}
	// An undo from here would save some earlier game over the campaign.
	s.keeping.undo = campaign.History[turn]{}
	s.keeping.redo = campaign.History[turn]{}
	s.keeping.savesItself = true
	a.Notes[0] = a.Notes[0] + " Every change is saved as it is made."
	return a, nil
}

// WithRulingsOf returns the rules as a campaign plays them, without disturbing a game in progress.
// With nil rules it takes the campaign's. The notes say what in the campaign does not fit them.
func WithRulingsOf(ctx context.Context, path string, rules *Ruleset) (ruled *Ruleset, notes []string, err error) {
	file, err := campaign.Locate(path)
	if err != nil {
		return nil, nil, err
	}
	record, _, err := file.Read()
	if err != nil {
		return nil, nil, err
	}
	s := NewSession(rules, Options{})
	rules, err = s.rulesFor(record, file)
	if err != nil {
		return nil, nil, err
	}
	game, report, err := s.restore(ctx, record, rules)
	if err != nil {
		return nil, nil, err
	}
	ruled = new(*rules)
	ruled.rulings = game.State[:len(rules.rulings)]
	return ruled, report.Notes(), nil
}

// Close lets other programs use the campaign. It saves nothing.
func (s *Session) Close() error {
	if s.keeping.file == nil {
		return nil
	}
	return s.keeping.file.Release()
}

// releaseOthers leaves only the campaign in play locked.
func (s *Session) releaseOthers() {
	for _, file := range s.keeping.files {
		if file != s.keeping.file {
			_ = file.Release() // at worst it is held until the program ends
		}
	}
}

// locate gives the same File for every name of one path.
func (s *Session) locate(name string) (*campaign.File, error) {
	file, err := campaign.Locate(name)
	if err != nil {
		return nil, err
	}
	for _, known := range s.keeping.files {
		if known.Is(file) {
			return known, nil
		}
	}
	s.keeping.files = append(s.keeping.files, file)
	return file, nil
}

// named is the path that a command gives. There is no shell at the prompt to expand a ~.
func named(cmd *lang.Command) string {
	name := cmd.Rest.Unquoted()
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return name
}

func (m moment) record() campaign.Record {
	r := m.game.Record()
	r.Ruleset = m.rules.origin()
	r.Log = m.log
	return r
}

func (r *Ruleset) origin() campaign.Origin {
	origin := campaign.Origin{Name: r.Name(), Bundled: r.path == "" && rulesets.Has(r.Name()), File: r.path}
	if r.path != "" {
		if dir, err := campaign.RealPath(filepath.Dir(r.path)); err == nil { // as the campaign's folder is
			origin.File = filepath.Join(dir, filepath.Base(r.path))
		}
	}
	return origin
}

func (s *Session) save(cmd *lang.Command, a *answer.Answer) (err error) {
	file := s.keeping.file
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
	if s.keeping.savesItself && file != s.keeping.file {
		a.Notes = []string{"Saved a copy as " + file.Name + ". Changes still go to " + s.keeping.file.Name + "."}
	} else {
		s.keeping.file = file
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
	if s.keeping.savesItself {
		a.Notes[0] += " Every change is saved there now."
	}
	if wasUnsaved && before.isUnsaved() {
		a.Notes = append(a.Notes, "The game before this was not saved. `undo` brings it back.")
	} else if wasUnsaved {
		a.Notes = append(a.Notes, "The game before this is saved in "+before.file.Name+".")
	}
	return nil
}

// rulesFor returns the rules that are loaded, or else the campaign's own.
func (s *Session) rulesFor(record campaign.Record, file *campaign.File) (*Ruleset, error) {
	if s.rules.Name() != "" || record.Ruleset.Name == "" {
		return s.rules, nil
	}
	rules, err := loadOrigin(record.Ruleset)
	if err != nil {
		errs := lang.ErrorsOf(err)
		const whose = "That is the ruleset of %s. To use another, load it first and then open the campaign."
		errs[0].Note(lang.Span{}, whose, file.Name)
		return nil, errs
	}
	return rules, nil
}

func (s *Session) openFile(ctx context.Context, file *campaign.File, a *answer.Answer) error {
	if err := file.Claim(); err != nil {
		return err
	}
	record, accept, err := file.Read()
	if err != nil {
		return err
	}
	theirs := record.Ruleset
	rules, err := s.rulesFor(record, file)
	if err != nil {
		return err
	}
	game, report, err := s.restore(ctx, record, rules)
	if err != nil {
		return err
	}
	opened := "Opened " + file.Name
	if rules.Name() != "" {
		opened += ", playing " + rules.Name()
	}
	if party := game.Party(); len(party) > 0 {
		opened += " with " + campaign.Few(party)
	}
	a.Notes = []string{opened + "."}
	if ours := rules.origin(); theirs.Name != "" && (ours.Bundled != theirs.Bundled || ours.File != theirs.File || ours.File == "" && ours.Name != theirs.Name) {
		a.Notes = append(a.Notes, "It was last played under "+describeOrigin(theirs, file)+", but "+describeOrigin(ours, file)+" is loaded, so that is used.")
	}
	a.Notes = append(a.Notes, report.Notes()...)
	if report.Changed {
		record.Log = record.Log.With(campaign.Tell(a))
	}
	if err := s.advance(moment{game, rules, record.Log, file}, a.Typed, true); err != nil {
		return err
	}
	accept()
	file.Saved = record.Log
	s.last = lastAnswer{}
	return nil
}

// describeOrigin names a ruleset as seen from a campaign, since the log may be passed on.
func describeOrigin(origin campaign.Origin, from *campaign.File) string {
	return cmp.Or(origin.FileFrom(filepath.Dir(from.Path)), origin.Name)
}
