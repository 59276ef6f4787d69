package optimise

// A total that the steps only add to cannot affect them, so it need split no
// worlds. The engine keeps one such total aside, as a polynomial in each world's
// weight, until the steps are over.

import "github.com/houserule/houserule/interp/internal/check"

func (p *program) setTotalAside() {
	lastUse := lastUses(p.Body)
	isRestarted := map[*check.Local]bool{}
	var wide, narrow []*check.Local
	eachStmt(p.Body, func(s *check.Stmt) {
		switch {
		case s.Verb == check.Tally && s.Expr.Args[0].Type.Base != check.YesNo:
			wide = append(wide, s.Local)
		case s.Verb == check.Tally:
			narrow = append(narrow, s.Local)
		case s.Verb == check.Repeat:
			eachStmt(s.Body, func(inner *check.Stmt) { // starting again is as bad as being read
				isRestarted[inner.Local] = isRestarted[inner.Local] || inner.Verb == check.Assign
			})
			if s.Loop.Tries != nil {
				narrow = append(narrow, s.Loop.Tries)
			}
		}
	})
	for _, total := range append(wide, narrow...) { // the one that would split the most worlds
		if lastUse[total] == 0 && !isRestarted[total] {
			p.passes.Fire(TotalAside)
			p.Body = append(p.Body, &check.Stmt{Verb: check.Gather, Span: p.Span, Local: total})
			return
		}
	}
}
