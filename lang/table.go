package lang

import (
	"iter"
	"slices"
	"strings"

	"github.com/houserule/houserule/stdlib/value"
)

func (p *fileParser) table(decl *Decl) {
	percentile := false
	for _, row := range joinWikiRows(slices.Values(p.rows)) {
		b := builder{work: &p.file.Work}
		switch cells := row.cells; {
		case cells == nil || p.givesUp():
		case !b.spend(CellWork*max(len(cells), len(decl.Header)), row.span):
		case decl.Header == nil:
			for _, cell := range cells {
				decl.Header = append(decl.Header, b.headerCell(cell))
			}
			header := value.Fold(decl.Header[0].Text)
			percentile = strings.HasSuffix(header, "%") || strings.HasSuffix(header, "d100") || slices.ContainsFunc(p.rows, endsInHundred)
		default:
			decl.Rows = append(decl.Rows, b.row(decl, row, percentile))
		}
		if b.err != nil {
			p.errs.Add(b.err)
			p.file.Broken[decl.Name.Key] = true
		}
	}
	if decl.Keyword == Table && decl.Edit != Remove && len(decl.Rows) == 0 && !p.lenient && !p.givesUp() {
		p.errs.Add(decl.Name.Span.Errorf("The table %s has no rows.", decl.Name).
			Try("Put a header such as | d6 | effect | on the next line, and rows such as | 1-3 | Nothing. | below it."))
	}
}

// endsInHundred spots a percentile table by a key such as 91-00.
func endsInHundred(row logicalLine) bool {
	return row.cells != nil && strings.HasSuffix(strings.ReplaceAll(strings.Map(plain, row.cells[0].Text()), " ", ""), "-00")
}

// joinWikiRows gathers cells that MediaWiki puts on lines of their own.
func joinWikiRows(lines iter.Seq[logicalLine]) (rows []logicalLine) {
	for line := range lines {
		line.tokens = slices.Clone(line.tokens[:min(len(line.tokens), 2)]) // enough to tell what it is
		if n := len(rows) - 1; n >= 0 && line.style == wikiRow && rows[n].style == wikiRow && line.cells != nil && rows[n].cells != nil {
			rows[n].cells, rows[n].span = append(rows[n].cells, line.cells...), rows[n].span.To(line.span)
		} else {
			rows = append(rows, line)
		}
	}
	for i, row := range rows {
		if row.style == wikiRow && row.cells != nil && onlyRule(row.cells) {
			rows[i].cells, rows[i].style = nil, barRow
		}
	}
	return rows
}

func (b *builder) row(table *Decl, line logicalLine, percentile bool) *Row {
	cells, want := line.cells, len(table.Header)
	for len(cells) > want && cells[len(cells)-1].Text() == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > want {
		b.fail(cells[want].Errorf("This row has %d cells, but the header of %s has %d.", len(cells), table.Name, want).
			Try(`Remove a cell or add a column. Write \| for a bar within a cell, and put comments on lines of their own.`))
	} else if len(cells) < want && line.style != tabRow { // editors trim the tabs of blank cells
		b.fail(line.span.Errorf("This row has %d of the %d cells in the header of %s.", len(cells), want, table.Name).
			Try("Add the missing cells. A lone dash stands for none."))
	}
	row := &Row{Span: line.span}
	for i := range want {
		span := Span{line.span.Source, line.span.End, line.span.End}
		if i < len(cells) {
			span = cells[i]
		}
		if i > 0 {
			row.Cells = append(row.Cells, b.cell(span))
			continue
		}
		key := newCell(span)
		row.Cells, row.Keys = []*Cell{key}, b.keys(key, percentile)
		if len(row.Keys) > 0 && row.Keys[0].Name == "" {
			key.Text = strings.Map(plain, key.Text)
		}
		key.Expr = literal(value.NewText(key.Text), key.Span)
		if len(row.Keys) > 0 && row.Keys[0].Name != "" {
			key.Expr.Value = value.NewText(row.Keys[0].Name)
		} else if len(row.Keys) == 1 && row.Keys[0].Low == row.Keys[0].High {
			key.Expr.Value = row.Keys[0].Low
		}
	}
	return row
}
