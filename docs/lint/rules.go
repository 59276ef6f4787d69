//go:build ruleguard

// Package rules holds the linter's checks that one thing goes on a line.
package rules

import "github.com/quasilyte/go-ruleguard/dsl"

func tuckedStatement(m dsl.Matcher) {
	m.Match(
		`if $init; $_ { $*_ }`,
		`if $init; $_ { $*_ } else { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ }`,
		`switch $init; { $*_ }`,
		`switch $init; $_ { $*_ }`,
	).Where(!m["init"].Text.Matches(`^[\w, ]+ :=`)).Report("put this statement on a line of its own")
}

func severalAssignments(m dsl.Matcher) {
	m.Match(`$a, $b, $*_ = $x, $y, $*_`).
		Where(!m["y"].Contains("$a")).
		Report("give each assignment a line of its own")
	m.Match(`$_, $_, $_, $*_ := $_, $_, $_, $*_`).Report("give each declaration a line of its own")
}
