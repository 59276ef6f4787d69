package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

// A severity is how bad a problem is.
type severity struct {
	name string
	look style
}

var (
	mistake = severity{"error", bad}
	warning = severity{"warning", wary}
)

func (d prose) problems(level severity, list lang.Errors) {
	for _, problem := range list {
		d.gap()
		tellProblem(d, level, problem)
	}
	if len(list) > 1 {
		d.gap()
		d.line(level.look, count(len(list), level.name)+".")
	}
}

func tellProblem(d document, level severity, problem *lang.Error) {
	d.line(level.look, level.name+": "+problem.Message)
	d.nest(func() {
		tellPlace(d, level.look, problem.Span.Position())
		d.line(plain, problem.Hint)
		for _, note := range problem.Notes {
			d.line(plain, "note: "+note.Message)
			tellPlace(d, ink, note.Span.Position())
		}
	})
}

func tellPlace(d document, look style, at lang.Position) {
	place := fileAndLine(at)
	if at.File != "" && at.Line > 0 {
		place += ":" + strconv.Itoa(at.Column)
	}
	if place != "" {
		d.code([]string{place}) // whole, so that an editor can follow it
	}
	if at.Line > 0 {
		d.excerpt(look, at)
	}
}

// sentence is a problem's message and hint together.
func sentence(problem *lang.Error) string {
	return strings.TrimSpace(problem.Message + " " + problem.Hint)
}

func failures(tests []answer.Test) (n int) {
	for _, test := range tests {
		if test.Failure != nil {
			n++
		}
	}
	return n
}

func (d prose) tests(ruleset string, tests []answer.Test) {
	for _, test := range tests {
		if test.Failure == nil {
			continue
		}
		d.line(bad, "FAILED: "+test.Title)
		d.nest(func() {
			for _, problem := range lang.ErrorsOf(test.Failure) {
				tellProblem(d, mistake, problem)
			}
			if len(test.Why) > 0 {
				d.line(plain, "The rules that led there:")
				d.nest(func() { tellWhy(d, test.Why) })
			}
		})
		d.gap()
	}
	switch failed := failures(tests); {
	case len(tests) == 0:
		d.line(plain, ruleset+" has no tests.")
	case failed == 0:
		d.line(good, fmt.Sprintf("%s: %s passed.", ruleset, count(len(tests), "test")))
	default:
		d.line(bad, fmt.Sprintf("%s: %d of %s failed.", ruleset, failed, count(len(tests), "test")))
	}
}
