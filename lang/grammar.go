package lang

// This file defines the language. Each type is a participle production, and docs/grammar.md is printed from them.
//
// The grammar reads one logical line at a time, so that one mistake hides no other. It needs no lookahead, as
// disambiguate.go has marked every token that could mean two things. It keeps operators in flat chains, since
// recursion on a long line could overflow the stack; parse_formula.go applies precedence afterwards.

import "github.com/alecthomas/participle/v2/lexer"

type languageNode struct {
	Line    *lineNode    `parser:"@@"`
	Command *commandNode `parser:"| @@"`
}

// A lineNode is any line of a file but a table's row or a test's commands, less any `replace` or `remove`.
// lineSorts picks the production from the keyword, so that an error can show an example of that sort of line.
type lineNode struct {
	Ruleset   *rulesetNode   `parser:"@@"`
	Source    *sourceNode    `parser:"| @@"`
	Extends   *extendsNode   `parser:"| @@"`
	Ruling    *rulingNode    `parser:"| @@"`
	Value     *valueNode     `parser:"| @@"`
	Default   *defaultNode   `parser:"| @@"`
	Section   *sectionNode   `parser:"| @@"`
	World     *worldNode     `parser:"| @@"`
	Test      *testNode      `parser:"| @@"`
	Field     *fieldNode     `parser:"| @@"`
	Gives     *givesNode     `parser:"| @@"`
	Rule      *ruleNode      `parser:"| @@"`
	Statement *statementNode `parser:"| @@"`
	Removal   *removalNode   `parser:"| 'remove' @@"`
}

type rulesetNode struct {
	Name  lexer.Token `parser:"'ruleset' @Name?"`
	Title lexer.Token `parser:"@Title?"`
}

type sourceNode struct {
	Credit lexer.Token `parser:"'source' @Title"`
}

type extendsNode struct {
	Parents []lexer.Token `parser:"'extends' @(Name+)"`
}

type rulingNode struct {
	Name    lexer.Token  `parser:"'ruling' @Name"`
	Default *formulaNode `parser:"'=' @@"`
	Choices *formulaNode `parser:"('in' @@)?"`
}

type valueNode struct {
	Name    lexer.Token   `parser:"'value' @Name"`
	Params  []lexer.Token `parser:"('(' @(Name (',' Name)*)? ')')?"`
	Owner   lexer.Token   `parser:"('of' @Name)?"`
	Formula *formulaNode  `parser:"'=' @@"`
}

type defaultNode struct {
	Kind     lexer.Token     `parser:"'default' @Kind"`
	Settings []*argumentNode `parser:"@@*"`
}

type sectionNode struct {
	Name  lexer.Token `parser:"('table' | 'kind' | 'action' | 'change') @Name"`
	Owner lexer.Token `parser:"('by' @Name)?"`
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
	Name    lexer.Token   `parser:"('has' | 'takes') @Name"`
	Default *formulaNode  `parser:"('=' @@)?"`
	Domains []*domainNode `parser:"@@*"`
}

type domainNode struct {
	Word    lexer.Token  `parser:"@('in' | 'of' | 'per')"`
	Formula *formulaNode `parser:"@@"`
}

type givesNode struct {
	Names []lexer.Token `parser:"'gives' @(Name (',' Name)*)"`
}

type ruleNode struct {
	Name    lexer.Token  `parser:"'rule' @Name"`
	Before  lexer.Token  `parser:"('before' @Name"`
	After   lexer.Token  `parser:"| 'after' @Name)?"`
	Steps   *stepsNode   `parser:"('=' ('do':Keyword @@"`
	Formula *formulaNode `parser:"| @@))?"`
	When    *formulaNode `parser:"('when':Guard @@)?"`
}

type statementNode struct {
	Target *formulaNode `parser:"( 'set' @@"`
	Op     lexer.Token  `parser:"@('=' | '+=' | '-=')"`
	Value  *formulaNode `parser:"@@"`
	Text   *formulaNode `parser:"| ('say' | 'refuse') @@"`
	Steps  *stepsNode   `parser:"| 'do' @@ | 'stop' | 'original' )"`
	When   *formulaNode `parser:"('when':Guard @@)?"`
}

// A commandNode is a command that has formulas in it. The verb's Syntax picks the production.
type commandNode struct {
	Question    *questionNode    `parser:"@@"`
	Settings    *settingsNode    `parser:"| @@"`
	Expectation *expectationNode `parser:"| @@"`
}

type questionNode struct {
	Steps    *stepsNode     `parser:"( @@"`
	Formulas []*formulaNode `parser:"| @@ (',' @@)*"`
	After    *stepsNode     `parser:"('after' @@)? )"`
	Clauses  []*clauseNode  `parser:"@@*"`
}

type clauseNode struct {
	Given    *formulaNode  `parser:"'given' @@"`
	Reaching *formulaNode  `parser:"| 'reaching' @@"`
	Setting  *argumentNode `parser:"| 'with'? @@"`
}

type settingsNode struct {
	Settings []*argumentNode `parser:"Verb @@*"`
}

type expectationNode struct {
	Expected *formulaNode `parser:"(Question 'is')? @@"`
}

// A phraseNode is all that follows the verb of any other command, which may be any characters.
type phraseNode struct {
	Text lexer.Token `parser:"@Words?"`
}

type facesNode struct {
	Mode  lexer.Token `parser:"( @('ask' | 'off')"`
	Faces lexer.Token `parser:"| @Numbers )?"`
}

type stepsNode struct {
	Steps []*stepNode `parser:"@@ ('then' @@)*"`
}

type stepNode struct {
	Pos, EndPos lexer.Position
	Group       *stepsNode      `parser:"( Group @@ ')'"`
	Arguments   []*argumentNode `parser:"| @@+ )"`
	Times       *formulaNode    `parser:"(Count @@ End 'times')?"`
	Until       *formulaNode    `parser:"('until' @@)?"`
	For         lexer.Token     `parser:"('for' @Name 'in'"`
	In          *formulaNode    `parser:"@@)?"`
}

type argumentNode struct {
	Pos, EndPos lexer.Position
	Name        lexer.Token  `parser:"(Argument | Setting @Name"`
	Field       lexer.Token  `parser:"('.' @Name)? '=')"`
	Value       *formulaNode `parser:"@@ End"`
}

type formulaNode struct {
	First *operandNode     `parser:"@@"`
	Rest  []*operationNode `parser:"@@*"`
}

type operationNode struct {
	Operator lexer.Token  `parser:"@(Infix | Sign)"`
	Operand  *operandNode `parser:"@@"`
}

type operandNode struct {
	Prefixes  []lexer.Token  `parser:"@((Sign | Prefix)*)"`
	Atom      lexer.Token    `parser:"( @Atom"`
	Brackets  *bracketsNode  `parser:"| @@ )"`
	Postfixes []*postfixNode `parser:"@@*"`
}

type bracketsNode struct {
	Pos, EndPos lexer.Position
	Inner       *formulaNode   `parser:"'(' @@ ')'"`
	Elements    []*formulaNode `parser:"| '[' (@@ (',' @@)*)? ']'"`
}

type postfixNode struct {
	Pos, EndPos lexer.Position
	Member      lexer.Token    `parser:"'.' @Name"`
	Arguments   []*formulaNode `parser:"| Call (@@ (',' @@)*)? ')'"`
	Index       *formulaNode   `parser:"| Index @@ ']'"`
	Suffix      lexer.Token    `parser:"| @Suffix"`
}
