package check

import (
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
)

func (c *checker) template(syntax *lang.Expr, s *scope) *Expr {
	pieces := make([]*Expr, len(syntax.Args))
	for i, piece := range syntax.Args {
		pieces[i] = c.inWords(piece, s)
	}
	return NewApply(stdlib.Concatenate, text, syntax.Span, pieces...)
}

// inWords checks something that is to be read out. There a table of numbered
// rows stands for a roll on it, and a rolled row for its words.
func (c *checker) inWords(syntax *lang.Expr, s *scope) *Expr {
	e := c.expr(syntax, unknown, s)
	if t := e.Type.element().Table; e.Op == Const && t != nil && e.Value == t.all && len(t.Bands) > 0 {
		return noted(c.wordsOf(c.draw(t, e.Span), s), syntax.Bare())
	}
	return c.wordsOf(e, s)
}

func (c *checker) wordsOf(e *Expr, s *scope) *Expr {
	t := leaf(e.Type).Table
	if leaf(e.Type).Base != Row || len(t.Columns) == 1 || !t.isKeyedByRolls() {
		return e
	}
	if e.Type.Base == List {
		it := &Local{Name: "it", Type: e.Type.element()}
		words := c.wordsOf(NewGet(it, e.Span), s)
		return loop(mapFunc, e, it, words, listOf(words.Type), e.Span)
	}
	column := t.wordsColumn()
	if column == nil {
		c.errorf(e.Span, "A row of %s has several columns, and this does not say which to read out.", t.Name).
			Try("Name one, as in {roll(%s).%s}. %s", t.Name, t.Columns[1].asWord(),
				spelling.List("Its columns are", namesOf(t.Columns[1:], (*Column).asWord)))
		return broken(e.Span)
	}
	// A row may be none, which has no cells.
	return with(e, func(row *Expr) *Expr {
		words := c.readCell(column, row, e.Span, s)
		return NewExpr(Choose, words.Type.summed(), e.Span, NewOperation("==", yesNo, e.Span, row, none()), none(), words)
	})
}

// isKeyedByRolls reports whether the keys are the totals of dice, which tell a listener nothing.
func (t *Table) isKeyedByRolls() bool {
	return t.Dice != nil || len(t.Bands) > 0 && t.Columns[0].Name == ""
}

// wordsColumn returns the only column after the keys, or else the only one of words, or nil.
func (t *Table) wordsColumn() (found *Column) {
	if len(t.Columns) == 2 {
		return t.Columns[1]
	}
	for _, column := range t.Columns {
		if column.Index == 0 || !column.isText {
			continue
		}
		if found != nil {
			return nil
		}
		found = column
	}
	return found
}

// rollsForWords spots a column with a cell such as {beasts}, or with rolls on
// different tables, whose rows have nothing in common but their words.
func (c *checker) rollsForWords(col *Column) bool {
	rolled := map[*Table]bool{}
	for i := range col.Table.Rows {
		e := col.cell(i).Expr.Bare()
		if t := c.globals[e.Text].table; e.Form == lang.Word && t != nil && t.IsRolled() {
			return true
		}
		if e.Form == lang.Call && e.Text == "roll" && len(e.Args) == 1 {
			rolled[c.globals[e.Args[0].Text].table] = true
		}
	}
	return len(rolled) > 1
}
