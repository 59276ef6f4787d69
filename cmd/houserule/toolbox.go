package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
)

// A tool works on ruleset files instead of playing one.
type tool struct {
	name, arguments, summary string
	// run is given the words after the name.
	run func(ctx context.Context, a *app, args []string) error
	// uses names the flags that mean something to it, besides those that suit every tool.
	uses string
	// format is set if it can write only one, and then endings are those that suit its --output.
	format  render.Format
	endings []string
}

// tools are in the order that --help lists them.
func tools() []tool {
	return []tool{
		{name: "list", summary: "List the bundled rulesets.", run: list},
		{
			name: "init", arguments: "NAME", summary: "Start a ruleset, or with --extends a variant.",
			run: initRuleset, uses: "extends",
		},
		{name: "check", arguments: "RULESET...", summary: "Report errors, and mistakes that still load.", run: checkRulesets},
		{
			name: "test", arguments: "[RULESET...]", summary: "Run the tests of rulesets, or of all bundled ones.",
			run: test, uses: "budget",
		},
		{name: "fmt", arguments: "FILE...", summary: "Tidy files in place.", run: formatFiles},
		{name: "diff", arguments: "A B", summary: "Say what ruleset B changes in A, rule by rule.", run: diff},
		{
			name: "flatten", arguments: "RULESET", summary: "Print a variant as one file that needs no other.",
			run: flatten, format: render.Text, endings: []string{".rules", ".txt"},
		},
		{
			name: "handout", arguments: "RULESET", summary: "Print a players' reference, in Markdown or --html.",
			run: writeHandout, uses: "html campaign seed samples budget",
			format: render.Markdown, endings: []string{".md", ".html", ".txt"},
		},
	}
}

func toolNames() []string { return lang.Each(tools(), func(t tool) string { return t.name }) }

func (t *tool) call() string { return strings.TrimSpace(t.name + " " + t.arguments) }

func (t *tool) takes(flag string) bool {
	return slices.Contains(strings.Fields("format output version help "+t.uses), flag)
}

// checkToolFlags refuses a flag that the tool would ignore.
func (a *app) checkToolFlags() (err error) {
	t := a.tool
	a.flags.Visit(func(flag *pflag.Flag) {
		if !t.takes(flag.Name) {
			err = usageError{lang.Errorf("`%s` has no use for --%s.", t.name, flag.Name).
				Try("Leave it out. To see the flags that it takes: houserule %s --help", t.name)}
		}
	})
	if a.flags.Changed("format") && t.format != "" && (a.screen.Format != t.format || a.asHTML) {
		return usageError{lang.Errorf("`%s` cannot write %s here.", t.name, a.screen.Format).Try("Leave out --format.")}
	}
	return err
}

// choose takes up the tool with this name, if there is one, and declares the flags that only it has.
func (a *app) choose(name string) {
	at := slices.Index(toolNames(), name)
	if at < 0 {
		return
	}
	a.tool = &tools()[at]
	if a.tool.takes("extends") {
		const help = "start a variant of `RULESET`, a bundled one or a file in the same folder"
		a.flags.StringVar(&a.parent, "extends", "", help)
	}
	if a.tool.takes("html") {
		a.flags.BoolVar(&a.asHTML, "html", false, "write one offline web page instead of Markdown")
	}
}
