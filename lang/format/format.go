// Package format lays out a ruleset in the usual way, keeping its comments and meaning.
package format

import (
	"slices"
	"strings"
	"unicode"

	"github.com/houserule/houserule/lang"
)

// Format restores indentation and the blank lines between sections, and writes
// tables with bars that line up. A file with syntax errors is refused.
func Format(source *lang.Source) (string, error) {
	before, errs := lang.Parse(source)
	if len(errs) > 0 {
		return "", errs.Err()
	}
	p := page{text: source.Text}
	blocks := lang.Outline(source)
	for i, block := range blocks {
		p.block(block, blocks[i:])
	}
	p.gap(len(p.text), -1, false)
	text := p.String()

	whole := lang.Span{Source: &lang.Source{Name: source.Name}}
	if len(text) > lang.MaxFileSize {
		return "", whole.Errorf("Laid out, this file would be past the limit of 4 MB.").Try("Split it into files that extend one another.")
	}
	// The result overwrites someone's work, so it is read back first.
	if after, errs := lang.Parse(lang.NewSource(source.Name, text)); len(errs) > 0 || !slices.EqualFunc(before.Decls, after.Decls, same) {
		return "", whole.Errorf("This file cannot be laid out without changing what it means.").Try("Put bars between the cells of its tables by hand.")
	}
	return text, nil
}

func same(a, b *lang.Decl) bool { return a.Help == b.Help && a.String() == b.String() }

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
	if p.Len() > lang.MaxFileSize {
		return
	}
	if p.blank && p.Len() > 0 {
		p.WriteByte('\n')
	}
	p.WriteString(strings.Repeat(lang.Indent, depth) + text + "\n")
	p.blank = false
	p.inComment = strings.HasPrefix(text, "#")
}

func trim(line string) string { return strings.TrimFunc(line, lang.IsBlank) }

func depthOf(role lang.Role) int {
	switch role {
	case lang.OneLiner, lang.SectionStart:
		return 0
	case lang.RuleLine:
		return 2
	}
	return 1
}

// block writes the first of the blocks that remain.
func (p *page) block(block lang.Block, rest []lang.Block) {
	depth := depthOf(block.Role)
	start := strings.LastIndexByte(p.text[:block.Span.Start], '\n') + 1
	p.gap(start, depth, block.Role == lang.SectionStart || depth == 0 && p.depth > 0)
	tail, _, _ := strings.Cut(p.text[block.Span.End:], "\n")
	end := block.Span.End + len(tail)
	lines := strings.Split(p.text[start:end], "\n")
	p.at = min(end+1, len(p.text))
	p.depth = depth

	switch block.Role {
	case lang.TableMarkup:
		if caption, ok := strings.CutPrefix(trim(lines[0]), "|+"); ok && trim(caption) != "" {
			p.line(depth, "# "+trim(caption))
		}
		// Without the markup, a comment above it must not become the help of what follows.
		p.blank = p.blank || p.inComment && (len(rest) == 1 || rest[1].Role < lang.TableRow)
	case lang.TableRow, lang.TableRule:
		for _, line := range lines[1:] {
			line = trim(line)
			if strings.HasPrefix(line, "#") {
				p.line(depth, line)
			}
		}
		if len(p.rows) == 0 {
			p.rows = table(rest)
		}
		p.line(depth, p.rows[0])
		p.rows = p.rows[1:]
	default:
		p.line(depth, trim(lines[0]))
		for _, line := range lines[1:] {
			line = trim(line)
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
	for depth >= 0 && attached > 0 && strings.HasPrefix(trim(lines[attached-1]), "#") {
		attached--
	}
	for _, line := range lines[:attached] {
		switch {
		case trim(line) == "":
			p.blank = true
		case unicode.IsSpace([]rune(line)[0]):
			p.line(p.depth, trim(line))
		default:
			p.line(0, trim(line))
		}
	}
	p.blank = p.blank || apart
	for _, line := range lines[attached:] {
		p.line(depth, trim(line))
	}
}

// table lays out the rows at the start of blocks.
func table(blocks []lang.Block) []string {
	var rows [][]string
	for _, block := range blocks {
		if block.Role < lang.TableRow {
			break
		}
		var row []string
		for _, cell := range block.Cells {
			row = append(row, cell.Text())
		}
		for len(row) > 1 && row[len(row)-1] == "" { // AlignRows pads it again, if other rows are longer
			row = row[:len(row)-1]
		}
		if block.Role != lang.TableMarkup {
			rows = append(rows, row)
		}
	}
	return lang.AlignRows(rows)
}
