package lint

import (
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// oddCells finds a cell such as 1d1O, which turns a column of dice into text that is never rolled.
func (l *linter) oddCells(d *lang.Decl) {
	for i := 1; i < len(d.Header); i++ {
		var odd []*lang.Cell
		dice := 0
		for _, row := range d.Rows {
			cell := row.Cells[i]
			if _, isText := cell.Expr.Value.(*value.Text); isText {
				odd = append(odd, cell)
			} else if cell.Expr.Form == lang.Dice || cell.Expr.Form == lang.Binary {
				dice++
			}
		}
		if len(odd) > 0 && dice >= len(odd) {
			const message = "`%s` is text, so the column %s is all text, and none of its dice are rolled."
			l.warn(odd[0].Span, message, odd[0].Text, d.Header[i].Text).
				Try("Write dice as in 3d6 * 10. If the column is meant as text, put its dice in quotes.")
		}
	}
}
