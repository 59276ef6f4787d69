// Package campaign holds a game in progress: its characters, its history and its save file.
package campaign

import (
	"maps"
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/stdlib/value"
)

// A Game is all that can change in play, at one moment. Nothing in it is ever
// changed in place: a command makes a new Game, sharing what it left alone.
type Game struct {
	Rules *check.Ruleset
	// State has a value for each slot, as check.Ruleset lays them out. Those of
	// the world and of a stand-in are nil until something needs them.
	State      []value.Value
	Characters []*value.Character // the named ones, oldest first
	Current    *value.Character   // nil for the stand-in
	// Chosen has the fields of stand-ins that were set by hand. Fresh stand-ins get them too.
	Chosen map[*check.Field]value.Value

	// played has the first slot of each ruling, world and stand-in that play has
	// touched. The others are not saved, so they follow the rules' defaults.
	played map[int]bool
	spare  *spare // nil unless the game was restored from a Record
}

// Character returns the named character with this name, or nil.
func (g Game) Character(name string) *value.Character {
	for _, who := range g.Characters {
		if value.Fold(who.Name) == value.Fold(name) {
			return who
		}
	}
	return nil
}

// Field says what a slot holds. The owner is nil for a ruling or the world's field.
func (g Game) Field(slot int) (owner *value.Character, field *check.Field) {
	r := g.Rules
	if slot < len(r.Rulings) {
		return nil, r.Rulings[slot]
	}
	if i := slot - len(r.Rulings); i < len(r.World.Fields) {
		return nil, r.World.Fields[i]
	}
	for _, k := range r.Kinds {
		if i := slot - k.StandIn.Slot(0); i >= 0 && i < len(k.Fields) {
			return k.StandIn, k.Fields[i]
		}
	}
	for _, who := range g.Characters {
		if i, fields := slot-who.Slot(0), r.Kind(who.Kind).Fields; i >= 0 && i < len(fields) {
			return who, fields[i]
		}
	}
	return nil, nil
}

// After returns the game with a note of what has now been played, given the
// game before a command and the names of those who acted in it.
func (g Game) After(before Game, actors []string) Game {
	mark := func(first, count int, anyway bool) {
		if count == 0 || g.played[first] || g.State[first] == nil {
			return
		}
		if anyway || !slices.EqualFunc(g.State[first:][:count], before.State[first:][:count], value.Same) {
			played := map[int]bool{first: true}
			maps.Copy(played, g.played)
			g.played = played
		}
	}
	for _, f := range g.Rules.Rulings {
		mark(f.Slot, 1, false)
	}
	mark(len(g.Rules.Rulings), len(g.Rules.World.Fields), true)
	for _, k := range g.Rules.Kinds {
		mark(k.StandIn.Slot(0), len(k.Fields), slices.Contains(actors, k.StandIn.Name))
	}
	return g
}
