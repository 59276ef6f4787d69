package link

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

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
