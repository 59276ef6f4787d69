package value

import (
	"slices"
	"sort"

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
