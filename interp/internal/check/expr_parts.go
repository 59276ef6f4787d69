package check

import (
	"cmp"
	"slices"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// This file checks what a dot or square brackets pick out.

// member checks owner.name, or with a call owner.name(args).
func (c *checker) member(syntax, asCall *lang.Expr, s *scope) *Expr {
	owner := c.infer(syntax.Args[0], s)
	t := owner.Type
	c.checkDashedName(syntax, s, t.hasMember)
	switch {
	case t.Base == Character:
		return c.memberOf(owner, syntax, asCall, s)
	case t.isRow() && asCall == nil:
		return c.byTable(owner, func(row *Expr) *Expr { return c.cellOf(row, syntax, s) })
	case t.Base == Steps && asCall == nil:
		return c.resultOfRule(t.steps, syntax, s)
	}
	switch whole, part := quote(owner.Span), quote(syntax.At); {
	case t.Base == Pending:
	case asCall != nil:
		c.errorf(syntax.At, "Functions go in front of what they work on.").Try("Write %s(%s).", part, whole)
	case t.Base == List && t.Elem.Base == Row && t.Elem.Table.byKey[value.ColumnKey(syntax.Text)] != nil:
		hint := "For that of each, write map(%s, it.%s). For one, write %[1]s[1].%[2]s."
		if t.isTable || owner.Value == t.Elem.Table.all {
			hint = "Pick one, as in %s[key].%s or roll(%[1]s).%[2]s."
		}
		c.errorf(syntax.Span, "`%s` has many rows, and this does not say which.", whole).Try(hint, whole, part)
	case t.didSteps:
		c.errorf(syntax.At, "The results of `%s` can be read only inside its own action.", whole).
			Try("Give this one a rule there, as in `rule %s_now = %s`, and use that name here.", part, quote(syntax.Span))
	case t.Base == List:
		c.errorf(syntax.At, "`%s` is a list, which has no %s.", whole, part).
			Try("Use a function, as in len(%s), or an element, as in %[1]s[1].", whole)
	case t.Base == Unknown:
		c.errorf(syntax.At, "There is no telling what `%s` is, so its %s cannot be read.", whole, part).
			Try("Say where it is declared: `in TABLE` or `in KIND` for one, `of …` for a list.")
	default:
		c.errorf(syntax.At, "`%s` is %s, which has no %s.", whole, t, part).
			Try("Only rows and characters have parts. A row is picked as table[key].")
	}
	return broken(syntax.Span)
}

func (t Type) hasMember(key string) bool {
	switch {
	case t.Base == Character:
		return t.Kind.members[key] != global{}
	case t.isRow():
		return slices.ContainsFunc(t.tables(), func(table *Table) bool { return table.byKey[value.ColumnKey(key)] != nil })
	}
	return t.Base == Steps && t.steps.have(key)
}

func (c *checker) memberOf(owner *Expr, syntax, asCall *lang.Expr, s *scope) *Expr {
	k := owner.Type.Kind
	c.bindName(syntax.Text, syntax.At, &scope{kind: k})
	switch g := k.members[syntax.Text]; {
	case g.value != nil && asCall != nil:
		return c.callValue(g.value, owner, c.arguments(asCall.Args[1:], s), asCall.Span)
	case g.value != nil:
		return c.callValue(g.value, owner, nil, syntax.Span)
	case g.field != nil && asCall == nil:
		return c.present(c.load(g.field, owner, syntax.Span), s.strict)
	case syntax.Text == "name":
		return NewApply(stdlib.NameOf, text, syntax.Span, owner)
	}
	for _, name := range k.Family {
		if c.Kind(name).members[syntax.Text] != (global{}) {
			const message = "Only a %s has %s, and `%s` may be any %s."
			return failed(c.errorf(syntax.At, message, name, quote(syntax.At), quote(owner.Span), k.Name).
				Try("Take it from `every %s`, declare it `in %[1]s`, or give each kind an action of one name.", name))
		}
	}
	names := append(FieldNames(k.Fields), lang.Each(k.Values, func(v *Value) string { return v.Name })...)
	c.offer(syntax.At, "", append(names, "name"), &scope{kind: k})
	c.undeclared(syntax.Text, syntax.At, "A %s has nothing called %s.", k.Name, quote(syntax.At)).
		Try("%s", spelling.Hint(syntax.Text, "It has", names))
	return broken(syntax.Span)
}

// key checks what is in square brackets. In a command, the name of a row needs no quotes there.
func (c *checker) key(syntax *lang.Expr, list *Expr, s *scope) *Expr {
	if t := cmp.Or(list.Type.Table, list.Type.element().Table); t != nil && c.isUnquoted(syntax, rowOf(t), s) {
		return c.bareWords(syntax, rowOf(t), s)
	}
	return c.infer(syntax, s)
}

func (c *checker) index(list, key *Expr, at lang.Span, s *scope) *Expr {
	t := list.Type
	switch {
	case list.Op == Const && t.Base == List && t.Elem.Base == Row && list.Value == t.Elem.Table.all:
		row := *c.row(t.Elem.Table, key)
		row.Span = at
		return &row
	case t.isTable:
		return NewApply(stdlib.RowIn, *t.Elem, at, NewApply(stdlib.AsTable, t, list.Span, list), key)
	case t.isRow():
		return c.byTable(list, func(row *Expr) *Expr { return c.pickColumn(row, key, at, s) })
	case t.Base == List && t.Table != nil:
		key = c.row(t.Table, key)
	case t.Base == List || t.vague():
		if n, ok := value.Whole(key.Value); ok && n < 1 {
			c.errorf(key.Span, "Lists are counted from 1, so there is no element %d.", n).
				Try("The first is %s[1].", quote(list.Span))
		} else if t.Base == List && key.Type.Base == Row {
			c.errorf(key.Span, "`%s` is a plain list, read by number.", quote(list.Span)).
				Try("To keep one for each row, declare it with `per %s`.", key.Type.Table.Name)
		} else if t.Base == List {
			key = c.amount(key)
		}
	default:
		return failed(c.errorf(at, "`%s` is %s, so [ ] cannot pick from it.", quote(list.Span), t).
			Try("Brackets pick from a table or a list. For dice use highest, lowest or sort."))
	}
	return NewApply(stdlib.Element, t.element(), at, list, key)
}
