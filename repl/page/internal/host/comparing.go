package host

import (
	"context"
	"reflect"
	"slices"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
	"github.com/houserule/houserule/stdlib/value"
)

type compareInput struct {
	rulesetInput
	Line string `json:"line"`
	// Before is an earlier text of the ruleset's file, or "" if there is none.
	Before string `json:"before"`
}

type comparison struct {
	shown
	// HasMoved is set if the figures are not as they were.
	HasMoved bool `json:"hasMoved"`
	// IsNew is set if there is no earlier answer to compare with.
	IsNew bool `json:"isNew"`
	// IsBroken is set if the rules have mistakes, which the editor shows.
	IsBroken bool `json:"isBroken"`
}

// earlier has the answers under the earlier text, so that an edit costs only the new ones.
type earlier struct {
	ruleset, text string
	others        int // the edition of all the other files
	rules         *interp.Ruleset
	answers       map[string]*answer.Answer
}

// pinOptions fix the seed, so that an estimate moves only with the rules.
func (h *Host) pinOptions() interp.Options {
	options := h.options(&downloads{})
	options.Seed = new(uint64(1))
	return options
}

// lastAnswer is that of a line's last command.
func lastAnswer(ctx context.Context, session *interp.Session, line string) (last *answer.Answer, err error) {
	last = &answer.Answer{}
	err = each(ctx, session, line, func(a *answer.Answer) { last = a })
	return last, err
}

// before is nil if the question could not be asked then.
func (h *Host) before(ctx context.Context, in compareInput) (*answer.Answer, error) {
	e := &h.earlier
	others := h.folder.edition - h.folder.edits[in.Ruleset]
	if e.ruleset != in.Ruleset || e.text != in.Before || e.others != others {
		*e = earlier{ruleset: in.Ruleset, text: in.Before, others: others, answers: map[string]*answer.Answer{}}
		if rules, err := interp.LoadFS(h.folder.with(in.Ruleset, in.Before), in.Ruleset); err == nil {
			e.rules = rules
		}
	}
	if a, isKnown := e.answers[in.Line]; isKnown || e.rules == nil {
		return a, nil
	}
	a, err := lastAnswer(ctx, interp.NewSession(e.rules, h.pinOptions()), in.Line)
	if interp.IsCancelled(err) {
		return nil, err
	} else if err != nil {
		a = nil
	}
	e.answers[in.Line] = a
	return a, nil
}

func (h *Host) compare(ctx context.Context, in compareInput) (comparison, error) {
	rules, err := h.load(in.Ruleset)
	if err != nil {
		return comparison{shown: failure(in.Line, err), IsBroken: true}, nil
	}
	session, dismiss := h.lead(rules, job{Ruleset: in.Ruleset, Lines: []string{in.Line}}, h.pinOptions())
	defer dismiss()
	after, err := lastAnswer(ctx, session, in.Line)
	var before *answer.Answer
	if err == nil && in.Before != "" {
		before, err = h.before(ctx, in)
	}
	if err != nil {
		return comparison{shown: failure(in.Line, err)}, nil
	}
	c := comparison{shown: shown{Line: in.Line, Blocks: render.AnswerBlocks(after), IsOdds: after.Odds != nil}}
	if after.Odds == nil {
		return c, nil
	}
	c.Charts = chartsOf(after.Odds)
	if before == nil || before.Odds == nil {
		c.IsNew = true
		return c, nil
	}
	c.compareWith(before, after)
	return c, nil
}

func (c *comparison) compareWith(before, after *answer.Answer) {
	oldBlocks := render.AnswerBlocks(before)
	oldCharts := chartsOf(before.Odds)
	c.HasMoved = !reflect.DeepEqual(oldBlocks, c.Blocks) || !reflect.DeepEqual(oldCharts, c.Charts)
	if !c.HasMoved {
		return
	}
	pair := paired(before.Odds, after.Odds)
	if pair == nil {
		c.Blocks = slices.Concat(titled("Before", oldBlocks), titled("After", c.Blocks))
		return
	}
	both := *after
	both.Odds = pair
	c.Blocks = render.AnswerBlocks(&both)
	if !slices.EqualFunc(oldCharts, c.Charts, isAlike) {
		if charts := chartsOf(pair); charts != nil {
			c.Charts = charts
		}
		return
	}
	for i := range c.Charts {
		c.Charts[i].Before = oldCharts[i].Series
		c.Charts[i].AtLeast = nil
	}
}

func titled(title string, blocks []render.Block) []render.Block {
	return []render.Block{{Sort: "line", Look: "strong", Texts: []string{title}}, {Sort: "nest", Inner: blocks}}
}

// isAlike reports whether one chart can be drawn over another.
func isAlike(a, b chart) bool {
	sameName := func(a, b series) bool { return a.Name == b.Name }
	return a.Shape == b.Shape && a.Unit == b.Unit &&
		slices.Equal(a.Labels, b.Labels) && slices.EqualFunc(a.Series, b.Series, sameName)
}

// paired joins two answers as `ruleset=[before, after]` would. It is nil if their cases do not match.
func paired(before, after *answer.Odds) *answer.Odds {
	labels := func(sweep answer.Sweep) []string { return lang.Each(sweep.Values, value.Value.String) }
	sameSweep := func(a, b answer.Sweep) bool { return a.Name == b.Name && slices.Equal(labels(a), labels(b)) }
	if after.Reaching != nil || after.By != nil ||
		!slices.Equal(before.Results, after.Results) || !slices.EqualFunc(before.Sweeps, after.Sweeps, sameSweep) {
		return nil
	}
	sides := []value.Value{value.NewText("before"), value.NewText("after")}
	pair := *after
	pair.Sweeps = append([]answer.Sweep{{Name: answer.OfRulesets, Values: sides}}, after.Sweeps...)
	pair.Cases = nil
	for i, odds := range []*answer.Odds{before, after} {
		for _, c := range odds.Cases {
			c.With = append([]value.Value{sides[i]}, c.With...)
			pair.Cases = append(pair.Cases, c)
		}
	}
	return &pair
}
