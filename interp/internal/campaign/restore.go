package campaign

import (
	"context"
	"slices"
	"strconv"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/stdlib/value"
)

// A Referee works out the formulas that Restore needs.
type Referee struct {
	// Results plays a plan.
	Results func(*check.Plan, Game) ([]value.Value, error)
	// Complete gives defaults to the empty fields of the world and of some characters.
	Complete func(Game, ...*value.Character) (Game, error)
}

// Restore lays a Record out under the rules of a fresh game. Whatever they do
// not know or allow is kept aside in the Game, and is part of its next Record.
func (r Record) Restore(ctx context.Context, fresh Game, referee Referee) (Game, Report, error) {
	// Others may refer to someone who proves unable to play, so then it starts again without them.
	unable := map[string]string{}
	for {
		s := &restorer{
			ctx: ctx, referee: referee, game: fresh, unable: unable,
			named: map[string]*value.Character{}, wanted: map[*check.Kind]bool{},
			rows: map[*value.Table]map[string]*value.Row{}, bounds: map[*check.Field][]value.Value{},
		}
		known := len(unable)
		s.game.State = slices.Clone(fresh.State)
		s.game.Chosen = map[*check.Field]value.Value{}
		s.game.played = map[int]bool{}
		s.game.spare = &spare{}
		if err := s.restore(r); err != nil || len(unable) == known {
			return s.game, s.report, err
		}
	}
}

type restorer struct {
	ctx     context.Context
	referee Referee
	game    Game
	report  Report
	unable  map[string]string // why, by place in the Record or by stand-in kind
	named   map[string]*value.Character
	wanted  map[*check.Kind]bool // stand-ins that some value refers to
	rows    map[*value.Table]map[string]*value.Row
	bounds  map[*check.Field][]value.Value
	owners  []*owner
	gaps    []gap
}

// An owner is whoever a sheet belongs to, while it is being restored.
type owner struct {
	name     string           // for notes
	identity string           // in unable
	who      *value.Character // nil for the rulings and the world
	aside    []aside
	// replaced has the asides whose Instead is whatever the field comes to hold.
	replaced []int
	home     *[]aside
	holds    func(field string) value.Value
}

func (s *restorer) restore(r Record) error {
	rules, kept := s.game.Rules, s.game.spare
	party := s.seat(r)
	s.optional(&owner{name: "The rulings", home: &kept.rulings}, r.rulings, rules.Rulings, func(f *check.Field, v value.Value) {
		s.game.State[f.Slot] = v
		s.game.played[f.Slot] = true
	})
	if !r.world.isEmpty() {
		s.required(&owner{name: "The world", home: &kept.world}, r.world, rules.World)
	}
	for i, who := range party {
		if who != nil {
			c := r.characters[i]
			s.required(&owner{name: who.Name, identity: strconv.Itoa(i), who: who, home: &kept.characters[i].Aside}, c.sheet, rules.Kind(who.Kind))
		}
		if err := s.ctx.Err(); err != nil {
			return err
		}
	}
	s.standIns(r.standIns)
	if err := s.fillGaps(); err != nil {
		return err
	}
	for _, o := range s.owners {
		s.noteReplacements(o)
		*o.home = o.aside
	}
	return s.ctx.Err()
}

// seat gives slots to each character who can play, and returns nil for the others.
func (s *restorer) seat(r Record) []*value.Character {
	party, kept := make([]*value.Character, len(r.characters)), s.game.spare
	kept.characters = slices.Clone(r.characters)
	for i, c := range slices.Backward(r.characters) { // of two with one name, the newer plays
		k, why := s.game.Rules.Kind(c.Kind), s.unable[strconv.Itoa(i)]
		if k == nil {
			why = "these rules have no kind called " + value.Clip(c.Kind, 30) + "."
		} else if s.named[value.Fold(c.Name)] != nil {
			why = "a newer character has the same name."
		}
		kept.characters[i].Waiting = why != ""
		if why != "" {
			s.report.add(c.Name, !c.Waiting, "kept aside, as "+why)
			continue
		}
		if c.Waiting {
			s.report.add(c.Name, true, "back in play.")
		}
		party[i] = &value.Character{Name: c.Name, Kind: k.Name}
		kept.characters[i].Fields = nil
		s.named[value.Fold(c.Name)] = party[i]
	}
	for _, who := range party {
		if who != nil {
			*who = *value.NewCharacter(who.Name, who.Kind, len(s.game.State))
			s.game.Characters = append(s.game.Characters, who)
			s.game.State = append(s.game.State, make([]value.Value, s.game.Rules.Kind(who.Kind).Slots())...)
		}
	}
	s.game.Current = s.named[value.Fold(r.current)]
	if s.game.Current == nil {
		kept.current = r.current
	}
	return party
}

func (s *restorer) standIns(list []standIn) {
	kept, kinds := s.game.spare, s.game.Rules.Kinds
	kept.standIns = slices.Clone(list)
	for _, k := range kinds {
		if findStandIn(kept.standIns, k) < 0 {
			kept.standIns = append(kept.standIns, standIn{Kind: k.Name})
		}
	}
	var unmade []*standIn
	for i := range kept.standIns {
		own := &kept.standIns[i]
		k, name := s.game.Rules.Kind(own.Kind), "The stand-in "+value.Clip(own.Kind, 30)
		if k == nil {
			s.report.add(name, false, "kept aside, as these rules have no such kind.")
			continue
		}
		s.optional(&owner{name: name, home: &own.Chosen.Aside}, own.Chosen, k.Fields, func(f *check.Field, v value.Value) { s.game.Chosen[f] = v })
		own.Chosen.Fields = nil
		if s.unable[k.Name] != "" {
			s.report.add(name, false, "kept aside, as "+s.unable[k.Name])
		} else {
			unmade = append(unmade, own)
		}
	}
	// One that has not played is left to be made later, unless someone refers to it.
	for {
		i := slices.IndexFunc(unmade, func(own *standIn) bool { return !own.Played.isEmpty() || s.wanted[s.game.Rules.Kind(own.Kind)] })
		if i < 0 {
			return
		}
		own, k := unmade[i], s.game.Rules.Kind(unmade[i].Kind)
		unmade = slices.Delete(unmade, i, i+1)
		if own.Played.isEmpty() {
			for _, f := range k.Fields {
				own.Played.Fields = append(own.Played.Fields, entry{f.Name, s.game.store(s.game.Chosen[f])})
			}
		}
		s.required(&owner{name: "The stand-in " + k.Name, identity: k.Name, who: k.StandIn, home: &own.Played.Aside}, own.Played, k)
		own.Played.Fields = nil
	}
}

// required restores a sheet on which every field must have a value.
func (s *restorer) required(o *owner, sh sheet, k *check.Kind) {
	base := 0
	if o.who != nil {
		base = o.who.Slot(0)
	}
	if len(k.Fields) > 0 && (o.who == nil || o.who == k.StandIn) {
		s.game.played[base+k.Fields[0].Slot] = true
	}
	o.holds = func(field string) value.Value {
		if f := k.Field(field); f != nil {
			return s.game.State[base+f.Slot]
		}
		return nil
	}
	s.sort(o, sh, k.Fields, func(f *check.Field, p place) {
		v, rows := s.settle(o, f, p)
		if v == nil {
			// Until its turn comes it is none, which is an error to use, where nil would be a crash.
			v = value.None
			s.gaps = append(s.gaps, gap{o, f, base + f.Slot, rows})
		}
		s.game.State[base+f.Slot] = v
	})
}

// optional restores a sheet that has only what was set by hand.
func (s *restorer) optional(o *owner, sh sheet, fields []*check.Field, set func(*check.Field, value.Value)) {
	o.holds = func(string) value.Value { return nil }
	s.sort(o, sh, fields, func(f *check.Field, p place) {
		v, rows := s.settle(o, f, p)
		if v != nil {
			set(f, v)
		} else if rows != nil { // there is no default to take the missing rows from
			partial := stored{sort: isPer, of: f.Type.Table.Name}
			for i, v := range rows {
				if v != nil {
					partial.rows = append(partial.rows, entry{f.Type.Table.Rows[i].Name, s.game.store(v)})
				}
			}
			o.aside = append(o.aside, aside{Field: f.Name, Value: partial})
		}
	})
}

func (s *restorer) noteReplacements(o *owner) {
	for _, i := range o.replaced {
		a := &o.aside[i]
		v := o.holds(a.Field)
		if list, ok := v.(*value.List); a.Row != "" {
			v = nil
			if ok && list.Per != nil && s.row(list.Per, a.Row) != nil {
				v = list.Items[s.row(list.Per, a.Row).Index]
			}
		}
		a.Instead = s.game.store(v)
	}
}
