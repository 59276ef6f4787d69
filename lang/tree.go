package lang

import (
	"cmp"
	"slices"

	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// A Name is an identifier. An absent one has an empty Key.
type Name struct {
	Key  string // folded, for comparing
	Span Span
}

// String is the name as it was written.
func (n Name) String() string {
	if n.Span.Source == nil {
		return n.Key
	}
	return n.Span.Text()
}

// A File is one ruleset as written or, from package link, several merged.
type File struct {
	Source  *Source
	Name    string
	Title   string
	Help    string
	Credits []string
	Extends []Name
	Decls   []*Decl
	// Broken holds the folded names on lines that did not parse, so that their
	// uses are not reported as further mistakes.
	Broken map[string]bool
	Work   int // towards MaxWork
}

// A Keyword starts a declaration, a line within one, or a statement.
type Keyword string

// The keywords.
const (
	Ruling  Keyword = "ruling"
	Value   Keyword = "value"
	Table   Keyword = "table"
	Kind    Keyword = "kind"
	World   Keyword = "world"
	Default Keyword = "default"
	Action  Keyword = "action"
	Change  Keyword = "change"
	Test    Keyword = "test"

	Has   Keyword = "has"
	Takes Keyword = "takes"
	Shows Keyword = "shows"
	Gives Keyword = "gives"
	Rule  Keyword = "rule"

	Set      Keyword = "set"
	Say      Keyword = "say"
	Refuse   Keyword = "refuse"
	Do       Keyword = "do"
	Stop     Keyword = "stop"
	New      Keyword = "new"
	Dismiss  Keyword = "remove" // a character; before another keyword, the word is an Edit
	Wait     Keyword = "wait"
	Original Keyword = "original" // the statements of the rule being replaced
)

var nouns = map[Keyword]string{
	Has: "field", Shows: "sheet line", Takes: "parameter", Gives: "result", Change: "table, kind or action",
}

// Noun is what the keyword declares.
func (keyword Keyword) Noun() string { return cmp.Or(nouns[keyword], string(keyword)) }

// An Edit is the word before a keyword in a variant, or "" for something new.
type Edit string

// The edits.
const (
	Replace Edit = "replace"
	Remove  Edit = "remove"
)

// A Head is what declarations and their lines have in common.
type Head struct {
	Keyword Keyword
	Edit    Edit
	Name    Name   // a test's is its title, and the world's is "world"
	Help    string // the comment lines right above
	Span    Span   // the first logical line
}

// A Decl is a top-level declaration with the lines of its section.
type Decl struct {
	Head
	Params   []Name  // value
	Owner    Name    // value … of KIND; action or change … by KIND; kind … extends KIND
	Expr     *Expr   // value; a ruling's default
	Choices  *Expr   // ruling; may be nil
	Settings []*Arg  // default
	Lines    []*Line // kind, world, action, change
	IsSecret bool    // table: it is left out of the handout
	Header   []*Cell // table, change
	Rows     []*Row
	Title    string // test
	Commands []Span // test; parsed when it runs
}

// A Line is a field, a line of a sheet, a parameter, one result, or a rule. A rule has an Expr,
// or Steps, or Statements.
type Line struct {
	Head
	Expr          *Expr // a default, or a rule's formula
	In            *Expr
	Of, Per       Name
	Before, After Name
	Steps         []*Step
	When          *Expr // the condition of Steps or Statements
	Statements    []*Statement
}

// Verb is the keyword of a rule that has Steps.
func (l *Line) Verb() Keyword {
	if l.Steps[0].Makes {
		return New
	}
	return Do
}

// A Statement is one thing that a rule does.
type Statement struct {
	Keyword Keyword
	Span    Span
	Target  *Expr   // set
	Op      string  // set: "=", "+=" or "-="
	Expr    *Expr   // set, say, refuse, remove, wait
	Lasting *Expr   // set
	Steps   []*Step // do, new
	For     Name    // with In; steps have their own
	In      *Expr
	When    *Expr
}

// A Step is an action, or a bracketed group of steps, and how it repeats.
type Step struct {
	Span         Span
	Args         []*Arg // who, if anyone; the action; its arguments
	Makes        bool   // it is a `new`, whose Args are any count, the kind, any name and the settings
	Group        []*Step
	Times        *Expr
	Until        *Expr
	UntilRefused bool
	While        *Expr
	For          Name
	In           *Expr
}

func (s *Step) repeats() bool {
	return s.Times != nil || s.Until != nil || s.UntilRefused || s.While != nil
}

// IsLoop reports whether the step may be done other than once.
func (s *Step) IsLoop() bool { return s.repeats() || s.In != nil }

// An Arg is an argument or a setting: value, name=value, owner.name=value or part=value.
type Arg struct {
	Owner, Name Name  // for a Part, the Name is all of its text
	Part        *Expr // such as spells["Web"].level
	Value       *Expr
	Span        Span
}

// A Row is a line of a table. Its first cell is the key.
type Row struct {
	Span  Span
	Cells []*Cell
	Keys  []Key
}

// A Key leads to a row: a name, or else the numbers from Low to High. A nil
// end is open, and a single number is the same pointer twice. A row's first
// name is its whole name, and any others are the parts between its commas.
type Key struct {
	Name      string
	Low, High *value.Number
}

// A Cell is one entry of a table.
type Cell struct {
	Span Span
	Text string // as shown: without padding, markup or the escapes on bars
	// Expr is a Literal for a constant (none, if blank), a Template for text
	// with formulas in it, a Formula for {…} alone, and otherwise dice
	// arithmetic or a List. In a header it is nil, except for dice in the first cell.
	Expr *Expr

	body    Span   // what is left to parse once any markup is gone
	written string // with its markup, if it had any
}

// A Form is a sort of expression.
type Form uint8

// The forms, and what their Args are.
const (
	Literal  Form = iota // Value
	Word                 // a name, in Text
	Phrase               // in a command, some words that name a row or a text
	Template             // the pieces of a text: Literals and Formulas
	Formula              // {Args[0]}
	List                 // the elements
	Brackets             // (Args[0])
	Unary                // Text is "-", "+" or "not"
	Binary               // Text is the operator
	Range                // low and high, either of which may be nil
	When                 // the value, the condition and, if there is one, the otherwise
	Member               // Args[0].Text
	Index                // Args[0][Args[1]]
	Call                 // Text(Args…)
	Dice                 // the count, the sides, and a number or nil for each suffix
	Every                // every Text
	For                  // [Args[0] for Text in Args[1]]
	Block                // a cell's Statements
)

// An Expr is an expression. Trees are never changed once built, and may share parts.
type Expr struct {
	Form     Form
	Shape    dice.Shape
	Span     Span
	Text     string // folded, except in a Phrase
	At       Span   // of the name or operator in Text
	Value    value.Value
	Args     []*Expr
	Suffixes []dice.Op

	Statements []*Statement
}

// IsWord reports whether e is this folded name and nothing more.
func (e *Expr) IsWord(key string) bool { return e != nil && e.Form == Word && e.Text == key }

// Bare returns e without any brackets or braces round it.
func (e *Expr) Bare() *Expr {
	for e.Form == Brackets || e.Form == Formula {
		e = e.Args[0]
	}
	return e
}

// A Command is one thing typed at the prompt, in a script or in a test. Its verb's Syntax says which fields it has.
type Command struct {
	Verb     string // "do" for bare steps, and "roll" for a bare formula
	Span     Span
	Rest     Span // all after the verb, for errors to point at
	Subject  Name
	Path     string // without any quotes
	Count    int
	Seed     uint64
	Faces    []int64
	Exprs    []*Expr
	Steps    []*Step
	Settings []*Arg // those of `new` start with any count, the kind and the name
	By       *Expr  // the second result of a grid
	// Plans and Rivals have all that `vs` sets side by side, the first of which are also in Steps and Exprs.
	Plans    [][]*Step
	Rivals   []*Expr
	Given    []*Expr
	Reaching *Expr
	Against  []*Expr // those whose choices oppose the aim
	Sets     []*Statement
	Question *Command // expect odds … is Exprs[0]
}

// Drop takes one of its Settings out of a command.
func (c *Command) Drop(setting *Arg) {
	c.Settings = slices.DeleteFunc(slices.Clone(c.Settings), func(arg *Arg) bool { return arg == setting })
}

// Walk visits e and then, unless visit returns false, its parts. e may be nil.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e != nil && visit(e) {
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// Walk visits every expression in the step, as Expr.Walk does.
func (s *Step) Walk(visit func(*Expr) bool) {
	StepFormulas([]*Step{s}, func(e *Expr) { e.Walk(visit) })
}

// Formulas visits each whole formula in a declaration.
func (d *Decl) Formulas(visit func(*Expr)) {
	visitAll(visit, d.Expr, d.Choices)
	for _, setting := range d.Settings {
		visitAll(visit, setting.Value)
	}
	for _, line := range d.Lines {
		visitAll(visit, line.Expr, line.In, line.When)
		StepFormulas(line.Steps, visit)
		for _, s := range line.Statements {
			s.Formulas(visit)
		}
	}
	for _, row := range d.Rows {
		for _, cell := range row.Cells {
			visitAll(visit, cell.Expr)
			for _, s := range cell.Expr.Statements {
				s.Formulas(visit)
			}
		}
	}
}

// LinesOf lists the lines of a section that start with one keyword.
func (d *Decl) LinesOf(keyword Keyword) []*Line {
	return slices.DeleteFunc(slices.Clone(d.Lines), func(l *Line) bool { return l.Keyword != keyword })
}

// IsOfKind reports whether lines with this keyword belong to a kind, and not to an action.
func (keyword Keyword) IsOfKind() bool { return keyword == Has || keyword == Shows }

// Keywords visits the keyword of each statement in a declaration, and of each rule that has steps.
func (d *Decl) Keywords(visit func(Keyword)) {
	var statements []*Statement
	for _, line := range d.Lines {
		statements = append(statements, line.Statements...)
		if line.Steps != nil {
			visit(line.Verb())
		}
	}
	for _, row := range d.Rows {
		for _, cell := range row.Cells {
			statements = append(statements, cell.Expr.Statements...)
		}
	}
	for _, s := range statements {
		visit(s.Keyword)
	}
}

// Formulas visits each whole formula in a statement.
func (s *Statement) Formulas(visit func(*Expr)) {
	visitAll(visit, s.Target, s.Expr, s.Lasting, s.In, s.When)
	StepFormulas(s.Steps, visit)
}

// Formulas visits each whole formula in a command.
func (c *Command) Formulas(visit func(*Expr)) {
	visitAll(visit, slices.Concat(c.Exprs, c.Given)...)
	visitAll(visit, c.By)
	StepFormulas(c.Steps, visit)
}

// StepFormulas visits each whole formula in some steps.
func StepFormulas(steps []*Step, visit func(*Expr)) {
	for _, step := range steps {
		for _, arg := range step.Args {
			visitAll(visit, arg.Value)
		}
		StepFormulas(step.Group, visit)
		visitAll(visit, step.Times, step.Until, step.While, step.In)
	}
}

func visitAll(visit func(*Expr), formulas ...*Expr) {
	for _, e := range formulas {
		if e != nil {
			visit(e)
		}
	}
}

// Has reports whether any part of e, which may be nil, passes a test.
func (e *Expr) Has(passes func(*Expr) bool) bool {
	return e != nil && (passes(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Has(passes) }))
}
