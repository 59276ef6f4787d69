package interp

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
	"github.com/houserule/houserule/stdlib/value"
)

// A subject is one of the things that a question sets side by side: a ruleset, with some cells
// changed, and one of its plans. Each is checked and answered by itself, and comparing.go joins the answers.
type subject struct {
	rules *Ruleset
	game  campaign.Game
	cmd   *lang.Command
	with  []value.Value // for each of the comparison's sweeps
	plan  *check.Plan
}

// A comparison has a subject for each combination of its sweeps, the last varying fastest.
type comparison struct {
	subjects []subject
	sweeps   []answer.Sweep
	settings []answer.Named // what has only one value
	notes    []string
}

// vary replaces each subject by one for each value of a sweep. One that is not swept has just one.
func (c *comparison) vary(sweep answer.Sweep, isSwept bool, change func(s *subject, i int) error) error {
	if len(c.subjects)*len(sweep.Values) > check.MaxAlternatives {
		return c.subjects[0].cmd.Span.Errorf("This is past the limit of 1,000 plans and cells in one comparison.").
			Try("Try fewer values, or fewer things at once.")
	}
	if isSwept {
		c.sweeps = append(c.sweeps, sweep)
	} else {
		c.settings = append(c.settings, answer.Named{Name: sweep.Name, Value: sweep.Values[0]})
	}
	var varied []subject
	for _, original := range c.subjects {
		for i, v := range sweep.Values {
			s := original
			s.cmd = new(*s.cmd)
			if isSwept {
				s.with = append(slices.Clip(s.with), v)
			}
			if err := change(&s, i); err != nil {
				return err
			}
			varied = append(varied, s)
		}
	}
	c.subjects = varied
	return nil
}

// comparisonOf checks a command against the game, once for each thing that it compares.
func (s *Session) comparisonOf(ctx context.Context, cmd *lang.Command) (*comparison, error) {
	c := &comparison{subjects: []subject{{rules: s.rules, game: s.game, cmd: cmd}}}
	for _, stage := range []func(context.Context, *comparison) error{s.varyRulesets, s.varyCells, varyRivals} {
		if err := stage(ctx, c); err != nil {
			return nil, err
		}
	}
	for i := range c.subjects {
		one := &c.subjects[i]
		plan, err := one.rules.checked.Command(one.cmd, s.stage(one.game))
		switch {
		case err == nil:
		case len(c.sweeps) > 0 && c.sweeps[0].Name == answer.OfRulesets:
			return nil, lang.ErrorsOf(err)[0].Note(lang.Span{}, "That is in %s.", one.rules.Name())
		case cmd.Plans != nil && lang.ErrorsOf(err)[0].Span.End < spanOf(cmd.Plans[0]).Start:
			return nil, lang.ErrorsOf(err)[0].Note(lang.Span{}, "That is after %s.", spanOf(one.cmd.Steps).Text())
		default:
			return nil, err
		}
		one.plan = plan
	}
	// A setting may belong to just some of the subjects, but must mean something in one.
	for _, one := range c.subjects {
		for _, unknown := range one.plan.Unknown {
			knows := func(other subject) bool {
				isWritten := other.cmd.Plans == nil || unknown.Span.Start > spanOf(cmd.Plans[len(cmd.Plans)-1]).End
				return (isWritten || other.cmd.Steps[0] == one.cmd.Steps[0]) &&
					!slices.ContainsFunc(other.plan.Unknown, func(e *lang.Error) bool { return e.Span == unknown.Span })
			}
			if !slices.ContainsFunc(c.subjects, knows) {
				return nil, unknown
			}
		}
	}
	if len(c.subjects) > 1 && cmd.Rivals == nil {
		shareResults(c.subjects)
	}
	return c, nil
}

func spanOf(steps []*lang.Step) lang.Span { return steps[0].Span.To(steps[len(steps)-1].Span) }

// varyRulesets gives each ruleset that a question names a fresh game.
func (s *Session) varyRulesets(_ context.Context, c *comparison) error {
	const most = 20
	cmd := c.subjects[0].cmd
	names := lang.RulesetSetting(cmd.Span)
	if names == nil || commands[cmd.Verb].takes != lang.TakesQuestion {
		return nil
	} else if len(names) > most {
		return names[most].Span.Errorf("This is past the limit of 20 rulesets in one comparison.")
	}
	var all []*Ruleset
	sweep := answer.Sweep{Name: answer.OfRulesets}
	for _, name := range names {
		rules, err := s.compared(name)
		if err != nil {
			return err
		}
		all = append(all, rules)
		sweep.Values = append(sweep.Values, value.NewText(rules.Name()))
	}
	return c.vary(sweep, len(names) > 1, func(one *subject, i int) (err error) {
		one.rules = all[i]
		one.game = all[i].newGame()
		if all[i] == s.rules {
			copy(one.game.State, s.game.State[:len(s.rules.rulings)])
		}
		one.cmd, err = lang.ParseCommand(one.cmd.Span, verbs, check.Vocabulary{Ruleset: all[i].checked})
		return err
	})
}

// varyCells carries the game over to the rules as each setting of a cell would have them.
func (s *Session) varyCells(ctx context.Context, c *comparison) error {
	cellsOf := func(one *subject) ([]check.CellSetting, error) {
		return one.rules.checked.CellSettings(one.cmd, s.stage(one.game))
	}
	cells, err := cellsOf(&c.subjects[0])
	if err != nil {
		return err
	}
	for _, cell := range cells {
		if cell.Note != "" {
			c.notes = append(c.notes, cell.Note)
		}
		sweep := answer.Sweep{Name: cell.Name, Values: lang.Each(cell.Values, check.Written)}
		err := c.vary(sweep, cell.IsSwept, func(one *subject, i int) error {
			own, err := cellsOf(one)
			if err != nil {
				return err
			} else if len(own) == 0 || own[0].Arg.Span != cell.Arg.Span {
				return cell.Arg.Span.Errorf("%s has no such cell.", one.rules.Name())
			}
			altered := *one.rules
			altered.checked, err = one.rules.checked.With(own[0], own[0].Values[i])
			if err != nil {
				return err
			}
			one.rules = &altered
			one.cmd.Drop(own[0].Arg)
			one.game, _, err = one.game.Record().Migrate(ctx, altered.newGame(), s.referee(ctx))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// varyRivals takes each side of a `vs` in turn.
func varyRivals(_ context.Context, c *comparison) (err error) {
	cmd := c.subjects[0].cmd
	label := func(at lang.Span) value.Value { return value.NewText(strings.Join(strings.Fields(at.Text()), " ")) }
	if cmd.Rivals != nil {
		labels := lang.Each(cmd.Rivals, func(e *lang.Expr) value.Value { return label(e.Span) })
		err = c.vary(answer.Sweep{Name: answer.OfFormulas, Values: labels}, true, func(one *subject, i int) error {
			one.cmd.Exprs = one.cmd.Rivals[i : i+1]
			return nil
		})
	}
	if cmd.Plans == nil || err != nil {
		return err
	}
	labels := lang.Each(cmd.Plans, func(steps []*lang.Step) value.Value { return label(spanOf(steps)) })
	return c.vary(answer.Sweep{Name: answer.OfSteps, Values: labels}, true, func(one *subject, i int) error {
		one.cmd.Steps = one.cmd.Plans[i]
		return nil
	})
}

// shareResults keeps, of the results that the steps give, those that every subject has.
func shareResults(subjects []subject) {
	shared := subjects[0].plan.Results
	find := func(results []check.Result, r check.Result) int {
		return slices.IndexFunc(results, func(other check.Result) bool { return strings.EqualFold(other.Text, r.Text) })
	}
	for _, other := range subjects[1:] {
		shared = slices.DeleteFunc(slices.Clone(shared), func(r check.Result) bool { return find(other.plan.Results, r) < 0 })
	}
	for _, subject := range subjects {
		own := subject.plan.Results
		subject.plan.Results = nil
		for _, r := range shared {
			subject.plan.Results = append(subject.plan.Results, own[find(own, r)])
		}
		if subject.plan.Results == nil {
			subject.plan.Results = []check.Result{check.NoResult(own[0])}
		}
	}
}

// compared finds a ruleset that a question names.
func (s *Session) compared(name lang.Name) (*Ruleset, error) {
	path := name.Key
	switch beside := filepath.Join(filepath.Dir(s.rules.path), path); {
	case value.Fold(path) == value.Fold(s.rules.Name()):
		return s.rules, nil
	case s.storage() == nil && !rulesets.Has(path):
		return nil, name.Span.Errorf("Only this ruleset and the bundled ones can be compared here, and %s is neither.", path).
			Try("%s", bundledHint(path))
	case s.storage() != nil && s.rules.path != "" && Find(s.storage(), beside+lang.Ending) != "": // as for extends
		path = beside + lang.Ending
	}
	rules, err := LoadFS(s.storage(), path)
	if errs := lang.ErrorsOf(err); len(errs) == 1 && errs[0].Span.Source == nil {
		errs[0].Span = name.Span
	}
	return rules, err
}
