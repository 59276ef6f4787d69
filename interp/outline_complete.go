package interp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/internal/campaign"
	"github.com/houserule/houserule/interp/internal/guide"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
	"github.com/houserule/houserule/stdlib/value"
)

// A Choice is something that could be typed.
type Choice struct {
	Name string
	Text string // what to put in the file
	Sort Sort
	Help string
}

// Complete returns what has been typed of the word at an offset, and all that could take its place, best first.
func (o Outline) Complete(offset int) (typed lang.Span, choices []Choice) {
	p, isPlace := o.placeOf(offset)
	// An editor asks after each dot, and `in 0..` is whole as it stands.
	if !isPlace || p.back(1).Key == ".." && p.back(1).Span.End == offset {
		return o.span(offset, offset), nil
	}
	choices = p.choices()
	seen := map[string]bool{"": true}
	return o.span(p.start, offset), slices.DeleteFunc(choices, func(c Choice) bool {
		isRepeat := seen[value.Fold(c.Name)]
		seen[value.Fold(c.Name)] = true
		return isRepeat
	})
}

func (p *place) choices() []Choice {
	inTest := keyAt(p.section, 0) == string(lang.Test) && !slices.Contains(lang.TopLevelWords, p.keyword())
	switch {
	case p.inRow && len(p.open) == 0:
		return p.inTable()
	case inTest && len(p.before) == 0 && len(p.open) == 0:
		return slices.Concat(p.commands(), keywords(lang.TopLevelWords...))
	case inTest:
		return p.commands()
	case p.inText:
		return p.texts()
	case p.back(1).Key == ".":
		return p.offered()
	case p.inRow && len(p.before) == 0:
		return slices.Concat(p.inFormula(), keywords(lang.StatementWords...))
	case slices.Contains(p.open, opening{closer: `"`}):
		return p.inFormula()
	case len(p.before) == 0:
		return p.lineStarts()
	}
	if choices, isHead := p.inHead(); isHead {
		return choices
	}
	if choices, isStep := p.inStep(); isStep {
		return choices
	}
	return p.inFormula()
}

func keywords(words ...string) []Choice {
	return lang.Each(words, func(word string) Choice { return Choice{word, word, KeywordWord, guide.KeywordHelp(word)} })
}

func named(head lang.Head) Choice {
	return Choice{head.Name.String(), head.Name.String(), Sort(head.Keyword), head.Help}
}

// declared offers a file's declarations with some keywords.
func declared(file *lang.File, keywords ...lang.Keyword) (choices []Choice) {
	for _, d := range file.Decls {
		if slices.Contains(keywords, d.Keyword) {
			choices = append(choices, named(d.Head))
		}
	}
	return choices
}

// linesOf offers the lines with some keywords, from the sections of a file that have a name, or with "" from all.
func linesOf(file *lang.File, section string, keywords ...lang.Keyword) (choices []Choice) {
	for _, d := range file.Decls {
		for _, line := range d.Lines {
			if (section == "" || d.Name.Key == section) && slices.Contains(keywords, line.Keyword) {
				choices = append(choices, named(line.Head))
			}
		}
	}
	return choices
}

// sectionWords has the words that can start a line under each sort of section.
var sectionWords = map[lang.Keyword][]string{
	lang.Kind:   {"has", "shows"},
	lang.World:  {"has"},
	lang.Action: append([]string{"rule", "takes", "gives"}, lang.StatementWords...),
	lang.Change: slices.Concat(lang.SectionWords, lang.StatementWords),
}

func (p place) lineStarts() []Choice {
	words := slices.Concat(sectionWords[lang.Keyword(keyAt(p.section, 0))], lang.TopLevelWords)
	if p.File.Extends != nil {
		words = append(words, string(lang.Replace), string(lang.Remove))
	}
	if p.section != nil { // a long choice goes on with it
		words = append(words, "otherwise")
	}
	return keywords(words...)
}

// inTable offers the rows that a `change` could be about. A lone word under a table may yet become a keyword.
func (p *place) inTable() (choices []Choice) {
	typed := p.File.Source.Text[min(p.line.Start, p.cursor):p.cursor]
	key, isKey := strings.CutPrefix(typed, "|")
	p.start = p.cursor - len(strings.TrimLeftFunc(key, lang.IsBlank))
	if !strings.ContainsAny(typed, "| \t,;") {
		return p.lineStarts()
	}
	if !isKey || strings.Contains(key, "|") || keyAt(p.section, 0) != string(lang.Change) {
		return nil
	}
	for _, d := range indexOf(p.tree.Inherited()).decls[owned{key: p.sectionName()}] {
		for _, row := range d.Rows {
			choices = append(choices, Choice{Name: row.Cells[0].Text, Text: row.Cells[0].Text, Sort: RowWord})
		}
	}
	return choices
}

// afterName has the words that can follow the name on a line, before any formula.
var afterName = map[lang.Keyword][]string{
	lang.Action: {"by"}, lang.Change: {"by"}, lang.Kind: {"extends"}, lang.Table: {"secret"}, lang.Value: {"of"},
	lang.Rule: {"when", "before", "after"}, lang.Has: {"in", "of", "per"}, lang.Takes: {"in", "of", "per"},
}

// inHead serves the parts of a line that are not formulas, and reports whether the cursor is in one.
func (p *place) inHead() ([]Choice, bool) {
	keyword, last := lang.Keyword(p.keyword()), p.back(1).Key
	isField := (keyword == lang.Has || keyword == lang.Takes) && len(p.open) == 0
	isBeforeFormula := declares(string(keyword)) && !p.has("=", "when", "in")
	switch n := len(p.before); {
	case keyword == "extends":
		return p.parents(), true
	case n == 1 && isEdit(last) && !p.inRow:
		return p.editable(), true
	case n == 1 && keyword == lang.Change:
		return declared(p.merged, changeable...), true
	case n == 1 && p.edit != "" && slices.Contains(lang.TopLevelWords, last):
		return declared(p.tree.Inherited(), keyword), true
	case keyword == lang.Gives:
		return linesOf(p.merged, p.sectionName(), lang.Rule, lang.Takes), true
	case n == 1 && p.edit != "":
		return linesOf(p.tree.Inherited(), p.sectionName(), keyword), true
	case n == 3 && keyword == lang.Rule && (last == "before" || last == "after"):
		return linesOf(p.merged, p.sectionName(), lang.Rule), true
	case isField && last == "per":
		return declared(p.merged, lang.Table), true
	case isField && last == "of":
		return append(declared(p.merged, lang.Table, lang.Kind), keywords("number", "text")...), true
	case isField && last == "in":
		return append(declared(p.merged, lang.Table, lang.Kind), p.inFormula()...), true
	case n == 1 && keyword == lang.Default, isBeforeFormula && (last == "by" || last == "extends" || last == "of"):
		return declared(p.merged, lang.Kind), true
	case keyword == lang.Default:
		return nil, false
	case isBeforeFormula && n == 4 && keyword == lang.Rule:
		return keywords("when"), true
	case isBeforeFormula && (n == 2 || keyword == lang.Value && last == ")"):
		return keywords(afterName[keyword]...), true
	}
	return nil, isBeforeFormula
}

// editable offers what can follow `replace` or `remove`.
func (p place) editable() []Choice {
	choices := keywords("value", "ruling", "table", "action", "default")
	if keyAt(p.section, 0) == string(lang.Change) {
		choices = append(keywords(lang.SectionWords...), choices...)
	}
	if p.keyword() == string(lang.Remove) { // it may be the statement
		choices = append(choices, p.offered()...)
	}
	return choices
}

// parents offers the rulesets beside the file, and the bundled ones.
func (p *place) parents() (choices []Choice) {
	for n := 1; n < len(p.before) && p.back(n).Span.End == p.start && p.back(n).Key != ","; n++ {
		p.start = p.back(n).Span.Start // the name has hyphens
	}
	for _, name := range campaign.FilesIn(p.finder.Beside, ".", isRulesetFile) {
		if name != filepath.Base(p.File.Source.Name) {
			choices = append(choices, Choice{Name: lang.Stem(name), Text: lang.Stem(name), Sort: RulesetWord})
		}
	}
	for _, name := range rulesets.Names() {
		choices = append(choices, Choice{Name: name, Text: name, Sort: RulesetWord})
	}
	return choices
}

// commands completes a line of a test, as the prompt would. While the file has errors, that knows none of its names.
func (p *place) commands() []Choice {
	start := min(p.line.Start, p.cursor)
	if p.keyword() == "expect" && isQuestion(keyAt(p.before, 1)) {
		start = p.before[1].Span.Start
	}
	completion := NewSession(p.rules, Options{}).Complete(p.File.Source.Text[start:p.cursor])
	p.start = start + completion.Start
	return lang.Each(completion.Choices, func(text string) Choice { return Choice{text, text, NameWord, ""} })
}
