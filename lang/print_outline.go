package lang

import (
	"slices"
	"strings"
)

// A Block is a logical line, for tools that lay out a file.
type Block struct {
	Span  Span
	Role  Role
	Cells []Span // of a TableRow
}

// A Role is the part that a Block plays.
type Role uint8

// The roles.
const (
	OneLiner     Role = iota // a declaration that is complete in itself
	SectionStart             // one with lines below it
	SectionLine
	RuleLine  // a statement
	TableText // a title, an item of a list or a row of CSV, which stays as it was typed
	TableRow
	TableRule   // the dashes under a header
	TableMarkup // a wiki's line that holds no cells
)

// Outline lists the logical lines of a file that parses.
func Outline(source *Source) (blocks []Block) {
	inTest := false
	for _, line := range joinWikiRows(readLines(source)) {
		block := Block{Span: line.span, Role: SectionLine, Cells: line.cells}
		switch edit, tokens := line.edit(); {
		case line.style >= titleRow:
			block.Role = TableText
		case line.cells != nil:
			block.Role = TableRow
		case line.style == wikiRow:
			block.Role = TableMarkup
		case tokens == nil:
			block.Role = TableRule
		case levelOf(tokens[0].text) == topLevel:
			block.Role = OneLiner
			inTest = Keyword(tokens[0].text) == Test
			if opensSection(Keyword(tokens[0].text), edit) {
				block.Role = SectionStart
			}
		case !inTest && levelOf(tokens[0].text) == inRule:
			block.Role = RuleLine
		}
		blocks = append(blocks, block)
	}
	// A row of one cell above wider ones is a title, which more cells would make a heading.
	aboveWider := false
	for i, block := range slices.Backward(blocks) {
		if aboveWider && len(block.Cells) == 1 && strings.HasPrefix(block.Span.Text(), "|") {
			blocks[i].Role = TableText
		}
		aboveWider = block.Role >= TableText && (aboveWider || len(block.Cells) > 1)
	}
	return blocks
}
