package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/rulesets"
)

// note tells the user what a tool did.
func (a *app) note(format string, args ...any) error {
	return a.show(answer.Page{{Text: fmt.Sprintf(format, args...)}})
}

func (a *app) show(page answer.Page) error {
	return a.screen.Printer().Answer(&answer.Answer{Command: a.tool.name, Page: page})
}

// forEach goes on past the names that fail.
func (a *app) forEach(names []string, do func(name string) error) (outcome error) {
	if len(names) == 0 {
		return a.misused()
	}
	for _, name := range names {
		if err := do(name); err != nil {
			a.screen.Report(err)
			outcome = errReported
		}
	}
	return outcome
}

func (a *app) misused() error { return usagef("Write it as: houserule %s", a.tool.call()) }

// loadExactly loads the rulesets of a tool that takes a fixed number.
func (a *app) loadExactly(count int, names []string) ([]*interp.Ruleset, error) {
	if len(names) != count {
		return nil, a.misused()
	}
	var loaded []*interp.Ruleset
	err := a.forEach(names, func(name string) error {
		rules, err := interp.Load(name)
		loaded = append(loaded, rules)
		return err
	})
	return loaded, err
}

func checkRulesets(_ context.Context, a *app, names []string) error {
	return a.forEach(names, func(name string) error {
		rules, err := interp.Load(name)
		if err != nil {
			return err
		}
		if warnings := rules.Warnings(); len(warnings) > 0 {
			return a.screen.Printer().Warnings(warnings)
		}
		return a.note("%s: no mistakes found.", name)
	})
}

func diff(_ context.Context, a *app, names []string) error {
	pair, err := a.loadExactly(2, names)
	if err != nil {
		return err
	}
	differences := pair[0].Diff(pair[1])
	if len(differences) == 0 {
		return a.note("%s and %s have the same rules.", names[0], names[1])
	}
	page := answer.Page{{Text: fmt.Sprintf("From %s (-) to %s (+):", names[0], names[1])}}
	return a.show(append(page, differences...))
}

func flatten(_ context.Context, a *app, names []string) error {
	loaded, err := a.loadExactly(1, names)
	if err == nil {
		_, err = io.WriteString(a.screen.Printer().Out, loaded[0].Flatten())
	}
	return err
}

func list(_ context.Context, a *app, args []string) error {
	if len(args) > 0 {
		return usagef("`list` takes nothing more.")
	}
	return a.show(interp.Bundled())
}

// test goes on past a ruleset that is broken or fails.
func test(ctx context.Context, a *app, names []string) (outcome error) {
	if len(names) == 0 {
		names = rulesets.Names()
	}
	for _, name := range names {
		rules, err := interp.Load(name)
		if err != nil {
			a.screen.Report(err)
			outcome = errReported
			continue
		}
		results, err := rules.Test(ctx, a.options.Budget)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(results, func(t answer.Test) bool { return t.Failure != nil }) {
			outcome = cmp.Or(outcome, errTestsFailed)
		}
		if err := a.screen.Printer().Tests(rules.Name(), results); err != nil {
			return err
		}
	}
	return outcome
}
