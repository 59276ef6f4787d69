package explore

// A survey judges how much is still to explore, from some plays of the diagram. If few of the states that they meet are
// met again, many more have been missed (Chao's lower bound). For each state that plays would meet, the unexplored part
// is taken to have as many in all as the explored part has.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/houserule/houserule/interp/internal/graph"
)

// A play that ends is taken back this many times, so it gets about as far as a tail is followed: e^-24 is 4e-11.
const lives = 24

// An Outlook sets the whole of a space beside what has been explored.
type Outlook struct {
	// States is how many times as many it has. Ways is how many times as many lead from each.
	States, Ways float64
}

type survey struct {
	walker
	seen      table
	sightings []sighting // by the state in seen
	ended     int
}

type sighting struct {
	plays, lastPlay int32
	ways            int32
}

type visit struct {
	key  []uint64
	path *Path
	ways int32
}

// Survey plays for about some work. It goes on from any earlier survey.
func (x *Explorer) Survey(allowance int64) (outlook Outlook, isKnown bool) {
	const fewestPlays = 4
	if x.survey == nil {
		dice := rand.New(rand.NewPCG(1, 2)) // so that a question always gets the same method
		x.survey = &survey{walker: walker{Space: x.Space, total: -1, bottom: 1, mayExtend: true, dice: dice}}
		x.survey.keepsPaths = x.paths != nil
	}
	s := x.survey
	for end := x.meter.Spent() + allowance; x.meter.Spent() < end; {
		s.play(x.entries[s.dice.IntN(len(x.entries))].State, x.meter.Spent()+fewestPlays*allowance)
	}
	x.Load(nil)
	var all, explored tally
	for i, sighting := range s.sightings {
		all.add(sighting)
		key := s.seen.key(graph.State(i))
		if state, _ := x.table.find(key, hashOf(key)); state >= 0 && int(state) < x.Graph.Explored() {
			explored.add(sighting)
		}
	}
	// Plays that part early may never meet again, so a few of them say little of what was missed.
	whole := min(all.states(1), all.seen*float64(s.ended)/fewestPlays)
	outlook.States = max(whole/min(explored.states(-1), float64(x.Graph.Explored())), 1)
	outlook.Ways = all.meanWays() / explored.meanWays()
	return outlook, s.ended >= fewestPlays
}

// play counts for nothing unless it is over by a deadline, since one that never ends need not be explored.
func (s *survey) play(from graph.State, deadline int64) {
	const workPerVisit = 20
	route := []visit{{key: slices.Clone(s.table.key(from)), path: s.PathTo(from)}}
	var visits []visit
	furthest, back := 0, 0
	for left := lives; left > 0; {
		if s.meter.Spent() > deadline {
			return
		}
		at := route[len(route)-1]
		s.insist(at.key, at.path, -1)
		s.meter.Spend(workPerVisit)
		at.ways = s.ways * int32(len(s.leaves))
		visits = append(visits, at)
		if len(s.leaves) > 0 {
			option := s.dice.Int32N(int32(len(s.leaves)))
			route = append(route, visit{key: slices.Clone(s.keyOf(s.leaves[option])), path: s.pathTo(option)})
			continue
		}
		left--
		back++ // the end may have been settled some way before
		if len(route) > furthest {
			furthest = len(route)
			back = 1
		}
		route = route[:max(len(route)-back, 1)]
	}
	s.count(visits)
}

func (s *survey) count(visits []visit) {
	s.ended++
	s.seen.widen(s.words)
	for _, v := range visits {
		state, isNew := s.seen.add(v.key, hashOf(v.key))
		if isNew {
			s.hold(8*s.words + 28)
			s.sightings = append(s.sightings, sighting{ways: v.ways})
		}
		if sighting := &s.sightings[state]; sighting.lastPlay != int32(s.ended) {
			sighting.lastPlay = int32(s.ended)
			sighting.plays++
		}
	}
}

// A tally counts some states, and how many of them just one play met, or two.
type tally struct{ seen, once, twice, ways float64 }

func (t *tally) add(s sighting) {
	t.seen++
	t.ways += float64(s.ways)
	switch s.plays {
	case 1:
		t.once++
	case 2:
		t.twice++
	}
}

// states adds those that were missed. Its divisor is a count that may be small, so it is moved by some standard errors.
func (t *tally) states(errors float64) float64 {
	twice := max(t.twice+errors*math.Sqrt(t.twice+1), 0)
	return t.seen + t.once*(t.once-1)/(2*(twice+1))
}

func (t *tally) meanWays() float64 { return 1 + t.ways/t.seen }

func (f *fork) roll(dice *rand.Rand) (branch int) {
	for left := graph.Real(dice.Float64()); branch < len(f.branches)-1 && left >= f.branches[branch].chance; branch++ {
		left -= f.branches[branch].chance
	}
	return branch
}
