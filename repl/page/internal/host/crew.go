package host

// The program shares a sweep among its cores. The page does so among workers, each with its own engine: the one that
// was asked leads, and sends for the others once a sweep has shown itself to be long.

import (
	"context"
	"fmt"
	"time"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
)

// A part is some solved cases.
type part struct {
	Job    string `json:"job"`
	Name   string `json:"name"`
	Solved []byte `json:"solved"`
}

// parts are those that have come for one job.
type parts struct {
	job    string
	solved map[string][]byte
}

func (all *parts) add(p part) {
	if p.Job != all.job {
		*all = parts{p.Job, map[string][]byte{}}
	}
	all.solved[p.Name] = p.Solved
}

// slowPart is how long a sweep's parts must take on average, for helpers to repay their own start. Tests shorten it.
var slowPart = 5 * time.Millisecond

// Passing on so many bytes of solved cases costs as much again.
const slowBytes = 20_000

// A crew is one worker's place in a job.
type crew struct {
	job
	host   *Host
	ctx    context.Context // of a helper
	sweeps int

	// Of the sweep in hand, if there is one:
	began   time.Time
	allowed time.Duration // for the parts so far

	isCalled, isOver bool
	unsent           []part // until the helpers are called
}

func (c *crew) session(rules *interp.Ruleset, options interp.Options) *interp.Session {
	options.Seed = &c.Seed
	options.Budget = c.Budget
	if c.Members == 1 {
		return interp.NewSession(rules, options)
	}
	options.Crew = c
	options.Progress = func(method answer.Method, done float64) {
		c.host.report(method, done)
		c.callAfter(c.allowed + 10*slowPart) // the part in hand may yet be a large one to send
	}
	return interp.NewSession(rules, options)
}

func (c *crew) dismiss() {
	c.isOver = true
	c.unsent = nil
	c.host.isWarm = true
	c.host.mutex.Lock()
	defer c.host.mutex.Unlock()
	if c.host.parts.job == c.ID {
		c.host.parts = parts{}
	}
}

// callAfter sends for the helpers if the sweep has taken so long.
func (c *crew) callAfter(allowed time.Duration) {
	if c.isCalled || c.began.IsZero() || time.Since(c.began) < allowed {
		return
	}
	c.isCalled = true
	if c.Files == nil {
		c.Files = c.host.folder.texts()
	}
	c.host.send(message{Job: &c.job})
	for _, p := range c.unsent {
		c.host.send(message{Part: &p})
	}
}

func (c *crew) Begin() (member, members int) {
	if c.isOver {
		return 0, 1
	}
	c.sweeps++
	c.began = time.Now()
	c.allowed = 0
	if !c.host.isWarm { // most of an engine's first question is the browser compiling it
		c.allowed = 50 * slowPart
	}
	return c.Member, c.Members
}

func (c *crew) End() { c.began = time.Time{} }

// Start never has a leader wait. A helper does, as its only use for another's part is to go on to a later sweep.
func (c *crew) Start(name string, isDue bool) {
	for isDue && c.isCalled && c.Hear(name) == nil {
		time.Sleep(time.Millisecond) // a browser delivers messages only while Go is idle
		isDue = c.Member > 0 && c.ctx.Err() == nil
	}
}

func (c *crew) nameOf(part string) string { return fmt.Sprint(c.sweeps, " ", part) }

func (c *crew) Tell(name string, solved []byte) {
	p := part{c.ID, c.nameOf(name), solved}
	if c.isCalled {
		c.host.send(message{Part: &p})
		return
	}
	c.unsent = append(c.unsent, p)
	c.allowed += slowPart + slowPart*time.Duration(len(solved))/slowBytes
	c.callAfter(c.allowed)
}

func (c *crew) Hear(name string) []byte {
	c.host.mutex.Lock()
	defer c.host.mutex.Unlock()
	if c.host.parts.job != c.ID {
		return nil
	}
	return c.host.parts.solved[c.nameOf(name)]
}
