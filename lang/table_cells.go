package lang

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// newCell takes the markup off a cell, and leaves the rest unparsed.
func newCell(span Span) *Cell {
	shown := func(s Span) string {
		if !strings.Contains(s.Text(), `\`) {
			return tidy(s.Text())
		}
		return tidy(barUnescapes.Replace(s.Text()))
	}
	cell := &Cell{Span: span.inFile(), body: span.rewritten(withoutMarkup(span.Text()))}
	cell.Text = shown(cell.body)
	if cell.body != span {
		cell.written = shown(span)
	}
	return cell
}

// retyped returns a cell in the same place, with other text.
func (c *Cell) retyped(text string) *Cell {
	return &Cell{Span: c.Span, Text: text, body: c.Span.rewritten(text)}
}

func (c *Cell) isBlank() bool { return c.Text == "" }

func (c *Cell) isEmphasised() bool {
	marks := []string{"*", "_", "''", "<b>", "<i>", "<strong>", "<em>"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(c.written, mark) })
}

func isFormula(text string) bool {
	if !strings.HasPrefix(text, "{") {
		return false
	}
	length, closed := formulaLength(text, 1)
	return closed && length == len(text)
}

func isQuoted(text string) bool {
	typed := plainText(text)
	return len(typed) > 1 && typed[0] == '"' && strings.IndexByte(typed[1:], '"') == len(typed)-2
}

func isList(text string) bool {
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") &&
		!strings.ContainsAny(text[1:len(text)-1], "[]")
}

// parseCell fills in a cell's Expr.
func (b *builder) parseCell(cell *Cell) *Cell {
	switch body := cell.body; {
	case isDigits(cell.Text): // as most are, which need none of the guesses below
		cell.Expr = b.number(cell.Text, body)
	case isFormula(body.Text()):
		cell.Expr = b.block(body)
		if cell.Expr == nil {
			cell.Expr = b.formula(body)
		}
	case isQuoted(cell.Text):
		cell.Expr = b.quoted(body)
	case isList(cell.Text):
		cell.Expr = b.listCell(body)
	default:
		typed := plainText(cell.Text)
		cell.Expr = b.constantOrDice(body, typed)
		if cell.Expr == nil {
			cell.Expr = b.textCell(body)
		} else {
			cell.Text = typed
		}
	}
	return cell
}

func (b *builder) textCell(span Span) *Expr {
	inner := b.within(nil)
	e := inner.template(span, span)
	if inner.err != nil && strings.Contains(span.Text(), "{") && !strings.Contains(inner.err.Hint, `\{`) {
		inner.err.Note(Span{}, `Braces in a cell hold a formula. Write \{ for a plain brace.`)
	}
	b.fail(inner.err)
	return e
}

// constantOrDice returns nil for a cell that is text.
func (b *builder) constantOrDice(span Span, typed string) *Expr {
	if typed == "" || typed == "-" {
		return literal(value.None, span)
	}
	typed = withoutFootnote(typed)
	if v := constants[strings.ToLower(typed)]; v != nil {
		return literal(v, span)
	}
	amount, percent := strings.CutSuffix(typed, "%")
	b.fail(dottedThousands(token{text: amount, span: span}))
	if n, ok := parseNumber(withoutThousands(strings.TrimSpace(amount))); ok && !strings.HasSuffix(amount, ".") {
		return literal(value.OfAmount(n, percent), span)
	}
	if isDigits(amount) {
		return b.number(amount, span) // too long, and it says so
	}
	return b.diceCell(span, typed)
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
	list.Args = Each(parts, func(part Span) *Expr { return b.parseCell(newCell(part)).Expr })
	return list
}

// timesLetter is the x of 3d6x10. Up to x4 it stays text, as it more often counts attacks or marks a critical hit.
var timesLetter = Pattern(`([\d)]) ?[xX] ?([5-9]|\d\d)`)

// diceCell parses a roll with any arithmetic on it, or returns nil. Without
// dice there is no arithmetic: 3+1 is hit dice, and 19-20 a range.
func (b *builder) diceCell(span Span, typed string) *Expr {
	formula := strings.TrimSpace(strings.TrimPrefix(typed, "dice:"))
	if startsWithWord(formula) {
		return nil
	}
	formula = withoutThousands(formula)
	if strings.ContainsAny(formula, "xX") {
		formula = timesLetter().ReplaceAllString(formula, "$1*$2")
	}
	if e := b.arithmetic(span.rewritten(formula)); e != nil && e.Form == List || isRoll(e) {
		return e
	}
	return nil
}

func isDice(e *Expr) bool { return e.Form == Dice }

func isRoll(e *Expr) bool { return e.Has(isDice) && !e.Has(isAlternative) }

// isAlternative tells the slash of 1d6/1d8, 0/1d4 or 1d8/19-20 from that of 1d6/2.
func isAlternative(e *Expr) bool {
	if e.Form != Binary || e.Text != "/" {
		return false
	}
	divisor, _ := value.Whole(e.Args[1].Value)
	return !e.Args[0].Has(isDice) || divisor < 2 || divisor > 10
}

// startsWithWord is a quick test that spares most cells of text the lexer.
func startsWithWord(text string) bool {
	return wordLength(text) > 0 && !isDigit(text[0]) && diceLength(text) == 0
}

// arithmetic parses a cell made only of numbers, dice and signs, or returns nil.
func (b *builder) arithmetic(span Span) *Expr {
	if startsWithWord(span.Text()) {
		return nil
	}
	tokens, comment := scan(nil, span)
	isForeign := func(t token) bool {
		isOtherSign := t.kind == tInfix && t.text != "*" && t.text != "/"
		return t.kind == tWord || t.kind == tText || isOtherSign || t.text == "not" || t.kind == tIndex
	}
	if len(tokens) == 0 || comment < span.End || slices.ContainsFunc(tokens, isForeign) {
		return nil
	}
	inner := b.within(tokens)
	if e := inner.loneFormula(); inner.err == nil {
		return e
	}
	if *b.work > MaxWork || len(tokens) > MaxTokens {
		b.fail(inner.err)
	}
	return nil
}

var (
	digitsAndCommas = Pattern(`\d[\d,]*\d`)
	thousands       = Pattern(`^[1-9]\d{0,2}(,\d{3})+$`)
	vulgarFraction  = Pattern(` ?[¼-¾⅐-⅞]`)
)

// withoutThousands takes the commas out of numbers such as 1,500.
func withoutThousands(text string) string {
	if strings.Count(text, ",") == strings.Count(text, ", ") {
		return text
	}
	return digitsAndCommas().ReplaceAllStringFunc(text, func(number string) string {
		if thousands().MatchString(number) {
			return strings.ReplaceAll(number, ",", "")
		}
		return number
	})
}

// parseNumber reads a number as a table prints it: 12, -0.5, 1/2, ½ or 1 1/2.
func parseNumber(text string) (num.Num, bool) {
	if !isDigits(text) && strings.ContainsAny(text, "¼½¾⅓⅔⅛") {
		text = vulgarFraction().ReplaceAllStringFunc(text, func(sign string) string {
			return " " + strings.Replace(norm.NFKC.String(strings.TrimSpace(sign)), "⁄", "/", 1)
		})
		text = strings.NewReplacer("- ", "-", "+ ", "+").Replace(strings.TrimSpace(text))
	}
	if !strings.Contains(text, "/") {
		return num.Parse(text)
	}
	size, isNegative := strings.CutPrefix(text, "-")
	if !isNegative {
		size = strings.TrimPrefix(size, "+")
	}
	units, fraction, isMixed := strings.Cut(size, " ")
	if !isMixed {
		units = "0"
		fraction = size
	}
	if !isDigits(units) || !isFraction(fraction) {
		return num.Num{}, false
	}
	whole, ok := num.Parse(units)
	part, _ := num.Parse(fraction)
	if isNegative {
		return whole.Add(part).Neg(), ok
	}
	return whole.Add(part), ok
}

// isFraction tells 1/8, 2/6 and 3/2 from pairs such as 30/120, 2/1 and 11/6.
// People write fractions in their lowest terms, apart from chances on a d6,
// and go past one only in halves, thirds and quarters.
func isFraction(text string) bool {
	numerator, denominator, _ := strings.Cut(text, "/")
	top, topErr := strconv.ParseUint(numerator, 10, 64)
	bottom, bottomErr := strconv.ParseUint(denominator, 10, 64)
	const mostDigits = 9
	if topErr != nil || bottomErr != nil || max(len(numerator), len(denominator)) > mostDigits {
		return false
	}
	if bottom == 6 && top <= bottom {
		return true
	}
	if top+1 == bottom && bottom > 10 { // a range of critical hits
		return false
	}
	isInReach := bottom > 1 && (top < bottom || bottom <= 4)
	for bottom > 0 {
		top, bottom = bottom, top%bottom
	}
	return isInReach && top == 1
}
