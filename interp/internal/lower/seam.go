package lower

// This file is the whole seam with expr, and the only place that `any` appears.
//
// expr's own parser, arithmetic and optimiser are not exact, so its syntax
// tree is built here from calls to typed Go functions, and handed straight to
// its compiler. That API is exported but low-level: go.mod pins the version.

import (
	"reflect"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker/nature"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// An Env is what a Program's expressions read.
type Env struct {
	Locals []value.Value
	State  []value.Value
	Meter  *budget.Meter
	// Reads gains each slot of State that is read, unless its Stamp is already Epoch.
	Reads  []int
	Stamps []uint32
	Epoch  uint32
	// OnNote hears the value of each part that `why` shows.
	OnNote func(*check.Expr, value.Value)

	arguments []value.Value
	vm        vm.VM
	config    conf.Config
}

// MarkRead notes that a slot of State was read.
func (env *Env) MarkRead(slot int) {
	if env.Stamps[slot] != env.Epoch {
		env.Stamps[slot] = env.Epoch
		env.Reads = append(env.Reads, slot)
	}
}

// An Operand is a slot of the frame, a constant, or an expr program.
type Operand struct {
	slot     int // -1 unless it is a slot
	constant value.Value
	tree     ast.Node
	program  *vm.Program // compiled on first use
	reads    []int
	fields   []*check.Field // that it reads
	cost     int
}

// Eval works an operand out. It aborts with a *lang.Error if the rules cannot.
func (env *Env) Eval(o *Operand) value.Value {
	if o.tree != nil {
		return env.run(o)
	}
	return env.peek(o)
}

func (env *Env) peek(o *Operand) value.Value {
	if o.slot >= 0 {
		return env.Locals[o.slot]
	}
	return o.constant
}

func (env *Env) run(o *Operand) value.Value {
	if o.program == nil {
		env.Meter.Spend(100 * o.cost)
		program, err := compiler.Compile(&parser.Tree{Node: o.tree}, &env.config)
		if err != nil {
			panic(err)
		}
		o.program = program
	}
	env.Meter.Spend(3 + o.cost)
	result, err := env.vm.Run(o.program, nil)
	if err != nil {
		// expr turns a panic into an error. Carry on with it, as an abort if it was one.
		if wrapped, ok := err.(*file.Error); ok && wrapped.Prev != nil { //nolint:errorlint // expr returns it unwrapped
			panic(wrapped.Prev)
		}
		panic(err)
	}
	return result.(value.Value)
}

func slotOperand(slot int) *Operand { return &Operand{slot: slot} }

func constantOperand(v value.Value) *Operand { return &Operand{slot: -1, constant: v} }

func (o *Operand) isSimple() bool { return o.tree == nil }

func (o *Operand) slots() []int {
	if o.slot >= 0 {
		return []int{o.slot}
	}
	return o.reads
}

var (
	naturesByArity = [...]nature.Nature{
		nature.FromType(reflect.TypeFor[func() any]()),
		nature.FromType(reflect.TypeFor[func(any) any]()),
		nature.FromType(reflect.TypeFor[func(any, any) any]()),
		nature.FromType(reflect.TypeFor[func(...any) any]()),
	}
	natureOfTest  = nature.FromType(reflect.TypeFor[func(any) bool]())
	natureOfTruth = nature.FromType(reflect.TypeFor[bool]())
)

func (env *Env) node(o *Operand) ast.Node {
	switch slot := o.slot; {
	case slot >= 0:
		return callNode(func() any { return env.Locals[slot] }, naturesByArity[0])
	case o.tree == nil:
		return &ast.ConstantNode{Value: o.constant}
	}
	return o.tree
}

func callNode(function any, sort nature.Nature, args ...ast.Node) *ast.CallNode {
	callee := &ast.ConstantNode{Value: function}
	callee.SetNature(sort)
	return &ast.CallNode{Callee: callee, Arguments: args}
}

func combined(tree ast.Node, parts ...*Operand) *Operand {
	o := &Operand{slot: -1, tree: tree, cost: 2}
	for _, part := range parts {
		o.cost += 1 + part.cost
		o.reads = joined(o.reads, part.slots())
		o.fields = joined(o.fields, part.fields)
	}
	return o
}

// joined shares the second list if the first is empty, and never writes over either.
func joined[T comparable](a, b []T) []T {
	if len(a) == 0 {
		return slices.Clip(b)
	}
	return append(a, b...)
}

func (env *Env) calling(function any, args ...*Operand) *Operand {
	nodes := make([]ast.Node, len(args))
	for i, arg := range args {
		nodes[i] = env.node(arg)
	}
	return combined(callNode(function, naturesByArity[len(args)], nodes...), args...)
}

// Fail aborts with a function's complaint, pointing at where it was called.
func Fail(at lang.Span, err error) { budget.Abort(&lang.Error{Span: at, Message: err.Error()}) }

// Charge counts the work of making a value that is more than a word or two.
func (env *Env) Charge(v value.Value) {
	if n, ok := v.(*value.Number); !ok || n.IsLarge() {
		env.chargeLarge(v, true)
	}
}

// chargeReading is Charge for an argument, which takes no new memory.
func (env *Env) chargeReading(v value.Value) {
	if n, ok := v.(*value.Number); !ok || n.IsLarge() {
		env.chargeLarge(v, false)
	}
}

func (env *Env) chargeLarge(v value.Value, isNew bool) {
	switch v := v.(type) {
	case *value.Number, *value.Percent:
		if words := value.Bytes(v) / 21; words > 0 {
			env.Meter.Spend(20 + 25*words + words*words/2)
		}
	case *value.Text:
		env.Meter.Spend(value.Bytes(v))
	case *value.List:
		if isNew {
			env.Meter.Spend(value.Bytes(v))
		} else {
			env.Meter.Spend(v.Elements() + value.Bytes(v)/128)
		}
	}
}

// An application is a function as it is called in one place.
type application struct {
	*stdlib.Func
	env *Env
	at  lang.Span
}

func (a *application) finish(result value.Value, err error) any {
	if err != nil {
		Fail(a.at, err)
	}
	if !a.IsQuick {
		a.env.Charge(result)
	}
	return result
}

func (a *application) one(x value.Value) any {
	if !a.IsQuick {
		a.env.chargeReading(x)
	}
	return a.finish(a.One(x))
}

func (a *application) two(x, y value.Value) any {
	if !a.IsQuick {
		a.env.chargeReading(x)
		a.env.chargeReading(y)
	}
	return a.finish(a.Two(x, y))
}

// many calls a function on some operands, of which expr has worked out those that are not simple.
func (a *application) many(args []*Operand, worked ...any) any {
	values := a.env.arguments[:0]
	for _, arg := range args {
		if arg.isSimple() {
			values = append(values, a.env.peek(arg))
		} else {
			values = append(values, worked[0].(value.Value))
			worked = worked[1:]
		}
		a.env.chargeReading(values[len(values)-1])
	}
	a.env.arguments = values
	return a.finish(a.Many(values))
}

// apply calls a function. A slot or a constant is handed to it directly, which
// spares expr a call for each, and the argument list that it would allocate.
func (env *Env) apply(f *stdlib.Func, at lang.Span, args ...*Operand) *Operand {
	a := &application{f, env, at}
	worked := slices.DeleteFunc(slices.Clone(args), (*Operand).isSimple)
	var function any
	switch n := len(worked); {
	case f.One != nil && n == 0:
		function = func() any { return a.one(env.peek(args[0])) }
	case f.One != nil:
		function = func(x any) any { return a.one(x.(value.Value)) }
	case f.Two != nil && n == 0:
		function = func() any { return a.two(env.peek(args[0]), env.peek(args[1])) }
	case f.Two != nil && n == 2:
		function = func(x, y any) any { return a.two(x.(value.Value), y.(value.Value)) }
	case f.Two != nil && args[0].isSimple():
		function = func(y any) any { return a.two(env.peek(args[0]), y.(value.Value)) }
	case f.Two != nil:
		function = func(x any) any { return a.two(x.(value.Value), env.peek(args[1])) }
	case n == 0:
		function = func() any { return a.many(args) }
	case n == 1:
		function = func(x any) any { return a.many(args, x) }
	case n == 2:
		function = func(x, y any) any { return a.many(args, x, y) }
	default:
		function = func(worked ...any) any { return a.many(args, worked...) }
	}
	nodes := make([]ast.Node, len(worked))
	for i, arg := range worked {
		nodes[i] = arg.tree
	}
	return combined(callNode(function, naturesByArity[min(len(worked), 3)], nodes...), args...)
}

func (env *Env) choose(at lang.Span, condition, then, otherwise *Operand) *Operand {
	test := callNode(func(v any) bool {
		holds, err := stdlib.Truth(v.(value.Value))
		if err != nil {
			Fail(at, err)
		}
		return holds
	}, natureOfTest, env.node(condition))
	test.SetNature(natureOfTruth)
	return combined(&ast.ConditionalNode{Cond: test, Exp1: env.node(then), Exp2: env.node(otherwise)}, condition, then, otherwise)
}

// Slot finds where a field is kept. The owner is nil unless it is a character's.
func Slot(f *check.Field, owner value.Value, at lang.Span) int {
	if owner == nil {
		return f.Slot
	}
	who, err := stdlib.AsCharacter(owner, f.Name)
	if err != nil {
		Fail(at, err)
	}
	return who.Slot(f.Slot)
}

func (env *Env) load(f *check.Field, owner *Operand, at lang.Span) *Operand {
	read := func(slot int) any {
		env.MarkRead(slot)
		if env.State[slot] == nil {
			budget.Abort(at.Errorf("%s has no value yet when this is worked out.", f.Name).Try("Fields are made from the top down, and each may use only those above it."))
		}
		return env.State[slot]
	}
	var o *Operand
	switch {
	case owner == nil:
		o = env.calling(func() any { return read(f.Slot) })
	case owner.isSimple():
		o = env.calling(func() any { return read(Slot(f, env.peek(owner), at)) })
		o.reads = owner.slots()
	default:
		o = env.calling(func(who any) any { return read(Slot(f, who.(value.Value), at)) }, owner)
	}
	o.fields = append(o.fields, f)
	return o
}

func (env *Env) noting(e *check.Expr, o *Operand) *Operand {
	return env.calling(func(v any) any {
		env.OnNote(e, v.(value.Value))
		return v
	}, o)
}
