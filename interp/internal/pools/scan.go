package pools

// The scan is dynamic programming over faces: how many dice show the first, then the next, and so on.
// A state is the dice left in each group, and the state and score of each reading's automaton. It
// retires once every reading is settled, as the dice that are left can then show any later face.
//
// No automaton sees how many dice are left. So the first group keeps its full count in a state, which has a row of
// weights by how many of those dice have been dealt, and one move serves the whole row.

import (
	"math/big"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/stdlib/value"
)

type scanner struct {
	*dist.Calc
	readers []*reader
	groups  []Group
	atoms   []*atom
	total   *big.Int
	isCut   bool // the dice have lost their tails already, so rare states may go too

	now    tick
	shares []*shares // for each group, as of its last atom

	states, spare, retired tally
	key, scores            []int64
	product                big.Int
}

func scan(c *dist.Calc, pools []Pool, readings []Reading, isCut bool) *Joint {
	s := &scanner{Calc: c, total: big.NewInt(1), isCut: isCut}
	for _, r := range readings {
		s.readers = append(s.readers, &reader{
			automaton: compile(r), places: map[string]int64{}, resultPlaces: map[string]int64{},
		})
	}
	s.listAtoms(pools)
	s.chooseOrder()
	s.start()
	for i, a := range s.atoms {
		before := s.states.weights
		s.deal(a)
		if s.states.weights > before { // it is then unlikely to get much smaller
			each := len(s.states.rows)*(2+len(s.key)) + 2*s.states.weights
			s.Meter.Expect(float64(each)*float64(len(s.atoms)-i-1), 0)
		}
	}
	joint := &Joint{Total: s.total, Outcomes: make([]Outcome, 0, len(s.retired.rows))}
	results := make([]value.Value, len(s.retired.keys))
	for i, row := range s.retired.rows {
		weight := &row.Weights[0]
		outcome := Outcome{results[i*len(s.readers):][:len(s.readers):len(s.readers)], weight}
		for j, r := range s.readers {
			outcome.Results[j] = r.result(s.retired.key(i)[j])
		}
		if weight.Sign() != 0 {
			joint.Outcomes = append(joint.Outcomes, outcome)
		}
	}
	return joint
}

func (s *scanner) start() {
	for _, g := range s.groups {
		s.key = append(s.key, int64(g.Count))
		s.shares = append(s.shares, &shares{Calc: s.Calc, rest: g.Law.Total, isDeck: g.IsDeck})
		s.total.Mul(s.total, ways(s.Calc, g.Law.Total, g.Count, g.IsDeck))
	}
	isSettled := true
	for _, r := range s.readers {
		r.load("")
		for _, f := range r.fixed {
			f.port.add(f.element, 1)
		}
		m := r.finish(s)
		s.key = append(s.key, m.state, m.gain)
		isSettled = isSettled && m.state == settled
	}
	if isSettled {
		s.retire(dist.Point(0, dist.One), 0, func(int64) *big.Int { return dist.One }, -1)
	} else {
		s.states.at(s.Calc, s.key, 0, 1)[0].SetInt64(1)
	}
}

// deal gives an atom to each possible number of its group's dice.
func (s *scanner) deal(a *atom) {
	s.now++
	before := s.shares[a.group]
	share := &shares{Calc: s.Calc, face: a.weight, rest: new(big.Int).Sub(before.rest, a.weight), isDeck: before.isDeck}
	if before.face != nil && before.face.Cmp(a.weight) == 0 { // these depend on the face's weight alone
		share.rows = before.rows
		share.sets = before.sets
	}
	s.shares[a.group] = share
	bytes := 0
	for i, r := range s.readers {
		r.begin(a.feeds[i])
		bytes += 200 * len(r.states)
	}
	s.Meter.Spend(100)
	states := s.states
	s.states = s.spare
	s.states.clear()
	s.spare = states
	bits := s.total.BitLen()
	for i, row := range states.rows {
		if s.isCut {
			s.dropNegligible(states.key(i), row, a)
		}
		if kept := row.Trimmed(); len(kept.Weights) > 0 {
			s.split(states.key(i), kept, a.group)
		}
		s.Meter.Expect(0, float64(bytes+states.bytes(bits)+s.states.bytes(bits)+4*s.retired.bytes(bits)))
	}
}

// left counts a group's dice that have no face yet, at one place in a state's row.
func left(state []int64, group int, place int64) int {
	return int(state[group] - placesFor(group, int(place)))
}

// placesFor is how far along its row a weight moves when some dice are dealt. Only the first group's move it.
func placesFor(group, dice int) int64 {
	if group > 0 {
		return 0
	}
	return int64(dice)
}

// split passes on one state's weights, for each number of a group's dice that can show the face.
func (s *scanner) split(state []int64, row dist.Poly, group int) {
	share := s.shares[group]
	mostLeft := left(state, group, row.Min)
	fewest, _ := share.bounds(left(state, group, row.Min+int64(len(row.Weights)-1)))
	forced, most := share.bounds(mostLeft)
	roomLater := mostLeft - forced
	withLeft := func(low, high int) dist.Poly {
		if group > 0 {
			return row
		}
		return row.Between(state[0]-int64(high), state[0]-int64(low))
	}
	enough := s.settlesAt(state, most)
	for k := fewest; k < enough && k <= most; k++ {
		s.Meter.Spend(3 + len(s.readers) + min(len(s.states.rows)>>13, 20)) // large tallies fall out of the caches
		able := withLeft(k, k+roomLater)
		ways := func(place int64) *big.Int { return share.exactly(left(state, group, place), k) }
		switch {
		case len(able.Weights) == 0:
		case s.advance(state, group, k):
			s.retire(able, placesFor(group, k), ways, -1)
		default:
			into := s.states.at(s.Calc, s.key, able.Min+placesFor(group, k), len(able.Weights))
			for i := range into {
				s.AddProduct(&into[i], &able.Weights[i], ways(able.Min+int64(i)))
			}
		}
	}
	if enough <= most {
		s.advance(state, group, enough)
		ways := func(place int64) *big.Int { return share.atLeast(left(state, group, place), enough) }
		s.retire(withLeft(enough, mostLeft), 0, ways, group)
	}
}

// advance puts in key the state that follows when k dice show the face, and reports whether it is settled.
func (s *scanner) advance(state []int64, group, k int) (isSettled bool) {
	copy(s.key, state)
	s.key[group] -= int64(k) - placesFor(group, k)
	isSettled = true
	for i, r := range s.readers {
		if own := s.key[len(s.groups)+2*i:]; own[0] != settled {
			m := r.move(s, own[0], k)
			own[0] = m.state
			own[1] += m.gain
			if own[1] >= r.Ceiling {
				own[0] = settled
				own[1] = r.Ceiling
			}
			isSettled = isSettled && own[0] == settled
		}
	}
	return isSettled
}

// settlesAt returns the number of dice from which, up to most, all come to the same settled state.
func (s *scanner) settlesAt(state []int64, most int) (k int) {
	for i, r := range s.readers {
		own := state[len(s.groups)+2*i]
		switch {
		case own == settled:
		case r.enough >= most:
			return unlimited
		default:
			k = max(k, r.settlesAt(s, own))
		}
	}
	return k
}

// retire adds a row's weights, each in some ways, to the results of the state in key, where it has moved along.
// The dice of one group may be accounted for.
func (s *scanner) retire(row dist.Poly, moved int64, ways func(place int64) *big.Int, accounted int) {
	s.scores = s.scores[:0]
	for i := range s.readers {
		s.scores = append(s.scores, s.key[len(s.groups)+2*i+1])
	}
	sum := &s.retired.at(s.Calc, s.scores, 0, 1)[0]
	for i := range row.Weights {
		place := row.Min + int64(i)
		factor := ways(place)
		for g, share := range s.shares {
			if dice := left(s.key, g, place+moved); g != accounted && dice > 0 {
				s.Meter.Spend(10)
				factor = s.product.Mul(factor, share.later(dice))
			}
		}
		s.AddProduct(sum, &row.Weights[i], factor)
	}
}

// dropNegligible goes by the lengths of the numbers, rounding each chance up.
func (s *scanner) dropNegligible(state []int64, row dist.Poly, a *atom) {
	for i := range row.Weights {
		bits := row.Weights[i].BitLen()
		for g, share := range s.shares {
			each := share.rest.BitLen()
			if g == a.group {
				each = max(each, a.weight.BitLen()) + 1
			}
			bits += left(state, g, row.Min+int64(i)) * each
		}
		if s.IsNegligible(bits, s.total) {
			row.Weights[i].SetInt64(0)
		}
	}
}
