package check

import (
	"cmp"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// An Op is a sort of checked expression.
type Op uint8

// The Ops, and what their Args are.
const (
	Const   Op = iota // Value
	Get               // Local
	Load              // Field, of Args[0] if it is a character's
	Apply             // Func, on Args
	Choose            // Args[1] when Args[0], otherwise Args[2]
	Let               // Args[1], with Local set to Args[0]
	Call              // Function, on Args; it reads Column, if that is set
	Cell              // row Args[0]'s cell in Column if it has a value, else Args[1+its index]
	Hold              // row Args[0] as Local, with each Call in Args[1:] fixed in it
	Each              // Func's Fold over the list Args[0], with Local as "it" in Args[1]
	Dice              // the count, the sides, and a number for each suffix
	Rolls             // a pool of Args[0] workings of Args[1]
	Join              // the pools Args[0] and Args[1] as one
	Keep              // Args[1] dice of the pool Args[0], by Suffixes[0]
	AsPool            // the list Args[0]
	Derive            // a pool: Func of the pools in Args, or with Local as "it" in Args[1], of the pool Args[0]
	Throw             // a pool of the dice whose codes are in the list Args[0]
	Deal              // Args[1] of the list Args[0] at random: a list in the order drawn, or else a pool
	Read              // a Reading of the pool Args[0]
	Attempt           // Args[0], or none if a Require within it fails
	Require           // Args[1], if Args[0] is yes
	Decide            // a Choice among Args[0]; then a list of any usual one, the Answers, and whoever chooses

	// Only the optimiser makes these.
	Between // Args[0], between the statements Around it
	Sum     // of Args, which roll independently
)

// isChance reports whether the Op itself rolls or deals. All that is random comes from these.
func (op Op) isChance() bool { return op == Dice || op == Throw || op == Deal || op == Decide }

// An Expr is a checked expression. Where its Type is a pool, it stands for its
// faces under Read, Join, Keep and Derive, and otherwise for their sum.
type Expr struct {
	Op        Op
	Random    bool // working it out may roll dice, or make a choice
	Reading   stdlib.Reading
	Shape     dice.Shape
	isOperand bool // it must come to an amount; set only if some table has blanks

	Type Type
	Span lang.Span
	Args []*Expr
	// Shown is the part of a formula whose value this is, if `why` needs to know it.
	Shown *lang.Expr

	Value    value.Value
	Local    *Local
	Field    *Field
	Func     *stdlib.Func
	Function *Function
	Column   *Column
	Choice   *Choice
	Suffixes []dice.Op
	Around   *Around
	Reads    *Column // of the row Args[0], if this reads a cell
}

// An Around is what a Between does before its formula, and after.
type Around struct{ Before, After []*Stmt }

// Walk visits e and its parts, but not the functions that they call. e may be nil.
func (e *Expr) Walk(visit func(*Expr)) {
	if e != nil {
		visit(e)
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// Owner returns whose field a Load reads, or nil if it is no character's.
func (e *Expr) Owner() *Expr {
	if len(e.Args) == 0 {
		return nil
	}
	return e.Args[0]
}

// WalkDeep is Walk, going also into each function that is not yet in seen.
func (e *Expr) WalkDeep(seen map[*Function]bool, visit func(*Expr)) {
	for todo := []*Expr{e}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		next.Walk(func(e *Expr) {
			visit(e)
			if e.Op == Call && !seen[e.Function] {
				seen[e.Function] = true
				todo = append(todo, e.Function.Body)
			}
		})
	}
}

// Has reports whether e or any of its parts passes a test.
func (e *Expr) Has(test func(*Expr) bool) bool {
	return e != nil && (test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Has(test) }))
}

// Reaches is Has, going also into the functions that e calls.
func (e *Expr) Reaches(test func(*Expr) bool) (found bool) {
	e.WalkDeep(map[*Function]bool{}, func(part *Expr) { found = found || test(part) })
	return found
}

// hasChance is Random, but for a value that uses itself, which is taken to be Random even if it rolls nothing.
func (e *Expr) hasChance() bool {
	return e.Reaches(func(part *Expr) bool { return part.Op.isChance() })
}

// A Verb is a sort of checked statement.
type Verb uint8

// The Verbs, and the fields that they use.
const (
	Assign Verb = iota // Local = Expr
	Store              // Owner's Field = Expr
	Tally              // Local += Expr, unless that is none
	Say                // Expr
	Refuse             // Expr
	Stop               //
	If                 // Body, if Expr is yes
	Do                 // Step, then Body unless it was refused
	Repeat             // Body, as Loop says

	// Only the optimiser makes these.
	Forget  // Field, which is a bare slot, is never read again
	Outline // Body, as a call of its own that gives back the locals in Keeps
	Gather  // Local, a total that was kept aside until now, may be read
)

// A Stmt is a checked statement.
type Stmt struct {
	Verb  Verb
	Span  lang.Span
	Local *Local
	Expr  *Expr
	Owner *Expr // nil for a field that is no character's
	Field *Field
	// IsSafe is set for a Store that cannot go outside its field's range.
	IsSafe bool
	Body   []*Stmt
	Step   *Step
	Loop   *Loop
	Keeps  []*Local
	// Timed is set for what matters only if this field can have timers.
	Timed *Field
	// What `why` shows for this, if anything: a rule, or one statement of a rule.
	Rule   *lang.Line
	Syntax *lang.Statement
}

// EachExpr visits the places that hold the statement's own expressions, but not its body's.
func (s *Stmt) EachExpr(visit func(**Expr)) {
	each := func(places ...**Expr) {
		for _, place := range places {
			if *place != nil {
				visit(place)
			}
		}
	}
	each(&s.Expr, &s.Owner)
	if s.Step != nil {
		each(&s.Step.Gone, &s.Step.Actor)
		for i := range s.Step.Args {
			each(&s.Step.Args[i])
		}
	}
	if s.Loop != nil {
		each(&s.Loop.Times, &s.Loop.In, &s.Loop.When, &s.Loop.Until)
	}
}

// Walk visits every expression in the statement and its body, as Expr.Walk does.
func (s *Stmt) Walk(visit func(*Expr)) {
	s.EachExpr(func(e **Expr) { (*e).Walk(visit) })
	for _, inner := range s.Body {
		inner.Walk(visit)
	}
}

// A Step carries out an action.
type Step struct {
	Action *Action
	Actor  *Expr   // nil if the action is by nobody
	Args   []*Expr // one for each parameter; nil for its default
	// Gone, if set, is none unless someone whom the step needs has been removed. Then a command
	// takes the step as refused, and a rule passes over it.
	Gone    *Expr
	Outputs []Output
	Ran     *Local // whether it was not refused; nil if nothing asks
	// IsTrial is set if the action is only tried, as far as its first roll, and changes nothing.
	IsTrial bool
}

// An Output copies one of an action's results to its caller. It is none after a refusal.
type Output struct{ From, To *Local }

// A Loop repeats steps. It has In, or else any of Times, Until and UntilRefused.
type Loop struct {
	Times        *Expr
	Until        *Expr // ends the loop if it is yes
	UntilRefused bool
	For          *Local
	In           *Expr
	When         *Expr  // an element is passed over unless it is yes; may be nil
	IsUnordered  bool   // the order of In makes no difference
	Tries        *Local // nil if nothing asks
}

// NewExpr returns an expression that rolls if its Op or any of its parts does.
func NewExpr(op Op, t Type, span lang.Span, args ...*Expr) *Expr {
	e := &Expr{Op: op, Type: t, Span: span, Args: args, Random: op.isChance()}
	for _, arg := range args {
		e.Random = e.Random || arg != nil && arg.Random
	}
	return e
}

func constant(v value.Value, t Type, span lang.Span) *Expr {
	return &Expr{Op: Const, Type: t, Span: span, Value: v}
}

func integer(n int64, at lang.Span) *Expr { return constant(value.Int(n), number, at) }

func none() *Expr { return constant(value.None, Type{Base: Nothing}, lang.Span{}) }

func truth(b value.Bool) *Expr { return constant(b, yesNo, lang.Span{}) }

// NewGet reads a local.
func NewGet(local *Local, span lang.Span) *Expr {
	return &Expr{Op: Get, Type: local.Type, Span: span, Local: local}
}

// NewApply applies a function that rolls nothing itself.
func NewApply(f *stdlib.Func, t Type, span lang.Span, args ...*Expr) *Expr {
	e := NewExpr(Apply, t, span, args...)
	e.Func = f
	return e
}

// NewOperation applies a binary operator.
func NewOperation(op string, t Type, span lang.Span, a, b *Expr) *Expr {
	return NewApply(stdlib.Operators[op], t, span, a, b)
}

func call(f *Function, span lang.Span, args ...*Expr) *Expr {
	e := NewExpr(Call, f.result, span, args...)
	e.Function = f
	e.Random = e.Random || f.rolls()
	return e
}

// with works v out once, and gives body something to read it by.
func with(v *Expr, body func(v *Expr) *Expr) *Expr {
	if v.Op == Const || v.Op == Get {
		return body(v)
	}
	local := &Local{Type: v.Type.summed()}
	inner := body(NewGet(local, v.Span))
	e := NewExpr(Let, inner.Type, inner.Span, v, inner)
	e.Local = local
	return e
}

// A sequence is statements that are being written.
type sequence []*Stmt

func (q *sequence) add(stmts ...*Stmt) { *q = append(*q, stmts...) }

// once works e out here, and returns something to read it by.
func (q *sequence) once(e *Expr) *Expr {
	if e.Op == Const || e.Op == Get {
		return e
	}
	local := &Local{Type: e.Type.summed()}
	local.setRange(e)
	q.add(NewAssign(local, e))
	return NewGet(local, e.Span)
}

func when(condition *Expr, body ...*Stmt) *Stmt {
	return &Stmt{Verb: If, Span: condition.Span, Expr: condition, Body: body}
}

func both(a, b *Expr) *Expr {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return NewExpr(Choose, yesNo, b.Span, a, b, truth(value.No))
}

// NewAssign sets a local.
func NewAssign(local *Local, e *Expr) *Stmt {
	return &Stmt{Verb: Assign, Span: e.Span, Local: local, Expr: e}
}
