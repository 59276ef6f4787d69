package host

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
)

// A job is all that a helper needs in order to do just what its leader is doing.
type job struct {
	Ruleset string            `json:"ruleset"`
	Lines   []string          `json:"lines"`
	Files   map[string]string `json:"files"`
	Seed    uint64            `json:"seed,string"` // as a number, JavaScript would round it
	Budget  float64           `json:"budget"`
	ID      string            `json:"id"`
	Member  int               `json:"member"`
	Members int               `json:"members"`
}

// lead returns a session for a job's lines. Until it is dismissed, any helpers join in its sweeps.
// A job with no files of its own is given the page's.
func (h *Host) lead(rules *interp.Ruleset, j job, options interp.Options) (session *interp.Session, dismiss func()) {
	j.Seed = *cmp.Or(options.Seed, new(rand.Uint64()))
	j.Budget = options.Budget
	j.ID = fmt.Sprintf("%x", rand.Uint64())
	j.Members = h.helpers + 1
	c := &crew{job: j, host: h}
	return c.session(rules, options), c.dismiss
}

// help solves what it can of another's job. Whatever goes wrong does so for the leader too, who tells of it.
func (h *Host) help(ctx context.Context, j job) (bool, error) {
	c := &crew{job: j, host: h, ctx: ctx, isCalled: true}
	defer c.dismiss()
	rules, options, err := h.prepare(j)
	if err != nil {
		return false, err
	}
	return true, j.run(ctx, c.session(rules, options), func(*answer.Answer) {})
}

// prepare loads a job's ruleset from its own files, apart from the page's.
func (h *Host) prepare(j job) (*interp.Ruleset, interp.Options, error) {
	own := New(h.post)
	for name, text := range j.Files {
		own.folder.update(map[string]*string{name: &text})
	}
	rules, err := own.load(j.Ruleset)
	return rules, own.options(&downloads{}), err
}

func (j job) run(ctx context.Context, session *interp.Session, hear func(*answer.Answer)) error {
	for _, line := range j.Lines {
		if err := each(ctx, session, line, hear); err != nil {
			return err
		}
	}
	return nil
}
