package main

import (
	"cmp"
	"context"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/rulesets"
)

func list(_ context.Context, a *app, args []string) error {
	if len(args) > 0 {
		return usagef("`list` takes nothing more.")
	}
	return a.screen.Printer().Answer(&answer.Answer{Command: "list", Page: interp.Bundled()})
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
		for _, result := range results {
			if result.Failure != nil {
				outcome = cmp.Or(outcome, errTestsFailed)
			}
		}
		if err := a.screen.Printer().Tests(rules.Name(), results); err != nil {
			return err
		}
	}
	return outcome
}
