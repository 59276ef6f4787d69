package lang

import (
	"slices"
	"strings"

	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// unmarked returns a cell without the bold or code marks of a forum.
func unmarked(cell Span) Span {
	for _, mark := range []string{"**", "'''", "`"} {
		text := cell.Text()
		if len(text) > 2*len(mark) && strings.HasPrefix(text, mark) && strings.HasSuffix(text, mark) && strings.Count(text, mark) == 2 {
			return unmarked(Span{cell.Source, cell.Start + len(mark), cell.End - len(mark)}.trimmed())
		}
	}
	return cell
}

func newCell(span Span) *Cell {
	span = unmarked(span)
	return &Cell{Span: span, Text: tidy(barUnescapes.Replace(span.Text()))}
}

func (b *builder) headerCell(span Span) *Cell {
	cell := newCell(span)
	if e := b.arithmetic(cell.Span); e != nil && hasDice(e) {
		cell.Expr = e
	}
	return cell
}

func hasDice(e *Expr) (found bool) {
	e.Walk(func(e *Expr) bool {
		found = found || e.Form == Dice
		return true
	})
	return found
}

func (b *builder) cell(span Span) *Cell {
	cell := newCell(span)
	span = cell.Span
	typed := strings.Map(plain, cell.Text)
	n, closed := 0, false
	if strings.HasPrefix(typed, "{") {
		n, closed = formulaLength(span.Text(), 1)
	}
	switch {
	case closed && n == len(span.Text()):
		cell.Expr = b.formula(span)
	case len(typed) > 1 && typed[0] == '"' && strings.IndexByte(typed[1:], '"') == len(typed)-2:
		cell.Expr = b.quoted(span)
	case strings.HasPrefix(typed, "[") && strings.HasSuffix(typed, "]") && !strings.ContainsAny(typed[1:len(typed)-1], "[]"):
		cell.Expr = b.listCell(span)
	default:
		cell.Expr = b.plainCell(span, typed)
		if _, isText := cell.Expr.Value.(*value.Text); !isText && cell.Expr.Form != Template {
			cell.Text = typed
		}
	}
	return cell
}

func (b *builder) plainCell(span Span, typed string) *Expr {
	if typed == "" || typed == "-" {
		return literal(value.None, span)
	}
	if v := constantWord(strings.ToLower(typed)); v != nil {
		return literal(v, span)
	}
	amount, percent := strings.CutSuffix(typed, "%")
	if n, ok := parseNumber(strings.TrimSpace(amount)); ok && !strings.HasSuffix(amount, ".") {
		return literal(value.OfAmount(n, percent), span)
	}
	if digits(amount) == len(amount) && amount != "" {
		return b.number(amount, span) // too long, and it says so
	}
	if _, isRange := numericKey(typed, false); !isRange {
		if e := b.arithmetic(span); e != nil && (hasDice(e) || e.Form == List || strings.ContainsAny(typed, "+*(")) {
			return e
		}
	}
	return b.template(span, span)
}

// parseNumber takes 1/2 for a number, but not 1/2/3.
func parseNumber(text string) (num.Num, bool) {
	if strings.Count(text, "/") > 1 {
		return num.Num{}, false
	}
	return num.Parse(text)
}

func (b *builder) listCell(span Span) *Expr {
	list := &Expr{Form: List, Span: span}
	if inside(span).trimmed().Text() == "" {
		return list
	}
	parts := inside(span).split(",")
	if len(parts) > maxElements {
		b.fail(span.Errorf("This list is past the limit of 100,000 elements."))
		return list
	}
	for _, part := range parts {
		list.Args = append(list.Args, b.cell(part).Expr)
	}
	return list
}

// arithmetic parses a cell made only of numbers, dice and signs, or returns nil.
func (b *builder) arithmetic(span Span) *Expr {
	if text := span.Text(); text == "" || wordLength(text) > 0 && !isDigit(text[0]) && diceLength(text) == 0 {
		return nil
	}
	tokens, comment := scan(nil, span)
	isForeign := func(t token) bool {
		return t.kind == tWord || t.kind == tText || t.kind == tInfix && t.text != "*" && t.text != "/" || t.text == "not"
	}
	if len(tokens) == 0 || comment < span.End || slices.ContainsFunc(tokens, isForeign) {
		return nil
	}
	inner := builder{tokens: tokens, work: b.work}
	if e := inner.expr(parse[chainNode](&inner)); inner.err == nil {
		return e
	}
	if *b.work > MaxWork || len(tokens) > MaxTokens {
		b.fail(inner.err)
	}
	return nil
}

// keys reads the first cell of a row. In a percentile table, 00 is 100.
func (b *builder) keys(cell *Cell, percentile bool) []Key {
	typed := strings.Map(plain, cell.Text)
	if typed == "" || typed == `""` || typed == "''" {
		b.fail(cell.Span.Errorf("This row has nothing in its first cell.").Try("Give it a name, a number or a range such as 4-5."))
		return nil
	}
	parts := strings.Split(typed, ",")
	var keys []Key
	for i, part := range parts {
		key, ok := numericKey(part, percentile)
		switch {
		case !ok:
			return namedKeys(cell)
		case i > 0 && len(part) >= 3 && digits(part) == 3 && (part[0] == '0' || len(parts) == 2 && len(strings.TrimLeft(parts[0], "-")) <= 3 && !percentile):
			b.fail(cell.Span.Errorf("The key %s could be one number or two.", cell.Text).
				Try("Write a large number without its comma, or put a space after the comma between two keys."))
		case key.Low != nil && key.High != nil && key.Low.Cmp(key.High.Num) > 0:
			b.fail(cell.Span.Errorf("The range %s runs backwards.", cell.Text).Try("Put the lower number first."))
		}
		keys = append(keys, key)
	}
	return keys
}

// namedKeys lets a row go by its whole name and by each part between commas.
func namedKeys(cell *Cell) []Key {
	name := Span{Source: &Source{Text: cell.Text}, End: len(cell.Text)}.Unquoted()
	keys := []Key{{Name: name}}
	if name == cell.Text && strings.Contains(name, ",") {
		for part := range strings.SplitSeq(name, ",") {
			if part = strings.TrimSpace(part); part != "" {
				keys = append(keys, Key{Name: part})
			}
		}
	}
	return keys
}

// numericKey reads 4, 4-5, 4..5, -4 - -2, 18+, 6-, ..3 and the like.
func numericKey(text string, percentile bool) (key Key, ok bool) {
	number := func(text string) *value.Number {
		if text = strings.TrimSpace(text); percentile && text == "00" {
			text = "100"
		}
		n, parsed := parseNumber(text)
		ok = ok && parsed
		return &value.Number{Num: n}
	}
	text, ok = strings.TrimSpace(strings.ReplaceAll(text, "…", "..")), text != ""
	for _, words := range [][2]string{{" or more", ".."}, {" or higher", ".."}, {" or less", "-"}, {" or lower", "-"}, {"+", ".."}} {
		if rest, found := strings.CutSuffix(strings.ToLower(text), words[0]); found {
			text = rest + words[1]
		}
	}
	low, high, isRange := strings.Cut(text, "..")
	if dash := strings.IndexByte(text[min(1, len(text)):], '-') + 1; !isRange && dash > 0 {
		if low, high, isRange = text[:dash], text[dash+1:], true; high == "" {
			low, high = "", low
		}
	}
	if !isRange {
		key.Low = number(strings.TrimSuffix(text, "."))
		key.High = key.Low
		return key, ok
	}
	if low != "" {
		key.Low = number(low)
	}
	if high != "" {
		key.High = number(high)
	}
	return key, ok && low+high != ""
}
