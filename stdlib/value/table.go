package value

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/houserule/houserule/stdlib/num"
)

// A Table is rows found by name or by number.
type Table struct {
	Name  string
	Rows  []*Row
	Named Names[*Row]
	Bands []Band // in rising order, without overlap
}

// A Band is the numbers that lead to one row. A nil end is open.
type Band struct {
	Low, High *Number
	Row       *Row
}

// A Row is one row of a table. A nil cell is worked out when it is read.
type Row struct {
	Table *Table
	Index int
	Name  string
	Cells []Value
}

// Find returns the row that a name, a number or a row leads to, or nil.
func (t *Table) Find(key Value) *Row {
	switch key := key.(type) {
	case *Number:
		return t.findNumber(key.Num)
	case *Row:
		if key.Table == t {
			return key
		}
		if n, ok := num.Parse(key.Name); ok && len(t.Bands) > 0 {
			return t.findNumber(n)
		}
		return t.Named.Find(key.Name)
	case *Text, *Percent, Bool:
		return t.Named.Find(key.String())
	}
	return nil
}

func (t *Table) findNumber(n num.Num) *Row {
	i := sort.Search(len(t.Bands), func(i int) bool { return t.Bands[i].High == nil || t.Bands[i].High.Cmp(n) >= 0 })
	if i == len(t.Bands) {
		return nil
	}
	band := t.Bands[i]
	if band.Low != nil && band.Low.Cmp(n) > 0 || !n.IsWhole() && band.Low != band.High {
		return nil
	}
	return band.Row
}

// RowNames lists the names of the rows.
func (t *Table) RowNames() []string {
	names := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		names[i] = row.Name
	}
	return names
}

// Fixed returns a copy of the row in which one cell always reads as v.
func (r *Row) Fixed(column int, v Value) *Row {
	fixed := *r
	fixed.Cells = slices.Clone(r.Cells)
	fixed.Cells[column] = v
	return &fixed
}

func (r *Row) String() string { return r.Name }

func (r *Row) Hash() uint64 {
	if r == r.Table.Rows[r.Index] {
		return uint64(r.Index+1) << 24
	}
	return HashAll(r.Cells) + uint64(r.Index)
}

func (r *Row) Same(v Value) bool {
	other, ok := v.(*Row)
	return ok && r.Table == other.Table && r.Index == other.Index && slices.EqualFunc(r.Cells, other.Cells, Same)
}

// ColumnKey reduces a heading to the letters and digits by which a rule names it.
func ColumnKey(name string) string {
	key := strings.Map(func(r rune) rune {
		if isLetterOrNumber(r) {
			return r
		}
		return -1
	}, Fold(name))
	if key == "" {
		return name
	}
	return key
}

func isLetterOrNumber(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// RowKey reduces a row's name to what it is matched by: its letters and digits,
// and the signs that change a number or a grade, as in Sword -1, 1/2 HD and A+.
func RowKey(name string) string {
	runes := []rune(" " + plainDashes.Replace(Fold(name)) + " ")
	var key strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		if isLetterOrNumber(runes[i]) || isSign(runes[i-1], runes[i], runes[i+1]) {
			key.WriteRune(runes[i])
		}
	}
	if key.Len() == 0 {
		return name
	}
	return key.String()
}

var plainDashes = strings.NewReplacer("−", "-", "–", "-", "‐", "-", "‑", "-")

func isSign(before, r, after rune) bool {
	switch r {
	case '+', '<', '>':
		return true
	case '.', '/':
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	case '-': // but not the hyphen of Mark-2 or Anti-Magic
		return unicode.IsDigit(after) && !unicode.IsLetter(before) || isLetterOrNumber(before) && after == ' '
	}
	return false
}

// Names finds things by name, as loosely as it can without guessing: by the
// exact spelling, or else by the RowKey, or else by an alias. A RowKey or an
// alias that several things share leads to none of them, which is the zero T.
type Names[T comparable] map[string]T

// The sorts of key share one map, told apart by what no RowKey starts with.
const (
	exactMark = "\x00"
	aliasMark = "\x01"
)

// ExactKey is the same only for names that differ in nothing but capitals and spaces.
func ExactKey(name string) string {
	return exactMark + strings.ReplaceAll(plainDashes.Replace(Fold(name)), " ", "")
}

// Add gives a thing its name. If another has that very name, Add returns it instead.
func (n Names[T]) Add(name string, thing T) T {
	if other, taken := n[ExactKey(name)]; taken {
		return other
	}
	n[ExactKey(name)] = thing
	n.claim(RowKey(name), thing)
	return thing
}

// AddAlias gives a thing a further name, which yields to any thing's own.
func (n Names[T]) AddAlias(alias string, thing T) { n.claim(aliasMark+RowKey(alias), thing) }

func (n Names[T]) claim(key string, thing T) {
	if other, taken := n[key]; taken && other != thing {
		var shared T
		thing = shared
	}
	n[key] = thing
}

// Find returns the thing that a name leads to, or the zero T.
func (n Names[T]) Find(name string) T {
	if thing, found := n[ExactKey(name)]; found {
		return thing
	}
	key := RowKey(name)
	if thing, found := n[key]; found {
		return thing
	}
	return n[aliasMark+key]
}

// Knows reports whether any name or alias has this RowKey.
func (n Names[T]) Knows(rowKey string) bool {
	_, isName := n[rowKey]
	_, isAlias := n[aliasMark+rowKey]
	return isName || isAlias
}
