package pools

import (
	"slices"

	"github.com/houserule/houserule/stdlib/value"
)

// A reader runs an automaton, and remembers its moves for one tick.
type reader struct {
	*automaton
	feeds  []feed
	enough int // dice on this face are as good as any more

	states, next []string
	places       map[string]int64 // in next
	rows         []row
	results      []value.Value // that it has gathered
	resultPlaces map[string]int64
	scratch      []byte
}

// A row has the moves from one state, by the number of dice that show the face.
type row struct {
	moves []move
	// settlesAt is 1 more than the number from which every move is the same and settles the reading, or 0 if not known.
	settlesAt int
}

type move struct {
	state, gain int64
	isKnown     bool
}

const settled = -1

func (r *reader) begin(feeds []feed) {
	r.feeds = feeds
	r.enough = 0
	for _, f := range feeds {
		r.enough = max(r.enough, f.port.enough)
	}
	r.states, r.next = r.next, r.states[:0]
	clear(r.places)
	r.rows = slices.Grow(r.rows[:0], len(r.states))[:len(r.states)]
	for i, old := range r.rows {
		r.rows[i] = row{moves: old.moves[:0]}
	}
}

func (r *reader) move(s *scanner, state int64, k int) move {
	k = min(k, r.enough)
	row := &r.rows[state]
	if k >= len(row.moves) || !row.moves[k].isKnown {
		r.learn(s, state, k)
	}
	return row.moves[k]
}

func (r *reader) learn(s *scanner, state int64, k int) {
	row := &r.rows[state]
	row.moves = reaching(s.Calc, row.moves, k)
	r.load(r.states[state])
	for _, f := range r.feeds {
		if k > 0 {
			f.port.add(f.element, k)
		}
	}
	row.moves[k] = r.finish(s)
}

// finish steps the automaton, and names the state that it comes to.
func (r *reader) finish(s *scanner) move {
	gain, isSettled := r.step(s.now)
	if isSettled && r.Sink != All {
		return move{settled, gain, true}
	}
	r.scratch = r.appendState(r.scratch[:0])
	s.Meter.Spend(25 + len(r.scratch))
	if isSettled {
		place, isKnown := r.resultPlaces[string(r.scratch)]
		if !isKnown {
			place = int64(len(r.results))
			r.resultPlaces[string(r.scratch)] = place
			r.results = append(r.results, r.gathered())
			s.Meter.Spend(value.Bytes(r.results[place]) / 4)
		}
		return move{settled, place, true}
	}
	place, isKnown := r.places[string(r.scratch)]
	if !isKnown {
		place = int64(len(r.next))
		r.next = append(r.next, string(r.scratch))
		r.places[r.next[place]] = place
	}
	return move{place, gain, true}
}

func (r *reader) settlesAt(s *scanner, state int64) int {
	if r.rows[state].settlesAt == 0 {
		k := r.enough
		last := r.move(s, state, k)
		for last.state == settled && k > 0 && r.move(s, state, k-1) == last {
			k--
		}
		if last.state != settled {
			k = unlimited - 1
		}
		r.rows[state].settlesAt = k + 1
	}
	return r.rows[state].settlesAt - 1
}

func (r *reader) result(score int64) value.Value {
	switch {
	case r.Sink == Total:
		return value.Int(score)
	case r.Sink == All:
		return r.results[score]
	case score == 0:
		return value.None
	}
	return r.sink.values[score-1]
}
