package campaign_test

import (
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/houserule/houserule/interp"
)

func TestUndoAndRedoCoverEveryChange(t *testing.T) {
	inFolder(t)
	s := sit(t, keepRules)
	s.fails("undo", "nothing to undo")
	commands := []string{
		"set level = 4", "dig", "new hero Mira", "new hero Bram", "as Mira", "dig 3 times", `set mode = "harsh"`,
		`set pack = ["Rope", "Pick"]`, `set pack = ["Rope", "Lamp", "Pick"]`, `set title = "None"`, `set wear["Lamp"] = 2`,
		"reload", "load spell-points", "new caster Ulf", "open version1.json", "as default",
	}
	var seen []string
	for _, command := range commands {
		seen = append(seen, s.state()+s.story())
		s.do(command)
	}
	seen = append(seen, s.state()+s.story())
	for range 2 {
		for i, command := range slices.Backward(commands) {
			s.notes("undo", "Undone: "+command)
			equal(t, s.state()+s.story(), seen[i])
		}
		s.fails("undo", "nothing to undo")
		for i, command := range commands {
			s.notes("redo", "Redone: "+command)
			equal(t, s.state()+s.story(), seen[i+1])
		}
		s.fails("redo", "nothing to redo")
	}
}

func TestUndoSaysWhatItPutBackAndForgetsTheLastAction(t *testing.T) {
	inFolder(t)
	s := sit(t, keepRules)
	changes := s.do("new hero Mira; dice 4; dig; undo").Changes
	equal(t, len(changes), 2)
	equal(t, changes[1].Field+" "+changes[1].From.String()+" "+changes[1].To.String(), "gold 4 0")
	s.fails("why", "nothing to explain")
	s.do("set level = 2")
	s.fails("redo", "nothing to redo")
}

func TestRefusalsAndLooksAreNotChanges(t *testing.T) {
	inFolder(t)
	s := sit(t, keepRules)
	s.do("show; try dig; odds dig; roll level")
	equal(t, s.Unsaved(), false)
	s.notes("new hero Mira; set hp = 0; dig; try dig; undo", "set hp = 0")
}

func TestTheLogTellsTheStory(t *testing.T) {
	inFolder(t)
	s := sit(t, keepRules)
	equal(t, s.do("log").Page[0].Text, "Nothing has happened yet.")
	s.do(`new hero Mira level=3; dice 4 2 6; dig; dig 2 times; set pack += ["Rope"]; set wear["Pick"] = 2; set lucky = yes`)
	contains(t, s.story(), "Mira joins, a new hero: level 3,",
		"Mira: dig. Rolled d6 (4). Result: found 4. “Mira digs.” Mira's gold 0 → 4; The world's day 1 → 2.",
		"In all: found 8.", "Mira's pack gains [Rope]", "Mira's wear[Pick] 0 → 2")
	s.notes("log 1", "The last 1 of 6 entries")
	page := s.do("log 1").Page[0]
	equal(t, slices.Equal(page.Items, []string{"Set by hand: The ruling lucky no → yes."}), true)
	s.fails("log lots", "log 20")
}

func TestHistoryGrowsOnlyWithWhatChanges(t *testing.T) {
	rules, err := interp.Parse("notes.rules", "world\n has marks = [] of number\n has words = \"\"\naction mark\n rule marking\n  set marks += [1, 2, 3, 4]\n  set words = \"{words} and so on and on and on and on and on\"")
	must(t, err)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // what earlier tests left in a sync.Pool outlives one collection
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	s := table{t, interp.NewSession(rules, interp.Options{})}
	var growth [2]int64
	for i := range growth {
		before := heap()
		for range 400 {
			s.do("mark")
		}
		growth[i] = heap() - before
	}
	// Whole copies would make the second stretch cost three times the first.
	if growth[1] > 2*growth[0] {
		t.Errorf("400 changes took %d bytes, and the next 400 took %d", growth[0], growth[1])
	}
	s.do("undo; undo")
	s.has("len(marks)", "3192")
}

func TestWithoutFilesNothingTouchesOne(t *testing.T) {
	t.Chdir(t.TempDir())
	rules, err := interp.Load("spell-points")
	must(t, err)
	s := table{t, interp.NewSession(rules, interp.Options{})}
	s.do("new caster Mira; undo; redo; log")
	for _, command := range []string{"save a.json", "open a.json", "load risky-magic", "reload"} {
		s.fails(command, "may not touch files")
	}
	_, useErr := s.UseCampaign(t.Context(), "a.json")
	_, recoverErr := s.Recover(".")
	files, err := os.ReadDir(".")
	must(t, err)
	if useErr == nil || recoverErr == nil || len(files) > 0 {
		t.Errorf("errors %v and %v, and files %v", useErr, recoverErr, files)
	}
}
