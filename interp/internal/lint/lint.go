// Package lint finds the mistakes in a ruleset that do not stop it from loading.
//
// It warns only of what is sure. It reasons about ranges and literals, and
// takes anything harder to be possible.
package lint

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
)

// Warnings returns the likely mistakes in a ruleset that checked without
// errors, in reading order. All point into its own file, never into a parent.
func Warnings(rules *check.Ruleset, verbs []string) lang.Errors {
	l := &linter{
		rules: rules, verbs: verbs, choices: map[*lang.Expr]*lang.Expr{},
		columns: map[*check.Column]fact{}, values: map[*check.Function]fact{},
	}
	for _, d := range rules.File.Decls {
		d.Formulas(l.noteChoices)
		l.hiddenName(d)
		l.oddCells(d)
	}
	uses := usesIn(rules.File)
	l.unusedNames(uses)
	l.unrolledRows(uses)
	l.deadRules()
	slices.SortStableFunc(l.warnings, func(a, b *lang.Error) int { return a.Span.Start - b.Span.Start })
	return l.warnings
}

type linter struct {
	verbs    []string // the words that start commands
	rules    *check.Ruleset
	warnings lang.Errors
	choices  map[*lang.Expr]*lang.Expr // each `A when C otherwise B`, by its condition
	columns  map[*check.Column]fact
	values   map[*check.Function]fact
}

// isOwn reports whether a span is in the file that the GM can change.
func (l *linter) isOwn(at lang.Span) bool {
	return at.Source != nil && at.Source == l.rules.File.Source
}

// warn returns a warning, which is kept unless it is about an inherited line.
func (l *linter) warn(at lang.Span, format string, args ...any) *lang.Error {
	warning := at.Errorf(format, args...)
	if l.isOwn(at) {
		l.warnings.Add(warning)
	}
	return warning
}

func (l *linter) noteChoices(formula *lang.Expr) {
	formula.Walk(func(e *lang.Expr) bool {
		if e.Form == lang.When {
			l.choices[e.Args[1]] = e
		}
		return true
	})
}
