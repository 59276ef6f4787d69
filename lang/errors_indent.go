package lang

// Indentation gives a file no meaning, so that it can be lost in the post. But where
// it says that a condition holds over other lines than it does, one of the two is a slip.

import "strings"

func (s Span) indent() string {
	before := s.Source.Text[:s.Start]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// isUnder reports whether a line is indented further than another, by more than a stray space.
func (s Span) isUnder(other Span) bool {
	more, extends := strings.CutPrefix(s.indent(), other.indent())
	return extends && more != "" && more != " "
}

// checkStatementIndent looks at the next statement of a rule.
func checkStatementIndent(rule *Line, next *Statement) *Error {
	if len(rule.Statements) == 0 {
		return nil
	}
	first, last := rule.Statements[0], lastOf(rule.Statements)
	switch {
	case rule.When != nil && first.Span.isUnder(rule.Span) && strings.HasPrefix(rule.Span.indent(), next.Span.indent()):
		return next.Span.Errorf("This is laid out as if the rule %s were over, but it is still part of it.", rule.Name).
			Try("To have it happen only when %s, indent it. "+
				"To have it always happen, put a line such as `rule always` above it.", rule.When)
	case last.When != nil && next.Span.isUnder(last.Span):
		return next.Span.Errorf("This is laid out as if it happened only when %s, "+
			"but that holds for the line above alone.", last.When).
			Try("To have it hold for both, start a rule with it: rule NAME when %s. Otherwise line the two up.", last.When)
	}
	return nil
}

// checkRuleIndent looks at a rule that follows another.
func checkRuleIndent(last, next *Line) *Error {
	condition := last.When
	if last.Expr != nil && last.Expr.Form == When && len(last.Expr.Args) == 2 {
		condition = last.Expr.Args[1]
	}
	if next.Keyword != Rule || condition == nil || !next.Span.isUnder(last.Span) {
		return nil
	}
	if len(last.Statements) > 0 && last.Statements[0].Span.isUnder(next.Span) {
		return nil // it is the first rule that has lost its place
	}
	const message = "The rule %s is laid out as part of the rule %s, but it is worked out whether or not %s."
	return next.Name.Span.Errorf(message, next.Name, last.Name, condition).
		Try("To have it hang on that, give it a `when %s` of its own. Otherwise line the two rules up.", last.Name)
}
