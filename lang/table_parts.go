package lang

import (
	"slices"
	"strings"
)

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

func hasValue(cell *Cell) bool { return isFilled(cell) && strings.Map(plain, cell.Text) != "-" }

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
		found := numericKeys(strings.Map(plain, row.cells[0].Text), percentile)
		if found == nil {
			return false
		}
		keys = append(keys, found...)
	}
	_, _, ok := Extent(keys)
	return ok
}
