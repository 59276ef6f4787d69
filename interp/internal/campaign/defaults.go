package campaign

import (
	"cmp"
	"maps"
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// A gap is a field that needs its default, for all of it or for some rows.
type gap struct {
	owner *owner
	field *check.Field
	rows  []value.Value // nil where the default is needed
}

func (g gap) slot() int { return g.owner.who.Slot(g.field.Slot) }

// fillGaps works defaults out a field at a time, as a later one may read an
// earlier: the world's, then everyone's first, and so on.
func (s *migration) fillGaps() error {
	byField := map[*check.Field][]gap{}
	for _, g := range s.gaps {
		byField[g.field] = append(byField[g.field], g)
	}
	turn := func(f *check.Field) []int {
		if f.Kind == nil {
			return []int{-1, f.Slot}
		}
		return []int{f.Slot, slices.Index(s.game.Rules.Kinds, f.Kind)}
	}
	inTurn := func(a, b *check.Field) int { return slices.Compare(turn(a), turn(b)) }
	for _, f := range slices.SortedFunc(maps.Keys(byField), inTurn) {
		gaps := slices.DeleteFunc(byField[f], func(g gap) bool { return s.unable[g.owner.identity] != "" })
		if err := s.fillField(gaps); err != nil {
			return err
		}
	}
	return nil
}

// fillField fills one field for several owners. If that fails, it finds out for whom by bisection.
func (s *migration) fillField(gaps []gap) error {
	if len(gaps) == 0 {
		return nil
	}
	trial := s.game
	trial.State = slices.Clone(trial.State)
	var owners []*value.Character
	for _, g := range gaps {
		trial.State[g.slot()] = nil
		if g.owner.who != nil {
			owners = append(owners, g.owner.who)
		}
	}
	game, err := s.referee.Complete(trial, owners...)
	half := len(gaps) / 2
	switch g := gaps[0]; {
	case err == nil:
		s.game = game
		for _, g := range gaps {
			s.fill(g)
		}
	case s.ctx.Err() != nil || owners == nil:
		return cmp.Or(s.ctx.Err(), err)
	case half > 0:
		return cmp.Or(s.fillField(gaps[:half]), s.fillField(gaps[half:]))
	case g.field.Default == nil:
		s.unable[g.owner.identity] = g.field.Name + " needs a default in the ruleset. Give it one, then reload."
	default:
		s.unable[g.owner.identity] = "the default of " + g.field.Name + " fails: " + lang.ErrorsOf(err)[0].Message
	}
	return nil
}

func (s *migration) fill(g gap) {
	tell := func(name string, v value.Value) {
		s.report.add(g.owner.name, true, name+" starts at its default, "+value.Quote(v)+".")
	}
	v := s.game.State[g.slot()]
	if g.rows == nil {
		tell(g.field.Name, v)
		return
	}
	defaults := v.(*value.List)
	for i, row := range defaults.Per.Rows {
		if g.rows[i] == nil {
			g.rows[i] = defaults.Items[i]
			tell(g.field.Name+"["+row.Name+"]", g.rows[i])
		}
	}
	s.game.State[g.slot()] = value.NewPer(defaults.Per, g.rows)
}
