package value

import (
	"slices"
	"strings"
)

// A List is a sequence of values. The faces of a pool are a sorted List.
type List struct {
	Items []Value
	// Per is set if the list has one item for each row of this table.
	Per *Table

	hash   uint64
	nested int
	depth  int
	bytes  int
}

// Empty is the list of nothing.
var Empty = NewList(nil)

// NewList takes ownership of items.
func NewList(items []Value) *List { return NewPer(nil, items) }

// NewPer returns a list with an item for each row of a table.
func NewPer(table *Table, items []Value) *List {
	list := &List{Items: items, Per: table, hash: HashAll(items), nested: len(items), depth: 1}
	for _, item := range items {
		list.bytes += 40 + Bytes(item) // its place, and perhaps a number of its own
		if inner, ok := item.(*List); ok {
			list.nested += inner.nested
			list.depth = max(list.depth, inner.depth+1)
		}
	}
	return list
}

// Elements counts the items, and those of lists within.
func (l *List) Elements() int { return l.nested }

// Depth is 1 for a list that holds no lists.
func (l *List) Depth() int { return l.depth }

func (l *List) Hash() uint64 { return l.hash }

func (l *List) Same(v Value) bool {
	other, ok := v.(*List)
	return ok && l.hash == other.hash && l.Per == other.Per && slices.EqualFunc(l.Items, other.Items, Same)
}

func (l *List) String() string {
	parts := make([]string, len(l.Items))
	for i, item := range l.Items {
		parts[i] = item.String()
		if l.Per != nil {
			parts[i] = l.Per.Rows[i].Name + ": " + parts[i]
		}
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// Bytes is about how large v is, written out, beyond a fixed few words.
func Bytes(v Value) int {
	switch v := v.(type) {
	case *Number:
		return v.Bits() / 3
	case *Percent:
		return v.Points.Bits() / 3
	case *Text:
		return len(v.text)
	case *List:
		return v.bytes
	case *Row:
		return len(v.Name) / 16
	}
	return 0
}

// HashAll hashes a tuple, in which values may be nil.
func HashAll(values []Value) uint64 {
	h := uint64(len(values))
	for _, v := range values {
		switch v := v.(type) {
		case nil:
			h = Mix(h, 0x77<<50)
		case *Number:
			h = Mix(h, v.Num.Hash())
		default:
			h = Mix(h, v.Hash())
		}
	}
	return h
}

// Plain lets go of the cells that rules have fixed in v's rows.
func Plain(v Value) Value {
	switch v := v.(type) {
	case *Row:
		return v.Table.Rows[v.Index]
	case *List:
		if slices.ContainsFunc(v.Items, func(item Value) bool { return Plain(item) != item }) {
			items := make([]Value, len(v.Items))
			for i, item := range v.Items {
				items[i] = Plain(item)
			}
			return NewPer(v.Per, items)
		}
	}
	return v
}
