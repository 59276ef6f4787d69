package lang

// A table is read in four steps, so that the guesses of one are never made again by the next. Lines become rows of
// cells (rows, sniff, split). The grid loses its titles and gains one heading (grid, heading). Then the
// first cells become keys, and the others constants, dice or formulas (keys, cells, markup).

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/stdlib/value"
)

// table parses the rows that were read below a declaration.
func (p *fileParser) table(decl *Decl) {
	g := &grid{decl: decl}
	errsBefore := len(p.errs)
	if p.fill(g) && len(g.rows) > 0 {
		p.tableStep(decl, func(b *builder) { b.fail(g.arrange()) })
	}
	if g.heading != nil {
		p.parseGrid(g)
	}
	isExplained := p.lenient || p.givesUp() || g.heading == nil && len(p.errs) > errsBefore
	if decl.Keyword == Table && decl.Edit != Remove && len(decl.Rows) == 0 && !isExplained {
		p.errs.Add(decl.Name.Span.Errorf("The table %s has no rows.", decl.Name).
			Try("Put a header such as | d6 | effect | on the next line, and rows such as | 1-3 | Nothing. | below it."))
	}
}

// tableStep reports the first error of one step, so that a bad row hides no other.
func (p *fileParser) tableStep(decl *Decl, step func(*builder)) {
	if p.givesUp() {
		return
	}
	b := builder{work: &p.file.Work}
	step(&b)
	if b.err != nil {
		p.errs.Add(b.err)
		p.file.Broken[decl.Name.Key] = true
	}
}

// fill reports whether all the rows were within the limits.
func (p *fileParser) fill(g *grid) bool {
	width := 0
	afterBlank := false
	for _, line := range joinWikiRows(p.rows) {
		p.tableStep(g.decl, func(b *builder) {
			width = max(width, len(line.cells))
			if line.err != nil {
				b.fail(line.err)
			} else if line.cells == nil || b.spend(CellWork*width, line.span) {
				afterBlank = g.add(line, afterBlank)
			}
		})
	}
	return !p.givesUp()
}

func (p *fileParser) parseGrid(g *grid) {
	decl := g.decl
	decl.Header = g.heading
	first := decl.Header[0]
	p.tableStep(decl, func(b *builder) {
		first.Expr = b.headingDice(first, len(g.rows) == 0 || hasNumbers(g.rows[0].key()))
	})
	percentile := strings.HasSuffix(first.Text, "%") || endsInHundred(g.rows) ||
		first.Expr != nil && strings.HasSuffix(value.Fold(first.Expr.String()), "d100")
	for _, row := range g.rows {
		p.tableStep(decl, func(b *builder) { decl.Rows = append(decl.Rows, b.row(decl, row, percentile)) })
	}
}

// endsInHundred spots a percentile table by a key such as 91-00, or 00 after other keys.
func endsInHundred(rows []gridRow) bool {
	for i, row := range rows {
		key := strings.ReplaceAll(plainText(row.key().Text), " ", "")
		if strings.HasSuffix(key, "-00") || key == "00" && i > 0 {
			return true
		}
	}
	return false
}

// joinWikiRows gathers cells that MediaWiki puts on lines of their own. It works in place.
func joinWikiRows(lines []logicalLine) []logicalLine {
	rows := lines[:0]
	hasWikiCells := func(line logicalLine) bool { return line.style == wikiRow && line.cells != nil }
	for _, line := range lines {
		if n := len(rows) - 1; n >= 0 && hasWikiCells(line) && hasWikiCells(rows[n]) {
			rows[n].cells = append(rows[n].cells, line.cells...)
			rows[n].span = rows[n].span.To(line.span)
		} else {
			rows = append(rows, line)
		}
	}
	for i, row := range rows {
		if row.style == wikiRow && isRule(row.cells) {
			rows[i].cells = nil
			rows[i].style = barRow
		}
	}
	return rows
}

func (b *builder) row(table *Decl, line gridRow, percentile bool) *Row {
	cells := line.cells
	want := len(table.Header)
	for len(cells) > want && lastOf(cells).isBlank() {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > want {
		hint := `Write \| for a bar within a cell, and put comments on lines of their own.`
		if separator, isCSV := separators[line.style]; isCSV {
			hint = `Put quotes round a cell that has "` + string(separator) + `" within it.`
		}
		extra := cells[want].Span
		b.failf(extra, "This row has %d cells, but the header of %s has %d.", len(cells), table.Name, want).
			Try("Remove a cell or add a column. %s", hint)
	} else if len(cells) < want && line.style != tabRow { // editors trim the tabs of blank cells
		b.failf(line.span, "This row has %d of the %d cells in the header of %s.", len(cells), want, table.Name).
			Try("Add the missing cells. A lone dash stands for none.")
	}
	row := &Row{Span: line.span, Cells: slices.Clone(cells[:min(want, len(cells))])}
	for len(row.Cells) < want {
		row.Cells = append(row.Cells, newCell(Span{line.span.Source, line.span.End, line.span.End}))
	}
	row.Keys = b.parseKey(row.Cells[0], percentile)
	for _, cell := range row.Cells[1:] {
		b.parseCell(cell)
	}
	return row
}
