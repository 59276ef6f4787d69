package lang

import (
	"strings"

	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// String writes the expression on one line, so that it parses back the same.
func (e *Expr) String() string { return e.Print(nil) }

// Print is String, except that where replace returns true its text stands for that part.
func (e *Expr) Print(replace func(*Expr) (string, bool)) string {
	p := printer{replace: replace}
	p.expr(e)
	return p.String()
}

// closedUp writes an argument or a count, which has no spaces outside brackets.
func (e *Expr) closedUp() string {
	p := printer{tight: map[*Expr]bool{}}
	e.Walk(func(part *Expr) bool {
		p.tight[part] = true
		return part.isOperation()
	})
	p.expr(e)
	return p.String()
}

func (e *Expr) isOperation() bool { return e.Form == Unary || e.Form == Binary || e.Form == Range }

type printer struct {
	strings.Builder
	tight   map[*Expr]bool // operators to write without spaces
	replace func(*Expr) (string, bool)
}

var textEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "{", `\{`, "}", `\}`)

// Quote writes text as the language does.
func Quote(text string) string { return `"` + textEscapes.Replace(text) + `"` }

// write takes strings, formulas and lists of formulas.
func (p *printer) write(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			p.WriteString(part)
		case *Expr:
			p.expr(part)
		case []*Expr:
			for i, item := range part {
				if i > 0 {
					p.WriteString(", ")
				}
				p.expr(item)
			}
		}
	}
}

func (p *printer) expr(e *Expr) {
	if e == nil {
		return
	}
	if p.replace != nil {
		if text, ok := p.replace(e); ok {
			p.WriteString(text)
			return
		}
	}
	switch e.Form {
	case Literal:
		p.WriteString(literalText(e))
	case Word:
		p.WriteString(e.At.Text())
	case Phrase:
		p.WriteString(Quote(e.Text))
	case Template:
		p.template(e)
	case Formula, Brackets:
		p.write("(", e.Args[0], ")")
	case List:
		p.write("[", e.Args, "]")
	case Unary:
		p.write(strings.Replace(e.Text, "not", "not ", 1), e.Args[0])
	case Binary:
		if p.tight[e] {
			p.write(e.Args[0], e.Text, e.Args[1])
		} else {
			p.write(e.Args[0], " ", e.Text, " ", e.Args[1])
		}
	case Range:
		p.write(e.Args[0], "..", e.Args[1])
	case When:
		p.write(e.Args[0], " when ", e.Args[1])
		if len(e.Args) > 2 {
			p.write(" otherwise ", e.Args[2])
		}
	case Member:
		p.write(e.Args[0], ".", e.At.Text())
	case Index:
		p.write(e.Args[0], "[", e.Args[1], "]")
	case Call:
		if e.Text == "" {
			p.write(e.Args[0], "(", e.Args[1:], ")")
		} else {
			p.write(e.At.Text(), "(", e.Args, ")")
		}
	case Dice:
		p.dice(e)
	case Every:
		p.write("every ", e.At.Text())
	case For:
		p.write("[", e.Args[0], " for ", e.At.Text(), " in ", e.Args[1], "]")
	case Block:
		p.write("{", joined(e.Statements, "; "), "}")
	}
}

func literalText(e *Expr) string {
	text := e.Value.String()
	switch v := e.Value.(type) {
	case *value.Text:
		return Quote(text)
	case *value.Number:
		// 0.7 stays a decimal. What only a cell can hold, such as 1/2 or -3, needs brackets.
		if v.Sign() >= 0 && !strings.Contains(e.Span.Text(), "/") {
			if v.IsWhole() {
				return text
			}
			if digits, exact := v.Rat().FloatPrec(); exact {
				return v.Rat().FloatString(digits)
			}
		}
		return "(" + text + ")"
	case *value.Percent:
		if strings.Contains(text, "/") {
			return "(" + v.Points.String() + " * 1%)"
		}
	}
	return text
}

func (p *printer) template(e *Expr) {
	p.WriteByte('"')
	for _, piece := range e.Args {
		if piece.Form == Literal {
			p.WriteString(textEscapes.Replace(piece.Value.String()))
		} else {
			p.write("{", piece.Args[0], "}")
		}
	}
	p.WriteByte('"')
}

func (p *printer) dice(e *Expr) {
	count := e.Args[0]
	sides := e.Args[1]
	if count.Span.Source != nil {
		p.expr(count)
	}
	p.WriteByte('d')
	switch {
	case e.Shape == dice.Fudge:
		p.WriteByte('F')
	case sides.Form == Literal && e.Shape != dice.Digits && sides.Value.String() == "66":
		p.WriteString("(66)")
	default:
		p.expr(sides)
	}
	for i, op := range e.Suffixes {
		switch n := e.Args[2+i]; {
		case op == dice.Through:
			p.write("..", n)
			p.WriteByte(')')
		case i+1 < len(e.Suffixes) && e.Suffixes[i+1] == dice.Through:
			p.write(strings.TrimSuffix(string(op), "(")+"(", n)
		default:
			p.write(string(op), n)
		}
	}
}
