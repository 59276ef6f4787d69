package campaign_test

import (
	"strings"
	"testing"
)

const party = `new hero Bram; new hero Mira level=25 title="Dame" held=lamp; set friend = Bram; set pack = ["Rope", "Lamp", "Pick", "Lamp"]; ` +
	`set wear["Lamp"] = 3; set wear["Pick"] = 8; set marks["Lamp"] = [1]; set mode = "harsh"; set day = 9`

func TestWhatEditedRulesRefuseSurvivesASaveAndComesBack(t *testing.T) {
	for name, c := range map[string]struct {
		edit []string
		note string
		has  []string
	}{
		"new field":      {[]string{"action dig", " has luck = level + sum(wear)\naction dig"}, "Mira: luck starts at its default, 36.", []string{"luck", "36", "Bram.luck", "1"}},
		"lost field":     {[]string{`has title = "none"`, ""}, `Mira: title = "Dame" is kept aside`, []string{"level", "25"}},
		"narrower range": {[]string{"1..30", "1..20"}, "level = 25 is kept aside", []string{"level", "1"}},
		"worked-out end": {[]string{"1..30", "1..top(2)", "action dig", "value top(n) = sum(map(1..n, it * 5))\naction dig"}, "level = 25 is kept aside", []string{"level", "1"}},
		"other sort":     {[]string{`title = "none"`, "title = 5%"}, "is kept aside", []string{"title", "5%"}},
		"lost row":       {[]string{"| Lamp   | 1      |\n", ""}, "Lamp is kept aside from pack", []string{"pack", "[Rope, Pick]", "held", "Rope", "wear", "[Rope: 0, Pick: 8]"}},
		"new row":        {[]string{"| Lamp ", "| Axe | 5 |\n| Lamp "}, "Bram and Mira: wear[Axe] starts", []string{"wear", "[Rope: 0, Axe: 0, Lamp: 3, Pick: 8]"}},
		"one entry":      {[]string{"0..9", "0..5"}, "wear[Pick] = 8 is kept aside", []string{"wear", "[Rope: 0, Lamp: 3, Pick: 0]"}},
		"not by row":     {[]string{"0..9 per tools", "0..9"}, "is kept aside", []string{"wear", "0"}},
		"now by row":     {[]string{"1..30", "1..30 per tools"}, "level = 25 is kept aside", []string{`level["Rope"]`, "1"}},
		"lost choice":    {[]string{`"harsh"]`, `"grim"]`}, `The rulings: mode = "harsh" is kept aside`, []string{"mode", "plain"}},
		"lost ruling":    {[]string{"ruling mode", "ruling mood"}, "do not have it", []string{"mood", "plain"}},
		"world":          {[]string{"has day = 1 in 1..", "has day = 1 in 1..7\n has moon = day + 1"}, "The world: day = 9", []string{"moon", "2"}},
		"no default":     {[]string{"action dig", " has luck in 1..6\naction dig"}, "luck needs a default", []string{"day", "9"}},
		"bad default":    {[]string{"action dig", " has luck = 1 / (level - 1)\naction dig"}, "Bram: kept aside, as the default of luck fails", []string{"friend", "none", "luck", "1/24"}},
		"lost kind":      {[]string{"kind hero", "kind elf", "in hero", "in elf", "by hero", "by elf"}, "Mira and Bram: kept aside", []string{"day", "9"}},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t)
			original, s := read(t, keepRules), sit(t, keepRules)
			s.do(party)
			before := s.state()
			edit(t, keepRules, c.edit...)
			s.notes("reload", c.note)
			s.has(c.has...)
			s.do("save a.json")
			must(t, s.Close())

			s = sit(t, "")
			s.do("open a.json; save b.json")
			s.has(c.has...)
			equal(t, read(t, "b.json"), read(t, "a.json"))
			must(t, s.Close())

			write(t, keepRules, original)
			s = sit(t, "")
			s.do("open b.json")
			equal(t, s.state(), before)
		})
	}
}

func TestPlayUnderEditedRulesIsNotOverwritten(t *testing.T) {
	inFolder(t)
	original, s := read(t, keepRules), sit(t, keepRules)
	s.do(party)
	edit(t, keepRules, "1..30", "1..20", "| Lamp   | 1      |\n", "")
	s.do(`reload; set level = 12; set pack += ["Rope"]; set wear["Rope"] = 1`)
	write(t, keepRules, original)
	s.notes("reload", "level has changed since it was 25", "Lamp is back in pack")
	s.has("level", "12", "pack", "[Rope, Lamp, Pick, Lamp, Rope]", "wear", "[Rope: 1, Lamp: 3, Pick: 8]")
	contains(t, s.story(), "level has changed since it was 25")
}

func TestARulingFollowsItsDefaultUnlessItWasSet(t *testing.T) {
	inFolder(t)
	s := sit(t, keepRules)
	s.do("new hero Mira; set lucky = yes; set lucky = no")
	edit(t, keepRules, `mode = "plain"`, `mode = "harsh"`, "lucky = no", "lucky = yes")
	s.do("reload")
	s.has("mode", "harsh", "lucky", "no")
}

func TestReloadOfABrokenFileKeepsTheOldRules(t *testing.T) {
	inFolder(t)
	s := sit(t, keepRules)
	s.do(party)
	rules := s.Ruleset()
	edit(t, keepRules, "gold += found", "gold += fuond")
	s.fails("reload", "keep.rules:", "fuond")
	equal(t, s.Ruleset(), rules)
	s.do("dice 2; dig")
	s.has("gold", "2")
	sit(t, "").fails("reload", "no ruleset")
	s.fails("load", "spell-points")
}

func TestOpeningUnderAVariantUsesItAndSaysSo(t *testing.T) {
	inFolder(t)
	s := sit(t, "spell-points")
	s.do("new caster Mira level=5 known=[fireball]; save a.json")
	must(t, s.Close())
	write(t, "mine.rules", "extends spell-points\nchange caster\n has scars = level * 2")
	s = sit(t, "mine.rules")
	s.notes("open a.json", "last played under spell-points", "mine.rules is loaded", "scars starts at its default, 10")
	s.do("save")
	contains(t, read(t, "a.json"), `"file": "mine.rules"`)
}

func TestAPartyPassesThroughEveryBundledRuleset(t *testing.T) {
	inFolder(t)
	s := sit(t, "spell-points")
	s.do("set level = 3; cast magic missile; new caster Mira level=5 int=16 known=[fireball]; cast fireball")
	before := s.state()
	for _, name := range []string{"risky-magic", "duel", "ley-lines", "usage-die", "hedge-magic", "magic-dice", "threshold-magic"} {
		s.do("load " + name + "; show; save a.json; open a.json")
	}
	s.do("load spell-points")
	equal(t, s.state(), before)
	equal(t, strings.Count(s.story(), "The rules are now"), 8)
}
