package main

import (
	"context"
	"strings"

	"github.com/spf13/pflag"
)

// A tool works on ruleset files instead of playing one.
type tool struct {
	name, arguments, summary string
	// run is given the words after the name.
	run func(ctx context.Context, a *app, args []string) error
	// flags, if set, declares the tool's own, which run reads from a.flags.
	flags func(*pflag.FlagSet)
}

// tools are in the order that --help lists them.
func tools() []tool {
	return []tool{
		{name: "list", summary: "List the bundled rulesets.", run: list},
		{name: "init", arguments: "NAME", summary: "Start a ruleset, or with --extends a variant.", run: initRuleset, flags: initFlags},
		{name: "check", arguments: "RULESET...", summary: "Report errors, and mistakes that still load.", run: checkRulesets},
		{name: "test", arguments: "[RULESET...]", summary: "Run the tests of rulesets, or of all bundled ones.", run: test},
		{name: "fmt", arguments: "FILE...", summary: "Tidy files in place.", run: formatFiles},
		{name: "diff", arguments: "A B", summary: "Say what ruleset B changes in A, rule by rule.", run: diff},
		{name: "flatten", arguments: "RULESET", summary: "Print a variant as one file that needs no other.", run: flatten},
		{name: "handout", arguments: "RULESET", summary: "Print a players' reference, in Markdown or --html.", run: writeHandout, flags: handoutFlags},
	}
}

func (t *tool) call() string { return strings.TrimSpace(t.name + " " + t.arguments) }

// choose takes up the tool with this name, if there is one.
func (a *app) choose(name string) {
	for _, t := range tools() {
		if t.name != name {
			continue
		}
		if a.tool = &t; t.flags != nil {
			t.flags(a.flags)
		}
	}
}
