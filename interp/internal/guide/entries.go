package guide

import (
	"strings"
	"unicode"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// An entry is something that a ruleset names: a declaration, or a line or a row of one.
type entry struct {
	name  string
	decl  *lang.Decl
	line  *lang.Line
	row   *value.Row
	field *check.Field // of a field or a ruling
}

// entries lists the declarations in the order written, each followed by its parts.
func (g Guide) entries() (list []entry) {
	rules := g.Game.Rules
	rulings := map[string]*check.Field{}
	for _, f := range rules.Rulings {
		rulings[f.Head.Name.Key] = f
	}
	for _, decl := range rules.File.Decls {
		if decl.Keyword == lang.Test || decl.Keyword == lang.Default {
			continue
		}
		whole := entry{name: decl.Name.String(), decl: decl}
		if decl.Keyword == lang.Ruling {
			whole.field = rulings[decl.Name.Key]
		}
		list = append(list, whole)
		for _, line := range decl.Lines {
			switch part := (entry{name: line.Name.String(), decl: decl, line: line}); line.Keyword {
			case lang.Has:
				part.field = g.kindOf(decl).Field(part.name)
				list = append(list, part)
			case lang.Takes, lang.Rule:
				list = append(list, part)
			}
		}
		if decl.Keyword == lang.Table {
			for _, row := range rules.Table(whole.name).Rows {
				if strings.ContainsFunc(row.Name, unicode.IsLetter) {
					list = append(list, entry{name: spoken(row.Name), decl: decl, row: row})
				}
			}
		}
	}
	return list
}

func (g Guide) kindOf(decl *lang.Decl) *check.Kind {
	if decl.Keyword == lang.World {
		return g.Game.Rules.World
	}
	return g.Game.Rules.Kind(decl.Name.Key)
}

// entriesCalled finds a name by its letters and digits. OWNER.NAME picks one of several.
func (g Guide) entriesCalled(name string) (found []entry) {
	key := value.RowKey(name)
	for _, e := range g.entries() {
		if value.RowKey(e.name) == key || e.line != nil && value.RowKey(e.decl.Name.Key+e.name) == key {
			found = append(found, e)
		}
	}
	return found
}

// RuleNames lists all that the ruleset names.
func (g Guide) RuleNames() []string { return each(g.entries(), func(e entry) string { return e.name }) }

func (e entry) head() lang.Head {
	if e.line != nil {
		return e.line.Head
	}
	return e.decl.Head
}

// isResult reports whether the entry is a parameter, or a rule that has a value.
func (e entry) isResult() bool {
	return e.decl.Keyword == lang.Action && e.line != nil && e.line.Statements == nil
}

// domain is what follows `in`, if anything does.
func (e entry) domain() *lang.Expr {
	if e.line != nil {
		return e.line.In
	}
	return e.decl.Choices
}

// title says what the entry is.
func (e entry) title() string {
	owner := e.decl.Name.String()
	switch keyword := e.head().Keyword; {
	case e.row != nil:
		return e.row.Name + ": a row of " + owner
	case keyword == lang.Has:
		return e.name + ": a field of " + owner
	case keyword == lang.Takes:
		return e.name + ": a parameter of " + owner
	case keyword == lang.Rule:
		return e.name + ": a rule of " + owner
	case keyword == lang.World:
		return "world: the fields that belong to nobody"
	case keyword == lang.Kind:
		return e.name + ": a kind of character"
	case keyword == lang.Action && e.decl.Owner.Key != "":
		return e.name + ": an action by " + e.decl.Owner.String()
	case keyword == lang.Action:
		return e.name + ": an action"
	default:
		return e.name + ": a " + string(keyword)
	}
}

// source is the entry as a ruleset would have it, with all variants merged.
func (e entry) source() []string {
	switch {
	case e.row != nil:
		return lang.AlignRows([][]string{cellTexts(e.decl.Header), cellTexts(e.decl.Rows[e.row.Index].Cells)})
	case e.line != nil:
		return linesOf(e.line.String())
	}
	return linesOf(e.decl.String())
}

// linesOf also starts a new line at each `otherwise` of a long one.
func linesOf(source string) (lines []string) {
	for line := range strings.SplitSeq(source, "\n") {
		if len(line) > 76 && !strings.HasPrefix(strings.TrimSpace(line), "|") {
			line = strings.ReplaceAll(line, " otherwise ", "\n    otherwise ")
		}
		lines = append(lines, strings.Split(line, "\n")...)
	}
	return lines
}

func cellTexts(cells []*lang.Cell) []string {
	return each(cells, func(cell *lang.Cell) string { return cell.Text })
}

// spoken writes a row's name as it is typed in a command.
func spoken(name string) string {
	isMark := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" '-", r)
	}
	if strings.ContainsFunc(name, isMark) {
		return lang.Quote(name)
	}
	return strings.ToLower(name)
}

// listed returns a written list's elements as they are typed in a command. It is nil for anything else.
func listed(list *lang.Expr) []string {
	if list == nil || list.Form != lang.List {
		return nil
	}
	return each(list.Args, func(item *lang.Expr) string {
		if text, ok := item.Value.(*value.Text); ok && !strings.ContainsFunc(text.String(), func(r rune) bool { return !unicode.IsLetter(r) }) {
			return text.String()
		}
		return item.String()
	})
}

func each[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
