package link

import (
	"fmt"
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// A grid is a copy of a table that can be changed.
type grid struct {
	header    []*lang.Cell
	rows      []*lang.Row
	columnAt  map[string]int
	rowAt     value.Names[int]    // counted from 1
	changed   map[[2]int]*history // by row and column; the header is row -1
	histories []*history

	began                 int            // how many rows the table came with
	rowNames, columnNames spelling.Twins // filled in when first needed
}

func newGrid(table *lang.Decl) *grid {
	g := &grid{
		header:   slices.Clone(table.Header),
		columnAt: map[string]int{},
		rowAt:    value.Names[int]{},
		changed:  map[[2]int]*history{},
	}
	for i, cell := range slices.Backward(table.Header) {
		g.columnAt[value.ColumnKey(cell.Text)] = i
	}
	for _, row := range table.Rows {
		g.add(&lang.Row{Span: row.Span, Keys: row.Keys, Cells: slices.Clone(row.Cells)})
	}
	g.began = len(g.rows)
	return g
}

func (g *grid) add(row *lang.Row) {
	g.rows = append(g.rows, row)
	g.rowAt.Add(rowID(row), len(g.rows))
	for i, key := range row.Keys {
		if i > 0 && key.Name != "" {
			g.rowAt.AddAlias(key.Name, len(g.rows))
		}
	}
}

// rowID returns what a row is matched by: its whole name, or all its bounds.
func rowID(row *lang.Row) string {
	if len(row.Keys) > 0 && row.Keys[0].Name != "" {
		return row.Keys[0].Name
	}
	var bounds strings.Builder
	for _, key := range row.Keys {
		for _, end := range []*value.Number{key.Low, key.High} {
			bounds.WriteString(">+") // signs, which a RowKey keeps
			if end != nil {
				bounds.WriteString(end.String())
			}
		}
	}
	return bounds.String()
}

// history starts a cell's from that of its table.
func (g *grid) history(row, column int, table *definition) *history {
	at := [2]int{row, column}
	if g.changed[at] == nil {
		g.changed[at] = &history{changes: table.changes}
		g.histories = append(g.histories, g.changed[at])
	}
	return g.changed[at]
}

func blankCell(row lang.Span) *lang.Cell {
	return &lang.Cell{Span: row, Expr: &lang.Expr{Form: lang.Literal, Span: row, Value: value.None}}
}

func (m *merger) changeTable(e *definition, d *lang.Decl) {
	if d.Header == nil || e.decl.Header == nil {
		return
	}
	if e.grid == nil {
		e.grid = newGrid(e.decl)
	}
	known := len(e.grid.header)
	columns := m.changeHeader(e, d)
	if columns == nil {
		return
	}
	listed := map[int]*lang.Row{}
	for _, row := range d.Rows {
		at := e.grid.rowAt.Find(rowID(row)) - 1
		exists := at >= 0
		switch {
		case !m.begin(row.Span):
			return
		case exists && listed[at] != nil:
			m.errorf(row.Cells[0].Span, "The row %s is listed twice in this change.", row.Cells[0].Text).
				Try("Keep one of the two.").Note(listed[at].Span, "The first is here.")
			continue
		case !exists && m.isMisspeltRow(e.grid, row, columns):
			continue
		case !exists:
			at = len(e.grid.rows)
			if !m.addRow(e.grid, row) {
				return
			}
		}
		listed[at] = row
		for i, cell := range row.Cells[1:] {
			m.changeCell(e, at, columns[i+1], cell, exists && columns[i+1] < known)
		}
	}
}

// changeHeader returns where each column of a change is in the table, or nil.
func (m *merger) changeHeader(e *definition, d *lang.Decl) []int {
	g := e.grid
	first := d.Header[0]
	switch old := g.header[0]; {
	case first.Expr != nil && old.Expr != nil:
		if first.Expr.String() != old.Expr.String() {
			m.replace(g.history(-1, 0, e), "the dice of "+d.Name.String(), first.Span, false)
			g.header[0] = first
		} else if h := g.history(-1, 0, e); len(h.conflicts) > 0 {
			m.stack(h, first.Span)
		}
	case value.ColumnKey(first.Text) != value.ColumnKey(old.Text):
		m.errorf(first.Span, "The first column of %s is %s, not %s.", d.Name, old.Text, first.Text).
			Try("Start with a header whose first cell is %s, so that the rows can be matched.", old.Text).
			Note(old.Span, "The table's header is here.")
		return nil
	}
	columns := []int{0}
	listed := map[int]bool{0: true}
	for _, cell := range d.Header[1:] {
		at, exists := g.columnAt[value.ColumnKey(cell.Text)]
		if !exists {
			if !m.affordCells(len(g.rows), cell.Span) || m.isMisspeltColumn(g, cell) {
				return nil
			}
			at = len(g.header)
			g.header = append(g.header, cell)
			g.columnAt[value.ColumnKey(cell.Text)] = at
			for _, row := range g.rows {
				row.Cells = append(row.Cells, blankCell(row.Cells[0].Span))
			}
		}
		if listed[at] {
			m.errorf(cell.Span, "The column %s is listed twice in this change.", cell.Text).Try("Keep one of the two.")
			return nil
		}
		columns = append(columns, at)
		listed[at] = true
	}
	return columns
}

func (m *merger) affordCells(n int, at lang.Span) bool {
	m.work += n * lang.CellWork
	if m.work > lang.MaxWork {
		m.errs.Add(lang.TooMuchWork(at))
	}
	return m.work <= lang.MaxWork
}

func (m *merger) addRow(g *grid, row *lang.Row) bool {
	if !m.affordCells(len(g.header), row.Span) {
		return false
	}
	cells := slices.Repeat([]*lang.Cell{blankCell(row.Cells[0].Span)}, len(g.header))
	cells[0] = row.Cells[0]
	g.add(&lang.Row{Span: row.Span, Keys: row.Keys, Cells: cells})
	return true
}

func (m *merger) changeCell(e *definition, row, column int, cell *lang.Cell, existed bool) {
	g := e.grid
	cells := g.rows[row].Cells
	old := &lang.Cell{}
	if existed {
		old = cells[column]
	}
	r := resolver{merger: m, subject: "this cell"}
	cell = r.cell(cell, old.Expr)
	if r.failed {
		return
	}
	h := g.history(row, column, e)
	if !existed {
		h.changes = nil
	}
	// A header can force a variant to repeat a cell, which is then no change of its own.
	if same := existed && cell.Text == old.Text; !same || len(h.conflicts) > 0 {
		what := fmt.Sprintf("the %s of %s in %s", g.header[column].Text, cells[0].Text, e.head.Name)
		m.replace(h, what, cell.Span, r.used || same)
		cells[column] = cell
	}
}

// isMisspeltRow reports a new row that is one slip from an old one and lacks
// cells that the old one has. Adding it would leave the old one as it was.
func (m *merger) isMisspeltRow(g *grid, row *lang.Row, columns []int) bool {
	if len(columns) == len(g.header) || len(row.Keys) == 0 || row.Keys[0].Name == "" {
		return false
	}
	if g.rowNames == nil {
		g.rowNames = spelling.TwinsOf(lang.Each(g.rows[:g.began], rowID))
	}
	twin := g.rowNames.Of(row.Keys[0].Name)
	if twin == "" {
		return false
	}
	key := row.Cells[0]
	for i, cell := range g.rows[g.rowAt.Find(twin)-1].Cells {
		if cell.Expr != nil && cell.Expr.Value != value.None && !slices.Contains(columns, i) {
			m.errorf(key.Span, "There is no row called %s, and a new one would have no %s.", key.Text, g.header[i].Text).
				Try("Did you mean %s? If it is new, give it that column too, with a dash for none.", twin)
			return true
		}
	}
	return false
}

// isMisspeltColumn reports a new column that is one slip from an old one, and is named nowhere else.
func (m *merger) isMisspeltColumn(g *grid, cell *lang.Cell) bool {
	if g.columnNames == nil {
		g.columnNames = spelling.TwinsOf(lang.Each(g.header[1:], func(old *lang.Cell) string { return old.Text }))
	}
	twin := g.columnNames.Of(cell.Text)
	text := cell.Span.Source.Text
	reading := "." + strings.ReplaceAll(value.Fold(cell.Text), " ", "_")
	if twin == "" || !m.affordCells(len(text)/100, cell.Span) || strings.Contains(value.Fold(text), reading) {
		return false
	}
	m.errorf(cell.Span, "There is no column called %s, and no rule here reads one.", cell.Text).
		Try("Did you mean %s? If it is new, read it in a rule, or give it a more distinct name.", twin)
	return true
}
