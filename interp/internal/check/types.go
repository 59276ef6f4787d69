package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

// A Base is the outline of a type. Anything may also be none.
type Base uint8

// The bases.
const (
	Unknown Base = iota // checked when it is worked out
	Pending             // follows from a mistake, or from a recursion still being checked
	Nothing             // always none
	Number
	Percent
	YesNo
	Text
	List
	Row
	MixedRow // of one of several tables
	Character
	Steps // a rule that carries out steps
)

// A Type is what is known of a value before it is worked out.
type Type struct {
	Elem  *Type  // of a List
	Table *Table // of a Row, or of a List that is read by row
	Kind  *Kind  // of a Character
	// Texts has all that a Text can be, in the order written, or is nil for any.
	Texts []string
	Base  Base
	// Pool is set for a sum whose faces can be read.
	Pool bool

	percentile bool       // it comes from a d100, so it compares with percentages
	isTable    bool       // a list that a cell names, which is read by key and rolled as its table is
	held       bool       // a row whose cells a rule may have fixed
	ofYesNo    bool       // a pool whose faces are yes and no
	didSteps   bool       // yes or no, which is all that a caller sees of Steps
	mixed      *[]*Table  // of a MixedRow, in order of name
	blame      *place     // the cell that made a column text
	ambiguous  *lang.Expr // a pool's dice with a plain !, whose faces cannot be used
	steps      *stepList  // of Steps
	origin     origin     // of a pool's faces
}

var (
	unknown = Type{}
	pending = Type{Base: Pending}
	number  = Type{Base: Number}
	percent = Type{Base: Percent}
	yesNo   = Type{Base: YesNo}
	text    = Type{Base: Text}
)

func listOf(elem Type) Type {
	elem = elem.summed()
	return Type{Base: List, Elem: &elem}
}

func rowOf(table *Table) Type  { return Type{Base: Row, Table: table} }
func characterOf(k *Kind) Type { return Type{Base: Character, Kind: k} }

func (t Type) summed() Type {
	t.Pool = false
	t.ofYesNo = false
	t.ambiguous = nil
	t.origin = origin{}
	return t
}

// vague reports whether nothing can be said against any use of the type.
func (t Type) vague() bool { return t.Base <= Pending }

// isDice reports whether it is a pool for sure, and not a parameter that may be one.
func (t Type) isDice() bool { return t.Pool && t.Base != Unknown }

// givesFaces reports whether it is a pool that stands for its faces beside a list. A parameter that
// may be one does so where dice would fit; whatever else it holds is passed on as it is.
func (t Type) givesFaces(list Type) bool {
	return list.Base == List && (t.isDice() || t.Pool && fits(number, *list.Elem))
}

func (t Type) isAmount() bool { return t.Base == Number || t.Base == Percent }

// isNamed reports whether a text can stand for something of this type.
func (t Type) isNamed() bool { return t.isRow() || t.Base == Character }

func (t Type) isRow() bool { return t.Base == Row || t.Base == MixedRow }

// tables lists those that a row may be of.
func (t Type) tables() []*Table {
	switch t.Base {
	case Row:
		return []*Table{t.Table}
	case MixedRow:
		return *t.mixed
	}
	return nil
}

// MayHold reports whether a value of the type, or any part of it, could be of this base.
func (t Type) MayHold(base Base) bool { return leaf(t).Base == base || leaf(t).vague() }

// clashes reports whether one is a number and the other a percentage.
func (t Type) clashes(u Type) bool { return t.isAmount() && u.isAmount() && t.Base != u.Base }

// isSpoiltAmount reports whether this is text only because of how a column of amounts is written.
func (t Type) isSpoiltAmount() bool { return t.blame != nil && t.blame.column.hasAmounts }

// element is the type of what a list holds.
func (t Type) element() Type {
	if t.Base == List {
		return *t.Elem
	}
	return Type{Base: min(t.Base, Pending)}
}

// asResult is the type as a caller sees it: of a rule that does steps, only whether it fired.
func (t Type) asResult() Type {
	if t.Base == Steps {
		return Type{Base: YesNo, didSteps: true}
	}
	t.origin.params = nil
	return t
}

// general forgets what holds only of one use, such as the texts it can be.
func (t Type) general() Type {
	t.Texts = nil
	if !t.isSpoiltAmount() {
		t.blame = nil
	}
	if t.Base == List {
		elem := t.Elem.general()
		t.Elem = &elem
	}
	return t
}

// stored is the type as a field or an action's parameter keeps it.
func (t Type) stored() Type {
	t = t.general().summed()
	t.percentile = false
	t.held = false
	t.blame = nil
	t.isTable = false
	t.didSteps = false
	if t.Base == Nothing || t.Base == MixedRow {
		return unknown
	}
	if t.Base == List {
		*t.Elem = t.Elem.stored()
	}
	return t
}

var baseNames = [...]string{
	Unknown: "anything", Pending: "anything", Nothing: "none", Number: "a number", Percent: "a percentage",
	YesNo: "yes or no", Text: "text", List: "a list", Steps: "a rule that does steps",
}

func (t Type) String() string {
	switch t.Base {
	case Row, MixedRow:
		return "a row of " + spelling.Join(lang.Each(t.tables(), func(t *Table) string { return t.Name }), "or")
	case Character:
		return "a " + t.Kind.Name
	}
	return baseNames[t.Base]
}

// writeKey writes all that can make a formula check differently.
func (t Type) writeKey(key *strings.Builder) {
	key.WriteByte('A' + byte(t.Base))
	for _, flag := range []bool{t.Pool, t.percentile, t.held, t.isTable, t.ofYesNo, t.ambiguous != nil} {
		key.WriteString(strconv.FormatBool(flag)[:1])
	}
	t.origin.writeKey(key)
	if t.Table != nil {
		key.WriteString(t.Table.Name)
	}
	if t.Base == MixedRow {
		key.WriteString(t.String())
	}
	if t.Kind != nil {
		key.WriteString(t.Kind.Name)
	}
	key.WriteByte(' ')
	if t.Elem != nil {
		t.Elem.writeKey(key)
	}
}

// A column with more texts than this is prose, and no one compares with it.
const mostTexts = 500

// either returns the type of something that is one or the other. It is not ok
// if that would mix percentages with numbers.
func either(a, b Type) (t Type, ok bool) {
	switch {
	case a.Base == Pending || a.Base == Nothing && b.Base != Pending:
		return b, true
	case b.Base == Pending || b.Base == Nothing:
		return a, true
	case a.isRow() && b.isRow() && !slices.Equal(a.tables(), b.tables()):
		tables := slices.Concat(a.tables(), b.tables())
		slices.SortFunc(tables, func(x, y *Table) int { return strings.Compare(x.Name, y.Name) })
		return Type{Base: MixedRow, mixed: new(slices.Compact(tables)), held: a.held || b.held}, true
	case a.Base != b.Base:
		return unknown, !a.clashes(b)
	case a.Base == List:
		elem, ok := either(*a.Elem, *b.Elem)
		t = listOf(elem)
		t.isTable = a.isTable && b.isTable
		if a.Table == b.Table {
			t.Table = a.Table
		}
		return t, ok
	case a.Kind != b.Kind && a.Kind.sharedWith(b.Kind) != nil:
		return characterOf(a.Kind.sharedWith(b.Kind)), true
	case a.Kind != b.Kind || a.steps != b.steps:
		return unknown, true
	}
	t = a
	t.ambiguous = cmp.Or(a.ambiguous, b.ambiguous)
	t.origin = a.origin.and(b.origin)
	t.Pool = a.Pool && b.Pool
	t.percentile = a.percentile || b.percentile
	t.held = a.held || b.held
	t.Texts = nil
	if a.Texts != nil && b.Texts != nil && len(a.Texts)+len(b.Texts) <= mostTexts {
		t.Texts = slices.Clip(a.Texts)
		for _, word := range b.Texts {
			if !t.canBe(word) {
				t.Texts = append(t.Texts, word)
			}
		}
	}
	return t, true
}

func (t Type) canBe(word string) bool {
	isWord := func(other string) bool { return strings.EqualFold(other, word) }
	return t.Texts == nil || slices.ContainsFunc(t.Texts, isWord)
}

func (r *Ruleset) typeOf(v value.Value) Type {
	switch v := v.(type) {
	case *value.Number:
		return number
	case *value.Percent:
		return percent
	case value.Bool:
		return yesNo
	case *value.Text:
		return Type{Base: Text, Texts: []string{v.String()}}
	case *value.Row:
		return rowOf(r.Table(v.Table.Name))
	case *value.Character:
		return characterOf(r.Kind(v.Kind))
	case *value.List:
		elem := Type{Base: Nothing}
		for _, item := range v.Items {
			elem, _ = either(elem, r.typeOf(item))
		}
		return listOf(elem)
	}
	return Type{Base: Nothing}
}

// Zero is the sum of nothing, of this type.
func (t Type) Zero() value.Value {
	if t.Base == Percent {
		return &value.Percent{}
	}
	return value.Int(0)
}

// sample returns something of the type, to compare sorts with, or nil.
func (t Type) sample() value.Value {
	switch t.Base {
	case Number, Percent:
		return t.Zero()
	case YesNo:
		return value.No
	case Text:
		return value.NewText("")
	case List:
		return value.Empty
	case Row:
		if len(t.Table.Rows) > 0 {
			return t.Table.Rows[0]
		}
	case Character:
		return t.Kind.StandIn
	}
	return nil
}
