package lang

import (
	"slices"
	"strconv"
	"strings"
)

// A list becomes a table of two columns, the numbers and the items. The first
// has no heading unless the list's title names dice.

func (g *grid) arrangeList() {
	first := g.rows[0]
	if first.style == plainRow && len(g.rows) > 1 && g.startsWithTitle() {
		g.title = first.key()
		g.rows = g.rows[1:]
	}
	// In Markdown every item may be numbered 1.
	isFirst := func(row gridRow) bool { return row.key().Text == "1." }
	if first.style != numberedRow || all(g.rows, isFirst) {
		g.number()
	}
	g.headList()
}

// startsWithTitle looks for something that sets the first of some plain lines apart.
func (g *grid) startsWithTitle() bool {
	first := g.rows[0]
	text := first.key().Text
	hasDice := func(row gridRow) bool { return diceIn(row.key().Text) != "" }
	return first.isRuled || strings.HasSuffix(text, ":") || strings.EqualFold(text, g.decl.Name.Key) ||
		first.isEmphasised() && !g.rows[1].isEmphasised() ||
		isDieOf(diceIn(text), len(g.rows)-1) && !slices.ContainsFunc(g.rows[1:], hasDice)
}

func isDieOf(dice string, sides int) bool {
	return strings.EqualFold(strings.TrimPrefix(dice, "1"), "d"+strconv.Itoa(sides))
}

// arrangeColumn makes a list of a single column whose items cannot simply be the names of rows.
func (g *grid) arrangeColumn() {
	heading := g.heading[0]
	if len(g.rows) == 0 || g.decl.Keyword == Change {
		return
	}
	isWide := func(row gridRow) bool { return len(row.cells) > 1 }
	hasFormula := func(row gridRow) bool { return strings.Contains(row.key().Text, "{") }
	lacksNumbers := diceIn(heading.Text) != "" && !hasNumbers(g.rows[0].key())
	areNames := isFilled(heading) && !lacksNumbers && !slices.ContainsFunc(g.rows, hasFormula)
	if areNames || slices.ContainsFunc(g.rows, isWide) {
		return
	}
	if isFilled(heading) {
		g.title = heading
	}
	g.number()
	g.headList()
}

func (g *grid) number() {
	for i, row := range g.rows {
		item := lastOf(row.cells)
		g.rows[i].cells = []*Cell{item.retyped(strconv.Itoa(i + 1)), item}
	}
}

// headList makes headings of a title such as "Weather (2d6):".
func (g *grid) headList() {
	title := g.title
	if title == nil {
		title = g.rows[0].key().retyped("")
	}
	g.title = nil
	dice := diceIn(title.Text)
	words := strings.Fields(strings.Trim(strings.Replace(title.Text, dice, "", 1), "():., "))
	if len(words) > 0 && IsRollHeading(words[0]) {
		words = words[1:]
	}
	if isDieOf(dice, len(g.rows)) && lastOf(g.rows).key().Text == strconv.Itoa(len(g.rows)) {
		dice = "" // the numbers say as much
	}
	if dice == "" && diceInWords().MatchString(title.Text) && diceIn(title.Text) == "" {
		dice = title.Text // a roll that is not just dice, so the list cannot be rolled by itself
		words = nil
	}
	g.heading = []*Cell{title.retyped(dice), title.retyped(strings.Join(words, " "))}
	g.completeHeading()
}

var weight = pattern(`^\d+ ?%|\d ?%\)?$`)

// checkEvenChances objects to a list that looks as if its items were not equally likely.
func (g *grid) checkEvenChances() *Error {
	const hint = "Give each item its rolls, in a table such as: | 01-50 | Goblin |"
	hasWeight := func(row gridRow) bool { return weight().MatchString(lastOf(row.cells).Text) }
	if len(g.rows) > 1 && all(g.rows[1:], hasWeight) {
		return g.rows[1].span.Errorf("These could be chances, but each item of a list is as likely as the next.").Try(hint)
	}
	for _, row := range g.rows[1:] {
		if row.style == bulletRow && g.rows[0].style == bulletRow && row.span.trimmed().isUnder(g.rows[0].span.trimmed()) {
			return row.span.Errorf("This is a list within a list, so the item above could be a heading or a result.").
				Try("Give the inner list a table of its own, and write {its_name} in the outer one.")
		}
	}
	return nil
}
