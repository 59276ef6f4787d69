package lang

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/houserule/houserule/stdlib/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// lineUsage has an example of each sort of line, for errors.
var lineUsage = map[string]string{
	"ruleset": `ruleset my-rules "A title"`,
	"source":  `source "Where these rules came from"`,
	"extends": "extends spell-points",
	"ruling":  `ruling ties = "fail" in ["fail", "pass"]`,
	"value":   "value bonus of caster = level + 2",
	"table":   "table spells",
	"kind":    "kind caster",
	"world":   "world",
	"default": "default caster level=3",
	"action":  "action cast by caster",
	"change":  "change cast",
	"test":    `test "a failed casting costs a point"`,
	"has":     "has level = 1 in 1..20",
	"takes":   "takes power = 1 in 1..9",
	"gives":   "gives works, damage",
	"rule":    "rule damage = 2d6 when works otherwise 0",
	"set":     "set points -= cost",
	"say":     `say "{name} is dazed."`,
	"refuse":  `refuse "Too tired." when points < 3`,
	"do":      "do attack foe 2 times",
	"stop":    "stop when not works",
}

// Stem returns the name that a ruleset file goes by: my for dir/my.rules.txt.
func Stem(path string) string {
	name := filepath.Base(path)
	for _, ending := range []string{".txt", ".rules"} {
		if strings.EqualFold(filepath.Ext(name), ending) {
			name = name[:len(name)-len(ending)]
		}
	}
	return name
}

type fileParser struct {
	file    *File
	errs    Errors
	named   bool
	decl    *Decl // the open section
	rule    *Line // the open rule of statements
	rows    []logicalLine
	lenient bool // the open section or rule did not parse, so its lines may be out of place
}

// Parse reads a ruleset. The File holds all that made sense, even with errors.
func Parse(source *Source) (*File, Errors) {
	p := fileParser{file: &File{Source: source, Name: Stem(source.Name), Broken: map[string]bool{}}}
	for _, line := range readLines(source) {
		if len(p.errs) >= MaxErrors {
			break
		}
		if line.tokens == nil {
			p.rows = append(p.rows, line)
			continue
		}
		if err := p.line(line); err != nil {
			p.errs.Add(err)
		}
	}
	p.closeSection()
	return p.file, p.errs
}

func (p *fileParser) line(line logicalLine) *Error {
	edit, tokens := line.edit()
	word := tokens[0].text
	b := &builder{tokens: tokens, usage: lineUsage[word]}
	head := Head{Keyword: Keyword(word), Edit: edit, Help: line.help, Span: line.span}
	switch {
	case slices.Contains(TopLevelWords, word):
		p.closeSection()
		p.topLevel(b, head)
	case p.decl != nil && p.decl.Keyword == Test:
		p.decl.Commands = append(p.decl.Commands, SplitCommands(line.span)...)
	case slices.Contains(SectionWords, word):
		p.closeRule()
		p.sectionLine(b, head)
	case slices.Contains(StatementWords, word):
		if s := b.statement(); b.err == nil && p.rule != nil {
			p.rule.Statements = append(p.rule.Statements, s)
		} else if p.rule == nil && !p.lenient {
			return tokens[0].span.Errorf("`%s` must be under a rule that has no = of its own.", word).
				Try("Put a line such as `rule effects` or `rule effects when CONDITION` above it.")
		}
		p.lenient = p.lenient || b.err != nil
	default:
		p.lenient = true
		p.markBroken(tokens[:min(2, len(tokens))])
		return p.strange(tokens)
	}
	if b.err != nil && word == "extends" {
		p.markBroken(tokens[:1])
	}
	if b.err != nil && len(tokens) > 1 && !slices.Contains(StatementWords, word) {
		p.markBroken(tokens[1:2])
	}
	return b.err
}

func (p *fileParser) markBroken(tokens []token) {
	for _, t := range tokens {
		p.file.Broken[t.text] = true
	}
}

var lineHints = map[string]string{
	"if": "Write `rule NAME when CONDITION`, with what happens on the lines below.", "when": "Put `when` at the end of the line above.",
	"else": "Write `otherwise`.", "return": "Name results with `gives`, or end early with `stop`.", "print": "Write `say`.",
	"let": "Write `rule` in an action, or `value` outside one.", "var": "Write `has` in a kind, or `rule` in an action.",
	"const": "Write `value`.", "function": "Write `value NAME(a, b) = …`.", "def": "Write `value NAME(a, b) = …`.",
	"output": "Ask for odds at the prompt, or in a test: expect odds … is …", "import": "Write `extends`.", "include": "Write `extends`.",
	"class": "Write `kind`.", "end": "Sections need no end: each runs to the next.", "expect": "Put a line such as test \"a title\" above it.",
	"and": "To go on, end the line above with `and` instead.", "or": "To go on, end the line above with `or` instead.",
	"+": "To go on, end the line above with + instead.", "-": "To go on, end the line above with - instead. A comment starts with #.",
	"|": "Put a line such as `table spells` right above the rows.", "//": "A comment starts with #.", "/*": "A comment starts with #.",
	"replace": "Say what sort of thing it is, as in: replace value cost = 2", "remove": "Say what sort of thing it is, as in: remove rule limit",
}

// strange explains a line that starts with no keyword.
func (p *fileParser) strange(tokens []token) *Error {
	first := tokens[0]
	err := first.span.Errorf("A line cannot start with `%s`.", first.span.Text())
	keywords := slices.Concat(TopLevelWords, SectionWords, StatementWords[:5], []string{"replace", "remove"})
	inAction := p.decl != nil && (p.decl.Keyword == Action || p.decl.Keyword == Change)
	switch assigns := len(tokens) > 1 && tokens[1].kind == tMark && strings.HasSuffix(tokens[1].text, "="); {
	case lineHints[first.text] != "":
		return err.Try("%s", lineHints[first.text])
	case assigns && inAction:
		return err.Try("Start it with `rule` to work something out, or with `set` to change a field.")
	case assigns && p.decl != nil && p.decl.Keyword != Table:
		return err.Try("Start it with `has`.")
	case assigns:
		return err.Try("Start it with `value`.")
	case p.decl != nil && p.decl.Keyword == Table && spelling.Nearest(first.text, TopLevelWords) == "":
		return err.Try("Put a bar between the cells of a row, as in: | Web | 2 |")
	case spelling.Nearest(first.text, keywords) != "":
		return err.Try("Did you mean %s?", spelling.Nearest(first.text, keywords))
	}
	return err.Try("Lines start with a word such as value, table, kind, action or rule. A comment starts with #.")
}

func (p *fileParser) closeRule() {
	if r := p.rule; r != nil && len(r.Statements) == 0 && !p.lenient && r.Edit == "" {
		p.errs.Add(r.Name.Span.Errorf("The rule %s does nothing.", r.Name).
			Try("Give it a formula with =, or put set, say, refuse, do or stop on the lines below."))
	}
	p.rule = nil
	p.lenient = p.lenient && p.decl == nil
}

func (p *fileParser) closeSection() {
	p.closeRule()
	if p.decl != nil {
		p.table(p.decl)
	}
	p.decl, p.rows, p.lenient = nil, nil, false
}

// declared reads the name after a line's keyword.
func (b *builder) declared() Name {
	if len(b.tokens) < 2 || b.tokens[1].kind == tMark {
		b.fail(b.tokens[0].span.Errorf("`%s` needs a name after it.", b.tokens[0].text).Try("For example: %s", b.usage))
		return Name{}
	}
	name := b.tokens[1].name()
	b.checkName(name)
	if len(b.tokens) > 3 && b.tokens[2].is(tSign, "-") && b.tokens[2].touches {
		b.fail(b.tokens[2].span.Errorf("A name cannot have a hyphen, which means minus.").Try("Write %s_%s.", name, b.tokens[3].span.Text()))
	}
	if len(b.tokens) > 3 && b.tokens[2].kind == tWord && b.tokens[0].text != "default" && b.tokens[3].text == "=" {
		b.fail(b.tokens[2].span.Errorf("A name cannot have a space in it.").Try("Write %s_%s.", name, b.tokens[2].span.Text()))
	}
	return name
}

func (b *builder) checkName(name Name) {
	if err := CheckName(name); err != nil {
		b.fail(err)
	}
}

// CheckName reports a word that cannot be declared.
func CheckName(name Name) *Error {
	switch key := name.Key; {
	case slices.Contains(ReservedWords, key) || slices.Contains(TopLevelWords, key):
		return name.Span.Errorf("`%s` is a word of the language, so it cannot be a name.", name).Try("Choose another, such as my_%s.", key)
	case diceLength(key) > 0:
		return name.Span.Errorf("`%s` reads as dice, so it cannot be a name.", name).Try("Choose another, such as die_roll.")
	case key == "" || wordLength(key) < len(key) || isDigit(key[0]):
		return name.Span.Errorf("%s cannot be a name.", name).Try("A name is one word of letters, digits and _, without quotes, and starts with a letter.")
	}
	return nil
}

func (p *fileParser) table(decl *Decl) {
	percentile := false
	for _, row := range joinWikiRows(p.rows) {
		b := builder{}
		switch cells := row.cells; {
		case cells == nil:
		case decl.Header == nil:
			for _, cell := range cells {
				decl.Header = append(decl.Header, headerCell(cell))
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
	if decl.Keyword == Table && decl.Edit != Remove && len(decl.Rows) == 0 && !p.lenient {
		p.errs.Add(decl.Name.Span.Errorf("The table %s has no rows.", decl.Name).
			Try("Put a header such as | d6 | effect | on the next line, and rows such as | 1-3 | Nothing. | below it."))
	}
}

// endsInHundred spots a percentile table by a key such as 91-00.
func endsInHundred(row logicalLine) bool {
	return row.cells != nil && strings.HasSuffix(strings.ReplaceAll(strings.Map(plain, row.cells[0].Text()), " ", ""), "-00")
}

// joinWikiRows gathers cells that MediaWiki puts on lines of their own.
func joinWikiRows(lines []logicalLine) (rows []logicalLine) {
	for _, line := range lines {
		if n := len(rows) - 1; n >= 0 && line.style == wikiRow && line.cells != nil && rows[n].cells != nil {
			rows[n].cells, rows[n].span = append(rows[n].cells, line.cells...), rows[n].span.To(line.span)
		} else {
			rows = append(rows, line)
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
		key.Expr = literal(value.NewText(key.Text), key.Span)
		if len(row.Keys) > 0 && row.Keys[0].Name != "" {
			key.Expr.Value = value.NewText(row.Keys[0].Name)
		} else if len(row.Keys) == 1 && row.Keys[0].Low == row.Keys[0].High {
			key.Expr.Value = row.Keys[0].Low
		}
	}
	return row
}
