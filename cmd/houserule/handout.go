package main

import (
	"context"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/handout"
)

// handoutRules loads the ruleset that is named, or the campaign's, with the campaign's rulings.
func (a *app) handoutRules(ctx context.Context, names []string) (*interp.Ruleset, error) {
	var rules *interp.Ruleset
	if len(names) > 0 || a.campaign == "" {
		loaded, err := a.loadExactly(1, names)
		if err != nil {
			return nil, err
		}
		rules = loaded[0]
	}
	if a.campaign == "" {
		return rules, nil
	}
	rules, notes, err := interp.WithRulingsOf(ctx, a.campaign, rules)
	if err != nil {
		return nil, err
	}
	if rules.Name() == "" {
		return nil, lang.Errorf("%s has no ruleset yet.", a.campaign).Try("Name one: houserule %s", a.tool.call())
	}
	a.screen.Aside(&answer.Answer{Notes: notes})
	return rules, nil
}

func writeHandout(ctx context.Context, a *app, names []string) error {
	rules, err := a.handoutRules(ctx, names)
	if err != nil {
		return err
	}
	reference, err := handout.New(ctx, rules, handout.Options{Options: a.options, ForCampaign: a.campaign != ""})
	if err != nil {
		return err
	}
	if a.asHTML {
		return reference.HTML(a.screen.Printer().Out)
	}
	return reference.Markdown(a.screen.Printer().Out)
}
