package lang

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/houserule/houserule/lang/spelling"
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
	if strings.HasPrefix(source.Text, "{") {
		return p.file, Errors{Span{source, 0, 1}.Errorf("This looks like a saved campaign, not a ruleset.").Try("To play it, use the flag --campaign, or `open` at the prompt.")}
	}
	for line := range readLines(source) {
		if p.givesUp() {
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

func (p *fileParser) givesUp() bool {
	return len(p.errs) >= MaxErrors || p.file.Work > MaxWork
}

func (p *fileParser) line(line logicalLine) *Error {
	edit, tokens := line.edit()
	word := tokens[0].text
	b := &builder{tokens: tokens, usage: lineUsage[word], work: &p.file.Work}
	head := Head{Keyword: Keyword(word), Edit: edit, Help: line.help, Span: line.span}
	b.err = tooLong(line.tokens)
	if p.decl == nil || p.decl.Keyword != Test {
		b.fail(commaInNumber(tokens))
	}
	switch {
	case slices.Contains(TopLevelWords, word):
		p.closeSection()
		p.topLevel(b, head)
		p.lenient = b.err != nil && (p.decl != nil || edit != "")
	case p.decl != nil && p.decl.Keyword == Test:
		p.decl.Commands = append(p.decl.Commands, SplitCommands(line.span)...)
	case slices.Contains(SectionWords, word):
		p.closeRule()
		p.sectionLine(b, head)
	case slices.Contains(StatementWords, word):
		if s := b.statement(); b.err == nil && p.rule != nil {
			b.fail(checkStatementIndent(p.rule, s))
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
	"class": "Write `kind`.", "character": "Write `kind`.", "end": "Sections need no end: each runs to the next.", "expect": "Put a line such as test \"a title\" above it.",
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
		return err.Try("Put a bar between the cells of a row, as in | Web | 2 |. A note on the table starts with #.")
	case spelling.Nearest(first.text, keywords) != "":
		return err.Try("Did you mean %s?", spelling.Nearest(first.text, keywords))
	}
	return err.Try("Lines start with a word such as value, table, kind, action or rule. A comment starts with #.")
}

func (p *fileParser) closeRule() {
	if r := p.rule; r != nil && len(r.Statements) == 0 && !p.lenient && r.Edit == "" {
		hint := "Give it a formula with =,"
		if r.When != nil {
			hint = "For a yes or no, write = in place of `when`;"
		}
		p.errs.Add(r.Name.Span.Errorf("The rule %s does nothing.", r.Name).Try("%s or put set, say, refuse, do or stop on the lines below.", hint))
	}
	p.rule = nil
	p.lenient = p.lenient && p.decl == nil
}

func (p *fileParser) closeSection() {
	p.closeRule()
	if p.decl != nil {
		p.table(p.decl)
	}
	p.decl = nil
	p.rows = nil
	p.lenient = false
}

// declared reads the name after a line's keyword.
func (b *builder) declared() Name {
	if len(b.tokens) < 2 || b.tokens[1].kind == tMark {
		b.fail(b.tokens[0].span.Errorf("`%s` needs a name after it.", b.tokens[0].text).Try("For example: %s", b.usage))
		return Name{}
	}
	name := b.tokens[1].name()
	b.checkName(name)
	if b.tokens[1].kind == tDice {
		b.fail(readsAsDice(name))
	}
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

func readsAsDice(name Name) *Error {
	return name.Span.Errorf("`%s` reads as dice, so it cannot be a name.", name).Try("Choose another, such as die_roll.")
}

// CheckName reports a word that cannot be declared.
func CheckName(name Name) *Error {
	switch key := name.Key; {
	case slices.Contains(ReservedWords, key) || slices.Contains(TopLevelWords, key):
		return name.Span.Errorf("`%s` is a word of the language, so it cannot be a name.", name).Try("Choose another, such as my_%s.", key)
	case diceLength(key) > 0:
		return readsAsDice(name)
	case key == "" || wordLength(key) < len(key) || isDigit(key[0]):
		return name.Span.Errorf("%s cannot be a name.", name).Try("A name is one word of letters, digits and _, without quotes, and starts with a letter.")
	}
	return nil
}
