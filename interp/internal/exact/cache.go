package exact

import (
	"slices"

	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib/value"
)

// Caches are emptied between cases once they hold this many bytes.
const mostCached = 32 << 20

// A site is a step whose own outcomes are remembered or, with toEnd set, those
// of running from there to the end of its procedure.
type site struct {
	step  *lower.Step
	toEnd bool
}

type cache struct {
	index   value.Index // by arguments
	entries []*entry
}

// An entry remembers outcomes for one set of arguments, by the slots of the
// state that working them out was ever seen to read.
type entry struct {
	reads []int
	index value.Index
	known []*outcomes

	depth int // while it is being called, its place in Engine.calls plus one
	again again
}

func (e *Engine) entry(step *lower.Step, toEnd bool, args []value.Value) *entry {
	c := e.caches[site{step, toEnd}]
	if c == nil {
		c = &cache{}
		e.caches[site{step, toEnd}] = c
	}
	e.Meter.Spend(10 + 2*len(args))
	i, added := c.index.Add(args)
	if added {
		c.entries = append(c.entries, &entry{})
		e.keep(300 + 16*len(args) + e.newBytes(args))
	}
	return c.entries[i]
}

func (e *Engine) keep(bytes int) {
	e.cached += bytes
	e.Meter.Hold(bytes)
}

// project returns the values that an entry's outcomes depend on.
func (e *Engine) project(entry *entry) []value.Value {
	e.key = e.key[:0]
	for _, slot := range entry.reads {
		e.key = append(e.key, e.State[slot])
	}
	e.Meter.Spend(2 * len(e.key))
	return e.key
}

// recall returns what is known for the present state, or nil. Outcomes that
// were cut short for being unlikely are no good where they are much likelier.
func (e *Engine) recall(entry *entry, reach float64) *outcomes {
	i := entry.index.Find(e.project(entry))
	if i < 0 || entry.known[i].reach > 0 && reach > 2*entry.known[i].reach {
		return nil
	}
	if !e.Program.Passes.Use(optimise.Memoisation) {
		return nil
	}
	for _, slot := range entry.known[i].reads {
		e.MarkRead(slot)
	}
	return entry.known[i]
}

func (e *Engine) store(entry *entry, o *outcomes) {
	if slices.ContainsFunc(o.reads, func(slot int) bool { return !slices.Contains(entry.reads, slot) }) {
		entry.reads = sortedSet(slices.Concat(entry.reads, o.reads))
		entry.index = value.Index{}
		entry.known = nil
	}
	key := e.project(entry)
	if i, added := entry.index.Add(key); added {
		entry.known = append(entry.known, o)
	} else {
		e.keep(-entry.known[i].bytes())
		entry.known[i] = o
	}
	e.keep(o.bytes() + 16*len(key) + e.newBytes(key))
}

// remember works out a step's outcomes, unless they are known.
func (e *Engine) remember(step *lower.Step, args []value.Value, reach float64, work func(args []value.Value) *outcomes) *outcomes {
	entry := e.entry(step, false, args)
	o := e.recall(entry, reach)
	if o == nil {
		reads := e.beginReads()
		o = work(slices.Clone(args))
		o.reads = e.endReads(reads)
		e.store(entry, o)
	}
	return o
}

func sortedSet(slots []int) []int {
	slices.Sort(slots)
	return slices.Compact(slots)
}

// A readMark is where the log of reads stood when some work began.
type readMark struct {
	logged int
	epoch  uint32
}

func (e *Engine) beginReads() readMark {
	mark := readMark{len(e.Reads), e.Epoch}
	e.epochs++
	e.Epoch = e.epochs
	return mark
}

// endReads returns what the work read, which its caller has then read too.
func (e *Engine) endReads(mark readMark) []int {
	reads := slices.Clone(sortedSet(e.Reads[mark.logged:]))
	e.Reads = e.Reads[:mark.logged]
	e.Epoch = mark.epoch
	for _, slot := range reads {
		e.MarkRead(slot)
	}
	return reads
}
