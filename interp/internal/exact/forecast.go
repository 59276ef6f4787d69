package exact

// This file sees early that a question is too large, and finds what made it so. A forecast takes
// the work still to do to be no harder than what has been done, which errs towards carrying on.

import (
	"math"
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/explore"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// A forecast is of some pieces of work that are alike.
type forecast struct {
	pieces, done int
	spent, room  int64 // as they began
	worlds       int
}

// Enough pieces to judge the rest by.
const sample = 1 << 15

func (a *activation) newForecast(pieces int) forecast {
	const leastWork = 8
	a.meter.Expect(leastWork*float64(pieces), 0)
	return forecast{pieces: pieces, spent: a.meter.Spent(), room: a.meter.Room(), worlds: a.engine.Worlds}
}

// count notes one more piece, and aborts if the rest cannot be done.
func (a *activation) count(f *forecast) {
	f.done++
	if f.done%sample != 0 {
		return
	}
	rest := float64(f.pieces-f.done) / float64(f.done)
	bytes := 0.0
	if a.engine.Worlds-f.worlds > f.done*9/10 { // hardly any merge, though later ones may
		bytes = rest * float64(f.room-a.meter.Room()) / 4
	}
	a.meter.Expect(rest*float64(a.meter.Spent()-f.spent)/2, bytes)
}

// A lap is the last time round a loop with a count.
type lap struct {
	step        *lower.Step
	began, work int64
}

// endLap aborts if a loop is getting no easier, and has too many repetitions left.
func (a *activation) endLap(c *frontier, step *lower.Step) {
	a.noteLap(step, len(c.weights), a.lapsLeft(c, step, 0))
}

// lapsLeft is 0 for a world if it is not known.
func (a *activation) lapsLeft(c *frontier, step *lower.Step, world int) int64 {
	if step.Args == nil {
		return 0
	}
	left, _ := value.Whole(c.index.Key(world)[slices.Index(step.Live, step.Counter())])
	return left
}

func (a *activation) noteLap(step *lower.Step, worlds int, left int64) {
	last := a.lap
	a.lap = lap{step: step, began: a.meter.Spent()}
	if last.step != step {
		return
	}
	a.lap.work = a.lap.began - last.began
	a.engine.blame.loop(step, worlds)
	if last.work > 0 && a.lap.work >= last.work {
		a.meter.Expect(float64(left)*float64(a.lap.work)/2, 0)
	}
}

// A loopForecast is of a loop with no count. Each round of exploring one doubles its states.
type loopForecast struct {
	*explore.Explorer
	meter *budget.Meter
	began int64
	// As the last round ended:
	spent, room int64
	explored    int
	each        expense // of its states
}

type expense struct{ work, bytes float64 }

func (a *activation) newLoopForecast(x *explore.Explorer) *loopForecast {
	return &loopForecast{Explorer: x, meter: a.meter, began: a.meter.Spent(), spent: a.meter.Spent(), room: a.meter.Room()}
}

func (f *loopForecast) work() int64 { return f.meter.Spent() - f.began }

func (f *loopForecast) endRound() {
	states := float64(f.Graph.Explored() - f.explored)
	f.each = expense{float64(f.meter.Spent()-f.spent) / states, float64(f.room-f.meter.Room()) / states}
	f.spent = f.meter.Spent()
	f.room = f.meter.Room()
	f.explored = f.Graph.Explored()
}

// check ends a round, and aborts if there are too many states to come. States that are getting easier go on doing so.
func (f *loopForecast) check() {
	const shareBeforeSurvey, surveyShare, margin = 128, 16, 1.5
	before := f.each
	f.endRound()
	if f.work() < f.meter.Left()/shareBeforeSurvey {
		return
	}
	whole, isKnown := f.Survey(min(f.work(), f.meter.Left()) / surveyShare)
	f.spent = f.meter.Spent()
	f.room = f.meter.Room()
	rest := func(before, last float64) float64 {
		ease := min(math.Pow(last/before, math.Log2(whole.States)), whole.Ways, 1)
		return (whole.States - 1) * float64(f.explored) * last * ease / margin
	}
	if isKnown {
		f.meter.Expect(rest(before.work, f.each.work), rest(before.bytes, f.each.bytes))
	}
}

// A blame keeps the roll with most outcomes, and the loop with most worlds.
type blame struct {
	roll, repeat     lang.Span
	outcomes, worlds int
	underway         *lower.Step // a roll whose outcomes are being found
	began            int64
	wasForeseen      bool // the budget was not yet spent when it gave up
}

func (b *blame) loop(step *lower.Step, worlds int) {
	if worlds > b.worlds {
		b.repeat = step.Span
		b.worlds = worlds
	}
}

// rolling finds the outcomes of a roll, or of a reading of one.
func (e *Engine) rolling(step *lower.Step, find func() *outcomes) *outcomes {
	b := &e.blame
	outer, began := b.underway, b.began
	b.underway = step
	b.began = e.meter.Spent()
	o := find()
	b.underway = outer
	b.began = began
	if len(o.keys) > b.outcomes {
		b.roll = step.Span
		b.outcomes = len(o.keys)
	}
	return o
}

// Culprit says what did most to make the last Run too large. It may be nothing.
func (e *Engine) Culprit() lang.Span {
	const manyOutcomes = 1000
	b := &e.blame
	switch {
	case b.underway != nil && (b.wasForeseen || e.meter.Spent()-b.began > e.meter.Spent()/4):
		return b.underway.Span
	case b.outcomes < manyOutcomes && b.worlds > b.outcomes:
		return b.repeat
	}
	return b.roll
}
