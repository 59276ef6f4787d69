package lang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/houserule/houserule/stdlib/value"
)

// A grid is a table as a book or a spreadsheet lays it out. The steps of
// arrange bring it to one heading with one row below it for each key.
type grid struct {
	decl    *Decl
	title   *Cell // the last words above the heading, or nil
	heading []*Cell
	rows    []gridRow
	// needsProof is set if the top row may well be no heading, although it comes first.
	needsProof bool
}

type gridRow struct {
	span    Span
	cells   []*Cell
	style   rowStyle
	isRuled bool // a ruled line comes next
}

func (r gridRow) key() *Cell { return r.cells[0] }

func isFilled(cell *Cell) bool { return !cell.isBlank() }

func (r gridRow) filled() []*Cell { return slices.DeleteFunc(slices.Clone(r.cells), (*Cell).isBlank) }

func (r gridRow) isEmphasised() bool { return all(r.filled(), (*Cell).isEmphasised) }

// add takes the next line, and drops it if it is blank.
func (g *grid) add(line logicalLine, afterBlank bool) (isBlank bool) {
	row := gridRow{span: line.span, style: line.style, cells: Each(line.cells, newCell)}
	switch {
	case line.cells == nil && line.style == wikiRow:
	case line.cells == nil && len(g.rows) == 0:
		g.needsProof = g.needsProof || afterBlank // Markdown must have a heading, so people leave it blank
	case line.cells == nil:
		g.rows[len(g.rows)-1].isRuled = true
	case all(row.cells, (*Cell).isBlank):
		return true
	case line.style != titleRow:
		g.rows = append(g.rows, row)
	case len(g.rows) == 0:
		g.title = row.key()
	}
	return false
}

func (g *grid) arrange() *Error {
	if g.rows[0].style.isList() {
		err := g.checkEvenChances()
		g.arrangeList()
		return err
	}
	g.dropBlankColumns()
	g.dropTitles()
	g.turnUpright()
	if err := g.takeHeading(); err != nil {
		return err
	}
	g.dropSubheadings()
	g.stackParts()
	if len(g.heading) == 1 {
		g.arrangeColumn()
	}
	g.completeHeading()
	return nil
}

// dropBlankColumns removes a spreadsheet's margins, and the gutter between two halves.
func (g *grid) dropBlankColumns() {
	isUsed := map[int]bool{}
	for _, row := range g.rows {
		for i, cell := range row.cells {
			isUsed[i] = isUsed[i] || isFilled(cell)
		}
	}
	for r, row := range g.rows {
		kept := row.cells[:0]
		for i, cell := range row.cells {
			if isUsed[i] {
				kept = append(kept, cell)
			}
		}
		g.rows[r].cells = kept
	}
}

// dropTitles removes the rows that stand above the real heading.
func (g *grid) dropTitles() {
	next := slices.IndexFunc(g.rows, func(row gridRow) bool { return len(row.filled()) > 1 })
	if next < 0 || next > mostTitles || next == len(g.rows)-1 {
		return
	}
	switch {
	case g.spansColumns(next):
		next++
	case next > 0 && !g.isTitle(next-1):
		next--
		g.needsProof = isFilled(g.rows[next].key())
	}
	if next > 0 {
		g.title = g.rows[next-1].filled()[0]
		g.rows = g.rows[next:]
	}
}

// isTitle tells a row with one cell filled in from a heading that lacks names, or a row that lacks values.
func (g *grid) isTitle(i int) bool {
	row := g.rows[i]
	switch below := judge(g.rows[i+1:]); {
	case isNumbered(row.key().Text):
		return false
	case below == isSureHeading || len(row.cells) == 1 && row.style != tabRow:
		return true
	case below == isLikelyHeading || below == isWords && len(row.cells) > 2:
		return isFilled(row.key())
	}
	return false
}

// spansColumns spots the upper half of a heading of two rows, whose cells each stand over several columns.
func (g *grid) spansColumns(i int) bool {
	upper, lower := g.rows[i], g.rows[i+1]
	return slices.ContainsFunc(upper.cells[1:], (*Cell).isBlank) && len(lower.filled()) >= len(upper.cells) &&
		judge(g.rows[i:]) >= isWords && judge(g.rows[i+1:]) >= isLikelyHeading
}

// turnUpright transposes a table whose rolls run along its top.
func (g *grid) turnUpright() {
	top := g.rows[0].cells
	isRagged := func(row gridRow) bool { return len(row.cells) != len(top) }
	startsRolls := isNumbered(top[0].Text) && rises(top) || diceIn(top[0].Text) != "" && rises(top[1:])
	if !startsRolls || len(g.rows) < 2 || hasNumbers(g.rows[1].key()) || slices.ContainsFunc(g.rows, isRagged) {
		return
	}
	turned := make([]gridRow, len(top))
	for i := range turned {
		turned[i] = gridRow{span: top[i].Span, cells: Each(g.rows, func(row gridRow) *Cell { return row.cells[i] })}
	}
	g.rows = turned
}

// takeHeading takes the top row for the heading, or makes a blank one. It never guesses a row away.
func (g *grid) takeHeading() *Error {
	top := g.rows[0]
	verdict := judge(g.rows)
	// In "Sword, long" the comma may be part of the name.
	isProse := separators[top.style] != 0 && !isTight(top.span.Text(), top.style)
	switch {
	case top.key().isBlank():
		verdict = isSureHeading
	case verdict == isWords && g.needsProof && len(top.cells) == 1:
		verdict = isRow
	case verdict == isWords && (g.needsProof || isProse) && len(g.rows) > 1:
		verdict = isUnclear
	}
	switch {
	case verdict >= isWords:
		g.heading = top.cells
		g.rows = g.rows[1:]
	case g.decl.Keyword == Change:
		return top.span.Errorf("This change starts with a row, and needs a heading above it.").
			Try("Copy the table's first heading, and those of the columns that you change.")
	case verdict == isUnclear:
		return top.span.Errorf("This could be the heading of the table %s, or its first row.", g.decl.Name).
			Try("If it is a row, add a heading above it that names each column. If it is the heading, put " +
				"each of its cells in bold, as in **name**.")
	default:
		g.heading = slices.Repeat([]*Cell{top.key().retyped("")}, len(top.cells))
	}
	return nil
}

// dropSubheadings removes the heading where a new page repeats it, and the
// names of groups, such as **Light armour** on a row of its own.
func (g *grid) dropSubheadings() {
	kept := g.rows[:0]
	for i, row := range g.rows {
		namesGroup := len(g.heading) > 1 && row.key().isEmphasised() && len(row.filled()) == 1 &&
			!hasNumbers(row.key()) && i+1 < len(g.rows) && !g.rows[i+1].key().isEmphasised()
		if !namesGroup && !slices.EqualFunc(row.cells, g.heading, sameText) {
			kept = append(kept, row)
		}
	}
	g.rows = kept
}

func sameText(a, b *Cell) bool { return strings.EqualFold(a.Text, b.Text) }

// completeHeading names the columns that have no name, and gives "Roll" the dice of the title.
func (g *grid) completeHeading() {
	if g.title != nil && diceIn(g.title.Text) != "" && IsRollHeading(g.heading[0].Text) {
		g.heading[0] = g.title.retyped(strings.TrimSpace(g.heading[0].Text + " (" + diceIn(g.title.Text) + ")"))
	}
	hasResult := slices.ContainsFunc(g.heading, func(cell *Cell) bool { return value.ColumnKey(cell.Text) == "result" })
	for i, cell := range g.heading {
		switch {
		case i == 0 || isFilled(cell):
		case i == 1 && !hasResult:
			g.heading[i] = cell.retyped("result")
		default:
			g.heading[i] = cell.retyped("column " + strconv.Itoa(i+1))
		}
	}
}

// stackParts puts parts that stand side by side one below another.
func (g *grid) stackParts() {
	const widestPart = 20
	whole := len(g.heading)
	if slices.ContainsFunc(g.rows, func(row gridRow) bool { return len(row.cells) > whole }) {
		return
	}
	for width := 1; width <= min(whole/2, widestPart); width++ {
		if whole%width != 0 || !g.repeatsEvery(width) {
			continue
		}
		stacked := g.stacked(width)
		if isFilled(g.heading[width]) || width > 1 && coverOneRange(stacked) {
			g.heading = g.heading[:width]
			g.rows = stacked
			return
		}
	}
}

// repeatsEvery reports whether the later parts have the first one's headings, or none.
func (g *grid) repeatsEvery(width int) bool {
	for i := width; i < len(g.heading); i++ {
		if isFilled(g.heading[i]) && !sameText(g.heading[i], g.heading[i%width]) {
			return false
		}
	}
	return true
}

func hasValue(cell *Cell) bool { return isFilled(cell) && plainText(cell.Text) != "-" }

func (g *grid) stacked(width int) (rows []gridRow) {
	for start := 0; start < len(g.heading); start += width {
		for _, row := range g.rows {
			row.cells = row.cells[min(start, len(row.cells)):min(start+width, len(row.cells))]
			if slices.ContainsFunc(row.cells, hasValue) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// coverOneRange reports whether the rows' keys follow one another with no gap or overlap.
func coverOneRange(rows []gridRow) bool {
	var keys []Key
	percentile := endsInHundred(rows)
	for _, row := range rows {
		found := numericKeys(plainText(row.key().Text), percentile)
		if found == nil {
			return false
		}
		keys = append(keys, found...)
	}
	_, _, ok := Extent(keys)
	return ok
}
