// Package stdlib declares the language's functions and operators, each once:
// how it is called, what it does and how it is explained. Its errors are
// sentences for a game master.
package stdlib

import (
	"fmt"

	"github.com/houserule/houserule/stdlib/value"
)

// The limits on one value.
const (
	MaxElements = 100_000
	MaxText     = 1 << 20
	MaxNesting  = 100

	maxListBytes = 64 << 20
)

// A Form tells the checker what a function takes and gives.
type Form uint8

// The forms. An amount is a number or a percentage.
const (
	Internal  Form = iota // an operator, or something only the checker calls
	Amounts               // Arity amounts of one sort, to one more
	Parity                // a number, to yes or no
	Extreme               // several amounts, or one list or pool, to one of them
	Length                // a list or pool, to how many it holds
	Adding                // a list or pool, to its sum
	Sorting               // a list or pool, to a list
	Keeping               // a list or pool and a count, to a pool
	Matching              // a list or pool, to the size of a set
	Looping               // a list or pool, and a formula in which "it" is each element
	Repeating             // a count and a formula, to a pool
	Drawing               // a table, to a row
	Totalling             // a formula, over the steps of a question
)

// A Func is a function or an operator. At most one of One, Two and Many is set;
// with none, the function rolls or loops, and becomes steps of its own.
type Func struct {
	Name    string
	Form    Form
	Arity   int
	Example string // an expression
	Gives   string // its value, or "" if it rolls or needs a ruleset
	Help    string
	// IsQuick is set if the work does not grow with the size of a list given to it.
	IsQuick bool
	// IsCheck is set if it only gives back its first argument, or fails.
	IsCheck bool
	// Compares is set for ==, < and the like, which go by the sign of a difference.
	Compares bool
	// IgnoresOrder is set if it gives the same for a list in any order.
	IgnoresOrder bool
	// PassesOrder is set if a list's order affects only the order of the list that it gives.
	PassesOrder bool

	One  func(a value.Value) (value.Value, error)
	Two  func(a, b value.Value) (value.Value, error)
	Many func(args []value.Value) (value.Value, error) // must not keep args
	Fold *Fold
}

// Functions are those that a rule can call.
var Functions = []*Func{
	{Name: "floor", Form: Amounts, Arity: 1, One: floor, Example: "floor(7 / 2)", Gives: "3", Help: "Rounds down."},
	{Name: "ceil", Form: Amounts, Arity: 1, One: ceil, Example: "ceil(7 / 2)", Gives: "4", Help: "Rounds up."},
	{Name: "round", Form: Amounts, Arity: 1, One: round, Example: "round(5 / 2)", Gives: "3", Help: "Rounds to the nearest whole number, and halves away from zero."},
	{Name: "abs", Form: Amounts, Arity: 1, One: abs, Example: "abs(-3)", Gives: "3", Help: "Drops the sign."},
	{Name: "mod", Form: Amounts, Arity: 2, Two: mod, Example: "mod(7, 3)", Gives: "1", Help: "The remainder of a division, with the sign of the second number."},
	{Name: "clamp", Form: Amounts, Arity: 3, Many: clamp, Example: "clamp(12, 1, 10)", Gives: "10", Help: "Holds a number between a lowest and a highest."},
	{Name: "odd", Form: Parity, Arity: 1, One: parity(1), Example: "odd(3)", Gives: "yes", Help: "Whether a whole number is odd."},
	{Name: "even", Form: Parity, Arity: 1, One: parity(0), Example: "even(3)", Gives: "no", Help: "Whether a whole number is even."},
	{Name: "min", Form: Extreme, One: extremeOf(-1), IgnoresOrder: true, Example: "min(4, 2, 9)", Gives: "2", Help: "The smallest of some numbers, of a list or of a pool's faces."},
	{Name: "max", Form: Extreme, One: extremeOf(1), IgnoresOrder: true, Example: "max(4, 2, 9)", Gives: "9", Help: "The largest of some numbers, of a list or of a pool's faces."},
	{Name: "len", Form: Length, Arity: 1, One: length, IsQuick: true, IgnoresOrder: true, Example: "len([4, 2, 9])", Gives: "3", Help: "How many elements a list has, or how many dice a pool has."},
	{Name: "sum", Form: Adding, Arity: 1, One: Sum, IgnoresOrder: true, Example: "sum([4, 2, 9])", Gives: "15", Help: "Adds up a list. Yes counts as 1."},
	{Name: "sort", Form: Sorting, Arity: 1, One: sorted, IgnoresOrder: true, Example: "sort([4, 2, 9])", Gives: "[2, 4, 9]", Help: "A list or a pool's faces, in rising order."},
	{Name: "highest", Form: Keeping, Arity: 2, Example: "highest([4, 2, 9], 2)", Gives: "13", Help: "The highest few dice of a pool, as a pool."},
	{Name: "lowest", Form: Keeping, Arity: 2, Example: "lowest([4, 2, 9], 2)", Gives: "6", Help: "The lowest few dice of a pool, as a pool."},
	{Name: "largest_set", Form: Matching, Arity: 1, Example: "largest_set([5, 2, 5])", Gives: "2", Help: "How many dice show the most common face."},
	{Name: "map", Form: Looping, Arity: 2, Fold: mapping, PassesOrder: true, Example: "map(1..3, it * 2)", Gives: "[2, 4, 6]", Help: "Works a formula out for each element."},
	{Name: "filter", Form: Looping, Arity: 2, Fold: filtering, PassesOrder: true, Example: "filter(1..5, odd(it))", Gives: "[1, 3, 5]", Help: "The elements that meet a condition."},
	{Name: "count", Form: Looping, Arity: 2, Fold: counting, IgnoresOrder: true, Example: "count([4, 2, 9], it >= 4)", Gives: "2", Help: "How many elements or dice meet a condition."},
	{Name: "first", Form: Looping, Arity: 2, Fold: finding, Example: "first(1..9, it * it > 20)", Gives: "5", Help: "The first element that meets a condition, or none."},
	{Name: "any", Form: Looping, Arity: 2, Fold: seeking(value.Yes), IgnoresOrder: true, Example: "any([4, 2, 9], it > 8)", Gives: "yes", Help: "Whether some element or die meets a condition."},
	{Name: "all", Form: Looping, Arity: 2, Fold: seeking(value.No), IgnoresOrder: true, Example: "all([4, 2, 9], it > 8)", Gives: "no", Help: "Whether every element or die meets a condition."},
	{Name: "rolls", Form: Repeating, Arity: 2, Example: "rolls(3, 1d4 + 1)", Help: "Works a formula out several times, as a pool."},
	{Name: "roll", Form: Drawing, Arity: 1, Example: "roll(mishaps)", Help: "Rolls the dice that head a table's first column, and gives that row."},
	{Name: "total", Form: Totalling, Arity: 1, Example: "total(damage)", Help: "Adds a result up over every repetition. Yes counts as 1."},
	{Name: "last", Form: Totalling, Arity: 1, Example: "last(damage)", Help: "A result of the last repetition that was not refused."},
}

// Takes reports whether the function can be called with this many arguments.
func (f *Func) Takes(n int) bool {
	if f.Form == Extreme {
		return n > 0
	}
	return n == f.Arity || n == 1 && (f.Form == Keeping || f.Form == Looping && f.Fold != mapping)
}

// Lookup returns the function with a folded name, or nil.
func Lookup(name string) *Func {
	for _, f := range Functions {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Names lists the functions.
func Names() []string {
	names := make([]string, len(Functions))
	for i, f := range Functions {
		names[i] = f.Name
	}
	return names
}

func wrongSort(v value.Value, wanted string) error {
	if v == value.None {
		return fmt.Errorf("This needs %s, but got none. Test for that first, as in: 0 when x == none otherwise x + 1", wanted)
	}
	return fmt.Errorf("This needs %s, but got %s.", wanted, value.Describe(v))
}

// Truth reads a condition.
func Truth(v value.Value) (bool, error) {
	b, ok := v.(value.Bool)
	if !ok {
		return false, wrongSort(v, "yes or no")
	}
	return bool(b), nil
}

// Count reads a number of dice, sides or repetitions.
func Count(v value.Value, of string) (int64, error) {
	n, ok := v.(*value.Number)
	if !ok || !n.IsWhole() || n.Sign() < 0 {
		return 0, fmt.Errorf("The number of %s must be a whole number, 0 or more, but it is %s.", of, value.Quote(v))
	}
	count, fits := n.Int64()
	if !fits {
		return 0, fmt.Errorf("%s %s are far past the limit, which is 1,000,000 dice of 1,000,000,000 sides.", value.Quote(v), of)
	}
	return count, nil
}
