//go:build unix

package main

// A question is put to houserule, and to the Python function with the same name.
type question struct {
	name    string
	ruleset string // a bundled one, a file in files/, or none
	command string // any commands before the last ; set the scene
}

// A workload is a question with targets, in times faster than icepool.
type workload struct {
	question
	whole, inside float64
}

const day = "cast fireball 2 times then cast ice storm 2 times then cast teleport 2 times then sleep 8"

var sweep = question{"sweep", "risky-magic", `odds outcome == "normal" after cast with ` +
	"spell=[magic missile, web, fireball, ice storm, teleport, disintegrate] level=0..20 int=3..18 ritual=[no, yes]"}

// The peers of these are in files/workloads.py.
var workloads = []workload{
	{question{"one", "risky-magic", "odds damage after cast fireball with level=5 int=16"}, 4, 10},
	{sweep, 8, 10},
	{question{"chain", "spell-points", "odds total(damage) after cast magic missile at=3 until refused with raising=free max_points=600"}, 10, 10},
	{question{"month", "spell-points", "odds points after (" + day + ") 28 times with level=3 max_points=200"}, 5, 5},
	{question{"big_sum", "", "odds 1000d6 >= 3600"}, 500, 10},
	{question{"keep", "", "odds 100d20kh10"}, 20, 10},
	{question{"sets", "", "odds largest_set(30d10)"}, 10, 10},
	{question{"explode", "", "odds 20d6! >= 100"}, 20, 10},
}

const (
	heroes = "new hero Ann bonus=1; new hero Bo bonus=2; new hero Cy bonus=3; new hero Di bonus=4; new hero Ed bonus=5; "
	mages  = "new mage Ann; new mage Bo; new mage Cy; new mage Di; new mage Ed; "
)

// The peers of these are in files/wide.py.
var wideQuestions = []question{
	// Long sums of mixed dice
	{"mixed_sum", "", "odds 30d4 + 30d6 + 30d8 + 30d10 + 30d12 + 30d20 >= 1000"},
	{"mixed_forms", "", "odds rolls(6, 4d6kh3) + 8d6r1 + 5d10! - 10d8 >= 90"},
	{"volley", "", "odds rolls(40, 2d6 + 3 when d20 + 5 >= 15 otherwise 0) >= 200"},
	{"dice_of_dice", "", "odds (4d10)d12 >= 150"},

	// Pools
	{"mixed_keep", "", "odds highest(6d6 + 5d8 + 4d10 + 3d12, 5)"},
	{"opposed", "", "odds count((a)d10, it >= 8) > count((b)d10, it >= 8) with a=1..15 b=1..15"},
	{"roll_and_keep", "", "odds highest((n)d10!!, k) >= 40 with n=5..10 k=2..5"},
	{"three_ways", "tavern.rules", "odds throw"},
	{"magic_dice", "magic-dice", "odds dooms after (cast bolt invest=3 until refused then rest) 30 times"},

	// Many small fields
	{"bombard", "siege.rules", "odds ruins >= 3 after bombard 20 times"},
	{"winters", "siege.rules", "odds ruins >= 3 after winter 20 times"},

	// Lists in the state
	{"cards", "tavern.rules", "odds sum(hand) >= 40 after draw 5 times"},
	{"streak", "tavern.rules", "odds total(pays) >= 4 after streak 12 times"},
	{"lost_spells", "roll-to-cast", "odds total(damage) >= 50 after (cast flare then cast acid then cast fireball) 6 times"},

	// Cycles
	{"gambler", "tavern.rules", "odds gold >= 60 after bet until gold == 0 or gold >= 60"},
	{"wand", "usage-die", "odds tries after use until refused"},
	{"surges", "escalating-surge", "odds blame >= 20 after cast 100 times"},
	{"duel", "duel", "new mage Ann hp=25 slots=4; new mage Bo hp=25 slots=4; odds Bo.down after Ann exchange Bo until Ann.down or Bo.down"},

	// Five characters
	{"dragon", "party.rules", heroes + "odds dragon == 0 after (Ann strike then Bo strike then Cy strike then Di strike then Ed strike) 6 times"},
	{"breath", "party.rules", heroes + "odds count([Ann, Bo, Cy, Di, Ed], it.down) >= 3 after (Ann dodge then Bo dodge then Cy dodge then Di dodge then Ed dodge) 3 times"},
	{"five_mages", "escalating-surge", mages + "odds any([Ann, Bo, Cy, Di, Ed], it.blame >= 2) after (Ann cast then Bo cast then Cy cast then Di cast then Ed cast) 4 times"},

	// Sweeps over several steps
	{"points_sweep", "spell-points", "odds total(damage) >= 80 after cast fireball until refused with level=1..10 max_points=[20, 40, 60, 80]"},
	{"risky_sweep", "risky-magic", "odds total(damage) >= 60 after cast fireball 4 times with level=0..10 con=[6, 9, 12]"},
	{"threshold", "threshold-magic", "odds total(dire_checks) after day 7 times with price=4..8"},

	// The other bundled rulesets
	{"armoured", "armoured", "odds total(works) after cast fireball until refused with level=7 armour=0..3"},
	{"blood", "blood-magic", "odds hp == 0 after cast fireball until refused with hp=20 max_points=120"},
	{"hedge", "hedge-magic", "odds last(learned) after learn disintegrate 5 times until learned with level=1..10 int=[10, 14, 18]"},
	{"ley_lines", "ley-lines", "odds total(damage) >= 50 after cast fireball 3 times with level=5 place=places int=[10, 14, 18]"},
	{"drain", "pool-with-drain", "odds total(hits) after cast blast 12 times with force=1..8"},
	{"wild_die", "wild-die", "odds raises after cast with trait=[4, 6, 8, 10, 12] modifier=-4..4"},
}
