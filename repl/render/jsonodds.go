package render

import (
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// A use is a distribution as one method gave it. Cases that share one are written alike.
type use struct {
	*answer.Distribution
	method answer.Method
}

// sharedUses returns a place for the text of each distribution that occurs more than once.
func sharedUses[T any](odds *answer.Odds) map[use]*T {
	seen := map[use]bool{}
	shared := map[use]*T{}
	for i := range odds.Cases {
		for _, d := range odds.Cases[i].Results {
			u := use{d, odds.Cases[i].Method}
			if seen[u] && shared[u] == nil {
				shared[u] = new(T)
			}
			seen[u] = true
		}
	}
	return shared
}

func (j *jsonWriter) odds(odds *answer.Odds) {
	j.Optional("given", odds.Given)
	if odds.Reaching != nil {
		j.key("reaching").value(odds.Reaching)
	}
	names := distinct(odds.Results)
	sweeps := distinct(sweepNames(odds))
	written := sharedUses[string](odds)
	objects(j.key("cases"), odds.Cases, func(c answer.Case) {
		j.key("with").members(sweeps, c.With)
		j.key("method").String(string(c.Method))
		if c.Method == answer.Estimate {
			j.key("samples").Int(c.Samples)
		}
		j.mishaps(&c)
		if c.Results == nil {
			j.key("given_met").Bool(false)
		}
		j.key("results").Object(func() {
			for result, d := range c.Results {
				if d != nil {
					u := use{d, c.Method}
					j.key(names[result]).result(u, odds.MeanOnly, written[u])
				}
			}
		})
		j.spill()
	})
}

func (j *jsonWriter) mishaps(c *answer.Case) {
	chance := func(name, marginName string, of answer.Chance) {
		j.key(name).chance(of)
		if c.Method == answer.Estimate {
			j.key(marginName).float(figure.Sampled(of, c).Margin())
		}
	}
	chance("refused", "refused_margin", c.Refused)
	if len(c.Refusals) > 0 {
		objects(j.key("refusals"), c.Refusals, func(r answer.Refusal) {
			j.key("reason").String(r.Reason)
			chance("chance", "margin", r.Chance)
		})
	}
	if !c.Endless.IsZero() {
		chance("endless", "endless_margin", c.Endless)
	}
}

// result writes a distribution. If it is shared, its text is kept for next time.
func (j *jsonWriter) result(u use, meanOnly bool, kept *string) {
	if kept != nil && *kept != "" {
		j.Raw(*kept)
		return
	}
	start := len(j.Text)
	j.Object(func() {
		sort := u.Sort()
		if sort != answer.Labels {
			j.mean(u, sort)
		}
		if !meanOnly || sort == answer.Labels {
			j.key("odds").chances(u, kept == nil)
		}
	})
	if kept != nil {
		*kept = string(j.Text[start:])
	}
}

func (j *jsonWriter) mean(u use, sort answer.Sort) {
	if u.Unsettled {
		j.key("mean").Raw("null")
		j.key("unsettled").Bool(true)
		return
	}
	mean := u.Mean()
	j.key("mean")
	if sort == answer.YesNo {
		j.chance(u.ChanceOf(value.Yes))
	} else {
		j.Text = figure.AppendRat(j.Next(), mean)
	}
	switch u.method {
	case answer.Exact:
		j.key("exact_mean").String(value.OfAmount(num.FromRat(mean), sort == answer.Percentages).String())
	case answer.Estimate:
		j.key("mean_margin").float(u.MeanMargin())
	}
	if none := figure.None(u.Distribution); !none.IsZero() {
		j.key("none").chance(none)
	}
}

func (j *jsonWriter) chances(u use, maySpill bool) {
	fractions := u.Fractions()
	j.Array(len(u.Values), func(i int) {
		j.Object(func() {
			j.key("value").value(u.Values[i])
			j.key("chance").chance(u.Chance(i))
			switch u.method {
			case answer.Exact:
				j.key("exact")
				j.Text = append(fractions(append(j.Next(), '"'), i), '"')
			case answer.Estimate:
				j.key("margin").float(u.Chance(i).Margin())
			}
		})
		if maySpill {
			j.spill()
		}
	})
}

func (j *jsonWriter) chance(c answer.Chance) { j.Text = figure.AppendChance(j.Next(), c) }

func (j *jsonWriter) float(x float64) {
	if figure.IsFinite(x) {
		j.Text = figure.AppendFloat(j.Next(), x)
	} else {
		j.Raw("null")
	}
}
