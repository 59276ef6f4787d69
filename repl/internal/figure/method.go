package figure

import (
	"slices"
	"strconv"

	"github.com/houserule/houserule/interp/answer"
)

// Method returns the worst method of any case, and the fewest samples of any estimate.
func Method(odds *answer.Odds) (method answer.Method, samples int) {
	method = answer.Exact.Or(odds.Searched)
	for _, c := range odds.Cases {
		method = method.Or(c.Method)
		if c.Method == answer.Estimate && (samples == 0 || c.Samples < samples) {
			samples = c.Samples
		}
	}
	return method, samples
}

// Terms says how the odds were got, and on what condition.
func Terms(odds *answer.Odds) []string {
	if odds.Given == "" {
		return methodPhrases(odds)
	}
	return append(methodPhrases(odds), "given "+odds.Given)
}

func methodPhrases(odds *answer.Odds) []string {
	method, samples := Method(odds)
	switch method {
	case answer.Exact:
		return []string{"exact"}
	case answer.Bounded:
		return []string{"bounded: what was cut off has a chance under 1e-12"}
	}
	lead := "an estimate"
	if samples == 0 { // it was a case that `reaching` passed over
		return []string{"found by estimates"}
	}
	if slices.ContainsFunc(odds.Cases, func(c answer.Case) bool { return c.Method != method }) {
		lead += " in some cases,"
	}
	lead += " from " + strconv.Itoa(samples) + " samples"
	if c := odds.Cases[0]; odds.Given != "" && len(odds.Cases) == 1 && len(c.Results) > 0 {
		lead += ", of which " + c.Results[0].Total.String() + " count"
	}
	return []string{lead, "± is a 95% margin"}
}

// Settings writes a case's value of each sweep: level=5.
func Settings(odds *answer.Odds, c *answer.Case) (settings []string) {
	for i, v := range c.With {
		settings = append(settings, odds.Sweeps[i].Name+"="+v.String())
	}
	return settings
}
