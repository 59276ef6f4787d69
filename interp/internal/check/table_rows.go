package check

import (
	"fmt"
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// This file has what hangs on which table, row or column comes up. Each is checked for every
// one that can, and a binary search finds the right one when it is worked out.

// selector gives the place, among some options, of the one that a value calls for.
func selector(of *Expr, pick func(value.Value) (int, error)) *Expr {
	return NewApply(&stdlib.Func{Name: "which", IsQuick: true, One: func(v value.Value) (value.Value, error) {
		i, err := pick(v)
		return value.Int(int64(i)), err
	}}, number, of.Span, of)
}

func (c *checker) oneOf(which *Expr, options []*Expr) *Expr {
	var search func(which *Expr, from, to int) *Expr
	search = func(which *Expr, from, to int) *Expr {
		if to-from == 1 {
			return options[from]
		}
		middle := (from + to) / 2
		isBelow := NewOperation("<", yesNo, which.Span, which, integer(int64(middle), which.Span))
		return c.chosen(isBelow, search(which, from, middle), search(which, middle, to), which.Span)
	}
	return with(which, func(which *Expr) *Expr { return search(which, 0, len(options)) })
}

// branches is oneOf for statements. Those from some place on are given, and which is simple.
func branches(which *Expr, from int, options [][]*Stmt) []*Stmt {
	if len(options) == 1 {
		return options[0]
	}
	half := len(options) / 2
	middle := integer(int64(from+half), which.Span)
	return []*Stmt{
		when(NewOperation("<", yesNo, which.Span, which, middle), branches(which, from, options[:half])...),
		when(NewOperation(">=", yesNo, which.Span, which, middle), branches(which, from+half, options[half:])...),
	}
}

// byTable checks something once for each table that a row may be of.
func (c *checker) byTable(row *Expr, check func(row *Expr) *Expr) *Expr {
	if row.Type.Base != MixedRow {
		return check(row)
	}
	tables := row.Type.tables()
	return with(row, func(row *Expr) *Expr {
		options := lang.Each(tables, func(t *Table) *Expr {
			own := *row
			own.Type = Type{Base: Row, Table: t, held: row.Type.held}
			return check(&own)
		})
		return c.oneOf(whichTable(row, tables), options)
	})
}

// whichTable takes a row, or a whole table. None goes to the first, to be dealt with there.
func whichTable(e *Expr, tables []*Table) *Expr {
	places := map[*value.Table]int{}
	for i, t := range tables {
		places[t.Table] = i
	}
	return selector(e, func(v value.Value) (int, error) { return places[stdlib.TableOf(v)], nil })
}

// drawFrom rolls the table that a cell names.
func (c *checker) drawFrom(table *Expr, at lang.Span) *Expr {
	tables := table.Type.Elem.tables()
	options := lang.Each(tables, func(t *Table) *Expr { return c.draw(t, at) })
	return c.oneOf(whichTable(NewApply(stdlib.AsTable, table.Type, at, table), tables), options)
}

// pickColumn checks row[key], where the key names a column.
func (c *checker) pickColumn(row, key *Expr, at lang.Span, s *scope) *Expr {
	t := row.Type.Table
	find := func(key value.Value) (*Column, error) {
		if col := t.byKey[value.ColumnKey(key.String())]; col != nil && key != value.None {
			return col, nil
		}
		names := lang.Each(t.Columns[1:], func(col *Column) string { return col.Name })
		hint := spelling.Hint(key.String(), "Its columns are", names)
		return nil, fmt.Errorf("The table %s has no column called %s. %s", t.Name, value.Quote(key), hint)
	}
	if key.Op == Const {
		col, err := find(key.Value)
		if err != nil {
			return failed(c.undeclared(t.Decl.Name.Key, key.Span, "%s", err))
		}
		return c.readCell(col, row, at, s)
	}
	if key.Type.Base == List || key.Type.Base == Character {
		const message = "A column is picked by a text or a row's name, but `%s` is %s."
		return failed(c.errorf(key.Span, message, quote(key.Span), key.Type))
	}
	columns := t.columnsFor(key.Type)
	if len(columns) == 0 {
		return failed(c.errorf(key.Span, "Nothing that `%s` can be is a column of %s.", quote(key.Span), t.Name).
			Try("Head each column with the name that picks it."))
	}
	which := selector(key, func(key value.Value) (int, error) {
		col, err := find(key)
		if err == nil && !slices.Contains(columns, col) {
			err = fmt.Errorf("%s heads the keys of %s, so it picks no cell.", col.Name, t.Name)
		}
		return slices.Index(columns, col), err
	})
	return with(row, func(row *Expr) *Expr {
		return c.oneOf(which, lang.Each(columns, func(col *Column) *Expr { return c.readCell(col, row, at, s) }))
	})
}

// columnsFor lists the columns that something of a type could name.
func (t *Table) columnsFor(key Type) []*Column {
	names := key.Texts
	if key.Base == Row {
		names = key.Table.RowNames()
	}
	named := map[*Column]bool{}
	for _, name := range names {
		named[t.byKey[value.ColumnKey(name)]] = true
	}
	return slices.DeleteFunc(slices.Clone(t.Columns[1:]), func(col *Column) bool { return names != nil && !named[col] })
}

// namesTables reports whether each cell that is not blank is the name of a table in braces.
func (c *checker) namesTables(col *Column) bool {
	return !slices.ContainsFunc(col.Table.Decl.Rows, func(row *lang.Row) bool {
		e := row.Cells[col.Index].Expr.Bare()
		return e.Value != value.None && (e.Form != lang.Word || c.globals[e.Text].table == nil)
	})
}

// findWordColumns finds those such as {beasts} or {roll(beasts)}, which give their rolled words
// unless some rule looks into what they give, with [ ], a dot or roll( ).
func (c *checker) findWordColumns() {
	var lookedInto map[string]bool
	for _, t := range c.Tables {
		for _, col := range t.Columns {
			if !col.dynamic || !col.isText && !c.rollsForWords(col) {
				continue
			}
			if lookedInto == nil {
				lookedInto = c.lookedInto()
			}
			col.readsAsWords = !lookedInto["."+value.ColumnKey(col.Name)] && !lookedInto["."+col.shortKey()]
			if !col.readsAsWords {
				c.checkBraces(col)
			}
		}
	}
}

// checkBraces finds a table's name that has lost its braces, in a column that rules look into.
func (c *checker) checkBraces(col *Column) {
	for i := range col.Table.Rows {
		if cell := col.cell(i); isTextCell(cell.Expr) && c.Table(cell.Text) != nil {
			at := &place{col, i}
			budget.Abort(cell.Span.Errorf("%s is the word `%s`, not that table.", at, cell.Text).Try("Write {%s}.", cell.Text))
		}
	}
}

// lookedInto has the names that rules look into, and such columns with a dot in front.
func (c *checker) lookedInto() map[string]bool {
	names := map[string]bool{}
	note := func(e *lang.Expr) {
		e = e.Bare()
		switch e.Form {
		case lang.Member:
			names["."+value.ColumnKey(e.Text)] = true
		case lang.Word:
			names[e.Text] = true
		}
	}
	for _, d := range c.File.Decls {
		d.Formulas(func(formula *lang.Expr) {
			formula.Walk(func(e *lang.Expr) bool {
				if e.Form == lang.Index || e.Form == lang.Member || isCall(e, "roll") && len(e.Args) == 1 {
					note(e.Args[0])
				}
				return true
			})
		})
	}
	for _, d := range c.File.Decls {
		for _, line := range slices.Backward(d.Lines) {
			if names[line.Name.Key] && line.Expr != nil {
				note(line.Expr)
			}
		}
	}
	return names
}
