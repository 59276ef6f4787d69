package lang

import (
	"slices"
	"strings"
)

// A block is a logical line, for laying out a file.
type block struct {
	Span  Span
	role  role
	Cells []Span // of a tableRow
}

// A role is the part that a block plays.
type role uint8

const (
	oneLiner     role = iota // a declaration that is complete in itself
	sectionStart             // one with lines below it
	sectionMember
	ruleLine  // a statement
	tableText // a title, an item of a list or a row of CSV, which stays as it was typed
	tableRow
	tableRule   // the dashes under a header
	tableMarkup // a wiki's line that holds no cells
)

// outline lists the logical lines of a file that parses.
func outline(source *Source) (blocks []block) {
	inTest := false
	for _, line := range joinWikiRows(readLines(source)) {
		this := block{Span: line.span, role: sectionMember, Cells: line.cells}
		switch edit, tokens := line.edit(); {
		case line.style >= titleRow:
			this.role = tableText
		case line.cells != nil:
			this.role = tableRow
		case line.style == wikiRow:
			this.role = tableMarkup
		case tokens == nil:
			this.role = tableRule
		case levelOf(tokens[0].text) == topLevel:
			this.role = oneLiner
			inTest = Keyword(tokens[0].text) == Test
			if opensSection(Keyword(tokens[0].text), edit) {
				this.role = sectionStart
			}
		case !inTest && levelOf(tokens[0].text) == inRule:
			this.role = ruleLine
		}
		blocks = append(blocks, this)
	}
	// A row of one cell above wider ones is a title, which more cells would make a heading.
	aboveWider := false
	for i, this := range slices.Backward(blocks) {
		if aboveWider && len(this.Cells) == 1 && strings.HasPrefix(this.Span.Text(), "|") {
			blocks[i].role = tableText
		}
		aboveWider = this.role >= tableText && (aboveWider || len(this.Cells) > 1)
	}
	return blocks
}
