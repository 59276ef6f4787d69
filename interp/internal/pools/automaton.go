package pools

// A reading is compiled to an automaton, which is told how many dice show one face after another.
//
// Maps, filters and unions do not care about order, so they are only wires. Each other view is a
// stage, with a port for each of its parts. A port holds elements until no face still to come
// can change what the stage makes of them; when that is follows from the order of the faces
// alone. So any order is right, and a good one leaves little to hold. Wires are laid from the
// result backwards, and elements that would come to the same are made one as early as possible.

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// A tick is a place in the order of the faces. Fixed elements come at 0.
type tick = int32

const unlimited = math.MaxInt32

// A stack is some copies of one element.
type stack struct {
	element int32
	count   int
}

type port struct {
	values []value.Value // what each element stands for
	held   []stack       // rising
	// enough is how many copies of an element are as good as any more.
	enough int

	first, last []tick // at which each element can arrive
	lastFace    tick   // at which a face feeds it directly
	feeders     []*core

	// A sink that adds up has a score for each element, and takes a bonus besides.
	adds   bool
	scores []int64
	bonus  int64
}

func newPort(values []value.Value) *port {
	return &port{values: values, enough: unlimited, first: make([]tick, len(values)), last: make([]tick, len(values))}
}

func (p *port) add(element int32, count int) {
	at := len(p.held)
	for at > 0 && p.held[at-1].element >= element {
		at--
	}
	if at == len(p.held) || p.held[at].element != element {
		p.held = slices.Insert(p.held, at, stack{element: element})
	}
	p.held[at].count = min(p.held[at].count+count, p.enough)
}

// take empties the stack of an element, and returns how many it had.
func (p *port) take(element int32) int {
	for at, s := range p.held {
		if s.element == element {
			p.held = slices.Delete(p.held, at, at+1)
			return s.count
		}
	}
	return 0
}

// expect notes that an element can arrive at some tick.
func (p *port) expect(element int32, at tick) {
	p.first[element] = min(p.first[element], at)
	p.last[element] = max(p.last[element], at)
}

// isOver reports whether nothing more will arrive.
func (p *port) isOver(now tick) bool {
	return now >= p.lastFace && !slices.ContainsFunc(p.feeders, func(c *core) bool { return c.counter != finished })
}

func (p *port) isSpent(now tick) bool { return len(p.held) == 0 && p.isOver(now) }

// A wire says what each possible element of a view is in a port, or -1 if it is nothing there.
type wire struct {
	port *port
	to   []int32
}

func (w wire) send(element int32, count int) {
	if to := w.to[element]; to >= 0 && count > 0 {
		w.port.add(to, count)
	}
}

func (w wire) score(element int32) int64 {
	if to := w.to[element]; to >= 0 {
		return w.port.scores[to]
	}
	return 0
}

func (w wire) expect(element int32, at tick) {
	if to := w.to[element]; to >= 0 {
		w.port.expect(to, at)
	}
}

// through returns a wire for some elements of the view that w is for. Any of them may be nil.
func (w wire) through(v *View, elements []value.Value) wire {
	to := slices.Repeat([]int32{-1}, len(elements))
	for i, element := range elements {
		if element != nil {
			to[i] = w.to[v.find(element)]
		}
	}
	return wire{w.port, to}
}

func straightTo(p *port) wire {
	to := make([]int32, len(p.values))
	for i := range to {
		to[i] = int32(i)
	}
	return wire{p, to}
}

// A tap is a wire from a leaf.
type tap struct {
	wire
	leaf *View
}

// A feed is an element of a port.
type feed struct {
	port    *port
	element int32
}

type automaton struct {
	Reading
	sink   *port
	stages []stage // each after those that feed it
	ports  []*port
	taps   []tap
	fixed  []feed
}

func compile(r Reading) *automaton {
	a := &automaton{Reading: r, sink: newPort(r.View.Possible())}
	out := straightTo(a.sink)
	places := map[int64]int32{0: -1}
	for i, element := range a.sink.values {
		score := int64(i + 1)
		if r.Sink == Total {
			score, _ = value.Whole(stdlib.Addend(element))
		}
		if _, isKnown := places[score]; !isKnown {
			places[score] = int32(i)
		}
		out.to[i] = places[score]
		a.sink.scores = append(a.sink.scores, score)
	}
	a.sink.adds = r.Sink == Total
	a.connect(r.View, out)
	a.ports = append(a.ports, a.sink)
	isPairer := func(s stage) bool {
		_, is := s.(*pairer)
		return is
	}
	isNegative := func(score int64) bool { return score < 0 }
	mayFall := slices.ContainsFunc(a.stages, isPairer) || slices.ContainsFunc(a.sink.scores, isNegative)
	if a.Ceiling == 0 || mayFall {
		a.Ceiling = math.MaxInt64
	}
	return a
}

func (a *automaton) connect(v *View, out wire) {
	if !slices.ContainsFunc(out.to, func(to int32) bool { return to >= 0 }) {
		return
	}
	switch v.op {
	case leaf:
		a.taps = append(a.taps, tap{out, v})
	case fixed:
		for _, to := range out.through(v, v.items).to {
			if to >= 0 {
				a.fixed = append(a.fixed, feed{out.port, to})
			}
		}
	case union:
		for _, part := range v.parts {
			a.connect(part, out.through(v, part.Possible()))
		}
	case mapped:
		a.connect(v.parts[0], out.through(v, v.items))
	default:
		s, wires := newStage(v, out)
		for i, part := range v.parts {
			a.connect(part, wires[i])
			a.ports = append(a.ports, wires[i].port)
		}
		out.port.feeders = append(out.port.feeders, s.shared())
		a.stages = append(a.stages, s)
	}
}

// schedule fits the stages to an order of the faces, and returns a measure of what they will have to hold.
func (a *automaton) schedule(feeds func(yield func(tick, feed) bool)) (cost float64) {
	for _, p := range a.ports {
		p.lastFace = 0
		for i := range p.values {
			p.first[i] = unlimited
			p.last[i] = 0
		}
	}
	for at, f := range feeds {
		f.port.expect(f.element, at)
		f.port.lastFace = max(f.port.lastFace, at)
	}
	for _, s := range a.stages {
		cost += s.schedule()
	}
	for _, s := range slices.Backward(a.stages) {
		s.limit()
	}
	return cost
}

// load puts a state into the ports.
func (a *automaton) load(state string) {
	next := func() (n int) {
		for shift := 0; state != ""; shift += 7 {
			digit := state[0]
			state = state[1:]
			n |= int(digit&0x7f) << shift
			if digit < 0x80 {
				break
			}
		}
		return n
	}
	for _, s := range a.stages {
		s.shared().counter = next()
	}
	for _, p := range a.ports {
		p.held = p.held[:0]
		for range next() {
			p.held = append(p.held, stack{int32(next()), next()})
		}
	}
}

func (a *automaton) appendState(state []byte) []byte {
	for _, s := range a.stages {
		state = binary.AppendUvarint(state, uint64(s.shared().counter))
	}
	for _, p := range a.ports {
		state = binary.AppendUvarint(state, uint64(len(p.held)))
		for _, s := range p.held {
			state = binary.AppendUvarint(binary.AppendUvarint(state, uint64(s.element)), uint64(s.count))
		}
	}
	return state
}

// step lets each stage take what it can. It returns what that adds to the score, and whether the reading is settled.
func (a *automaton) step(now tick) (gain int64, isSettled bool) {
	for _, s := range a.stages {
		if c := s.shared(); c.counter == finished || s.step(now) {
			c.counter = finished
			for _, p := range c.in {
				p.held = p.held[:0]
			}
		}
	}
	if a.Sink != All {
		gain = a.sink.bonus
		a.sink.bonus = 0
		for _, s := range a.sink.held {
			gain += a.sink.scores[s.element] * int64(s.count)
		}
		a.sink.held = a.sink.held[:0]
	}
	return gain, a.sink.isOver(now)
}

// gathered returns what the sink holds.
func (a *automaton) gathered() *value.List {
	var items []value.Value
	for _, s := range a.sink.held {
		for range s.count {
			items = append(items, a.sink.values[s.element])
		}
	}
	if a.IsTagged {
		faces := make([]stdlib.Face, len(items))
		for i, item := range items {
			faces[i] = Untag(item)
		}
		return stdlib.PoolOfFaces(faces)
	}
	return stdlib.Pool(items)
}
