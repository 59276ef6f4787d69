package check

import (
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// scopeOf returns the scope of a kind's formulas, and the parameter that they take.
func (c *checker) scopeOf(k *Kind) (*scope, []*Local) {
	if k == nil || k == c.World {
		return &scope{}, nil
	}
	self := &Local{Name: "self", Type: characterOf(k)}
	return &scope{kind: k, self: NewGet(self, lang.Span{})}, []*Local{self}
}

func (c *checker) ruling(f *Field, d *lang.Decl) {
	f.Type = pending
	c.field(f, &lang.Line{Head: d.Head, Expr: d.Expr, In: d.Choices}, nil)
	if d.Choices == nil && f.Type.Base != YesNo && f.Type.Base != Pending {
		c.errorf(d.Name.Span, "The ruling %s has no choices.", d.Name).Try(`List them, as in: ruling %s = %s in [%[2]s, …]`, d.Name, quote(d.Expr.Span))
	}
	reads := false
	f.Default.Body.WalkDeep(map[*Function]bool{}, func(e *Expr) { reads = reads || e.Op == Load })
	if f.Default.Body.Random || reads {
		c.errorf(d.Expr.Span, "A ruling's default is one of its choices, and cannot be rolled or read from a field.").Try("Use a value for that.")
	}
}

// fields checks a kind's fields in order, each seeing only those before it.
func (c *checker) fields(k *Kind) {
	if k.started || k.Decl == nil {
		return
	}
	k.started = true
	for i, f := range k.Fields {
		c.field(f, k.Decl.Lines[i], k)
		k.typed++
	}
}

func (c *checker) field(f *Field, line *lang.Line, k *Kind) {
	s, params := c.scopeOf(k)
	domain, initial, bounds := c.domain(line, s)
	f.Domain = domain
	if initial != nil {
		f.Default = newFunction(f.Name, params, initial)
	}
	for _, bound := range bounds {
		f.bounds = append(f.bounds, newFunction(f.Name, params, bound))
	}
}

func (c *checker) checkConstantDefault(name string, domain Domain, initial *Expr, bounds []*Expr) {
	isUnknown := func(e *Expr) bool { return !isSmallConstant(e) || e.Type.vague() }
	if len(bounds) == 0 || isUnknown(initial) || slices.ContainsFunc(bounds, isUnknown) {
		return
	}
	args := []value.Value{initial.Value}
	for _, bound := range bounds {
		args = append(args, bound.Value)
	}
	if _, err := domain.runtime(name, true).Fit().Many(args); err != nil {
		c.errorf(initial.Span, "%s", err).Try("Change the default, or what comes after `in`.")
	}
}

// domain reads NAME [= DEFAULT] [in …] [of …] [per …]. The bounds are a list
// of choices, or the two ends of a range.
func (c *checker) domain(line *lang.Line, s *scope) (d Domain, initial *Expr, bounds []*Expr) {
	one, bounds := c.allowed(line, s)
	d.Type = one
	d.Bounded = bounds != nil
	if line.Of.Key != "" {
		elem, ok := c.typeNamed(line.Of.Key)
		if !ok {
			elem = c.unknownType(line.Of)
		}
		if line.In != nil && elem.Base == one.Base {
			elem = one
		}
		d.Type = listOf(elem)
	}
	per := c.perTable(line)
	if line.Expr != nil {
		each := &Local{Name: "it"}
		if per != nil {
			each.Type = rowOf(per)
			s = s.binding("it", each)
		}
		initial = c.initial(line, &d, s)
		if per != nil && initial.Op != Const {
			rows := constant(per.all, listOf(each.Type), initial.Span)
			initial = NewApply(stdlib.PerRow(per.Table), unknown, initial.Span, loop(mapFunc, rows, each, initial, listOf(d.Type), line.Span))
		}
	}
	leaf := d.Type
	if leaf.Base == List {
		leaf = *leaf.Elem
	}
	isReference := leaf.Base == Row || leaf.Base == Character
	d.optional = initial != nil && initial.Type.Base == Nothing || !d.Bounded && !isReference || line.Keyword == lang.Has && isReference
	c.checkConstantDefault(line.Name.String(), d, initial, bounds)
	if per != nil {
		d.Type = listOf(d.Type)
		d.Type.Table = per
	}
	d.noteBounds(bounds)
	return d, initial, bounds
}

// noteBounds works out what range analysis can know of a single amount or text.
func (d *Domain) noteBounds(bounds []*Expr) {
	switch {
	case len(bounds) == 2 && d.Type.isAmount():
		d.Range = value.Amounts(Allowed(staticRange(bounds[0]), staticRange(bounds[1])))
		d.Range.Amount.IsWhole = d.Type.Base == Number
		d.Range.NeverNone = !d.optional
	case len(bounds) == 1 && bounds[0].Op == Const && (d.Type.isAmount() || d.Type.Base == Text):
		d.Choices, _ = stdlib.Items(bounds[0].Value)
		if d.optional {
			d.Choices = append(slices.Clip(d.Choices), value.None)
		}
	}
}

// initial checks a default, and takes from it what the line leaves unsaid of the type.
func (c *checker) initial(line *lang.Line, d *Domain, s *scope) *Expr {
	want := d.Type
	if line.Of.Key == "" && line.Expr.Bare().Form == lang.List && line.In != nil {
		want = listOf(want)
	}
	e := c.expr(line.Expr, want, s)
	switch {
	case line.In == nil && line.Of.Key == "":
		d.Type = e.Type.stored()
		return e
	case line.Of.Key != "" && e.Type.Base != List && !e.Type.vague():
		c.errorf(line.Of.Span, "`of` makes %s a list, but its default is %s.", line.Name, e.Type).Try("Start it as [], or write `in %s` for just one.", line.Of)
		return broken(e.Span)
	case e.Type.Base == List && d.Type.Base != List:
		d.Type = listOf(d.Type)
	}
	return c.conform(e, d.Type, line.Name.String())
}

func (c *checker) perTable(line *lang.Line) *Table {
	if line.Per.Key == "" {
		return nil
	}
	table := c.globals[line.Per.Key].table
	if table == nil && !c.File.Broken[line.Per.Key] {
		c.errorf(line.Per.Span, "There is no table called %s.", line.Per).Try("%s", spelling.Hint(line.Per.Key, "`per` keeps one for each row of a table, such as", c.tableNames()))
	}
	return table
}

func (c *checker) tableNames() []string {
	return namesOf(c.Tables, func(t *Table) string { return t.Name })
}

func (c *checker) typeNamed(key string) (Type, bool) {
	switch {
	case c.globals[key].table != nil:
		return rowOf(c.globals[key].table), true
	case c.kinds[key] != nil:
		return characterOf(c.kinds[key]), true
	case key == "number":
		return number, true
	case key == "text":
		return text, true
	}
	return unknown, false
}

func (c *checker) typeNames() []string {
	return slices.Concat([]string{"number", "text"}, c.tableNames(), namesOf(c.Kinds, func(k *Kind) string { return k.Name }))
}

func (c *checker) unknownType(name lang.Name) Type {
	if !c.File.Broken[name.Key] {
		c.errorf(name.Span, "%s is not a table, a kind, `number` or `text`.", name).Try("%s", spelling.Hint(name.Key, "Here it can be one of", c.typeNames()))
	}
	return pending
}

// allowed reads what comes after `in`.
func (c *checker) allowed(line *lang.Line, s *scope) (Type, []*Expr) {
	if line.In == nil {
		return unknown, nil
	}
	in := line.In.Bare()
	if in.Form == lang.Word {
		if t, ok := c.typeNamed(in.Text); ok {
			return t, nil
		}
		if what, _ := c.meaning(in.Text, s); what == "" {
			return c.unknownType(lang.Name{Key: in.Text, Span: in.Span}), nil
		}
	}
	if in.Form == lang.Range {
		low, high, t := c.ends(in, s)
		return t, []*Expr{low, high}
	}
	choices := c.expr(in, unknown, s)
	if choices.Type.Base != List && !choices.Type.vague() {
		c.errorf(in.Span, "After `in` comes a range, a list, a table or a kind, but `%s` is %s.", quote(in.Span), choices.Type).
			Try("A range has two dots, as in 1..20, and a list has brackets, as in [4, 6, 8].")
		return pending, nil
	}
	one := choices.Type.element().stored()
	one.Texts = choices.Type.element().Texts
	for _, choice := range one.Texts {
		c.phrases[value.RowKey(choice)] = true
	}
	return one, []*Expr{choices}
}

func (d Domain) runtime(name string, stored bool) stdlib.Domain {
	runtime, t := stdlib.Domain{Name: name, Optional: d.optional, Stored: stored}, d.Type
	if t.Base == List && t.Table != nil {
		runtime.Per = t.Table.Table
		t = *t.Elem
	}
	runtime.IsList = t.Base == List
	if runtime.IsList {
		t = *t.Elem
	}
	runtime.Sample = t.sample()
	runtime.Wanted = t.String()
	return runtime
}

// fit wraps a value in the check that it is allowed, unless that is plain
// already. It also reports whether the check is sure to pass.
func (d Domain) fit(name string, stored bool, v *Expr, bounds []*Expr) (checked *Expr, isSafe bool) {
	runtime := d.runtime(name, stored)
	constants := make([]value.Value, 0, len(bounds))
	for _, bound := range bounds {
		if bound.Op == Const {
			constants = append(constants, bound.Value)
		}
	}
	if len(constants) < len(bounds) {
		return NewApply(runtime.Fit(), d.Type, v.Span, append([]*Expr{v}, bounds...)...), false
	}
	check := runtime.FitWithin(constants)
	if isSmallConstant(v) && runtime.Per == nil && (len(bounds) != 1 || isSmallConstant(bounds[0])) {
		if allowed, err := check.One(v.Value); err == nil {
			return constant(allowed, d.Type, v.Span), true
		}
	}
	if got, want := leaf(v.Type), leaf(d.Type); len(bounds) == 0 && v.Type.Base == d.Type.Base && v.Type.Table == d.Type.Table && runtime.Per == nil &&
		got.Base == want.Base && got.Base > Nothing && !got.held && d.optional {
		return v, true
	}
	return NewApply(check, d.Type, v.Span, v), len(bounds) == 0 || len(bounds) == 2 && staysWithin(v, constants[0], constants[1])
}

// isSmallConstant picks what is cheap to check at once, however often it comes up.
func isSmallConstant(e *Expr) bool {
	const largest = 10_000
	return e != nil && e.Op == Const && !e.Type.Pool && value.Bytes(e.Value) <= largest
}

// use calls a default or a bound, or is just its value if that is a constant.
func use(f *Function, at lang.Span, owner *Expr) *Expr {
	if f.Body.Op == Const {
		return constant(f.Body.Value, f.Body.Type, at)
	}
	return call(f, at, ownerArgs(owner)...)
}

func ownerArgs(owner *Expr) []*Expr {
	if owner == nil {
		return nil
	}
	return []*Expr{owner}
}

// store sets a field. The owner is read more than once, so it must be simple.
func store(f *Field, owner, v *Expr) *Stmt {
	var bounds []*Expr
	for _, bound := range f.bounds {
		bounds = append(bounds, use(bound, v.Span, owner))
	}
	checked, isSafe := f.fit(f.Name, true, v, bounds)
	return &Stmt{Verb: Store, Span: v.Span, Owner: owner, Field: f, Expr: checked, IsSafe: isSafe}
}

// Bounds returns the formulas of a field's choices, or of the two ends of its range.
func (f *Field) Bounds() []*Expr {
	bounds := make([]*Expr, len(f.bounds))
	for i, bound := range f.bounds {
		bounds[i] = bound.Body
	}
	return bounds
}

// Fit returns a value as the field, or one of its entries, would hold it within some bounds.
func (f *Field) Fit(v value.Value, bounds []value.Value) (value.Value, error) {
	entry := f.Domain
	entry.Type = f.Entry()
	return entry.runtime(f.Name, true).FitWithin(bounds).One(v)
}

func (c *checker) load(f *Field, owner *Expr, at lang.Span) *Expr {
	k := f.Kind
	if k == nil {
		k = c.World
	}
	if !f.Ruling && c.command == nil {
		c.fields(k)
		if k.typed < len(k.Fields) && f.Slot-k.Fields[0].Slot >= k.typed {
			c.errorf(at, "%s has no value yet when this is worked out.", f.Name).
				Try("A field's line may use only the fields above it: move %s up.", f.Name).Note(f.Head.Name.Span, "%s is here.", f.Name)
			return broken(at)
		}
	}
	e := NewExpr(Load, f.Type, at, ownerArgs(owner)...)
	e.Field = f
	return e
}

// standInLine checks `default KIND field=…`.
func (c *checker) standInLine(d *lang.Decl) {
	k := c.kind(d.Name)
	if k == nil {
		return
	}
	k.Defaults = map[*Field]*Function{}
	for _, arg := range d.Settings {
		if f := c.fieldSet(arg, k); f != nil {
			s, params := c.scopeOf(k)
			k.Defaults[f] = newFunction(f.Name, params, c.conformField(c.argument(arg.Value, f.Entry(), s), f))
		}
	}
}

// Entry is the type of what one writes to set a field: for one kept per row, a single entry.
func (f *Field) Entry() Type {
	if f.Type.Base == List && f.Type.Table != nil {
		return *f.Type.Elem
	}
	return f.Type
}

func (c *checker) conformField(e *Expr, f *Field) *Expr {
	if e.Type.Base == List && f.Type.Base == List && (e.Type.Table != nil || f.Entry().Base != List) {
		return c.conform(e, f.Type, f.Name)
	}
	return c.conform(e, f.Entry(), f.Name)
}

// fieldSet returns the field that a name=value sets, or nil after an error.
func (c *checker) fieldSet(arg *lang.Arg, k *Kind) *Field {
	if arg.Name.Key == "" || arg.Owner.Key != "" {
		c.errorf(arg.Span, "`%s` does not say which field it sets.", quote(arg.Span)).Try("Write field=value, with no spaces. A character's name is one word.")
		return nil
	}
	f := k.members[arg.Name.Key].field
	if f == nil && !c.File.Broken[arg.Name.Key] {
		c.errorf(arg.Name.Span, "A %s has no field called %s.", k.Name, arg.Name).Try("%s", spelling.Hint(arg.Name.Key, "Its fields are", k.fieldNames()))
	}
	return f
}

func (k *Kind) fieldNames() []string {
	return namesOf(k.Fields, func(f *Field) string { return f.Name })
}
