package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

const original = string(lang.Original)

// A resolver puts the old definition in place of each `original` in a new one.
type resolver struct {
	*merger
	subject      string
	params       []lang.Name // of the new value
	used, failed bool
}

func (r *resolver) failf(at lang.Span, format string, args ...any) *lang.Error {
	r.failed = true
	return r.errorf(at, format, args...)
}

// afford counts text that `original` stands for, since a few lines that each
// double the last could outgrow any machine.
func (r *resolver) afford(old fmt.Stringer, at lang.Span) bool {
	if r.copied <= lang.MaxFileSize {
		r.copied += len(old.String())
	}
	if r.copied > lang.MaxFileSize {
		_ = r.failf(at, "All that `original` stands for in this ruleset is past the limit of 4 MB.")
	}
	return !r.failed
}

// expr returns e itself if it has no `original`. old is nil if there can be none.
func (r *resolver) expr(e, old *lang.Expr) *lang.Expr {
	resolved := r.substitute(e, old)
	if resolved == e || r.failed {
		return e
	}
	r.checkSize(resolved)
	return resolved
}

// definition is expr for a whole formula, where `original + 2 when C` is meant to leave the other cases alone.
func (r *resolver) definition(e, old *lang.Expr) *lang.Expr {
	resolved := r.expr(e, old)
	last := e
	for resolved != e && last.Form == lang.When && len(last.Args) == 3 {
		last = last.Args[2]
	}
	if resolved != e && last.Form == lang.When && !last.Args[0].IsWord(original) {
		r.failf(last.Args[1].Span, "This does not say what %s is when the condition fails.", r.subject).
			Try("To leave it as it was, add `otherwise original`. For no value, add `otherwise none`.")
	}
	return resolved
}

// checkSize lets the parser judge its own limits, which no short line can pass.
func (r *resolver) checkSize(e *lang.Expr) {
	if text := e.String(); len(text) > lang.MaxNesting {
		if _, errs := lang.Parse(lang.NewSource("", "value v = "+text)); len(errs) > 0 {
			r.failf(e.Span, "With `original` written out, this is past the limit of 10,000 words and signs, "+
				"or of 100 brackets deep.").
				Try("Give a part of it a name of its own, as a value.")
		}
	}
}

func (r *resolver) substitute(e, old *lang.Expr) *lang.Expr {
	if e == nil || r.failed {
		return e
	}
	if e.Text == original && (e.Form == lang.Word || e.Form == lang.Call) {
		return r.stand(e, old)
	}
	resolved := e
	for i, arg := range e.Args {
		if changed := r.substitute(arg, old); changed != arg {
			if resolved == e {
				resolved = new(*e)
				resolved.Args = slices.Clone(e.Args)
			}
			resolved.Args[i] = changed
		}
	}
	return resolved
}

func (r *resolver) stand(word, old *lang.Expr) *lang.Expr {
	isParam := func(arg *lang.Expr, param lang.Name) bool { return arg.IsWord(param.Key) }
	r.used = true
	switch {
	case old == nil:
		r.failf(word.At, "`original` has nothing to stand for here: "+
			"this part of %s replaces no earlier one.", r.subject).
			Try("It works after `replace`, and in a cell under `change`. Here, write the formula out.")
	case word.Form == lang.Call && !slices.EqualFunc(word.Args, r.params, isParam):
		r.failf(word.Span, "`original` takes only the value's own parameters, in their order.").
			Try("Write just `original`. To call the old formula with others, copy it into a value with a new name.")
	default:
		r.afford(old, word.Span)
	}
	return brackets(old, word.Span)
}

func brackets(e *lang.Expr, at lang.Span) *lang.Expr {
	return &lang.Expr{Form: lang.Brackets, Span: at, Args: []*lang.Expr{e}}
}

func (r *resolver) cell(cell *lang.Cell, old *lang.Expr) *lang.Cell {
	if old != nil && value.Fold(cell.Text) == original {
		r.failf(cell.Span, "In a cell, `original` goes in braces.").
			Try(`Write {original}, or "original" in quotes for the word itself.`)
	}
	e := cell.Expr
	if e.Form == lang.Block || old != nil && old.Form == lang.Block && e.Bare().IsWord(original) {
		e = r.block(e, cmp.Or(old, &lang.Expr{}))
	} else {
		e = r.expr(e, old)
	}
	if e == cell.Expr {
		return cell
	}
	text := e.String()
	if e.Form == lang.Formula {
		text = "{" + e.Args[0].String() + "}"
	} else if e.Form == lang.List || e.Form != lang.Block && strings.Count(text, `"`) > 2 {
		text = "{" + text + "}"
	}
	return &lang.Cell{Span: cell.Span, Text: text, Expr: e}
}

// block resolves a cell of statements, as it would a rule of them.
func (r *resolver) block(e, old *lang.Expr) *lang.Expr {
	rule := &lang.Line{Statements: e.Statements}
	if e.Form != lang.Block {
		rule.Statements = []*lang.Statement{{Keyword: lang.Original, Span: e.Span}}
	}
	replaced := &lang.Line{Statements: old.Statements}
	if old.Value == value.None { // a blank cell does nothing
		replaced.Statements = []*lang.Statement{}
	}
	r.statements(rule, replaced)
	if slices.Equal(rule.Statements, e.Statements) {
		return e
	}
	return &lang.Expr{Form: lang.Block, Span: e.Span, Statements: rule.Statements}
}

// resolveDecl returns d, without its lines, as it stands in the merged file, and
// whether it builds on old, which is nil if d is new. It returns nil after an error.
func (m *merger) resolveDecl(d, old *lang.Decl) (*lang.Decl, bool) {
	old = cmp.Or(old, &lang.Decl{})
	r := resolver{merger: m, subject: describe(d.Head), params: d.Params}
	out := *d
	out.Edit = ""
	out.Lines = nil
	out.Help = cmp.Or(d.Help, old.Help)
	out.Expr = r.definition(d.Expr, old.Expr)
	stacks := r.used
	out.Choices = r.expr(d.Choices, old.Choices)
	if d.Keyword == old.Keyword {
		out.Owner = cmp.Or(d.Owner, old.Owner)
		out.Choices = cmp.Or(out.Choices, old.Choices)
		out.IsSecret = d.IsSecret || old.IsSecret
	}
	sameName := func(a, b lang.Name) bool { return a.Key == b.Key }
	if stacks && !r.failed && !slices.EqualFunc(d.Params, old.Params, sameName) {
		r.failf(d.Name.Span, "To use `original`, %s must keep the same parameters, with the same names.", d.Name).
			Note(old.Span, "This is the original.")
	}
	settings := map[string]*lang.Expr{}
	for _, setting := range old.Settings {
		settings[setting.Name.Key] = setting.Value
	}
	out.Settings = lang.Each(d.Settings, func(arg *lang.Arg) *lang.Arg {
		return &lang.Arg{Owner: arg.Owner, Name: arg.Name, Span: arg.Span, Value: r.expr(arg.Value, settings[arg.Name.Key])}
	})
	for _, row := range d.Rows {
		for _, cell := range row.Cells[1:] {
			r.cell(cell, nil)
		}
	}
	if r.failed {
		m.broken[d.Name.Key] = true
		return nil, false
	}
	return &out, stacks
}

// noLine is what a new line replaces.
var noLine lang.Line

// resolveLine is resolveDecl for a line.
func (m *merger) resolveLine(line, old *lang.Line) (*lang.Line, bool) {
	old = cmp.Or(old, &noLine)
	r := resolver{merger: m, subject: describe(line.Head)}
	out := *line
	out.Edit = ""
	out.Before = lang.Name{}
	out.After = lang.Name{}
	out.Help = cmp.Or(line.Help, old.Help)
	out.Expr = r.definition(line.Expr, old.Expr)
	out.In = r.expr(line.In, old.In)
	if r.used && line.In == nil && line.Of.Key == "" && line.Per.Key == "" {
		out.In = old.In
		out.Of = old.Of
		out.Per = old.Per
	}
	condition := old.When
	if condition == nil && (old.Statements != nil || old.Steps != nil) {
		condition = &lang.Expr{Form: lang.Literal, Span: old.Span, Value: value.Yes}
	}
	out.When = r.expr(line.When, condition)
	lang.StepFormulas(line.Steps, r.forbid)
	if line.Keyword == lang.Rule && line.Expr == nil && line.Steps == nil {
		r.statements(&out, old)
	}
	if r.failed {
		m.broken[line.Name.Key] = true
		return nil, false
	}
	if old == &noLine && line.Edit == "" && line.Before == out.Before && line.After == out.After {
		return line, false
	}
	return new(out), r.used
}

// forbid reports any `original` in a formula.
func (r *resolver) forbid(e *lang.Expr) { r.substitute(e, nil) }

func (r *resolver) statements(rule, old *lang.Line) {
	written := rule.Statements
	rule.Statements = nil
	for _, s := range written {
		s.Formulas(r.forbid)
		if s.Keyword != lang.Original {
			rule.Statements = append(rule.Statements, s)
		} else if !r.failed {
			rule.Statements = append(rule.Statements, r.splice(s, old)...)
			rule.When = cmp.Or(rule.When, old.When)
		}
	}
	switch {
	case written != nil || old.Keyword == "":
	case rule.When != nil && old.Expr == nil:
		rule.Statements = old.Statements
		rule.Steps = old.Steps
		// A new condition discards the old one, and the statements are kept either way.
		r.used = r.used || old.When == nil
	default:
		r.failf(rule.Name.Span, "This replacement leaves the rule %s with nothing to do.", rule.Name).
			Try("Give it a formula with =, or statements on the lines below. "+
				"To be rid of it, write `remove rule %s`.", rule.Name)
	}
}

// splice returns the statements that `original` stands for on a line of its own.
func (r *resolver) splice(s *lang.Statement, old *lang.Line) []*lang.Statement {
	r.used = true
	switch {
	case old.Statements == nil:
		r.failf(s.Span, "`original` has nothing to stand for here: %s replaces no rule with statements.", r.subject).
			Try("It works under `replace rule`. To build on a formula, write: replace rule NAME = original + 1")
	case s.In != nil:
		r.failf(s.For.Span, "`original` cannot take a `for`.").Try("Write the statement out.")
	case !r.afford(old, s.Span):
	case s.When == nil || len(old.Statements) == 0:
		return old.Statements
	case len(old.Statements) > 1:
		r.failf(s.When.Span, "`original` stands for several statements here, "+
			"and each could change this condition for the next.").
			Try("Put the condition on the rule's own line, as in: replace rule %s when original and CONDITION", old.Name)
	default:
		guarded := *old.Statements[0]
		if guard := guarded.When; guard == nil {
			guarded.When = s.When
		} else {
			both := []*lang.Expr{brackets(s.When, s.When.Span), brackets(guard, guard.Span)}
			guarded.When = &lang.Expr{Form: lang.Binary, Text: "and", Span: s.When.Span, At: s.When.Span, Args: both}
			r.checkSize(guarded.When)
		}
		return []*lang.Statement{&guarded}
	}
	return nil
}
