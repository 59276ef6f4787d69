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
	StepFormulas([]*Step{s}, func(e *Expr) { e.Walk(visit) })
}

// Formulas visits each whole formula in a declaration.
func (d *Decl) Formulas(visit func(*Expr)) {
	visitAll(visit, d.Expr, d.Choices)
	for _, setting := range d.Settings {
		visitAll(visit, setting.Value)
	}
	for _, line := range d.Lines {
		visitAll(visit, line.Expr, line.In, line.When)
		StepFormulas(line.Steps, visit)
		for _, s := range line.Statements {
			s.Formulas(visit)
		}
	}
	for _, row := range d.Rows {
		for _, cell := range row.Cells {
			visitAll(visit, cell.Expr)
		}
	}
}

// Formulas visits each whole formula in a statement.
func (s *Statement) Formulas(visit func(*Expr)) {
	visitAll(visit, s.Target, s.Expr, s.When)
	StepFormulas(s.Steps, visit)
}

// Formulas visits each whole formula in a command.
func (c *Command) Formulas(visit func(*Expr)) {
	visitAll(visit, slices.Concat(c.Exprs, c.Given)...)
	StepFormulas(c.Steps, visit)
}

// StepFormulas visits each whole formula in some steps.
func StepFormulas(steps []*Step, visit func(*Expr)) {
	for _, step := range steps {
		for _, arg := range step.Args {
			visitAll(visit, arg.Value)
		}
		StepFormulas(step.Group, visit)
		visitAll(visit, step.Times, step.Until, step.In)
	}
}

func visitAll(visit func(*Expr), formulas ...*Expr) {
	for _, e := range formulas {
		if e != nil {
			visit(e)
		}
	}
}

// Has reports whether any part of e, which may be nil, passes a test.
func (e *Expr) Has(passes func(*Expr) bool) bool {
	return e != nil && (passes(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Has(passes) }))
}
