package render_test

import (
	"testing"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/render"
	"github.com/houserule/houserule/stdlib/value"
)

var cast = answer.Act{
	Actor: "Mira", Action: "cast", Title: "cast Fireball", Said: []string{"Boom."},
	Workings: []answer.Working{{Name: "works", Filled: "37 <= 95%", Value: value.Yes}},
	Results:  []answer.Named{{Name: "works", Value: value.Yes}, named("cost", 3), named("drain", 0)},
	Rolls:    []answer.Rolled{{Dice: "d100", Faces: []int64{37}}},
	Changes:  []answer.Change{{Owner: "Mira", Field: "points", From: value.Int(12), To: value.Int(9)}},
}

func TestACast(t *testing.T) {
	print := of(&answer.Answer{Command: "cast", Actor: "Mira", Play: &answer.Play{Acts: []answer.Act{cast}}, Rulings: []answer.Named{named("fumble", 1)}})
	wantLines(t, print.as(t, render.Text),
		"cast Fireball", "works 37 <= 95% → yes", "works yes · cost 3", "Boom.", "points 12 → 9", "rolled d100: 37", "as Mira · rulings: fumble=1")
	wantText(t, print.as(t, render.JSON), `{"command":"cast","actor":"Mira","rulings":{"fumble":1},"results":{"works":true,"cost":3,"drain":0},`+
		`"said":["Boom."],"rolls":[{"dice":"d100","faces":[37]}],"changes":[{"owner":"Mira","field":"points","from":12,"to":9}]}`+"\n")
}

func TestSeveralActs(t *testing.T) {
	play := &answer.Play{Acts: []answer.Act{cast, {Actor: "Bram", Title: "cast Web", Refused: "Too tired."}}, Skipped: 5, Totals: []answer.Named{named("cost", 18)}}
	print := of(&answer.Answer{Command: "cast", Actor: "Mira", Play: play})
	wantLines(t, print.as(t, render.Text),
		"1. Mira cast Fireball · works yes · cost 3", "… and 5 more, and last:", "7. Bram cast Web · refused: Too tired.", "In all: cost 18")
	wantLines(t, print.as(t, render.CSV), "step,actor,action,refused,rolls,said,changes,works,cost,drain", "7,Bram,cast Web,Too tired.,,,,,,")
}

func TestChangesToLists(t *testing.T) {
	list := func(texts ...string) value.Value { return value.NewList(textValues(texts...)) }
	spells := &value.Table{Rows: []*value.Row{{Name: "Web"}, {Name: "Light"}}}
	changes := []answer.Change{
		{Owner: "Mira", Field: "known", From: list("Web", "Web", "Light"), To: list("Web", "Light", "Sleep")},
		{Owner: "Mira", Field: "slots", From: value.NewList(wholes(1, 2)), To: value.NewList(wholes(2, 3))},
		{Owner: "world", Field: "uses", From: value.NewPer(spells, wholes(0, 1)), To: value.NewPer(spells, []value.Value{value.Int(0), value.Int(4)})},
	}
	wantLines(t, of(&answer.Answer{Changes: changes}).as(t, render.Text),
		"Mira.known gains Sleep; loses Web", "Mira.slots [1, 2] → [2, 3]", "world.uses Light: 1 → 4")
}

func TestAPartyIsATable(t *testing.T) {
	mira := answer.Sheet{Name: "Mira", Kind: "caster", Current: true, Fields: []answer.Named{named("level", 5), named("con", 9)}}
	bram := answer.Sheet{Name: "Bram", Kind: "caster", Fields: []answer.Named{named("level", 2), named("con", 14)}}
	bram.Derived = []answer.Named{{Name: "dead", Value: value.Yes}, {Name: "asleep", Value: value.No}}
	wantLines(t, of(&answer.Answer{Sheets: []answer.Sheet{mira}}).as(t, render.Text), "Mira, caster", "level 5", "con 9")
	wantLines(t, of(&answer.Answer{Sheets: []answer.Sheet{mira, bram}}).as(t, render.Text), "caster level con", "Mira (acting) 5 9", "Bram (dead) 2 14")
}
