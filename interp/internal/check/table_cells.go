package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

func (col *Column) cell(row int) *lang.Cell { return col.Table.Decl.Rows[row].Cells[col.Index] }

func isTextCell(e *lang.Expr) bool {
	_, isText := e.Value.(*value.Text)
	return isText || e.Form == lang.Template
}

// constantCell returns the value of a cell that has nothing to work out, or nil.
func constantCell(e *lang.Expr) value.Value {
	if e.Form != lang.List {
		return e.Value
	}
	items := lang.Each(e.Args, constantCell)
	if slices.Contains(items, nil) {
		return nil
	}
	return value.NewList(items)
}

// column fills in a column's constant cells, and notes what the others need.
func (c *checker) column(col *Column) {
	t := col.Table
	blame := col.survey()
	c.hasBlanks = c.hasBlanks || col.hasBlanks
	col.fixed = Type{Base: Nothing}
	col.constants = value.NoValue
	free := map[string]bool{}
	for i, row := range t.Rows {
		cell := col.cell(i)
		v := constantCell(cell.Expr)
		if col.isText && v != value.None && !isTextCell(cell.Expr) && cell.Expr.Form != lang.Formula {
			v = value.NewText(cell.Text)
		}
		row.Cells[col.Index] = v
		if v == nil {
			col.dynamic = true
			c.scanFormula(col, cell, free)
			continue
		}
		col.constants = col.constants.Or(value.RangeOf(v))
		merged, ok := either(col.fixed, c.typeOf(v))
		col.fixed = merged
		if !ok && col.clash == nil {
			col.clash = mixedColumn(col, cell)
		}
	}
	col.free = slices.Sorted(maps.Keys(free))
	col.fixed.blame = blame
}

func mixedColumn(col *Column, cell *lang.Cell) *lang.Error {
	return cell.Span.Errorf("The column %s mixes percentages with plain numbers, here at %s.", col.Name, cell.Text).
		Try("Give all its cells a %% sign, or none of them.")
}

// scanFormula collects a cell's names, and its members with a dot in front.
func (c *checker) scanFormula(col *Column, cell *lang.Cell, free map[string]bool) {
	cell.Expr.Walk(func(e *lang.Expr) bool {
		switch e.Form {
		case lang.Member:
			free["."+value.ColumnKey(e.Text)] = true
		case lang.Call:
			free[e.Text] = true
		case lang.Word:
			free[e.Text] = true
			own := col.Table.byKey[value.ColumnKey(e.Text)]
			if own != nil && !c.isTable[e.Text] && !col.Table.isAlias(e.Text) {
				c.errorf(e.Span, "%s is a column of this table, but a cell's formula sees the names of the rule that reads it, "+
					"not its own row.", own.Name).
					Try("Write the number itself, work it out in the rule, or rename the column.")
			}
		}
		return true
	})
}

// borrowed lists the names that reading a column may take from the reader,
// through any other columns that its cells read.
func (c *checker) borrowed(col *Column) []string {
	names := map[string]bool{}
	for todo := []*Column{col}; len(todo) > 0; todo = todo[1:] {
		for _, name := range todo[0].free {
			if member, ok := strings.CutPrefix(name, "."); ok && !names[name] {
				todo = append(todo, c.dynamicColumns(member)...)
			} else if t := c.globals[name].table; t != nil && !names[name] && t.wordsColumn() != nil {
				todo = append(todo, t.wordsColumn())
			}
			names[name] = true
			c.parts++
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (c *checker) dynamicColumns(key string) []*Column {
	if c.columns == nil {
		c.columns = map[string][]*Column{}
		for _, t := range c.Tables {
			for key, col := range t.byKey {
				if len(col.free) > 0 {
					c.columns[key] = append(c.columns[key], col)
				}
			}
		}
	}
	return c.columns[key]
}

// cellOf checks row.column.
func (c *checker) cellOf(row *Expr, syntax *lang.Expr, s *scope) *Expr {
	t := row.Type.Table
	col := t.byKey[value.ColumnKey(syntax.Text)]
	switch {
	case col == nil && syntax.Text == "name":
		return NewApply(stdlib.NameOf, text, syntax.Span, row)
	case col == nil:
		columns := slices.DeleteFunc(lang.Each(t.Columns, (*Column).asWord), func(word string) bool { return word == "" })
		c.undeclared(t.Decl.Name.Key, syntax.At, "The table %s has no column called %s.", t.Name, quote(syntax.At)).
			Try("%s", spelling.Hint(syntax.Text, "Its columns are", columns))
		return broken(syntax.Span)
	}
	c.bind(syntax.At, t.Decl.Header[col.Index].Span)
	cell := c.readCell(col, row, syntax.Span, s)
	if afresh := c.rollable(row, cell, syntax, s); afresh != row {
		return c.readCell(col, afresh, syntax.Span, s)
	}
	return cell
}

// asWord is a column's name as a rule writes it.
func (col *Column) asWord() string {
	isOther := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	return strings.Join(strings.FieldsFunc(col.Name, isOther), "_")
}

func (c *checker) readCell(col *Column, row *Expr, at lang.Span, s *scope) *Expr {
	if col.clash != nil {
		c.errs.Add(col.clash)
		return broken(at)
	}
	e := c.readColumn(col, row, at, s)
	e.Reads = col
	if known, ok := row.Value.(*value.Row); ok && e.Type.blame != nil && isTextCell(col.cell(known.Index).Expr) {
		e.Type.blame = &place{col, known.Index}
	}
	if missed := c.unfixable[row.Local][col]; row.Op == Get && missed != nil && e.Random {
		const message = "A rule that holds a row has its cells rolled there, so the names must be known by this line."
		c.errs.Add(missed).Note(row.Local.Line.Name.Span, message)
	}
	return e
}

// readColumn reads a cell. Formulas in cells are dynamically scoped, so a column of them is
// lambda-lifted: it becomes a function of the row and of the names that it borrows from its reader.
func (c *checker) readColumn(col *Column, row *Expr, at lang.Span, s *scope) *Expr {
	if !col.dynamic {
		return NewApply(stdlib.CellOf(col.Name, col.Index), col.fixed, at, row)
	}
	c.count(3, at)
	plainRow := *row
	plainRow.Type = rowOf(col.Table)
	args := []*Expr{&plainRow}
	names := []string{""}
	var kind *Kind
	for _, name := range c.borrowed(col) {
		if e := c.nearby(name, at, s); e != nil && e.Type.Base != Steps {
			args = append(args, e)
			names = append(names, name)
		} else if s.kind != nil && kind == nil && (name == "self" || name == "name" || s.kind.members[name] != global{}) {
			args = append(args, c.owner(s.kind, s, at))
			names = append(names, "self")
			kind = s.kind
		}
	}
	key := instance{column: col, types: strings.Join(names, " ")}
	f := c.function(key, col.Table.Name, args, at, func(params []*Local) *Expr {
		inner := &scope{kind: kind, reader: &at}
		for i, param := range params[1:] {
			param.Name = names[i+1]
			if param.Name == "self" {
				inner.self = NewGet(param, at)
			} else {
				inner = inner.binding(param.Name, param)
			}
		}
		return c.cells(col, NewGet(params[0], at), inner)
	})
	e := call(f, at, args...)
	e.Column = col
	e.Type.Pool = e.Type.Pool && !row.Type.held
	return e
}

func (c *checker) cells(col *Column, row *Expr, s *scope) *Expr {
	args := []*Expr{row}
	t := col.fixed
	t.Pool = !slices.ContainsFunc(col.Table.Rows, func(r *value.Row) bool {
		v := r.Cells[col.Index]
		return v != nil && v != value.None && !isZero(v)
	})
	isText := col.isText || c.rollsForWords(col)
	for i, r := range col.Table.Rows {
		c.count(1, row.Span)
		if r.Cells[col.Index] != nil {
			args = append(args, nil)
			continue
		}
		cell := col.cell(i)
		check := c.infer
		if isText {
			check = c.inWords
		}
		e := check(cell.Expr, s)
		if isText && e.Type.Base != Text {
			e = NewApply(stdlib.Concatenate, text, e.Span, e)
		}
		merged, ok := either(t, e.Type)
		if !ok {
			c.errs.Add(mixedColumn(col, cell))
		}
		args = append(args, e)
		t = merged
	}
	t.blame = col.fixed.blame
	e := NewExpr(Cell, t, row.Span, args...)
	e.Column = col
	return e
}

// fixCells rolls and fixes the cells of a row that a rule holds. It also returns why any
// column cannot be worked out there, which matters only if that one is read.
func (c *checker) fixCells(row *Expr, s *scope) (*Expr, map[*Column]*lang.Error) {
	if row.Type.Base != Row {
		return row, nil
	}
	c.count(len(row.Type.Table.Columns)/16, row.Span)
	local := &Local{Type: rowOf(row.Type.Table)}
	args := []*Expr{row}
	missed := map[*Column]*lang.Error{}
	for _, col := range row.Type.Table.Columns {
		if !col.dynamic {
			continue
		}
		// Errors already found must not hide the same ones here.
		outer := c.errs
		c.errs = nil
		start := c.checkpoint()
		if e := c.readColumn(col, NewGet(local, row.Span), row.Span, s); len(c.errs) == 0 {
			args = append(args, e)
		} else {
			missed[col] = c.errs[0]
			c.rollBack(start)
		}
		c.errs = outer
	}
	if len(args) == 1 {
		return row, missed
	}
	e := NewExpr(Hold, row.Type, row.Span, args...)
	e.Local = local
	e.Type.held = true
	return e, missed
}

// A place is where a cell is in its table.
type place struct {
	column *Column
	row    int
}

func (p *place) cell() *lang.Cell { return p.column.cell(p.row) }

func (p *place) quoted() string { return value.Clip(p.cell().Text, longestQuote) }

// String starts a sentence about the cell.
func (p *place) String() string {
	t := p.column.Table
	row := value.Clip(t.Decl.Rows[p.row].Cells[0].Text, longestQuote)
	return fmt.Sprintf("In the table %s, the %s of %s", t.Name, p.column.Name, row)
}

// survey notes what sorts of cell a column has, and returns the first that makes it text, or nil.
func (col *Column) survey() (stray *place) {
	blanks, amounts := 0, 0
	for i := range col.Table.Rows {
		cell := col.cell(i)
		switch {
		case cell.Expr.Value == value.None:
			blanks++
		case cell.StartsAsAmount():
			amounts++
		}
		if isTextCell(cell.Expr) && stray == nil {
			stray = &place{col, i}
		}
	}
	col.isText = stray != nil
	col.hasAmounts = col.Index > 0 && 2*amounts >= len(col.Table.Rows)-blanks
	col.hasBlanks = blanks > 0 && !col.isText
	return stray
}

// blameCell explains why a column that is used as a number is text.
func (c *checker) blameCell(e *Expr) *Expr {
	at := e.Type.blame
	const message = "%s is `%s`. That is text, which makes the whole column text, but it is used as a number."
	c.errorf(at.cell().Span, message, at, at.quoted()).
		Try("%s", numberHint(at.quoted())).Note(e.Span, "It is used as a number here.")
	return broken(e.Span)
}

func numberHint(cell string) string {
	words := strings.Fields(cell)
	startsWithDigit := strings.IndexAny(strings.TrimLeft(cell, `+-d"`), "0123456789") == 0
	isAllSigns := strings.Trim(cell, `0123456789dx+-–/,." `) == ""
	switch {
	case strings.Contains(cell, "{"):
		return "Put the whole formula in one pair of braces."
	case startsWithDigit && strings.Contains(cell, "/"):
		return "It looks like two things, so give each a column. To divide, put it in braces: {" + cell + "}"
	case startsWithDigit && len(words) > 1 && strings.HasPrefix(words[1], "("):
		return "Keep just one of the two, or move what is in brackets to another column."
	case isAllSigns && strings.ContainsAny(cell, "-–"):
		return "A cell shaped like a range is text. For a roll write dice, such as 1d4."
	case isAllSigns && strings.ContainsAny(cell, ",."):
		return "Write the number with no quotes and no mark between thousands, as in 1500 or 1.5."
	case startsWithDigit && len(words) > 1 && !strings.ContainsAny(words[1][:1], "+-*"):
		return "Leave just the number or dice in the cell, and put the words in the header or in another column."
	case strings.ContainsAny(cell, "+*(") || strings.Contains(cell, " - "):
		return "For a formula, put it in braces: {" + cell + "}"
	case len(words) == 1 && !startsWithDigit:
		return "Make it a number, dice, or a dash for none. If it is a name, put it in braces: {" + cell + "}"
	}
	return "Make it a number, dice, or a dash for none."
}
