package lang

import (
	"slices"
	"strings"
	"unicode"
)

// Format restores indentation and the blank lines between sections, and writes
// tables with bars that line up. A file with syntax errors is refused.
func Format(source *Source) (string, error) {
	before, errs := Parse(source)
	if len(errs) > 0 {
		return "", errs.Err()
	}
	p := page{text: source.Text}
	blocks := outline(source)
	for i := range blocks {
		p.block(blocks[i:])
	}
	p.gap(len(p.text), -1, false)
	text := p.String()

	whole := Span{Source: &Source{Name: source.Name}}
	if len(text) > MaxFileSize {
		return "", whole.Errorf("Laid out, this file would be past the limit of 4 MB.").
			Try("Split it into files that extend one another.")
	}
	// The result overwrites someone's work, so it is read back first.
	after, errs := Parse(NewSource(source.Name, text))
	if len(errs) > 0 || !slices.EqualFunc(before.Decls, after.Decls, sameDecl) {
		return "", whole.Errorf("This file cannot be laid out without changing what it means.").
			Try("Put bars between the cells of its tables by hand.")
	}
	return text, nil
}

func sameDecl(a, b *Decl) bool { return a.Help == b.Help && a.String() == b.String() }

// A page is the output so far.
type page struct {
	strings.Builder
	text      string
	at        int      // how much of the text is laid out
	depth     int      // of the last block
	rows      []string // those left of the current table
	blank     bool     // a blank line is due before any other
	inComment bool     // the last line written is a comment
}

func (p *page) line(depth int, text string) {
	if p.Len() > MaxFileSize {
		return
	}
	if p.blank && p.Len() > 0 {
		p.WriteByte('\n')
	}
	p.WriteString(strings.Repeat(Indent, depth) + text + "\n")
	p.blank = false
	p.inComment = strings.HasPrefix(text, "#")
}

func trimBlanks(line string) string { return strings.TrimFunc(line, IsBlank) }

var depths = map[role]int{sectionMember: 1, ruleLine: 2, tableText: 1, tableRow: 1, tableRule: 1, tableMarkup: 1}

// block writes the first of the blocks that remain.
func (p *page) block(rest []block) {
	next := rest[0]
	depth := depths[next.role]
	whole := next.Span.wholeLines()
	p.gap(whole.Start, depth, next.role == sectionStart || depth == 0 && p.depth > 0)
	lines := Each(strings.Split(whole.Text(), "\n"), trimBlanks)
	p.at = min(whole.End+1, len(p.text))
	p.depth = depth

	switch next.role {
	case tableMarkup:
		if caption, ok := strings.CutPrefix(lines[0], "|+"); ok && trimBlanks(caption) != "" {
			p.line(depth, "# "+trimBlanks(caption))
		}
		// Without the markup, a comment above it must not become the help of what follows.
		p.blank = p.blank || p.inComment && (len(rest) == 1 || rest[1].role < tableRow)
	case tableRow, tableRule:
		for _, line := range lines[1:] {
			if strings.HasPrefix(line, "#") {
				p.line(depth, line)
			}
		}
		if len(p.rows) == 0 {
			p.rows = alignTable(rest)
		}
		p.line(depth, p.rows[0])
		p.rows = p.rows[1:]
	default:
		p.line(depth, lines[0])
		for _, line := range lines[1:] {
			switch {
			case line == "":
			case line[0] == ']' || line[0] == ')':
				p.line(depth, line)
			default:
				p.line(depth+1, line)
			}
		}
	}
}

// gap writes the comments and blank lines up to an offset. Comments right above
// a block take its depth, and apart asks for a blank line above the two.
func (p *page) gap(end, depth int, apart bool) {
	lines := slices.Collect(strings.Lines(p.text[p.at:end]))
	attached := len(lines)
	for depth >= 0 && attached > 0 && strings.HasPrefix(trimBlanks(lines[attached-1]), "#") {
		attached--
	}
	for _, line := range lines[:attached] {
		switch {
		case trimBlanks(line) == "":
			p.blank = true
		case unicode.IsSpace([]rune(line)[0]):
			p.line(p.depth, trimBlanks(line))
		default:
			p.line(0, trimBlanks(line))
		}
	}
	p.blank = p.blank || apart
	for _, line := range lines[attached:] {
		p.line(depth, trimBlanks(line))
	}
}

// alignTable lays out the rows at the start of blocks.
func alignTable(blocks []block) []string {
	var rows [][]string
	for _, next := range blocks {
		if next.role < tableRow {
			break
		}
		row := Each(next.Cells, Span.Text)
		for len(row) > 1 && lastOf(row) == "" { // AlignRows pads it again, if other rows are longer
			row = row[:len(row)-1]
		}
		switch next.role {
		case tableRow:
			rows = append(rows, row)
		case tableRule:
			rows = append(rows, nil)
		}
	}
	return AlignRows(rows)
}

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
	var lines []logicalLine
	for line := range readLines(source) {
		line.tokens = slices.Clone(line.tokens[:min(len(line.tokens), 2)]) // enough to tell what it is
		lines = append(lines, line)
	}
	for _, line := range joinWikiRows(lines) {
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
