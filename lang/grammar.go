package lang

// This file defines the language. Each type is a participle production, and docs/grammar.md is printed from them.
//
// The grammar reads one logical line at a time, so that one mistake hides no other. It needs no lookahead, as
// disambiguate.go has marked every token that could mean two things. It keeps operators in flat chains, since
// recursion on a long line could overflow the stack; parse_formula.go applies precedence afterwards.
//
// Participle reads each tag but the first three times or more, so a production has few fields. A name that has a fixed
// place is not captured, and formulas share a field where the word before each tells them apart. So `for` is spelt out
// in each production that has it.

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"
)

// The lines of a file, but for a table's rows and a test's commands, less any `replace` or `remove`.
// lineSorts picks the production from the keyword, so that an error can show an example of that sort of line.

type rulesetNode struct {
	Parts []lexer.Token `parser:"'ruleset' @(Name? Title?)"`
}

type sourceNode struct {
	Credit lexer.Token `parser:"'source' @Title"`
}

type extendsNode struct {
	Parents []lexer.Token `parser:"'extends' @(Name+)"`
}

type rulingNode struct {
	Formulas []*formula `parser:"'ruling' Name '=' @@ ('in' @@)?"`
}

type valueNode struct {
	Formula *formula `parser:"'value' Name ('(' (Name (',' Name)*)? ')')? ('of' Name)? '=' @@"`
}

type defaultNode struct {
	Settings []*sharedArgument `parser:"'default' Kind @@*"`
}

type sectionNode struct {
	Word lexer.Token `parser:"('table' | 'kind' | 'action' | 'change') Name (@('by' | 'extends') Name | @'secret')?"`
}

type worldNode struct {
	Name lexer.Token `parser:"'change'? @'world'"`
}

type testNode struct {
	Title lexer.Token `parser:"'test' @Title"`
}

type removalNode struct {
	Name  lexer.Token `parser:"Sort @Name"`
	Owner lexer.Token `parser:"('of' @Name)?"`
}

type fieldNode struct {
	Formulas []*formula `parser:"('has' | 'takes') Name ('=' @@)? (('in' | 'of' | 'per') @@)*"`
}

type showsNode struct {
	Formula *formula `parser:"'shows' Name '=' @@"`
}

type givesNode struct {
	Names struct{} `parser:"'gives' Name (',' Name)*"`
}

type ruleNode struct {
	Steps    *sharedSteps `parser:"'rule' Name (('before' | 'after') Name)? ('=' (('do':Keyword | 'new':Keyword) @@ |"`
	Formulas []*formula   `parser:"@@))? ('when':Guard @@)?"`
}

type statementNode struct {
	Change  []*formula   `parser:"( 'set' @@ ('=' | '+=' | '-=') @@ ('lasting':Keyword @@ ('round' | 'rounds')?)? |"`
	Subject *formula     `parser:"('say' | 'refuse' | 'remove') @@ | 'wait' @@ ('round' | 'rounds')? |"`
	Steps   *sharedSteps `parser:"('do' | 'new') @@ | 'stop' | 'original' )"`
	Clauses []*formula   `parser:"('for' Name 'in' @@)? ('when':Guard @@)?"`
}

// The commands. The verb's Syntax picks the production.

type questionNode struct {
	Steps    *sharedSteps   `parser:"( @@ |"`
	Formulas []*formula     `parser:"@@ (',' @@)* ('by':Keyword @@ | ('vs':Keyword @@)+)?"`
	Plans    []*sharedSteps `parser:"('after' @@)? ) ('vs':Keyword @@)*"`
	Clauses  []*clauseNode  `parser:"@@*"`
}

type clauseNode struct {
	Formulas []*formula      `parser:"'given' @@ | 'against':Keyword @@ (','? @@)* | 'reaching' @@ |"`
	Setting  *sharedArgument `parser:"'with'? @@"`
}

type settingsNode struct {
	Settings []*sharedArgument `parser:"Verb @@*"`
}

type expectationNode struct {
	Expected *formula `parser:"(Question 'is')? @@"`
}

// A phraseNode is all that follows the verb of any other command, which may be any characters.
type phraseNode struct {
	Text lexer.Token `parser:"@Words?"`
}

type facesNode struct {
	Mode  lexer.Token `parser:"( @('ask' | 'off') |"`
	Faces lexer.Token `parser:"@Numbers )?"`
}

type (
	sharedSteps    = shared[stepsNode]
	sharedArgument = shared[argumentNode]
)

type stepsNode struct {
	Steps []*stepNode `parser:"@@ ('then' @@)*"`
}

type stepNode struct {
	Pos, EndPos lexer.Position

	Group   *sharedSteps      `parser:"( Group @@ ')' |"`
	Args    []*sharedArgument `parser:"@@+ )"`
	Repeats []*formula        `parser:"(Count @@ End 'times')? (('until' | 'while':Keyword) @@)? ('for' Name 'in' @@)?"`
}

type argumentNode struct {
	Formulas []*formula `parser:"(Argument | Part @@ '=' | Setting Name ('.' Name)? '=') @@ End"`
}

type formulaNode struct {
	Chain *formula `parser:"@@"`
}

type primaryNode struct {
	Formulas []*formula `parser:"'(' @@ ')' | '[' (@@ (',' @@)* ('for' Name 'in' @@)?)? ']' | 'every':Keyword Name | Atom"`
}

type postfixNode struct {
	Formulas []*formula `parser:"'.' Name | Call (@@ (',' @@)*)? ')' | Index @@ ']' | Suffix"`
}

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
		{Shows, inSection, sectionLine((*builder).shows), `shows hp = "{hp} of {top}"`},
		{Takes, inSection, sectionLine((*builder).field), "takes power = 1 in 1..9"},
		{Gives, inSection, sectionLine((*builder).gives), "gives works, damage"},
		{Rule, inSection, sectionLine((*builder).rule), "rule damage = 2d6 when works otherwise 0"},
		{Set, inRule, (*fileParser).statement, "set points -= cost"},
		{Say, inRule, (*fileParser).statement, `say "{name} is dazed."`},
		{Refuse, inRule, (*fileParser).statement, `refuse "Too tired." when points < 3`},
		{Do, inRule, (*fileParser).statement, "do attack foe 2 times"},
		{Stop, inRule, (*fileParser).statement, "stop when not works"},
		{New, inRule, (*fileParser).statement, `new (d3) beast "Wolf" hp=11`},
		{Dismiss, inRule, (*fileParser).statement, "remove foe when foe.hp == 0"},
		{Wait, inRule, (*fileParser).statement, "wait 1 round"},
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
