package interp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/interp/internal/query"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib/value"
)

func (s *Session) ask(ctx context.Context, cmd *lang.Command, a *answer.Answer) error {
	c, err := s.comparisonOf(ctx, cmd)
	if err != nil {
		return err
	}
	subjects := c.subjects
	work, memory := s.limits()
	options := query.Options{
		Memory: memory, Samples: s.options.Samples, Seed: s.dice.seed, Passes: s.passes,
		MeanOnly: isMeanOnly(cmd), OfMedian: cmd.Verb == "median", IsSweptOutside: c.sweeps != nil,
		Progress: s.options.Progress, Dump: s.options.Dump, Crew: s.options.Crew,
	}
	var replies []query.Reply
	for i, subject := range subjects {
		options.Work = work / int64(len(subjects)-i)
		reply, err := query.Ask(ctx, subject.plan, subject.game.State, options)
		s.spent += reply.Spent
		work -= min(reply.Spent, options.Work)
		if err != nil {
			return err
		}
		if err := checkMeans(cmd, subject.plan, reply.Odds); err != nil {
			return err
		}
		if reply.Reaching != nil && len(reply.Cases) == 0 && len(subjects) > 1 {
			a.Notes = append(a.Notes, c.label(i)+" never reaches "+reply.Reaching.String()+".")
		}
		replies = append(replies, reply)
	}
	c.describe(a, replies)
	odds, err := c.join(replies)
	if err != nil {
		return err
	}
	a.Odds = odds
	odds.Results = lang.Each(subjects[0].plan.Results, func(r check.Result) string { return r.Text })
	if cmd.Rivals != nil {
		odds.Results = []string{"result"}
	}
	if cmd.By != nil {
		odds.By = []string{cmd.Exprs[0].String(), cmd.By.String()}
	}
	if commands[cmd.Verb].hasAim {
		odds.Aim = cmd.Verb
	}
	odds.Named = len(cmd.Exprs) > 0
	odds.Given = strings.Join(lang.Each(cmd.Given, (*lang.Expr).String), " and ")
	if len(odds.Sweeps) == 0 && odds.Cases[0].Results == nil {
		return cmd.Given[0].Span.Errorf("This can never happen, so there are no odds given that it does.").
			Try("Ask for the odds of it alone, to see why.")
	}
	if subjects[0].plan.Results[0].Text == "" {
		odds.Results = nil
		for i := range odds.Cases {
			odds.Cases[i].Results = odds.Cases[i].Results[:0]
		}
		a.Notes = append(a.Notes, "These steps give no results. Ask about a field or a rule with: odds NAME after …")
	}
	var unbounded []string
	for i, name := range odds.Results {
		if slices.ContainsFunc(odds.Cases, func(c answer.Case) bool { return c.LacksMargin(i) }) {
			unbounded = append(unbounded, append(odds.By, name)[0])
		}
	}
	if unbounded != nil && !odds.OfMedian && (odds.By == nil || odds.MeanOnly) {
		a.Notes = append(a.Notes, "No margin can be given for the mean of "+spelling.Join(unbounded, "or")+
			": the rules show no limit, so a rare large value may have been missed. "+
			"For a margin, set one, as in min("+unbounded[0]+", 100).")
	}
	a.Notes = slices.Concat(a.Notes, whyEstimated(replies), whichUsual(replies))
	if who := s.game.Current; who != nil && a.Actor == who.Name && odds.IsAlwaysRefused() {
		a.Notes = append(a.Notes, "That is for "+who.Name+". To ask about a stand-in, first type: as default")
	}
	if odds.Searched == answer.Estimate {
		a.Notes = append(a.Notes, "This goes by estimates, so another value within the margin may really be the first.")
	}
	s.last.answer = a
	s.last.plan = subjects[0].plan
	s.last.subject = subjects[0]
	return nil
}

func isMeanOnly(cmd *lang.Command) bool { return cmd.Verb == "mean" || cmd.Verb == "median" }

// whichUsual says which choices were left to their usual option.
func whichUsual(replies []query.Reply) []string {
	usual := slices.Concat(lang.Each(replies, func(reply query.Reply) []string { return reply.Usual })...)
	if len(usual) == 0 {
		return nil
	}
	slices.Sort(usual)
	return []string{"This takes the usual choice for " + spelling.Join(slices.Compact(usual), "and") +
		". For the best one, ask with most or least."}
}

func whyEstimated(replies []query.Reply) []string {
	const longest = 60
	for _, reply := range replies {
		at := reply.Culprit
		if at.Source == nil || !reply.Any(func(c answer.Case) bool { return c.Method == answer.Estimate }) {
			continue
		}
		where := "`" + value.Clip(strings.Join(strings.Fields(at.Text()), " "), longest) + "`"
		if at.Source.Name != "" {
			where += fmt.Sprintf(" (%s:%d)", at.Position().File, at.Position().Line)
		}
		return []string{"There are too many ways for this to go to count them all. Most come from " + where + "."}
	}
	return nil
}

// checkMeans objects to asking for the mean of what has none. Only the odds tell, as a formula can give several sorts.
func checkMeans(cmd *lang.Command, plan *check.Plan, odds *answer.Odds) error {
	if !isMeanOnly(cmd) || len(cmd.Exprs) == 0 {
		return nil
	}
	for _, c := range odds.Cases {
		for i, d := range c.Results {
			if d.Grid != nil {
				d = d.Grid.Down
			}
			if d.Sort() >= answer.Numbers || d.Sort() == answer.YesNo && !odds.OfMedian {
				continue
			}
			for _, v := range d.Values {
				if _, _, isAmount := value.Amount(v); isAmount || v == value.None {
					continue
				}
				asked := plan.Results[i]
				return asked.Syntax.Span.Errorf("`%s` can be %s, so it has no %s.", asked.Text, value.Describe(v), cmd.Verb).
					Try("For the chance of each thing that it can be, start with odds in place of %s.", cmd.Verb)
			}
		}
	}
	return nil
}
