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

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/check"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/budget"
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

	vm     vm.VM
	config conf.Config
}

// MarkRead notes that a slot of State was read.
func (env *Env) MarkRead(slot int) {
	if env.Stamps[slot] != env.Epoch {
		env.Stamps[slot], env.Reads = env.Epoch, append(env.Reads, slot)
	}
}

// An Operand is a slot of the frame, a constant, or an expr program.
type Operand struct {
	slot     int // -1 unless it is a slot
	constant value.Value
	tree     ast.Node
	program  *vm.Program // compiled on first use
	reads    []int
	cost     int
}

// Eval works an operand out. It aborts with a *lang.Error if the rules cannot.
func (env *Env) Eval(o *Operand) value.Value {
	if o.slot >= 0 {
		return env.Locals[o.slot]
	}
	if o.tree == nil {
		return o.constant
	}
	return env.run(o)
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
	natureOfLoad  = nature.FromType(reflect.TypeFor[func() any]())
	natureOfOne   = nature.FromType(reflect.TypeFor[func(any) any]())
	natureOfTwo   = nature.FromType(reflect.TypeFor[func(any, any) any]())
	natureOfMany  = nature.FromType(reflect.TypeFor[func(...any) any]())
	natureOfTest  = nature.FromType(reflect.TypeFor[func(any) bool]())
	natureOfTruth = nature.FromType(reflect.TypeFor[bool]())
)

func (env *Env) node(o *Operand) ast.Node {
	switch slot := o.slot; {
	case slot >= 0:
		return callNode(func() any { return env.Locals[slot] }, natureOfLoad)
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
		if len(o.reads) == 0 {
			o.reads = slices.Clip(part.slots())
		} else {
			o.reads = append(o.reads, part.slots()...)
		}
	}
	return o
}

func (env *Env) calling(function any, sort nature.Nature, args ...*Operand) *Operand {
	nodes := make([]ast.Node, len(args))
	for i, arg := range args {
		nodes[i] = env.node(arg)
	}
	return combined(callNode(function, sort, nodes...), args...)
}

// Fail aborts with a function's complaint, pointing at where it was called.
func Fail(at lang.Span, err error) { budget.Abort(&lang.Error{Span: at, Message: err.Error()}) }

// Charge counts the work of making or reading a value that is more than a word or two.
func (env *Env) Charge(v value.Value) {
	switch v := v.(type) {
	case value.Bool, *value.Row:
	case *value.Number:
		if words := v.Bits() / 64; words > 0 {
			env.Meter.Spend(20 + 25*words + words*words/2)
		}
	case *value.Percent:
		env.Charge(&value.Number{Num: v.Points})
	default:
		env.Meter.Spend(value.Bytes(v))
	}
}

// chargeReading is Charge for an argument, which takes no new memory.
func (env *Env) chargeReading(v value.Value) {
	if list, ok := v.(*value.List); ok {
		env.Meter.Spend(list.Elements() + value.Bytes(list)/64)
	} else {
		env.Charge(v)
	}
}

func (env *Env) apply(f *stdlib.Func, at lang.Span, args ...*Operand) *Operand {
	finish := func(result value.Value, err error) any {
		if err != nil {
			Fail(at, err)
		}
		env.Charge(result)
		return result
	}
	read := env.chargeReading
	if f.IsQuick {
		read = func(value.Value) {}
	}
	switch {
	case f.One != nil:
		return env.calling(func(a any) any {
			x := a.(value.Value)
			read(x)
			return finish(f.One(x))
		}, natureOfOne, args...)
	case f.Two != nil:
		return env.calling(func(a, b any) any {
			x, y := a.(value.Value), b.(value.Value)
			read(x)
			read(y)
			return finish(f.Two(x, y))
		}, natureOfTwo, args...)
	}
	return env.calling(func(args ...any) any {
		values := make([]value.Value, len(args))
		for i, arg := range args {
			values[i] = arg.(value.Value)
			read(values[i])
		}
		return finish(f.Many(values))
	}, natureOfMany, args...)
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
	return who.Base + f.Slot
}

func (env *Env) load(f *check.Field, owner *Operand, at lang.Span) *Operand {
	read := func(slot int) any {
		if env.MarkRead(slot); env.State[slot] == nil {
			budget.Abort(at.Errorf("%s has no value yet when this is worked out.", f.Name).Try("Fields are made from the top down, and each may use only those above it."))
		}
		return env.State[slot]
	}
	switch {
	case owner == nil:
		return env.calling(func() any { return read(f.Slot) }, natureOfLoad)
	case owner.slot >= 0:
		o := env.calling(func() any { return read(Slot(f, env.Locals[owner.slot], at)) }, natureOfLoad)
		o.reads = owner.slots()
		return o
	}
	return env.calling(func(who any) any { return read(Slot(f, who.(value.Value), at)) }, natureOfOne, owner)
}

func (env *Env) noting(e *check.Expr, o *Operand) *Operand {
	return env.calling(func(v any) any {
		env.OnNote(e, v.(value.Value))
		return v
	}, natureOfOne, o)
}
