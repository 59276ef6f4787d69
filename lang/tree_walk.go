package lang

import "slices"

// Walk visits e and then, unless visit returns false, its parts. e may be nil.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e != nil && visit(e) {
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// Walk visits every expression in the step, as Expr.Walk does.
func (s *Step) Walk(visit func(*Expr) bool) {
	for _, arg := range s.Args {
		arg.Value.Walk(visit)
	}
	for _, inner := range s.Group {
		inner.Walk(visit)
	}
	s.Times.Walk(visit)
	s.Until.Walk(visit)
	s.In.Walk(visit)
}

// Formulas visits each whole formula in a declaration.
func (d *Decl) Formulas(visit func(*Expr)) {
	each := func(all ...*Expr) {
		for _, e := range all {
			if e != nil {
				visit(e)
			}
		}
	}
	each(d.Expr, d.Choices)
	for _, setting := range d.Settings {
		each(setting.Value)
	}
	for _, line := range d.Lines {
		each(line.Expr, line.In, line.When)
		stepFormulas(line.Steps, visit)
		for _, s := range line.Statements {
			each(s.Target, s.Expr, s.When)
			stepFormulas(s.Steps, visit)
		}
	}
	for _, row := range d.Rows {
		for _, cell := range row.Cells {
			each(cell.Expr)
		}
	}
}

// Formulas visits each whole formula in a command.
func (c *Command) Formulas(visit func(*Expr)) {
	for _, e := range slices.Concat(c.Exprs, c.Given) {
		visit(e)
	}
	stepFormulas(c.Steps, visit)
}

func stepFormulas(steps []*Step, visit func(*Expr)) {
	for _, step := range steps {
		step.Walk(func(e *Expr) bool {
			visit(e)
			return false
		})
	}
}

// Has reports whether any part of e, which may be nil, passes a test.
func (e *Expr) Has(passes func(*Expr) bool) bool {
	return e != nil && (passes(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Has(passes) }))
}
