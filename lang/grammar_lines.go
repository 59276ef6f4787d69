package lang

import "slices"

// A level is where a line may stand.
type level uint8

const (
	topLevel level = iota + 1
	inSection
	inRule
)

// A lineSort is all that the parser knows of the lines that start with one keyword.
type lineSort struct {
	keyword Keyword
	level   level
	read    func(*fileParser, *builder, Head) // runs its production, and adds the result to the file
	example string                            // for errors
}

var (
	lineSorts = map[string]lineSort{}
	// The words that start lines, by level.
	TopLevelWords, SectionWords, StatementWords []string
)

// The table is filled in here because the readers consult it.
func init() {
	words := [...]*[]string{topLevel: &TopLevelWords, inSection: &SectionWords, inRule: &StatementWords}
	for _, sort := range []lineSort{
		{"ruleset", topLevel, (*fileParser).ruleset, `ruleset my-rules "A title"`},
		{"source", topLevel, (*fileParser).source, `source "Where these rules came from"`},
		{"extends", topLevel, (*fileParser).extends, "extends spell-points"},
		{Ruling, topLevel, declaration((*builder).ruling), `ruling ties = "fail" in ["fail", "pass"]`},
		{Value, topLevel, declaration((*builder).value), "value bonus of caster = level + 2"},
		{Table, topLevel, declaration((*builder).section), "table spells"},
		{Kind, topLevel, declaration((*builder).section), "kind caster"},
		{World, topLevel, declaration((*builder).world), "world"},
		{Default, topLevel, declaration((*builder).standIn), "default caster level=3"},
		{Action, topLevel, declaration((*builder).section), "action cast by caster"},
		{Change, topLevel, declaration((*builder).change), "change cast"},
		{Test, topLevel, declaration((*builder).test), `test "a failed casting costs a point"`},
		{Has, inSection, sectionLine((*builder).field), "has level = 1 in 1..20"},
		{Takes, inSection, sectionLine((*builder).field), "takes power = 1 in 1..9"},
		{Gives, inSection, sectionLine((*builder).gives), "gives works, damage"},
		{Rule, inSection, sectionLine((*builder).rule), "rule damage = 2d6 when works otherwise 0"},
		{Set, inRule, (*fileParser).statement, "set points -= cost"},
		{Say, inRule, (*fileParser).statement, `say "{name} is dazed."`},
		{Refuse, inRule, (*fileParser).statement, `refuse "Too tired." when points < 3`},
		{Do, inRule, (*fileParser).statement, "do attack foe 2 times"},
		{Stop, inRule, (*fileParser).statement, "stop when not works"},
		{Original, inRule, (*fileParser).statement, ""},
	} {
		lineSorts[string(sort.keyword)] = sort
		*words[sort.level] = append(*words[sort.level], string(sort.keyword))
	}
}

func levelOf(word string) level { return lineSorts[word].level }

// declares reports whether a word starts a declaration or a line of one, which a variant can edit.
func declares(word string) bool { return levelOf(word) == topLevel || levelOf(word) == inSection }

func isEdit(word string) bool { return word == string(Replace) || word == string(Remove) }

func opensSection(keyword Keyword, edit Edit) bool {
	return edit != Remove && slices.Contains([]Keyword{Table, Kind, World, Action, Change, Test}, keyword)
}
