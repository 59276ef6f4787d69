package check

import (
	"fmt"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

func (c *checker) table(d *lang.Decl) *Table {
	t := &Table{Table: &value.Table{Name: d.Name.String(), Named: map[string]*value.Row{}}, Decl: d, byKey: map[string]*Column{}}
	rows := make([]value.Value, len(d.Rows))
	for i, syntax := range d.Rows {
		row := &value.Row{Table: t.Table, Index: i, Name: syntax.Cells[0].Expr.Value.String(), Cells: make([]value.Value, len(d.Header))}
		t.Rows, rows[i] = append(t.Rows, row), row
		c.keys(t, row, syntax)
	}
	t.all = value.NewList(rows)
	if len(rows) > stdlib.MaxElements {
		c.errorf(d.Name.Span, "The table %s is past the limit of 100,000 rows.", d.Name)
	}
	for i, header := range d.Header {
		column := &Column{Name: header.Text, Index: i, Table: t}
		key := value.RowKey(header.Text)
		if t.byKey[key] != nil && key != "" {
			c.errorf(header.Span, "The table %s has two columns called %s.", d.Name, header.Text).Try("Rename one of them.")
		}
		t.Columns, t.byKey[key] = append(t.Columns, column), column
	}
	for _, column := range t.Columns {
		c.column(column)
	}
	if c.sortBands(t) && len(d.Header) > 0 && d.Header[0].Expr != nil && !c.File.Broken[d.Name.Key] {
		c.checkCoverage(t)
	}
	return t
}

func (c *checker) keys(t *Table, row *value.Row, syntax *lang.Row) {
	for _, key := range syntax.Keys {
		if key.Name == "" {
			t.Bands = append(t.Bands, value.Band{Low: key.Low, High: key.High, Row: row})
			continue
		}
		name := value.RowKey(key.Name)
		if other := t.Named[name]; other != nil && other != row {
			c.errorf(syntax.Cells[0].Span, "The table %s has two rows for %s.", t.Name, key.Name).
				Try("Rename or remove one. Rows are told apart by their letters and digits alone.").
				Note(t.Decl.Rows[other.Index].Cells[0].Span, "The other is here.")
		}
		t.Named[name], c.phrases[name] = row, true
	}
}

// sortBands reports whether no two rows claim the same number.
func (c *checker) sortBands(t *Table) bool {
	slices.SortStableFunc(t.Bands, func(a, b value.Band) int {
		switch {
		case a.Low == nil && b.Low == nil:
			return 0
		case a.Low == nil:
			return -1
		case b.Low == nil:
			return 1
		}
		return a.Low.Cmp(b.Low.Num)
	})
	ok := true
	for i := 1; i < len(t.Bands); i++ {
		before, band := t.Bands[i-1], t.Bands[i]
		if before.High != nil && band.Low != nil && before.High.Cmp(band.Low.Num) < 0 {
			continue
		}
		shared := "the lowest numbers"
		if band.Low != nil {
			shared = band.Low.String()
		}
		first, second := min(before.Row.Index, band.Row.Index), max(before.Row.Index, band.Row.Index)
		c.errorf(t.Decl.Rows[second].Cells[0].Span, "The table %s has two rows for %s: %s and %s.", t.Name, shared, t.Rows[first].Name, t.Rows[second].Name).
			Try("Change one so that they do not overlap.").Note(t.Decl.Rows[first].Cells[0].Span, "The other is here.")
		ok = false
	}
	return ok
}

// totals finds what a sum of dice and numbers can come to, or nil for anything harder.
func totals(e *lang.Expr) []Stretch {
	switch e = e.Bare(); e.Form {
	case lang.Literal:
		if n, ok := value.Whole(e.Value); ok && n <= dice.MaxSides {
			return []Stretch{{n, n}}
		}
	case lang.Dice:
		return diceTotals(e)
	case lang.Binary:
		a, b := totals(e.Args[0]), totals(e.Args[1])
		if len(a) != 1 || len(b) != 1 || a[0].High >= endless || b[0].High >= endless {
			return nil
		}
		switch e.Text {
		case "+":
			return []Stretch{{a[0].Low + b[0].Low, a[0].High + b[0].High}}
		case "-":
			return []Stretch{{a[0].Low - b[0].High, a[0].High - b[0].Low}}
		}
	}
	return nil
}

func diceTotals(e *lang.Expr) (stretches []Stretch) {
	spec, ok := literalSpec(e)
	if !ok || spec.Check() != nil {
		return nil
	}
	kept := dice.Window{To: spec.Count}
	for _, suffix := range spec.Suffixes {
		if suffix.Op.Explodes() {
			return nil
		}
		if suffix.Op.Keeps() {
			kept = kept.Keep(suffix)
		}
	}
	n := int64(kept.To - kept.From)
	if spec.Die.Shape != dice.Digits {
		return []Stretch{{n * spec.Die.Low(), n * spec.Die.High()}}
	}
	for tens := int64(10); tens <= 60 && n == 1; tens += 10 {
		stretches = append(stretches, Stretch{tens + 1, tens + 6})
	}
	return stretches
}

// literalSpec reads dice whose numbers are all written out.
func literalSpec(e *lang.Expr) (spec dice.Spec, ok bool) {
	numbers := make([]int64, len(e.Args))
	for i, arg := range e.Args {
		if numbers[i] = 1; arg != nil {
			if numbers[i], ok = value.Whole(arg.Bare().Value); !ok {
				return spec, false
			}
		}
	}
	spec = dice.Spec{Count: int(numbers[0]), Die: dice.Die{Shape: e.Shape, Sides: numbers[1]}}
	for i, op := range e.Suffixes {
		spec.Suffixes = append(spec.Suffixes, dice.Suffix{Op: op, N: numbers[2+i]})
	}
	return spec, true
}

func (c *checker) checkCoverage(t *Table) {
	header := t.Decl.Header[0]
	t.Totals = totals(header.Expr)
	for _, stretch := range t.Totals {
		for n := stretch.Low; n <= stretch.High; {
			at, _ := slices.BinarySearchFunc(t.Bands, n, func(b value.Band, n int64) int {
				if b.High == nil {
					return 1
				}
				return b.High.Cmp(value.Int(n).Num)
			})
			if t.Find(value.Int(n)) == nil {
				c.reportHole(t, n, stretch.High, at)
				return
			}
			if t.Bands[at].High == nil {
				break
			}
			high, fits := t.Bands[at].High.Floor().Int64()
			if n = high + 1; !fits || high >= stretch.High {
				break
			}
		}
	}
}

func (c *checker) reportHole(t *Table, from, to int64, nextBand int) {
	header := t.Decl.Header[0]
	at := header.Span
	if nextBand < len(t.Bands) {
		band := t.Bands[nextBand]
		if low, ok := band.Low.Ceil().Int64(); ok && low-1 <= to {
			to, at = max(from, low-1), t.Decl.Rows[band.Row.Index].Cells[0].Span
		}
	}
	missing := fmt.Sprint(from)
	if to > from {
		missing = fmt.Sprintf("%d-%d", from, to)
	}
	c.errorf(at, "The table %s has no row for %s, which %s can roll.", t.Name, missing, header.Text).Try("Add a row for it, or widen the range of a neighbour.")
}

// draw checks roll(TABLE).
func (c *checker) draw(t *Table, at lang.Span) *Expr {
	if len(t.Decl.Header) == 0 {
		return broken(at)
	}
	header := t.Decl.Header[0]
	if header.Expr == nil {
		c.errorf(at, "The table %s cannot be rolled, as its first header, %s, is not dice.", t.Name, header.Text).
			Try("Head its first column with dice such as d%d, or pick a row with %s[key].", len(t.Rows), t.Name)
		return broken(at)
	}
	return call(c.function(instance{table: t}, t.Name, nil, at, func([]*Local) *Expr {
		return apply(stdlib.RowOf(t.Table), rowOf(t), header.Span, c.expr(header.Expr, number, &scope{}))
	}), at)
}

// row finds the row for a key, now if the key is a constant.
func (c *checker) row(t *Table, key *Expr) *Expr {
	if key.Type.Base == Row && key.Type.Table == t || key.Type.Base == Pending {
		return key
	}
	if key.Op != Const {
		return apply(stdlib.RowOf(t.Table), rowOf(t), key.Span, key)
	}
	row, err := stdlib.FindRow(t.Table, key.Value)
	if err != nil {
		if !c.File.Broken[t.Decl.Name.Key] {
			c.errorf(key.Span, "%s", err)
		}
		return broken(key.Span)
	}
	return constant(row, rowOf(t), key.Span)
}
