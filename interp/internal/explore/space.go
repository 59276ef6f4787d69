package explore

// States are explored breadth first, a batch at a time. All cores walk the diagram as it is. Then one
// numbers what they found, in order, and walks again where the diagram had to grow. So the graph, and
// the work that it is counted as, are the same on any machine.

import (
	"math/big"
	"runtime"
	"sync"

	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/graph"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// A Space is the states of one loop that have been found, and the diagram that leads between them.
type Space struct {
	tracer Tracer
	env    *lower.Env
	meter  *budget.Meter
	held   int

	nodes   []node
	forks   []fork
	sparse  map[uint64]Node // by a test and a code
	returns map[int32]Node  // by the place of a call, a node whose children are by how it returned
	stacks  []frame         // the first is that of no calls
	pushed  map[frame]int32

	registers []register
	bySlot    map[int]int32
	words     int
	bitsUsed  uint8 // of the last word

	table   table
	paths   []*Path // to each state, if they are kept
	touched uint64
}

// A frame is a call that is under way.
type frame struct {
	below   int32
	returns Node
}

// New returns a space that starts from the state in env. If it retraces, it knows a path to each state.
func New(tracer Tracer, env *lower.Env, retraces bool) *Space {
	s := &Space{
		tracer: tracer, env: env, meter: env.Meter, nodes: make([]node, 1, 32), stacks: []frame{{}},
		sparse: map[uint64]Node{}, returns: map[int32]Node{}, pushed: map[frame]int32{}, bySlot: map[int]int32{},
		words: 2, table: table{words: 2},
	}
	if retraces {
		s.paths = []*Path{}
	}
	s.Start(s.End(-1, true), nil, 0) // Lost
	s.Start(s.End(-1, true), nil, 0) // Endless
	return s
}

func (s *Space) hold(bytes int) {
	s.held += bytes
	s.meter.Hold(bytes)
}

// Release gives back the memory that it has counted.
func (s *Space) Release() { s.meter.Release(s.held) }

// Start returns the state at a node, with some changes from the start. Its Path has a number.
func (s *Space) Start(at Node, changes []Change, number int) graph.State {
	key := s.changed(make([]uint64, s.words), changes, at)
	return s.number(key, hashOf(key), &Path{Branch: number})
}

func (s *Space) number(key []uint64, hash uint64, path *Path) graph.State {
	if s.table.words < s.words {
		s.hold(8 * s.table.count * (s.words - s.table.words))
		s.table.widen(s.words)
	}
	state, isNew := s.table.add(key, hash)
	if isNew {
		const others = 48 // its bucket, and what solving takes
		s.hold(8*s.words + others)
		if s.paths != nil {
			s.paths = append(s.paths, path)
		}
	}
	return state
}

// PathTo is nil unless the space retraces.
func (s *Space) PathTo(state graph.State) *Path {
	if s.paths == nil {
		return nil
	}
	return s.paths[state]
}

// Label is the tracer's number for the end or the choice that a state is at.
func (s *Space) Label(state graph.State) int32 { return s.nodes[Node(s.table.key(state)[0])].label }

// Stack numbers the calls that a state is within.
func (s *Space) Stack(state graph.State) int32 { return int32(s.table.key(state)[0] >> 32) }

// Callers lists the places of those calls, innermost first.
func (s *Space) Callers(stack int32) (places []int32) {
	for ; stack != 0; stack = s.stacks[stack].below {
		places = append(places, s.nodes[s.stacks[stack].returns].label)
	}
	return places
}

// Changes lists how a state differs from the start.
func (s *Space) Changes(state graph.State) []Change { return s.changes(s.table.key(state)) }

// Reader returns what gives a slot's value in each state, or nil if that is always the same.
func (s *Space) Reader(slot int) func(graph.State) value.Value {
	at, isKnown := s.bySlot[slot]
	if !isKnown || s.registers[at].bits == 0 {
		return nil
	}
	return func(state graph.State) value.Value {
		r := &s.registers[at]
		return r.value(r.get(s.table.key(state)))
	}
}

// An Explorer builds one graph of a space.
type Explorer struct {
	*Space
	Graph *graph.Graph

	walkers   []*walker
	extender  *walker
	ends      [batch]int32 // of each state's options in its walker, or -1
	targets   []graph.State
	reach     []float32 // of the states from reachFrom on, by the ways that have been explored
	reachFrom int
	entries   []graph.Entry
	survey    *survey
}

const (
	batch           = 2048
	fewestPerWalker = 512
)

// Explorer starts a graph whose edges have what they add to one total, or to none for -1.
func (s *Space) Explorer(total int, entries []graph.Entry) *Explorer {
	x := &Explorer{Space: s, Graph: graph.New(s.meter), entries: entries, reach: make([]float32, s.table.count)}
	x.extender = &walker{Space: s, total: int32(total), bottom: 1, mayExtend: true, keepsPaths: s.paths != nil}
	x.Graph.States = s.table.count
	x.Graph.Fractions = x.fractions
	for _, e := range entries {
		x.reach[e.State] += float32(e.Chance)
	}
	return x
}

// IsDone reports whether every state has been explored.
func (x *Explorer) IsDone() bool { return x.Graph.Explored() == x.table.count }

// Strays is at most the chance of reaching a state that is unexplored, if choices are made to.
func (x *Explorer) Strays() (chance float64) {
	for _, reach := range x.reach[x.Graph.Explored()-x.reachFrom:] {
		chance = max(chance, float64(reach))
	}
	return chance
}

// Explore adds states until the graph has some number, or all.
func (x *Explorer) Explore(most int) {
	for from := x.Graph.Explored(); from < min(most, x.table.count); from = x.Graph.Explored() {
		count := min(batch, min(most, x.table.count)-from)
		x.reach = x.reach[from-x.reachFrom:]
		x.reachFrom = from
		x.exploreBatch(graph.State(from), count)
	}
	x.Graph.States = x.table.count
	x.Load(nil)
}

func (x *Explorer) exploreBatch(from graph.State, count int) {
	workers := max(min(runtime.GOMAXPROCS(0), count/fewestPerWalker), 1)
	for len(x.walkers) < workers {
		x.walkers = append(x.walkers, &walker{Space: x.Space, total: x.extender.total, bottom: 1})
	}
	share := (count + workers - 1) / workers
	var wait sync.WaitGroup
	for i := 1; i < workers; i++ {
		wait.Go(func() { x.walkers[i].walkAll(from+graph.State(i*share), x.ends[i*share:min((i+1)*share, count)]) })
	}
	x.walkers[0].walkAll(from, x.ends[:share])
	wait.Wait()
	for i, w := range x.walkers[:workers] {
		w.payForHops()
		x.touch(w.leaves)
		start := int32(0)
		for j, end := range x.ends[i*share : min((i+1)*share, count)] {
			if end >= 0 {
				x.addState(w, start, end)
				start = end
				continue
			}
			s := from + graph.State(i*share+j)
			x.extender.insist(x.table.key(s), x.PathTo(s), -1)
			x.addState(x.extender, 0, int32(len(x.extender.options)))
		}
	}
}

// walkAll expands some states as far as the diagram goes. It leaves them if their paths are
// wanted, or once they have had a great many edges.
func (w *walker) walkAll(from graph.State, ends []int32) {
	const mostLeaves = 1 << 20
	w.clear()
	w.hops = 0
	for i := range ends {
		leaves, options := len(w.leaves), len(w.options)
		ends[i] = -1
		if leaves > mostLeaves || w.Space.paths != nil {
			continue
		}
		if w.expand(w.table.key(from+graph.State(i)), nil, -1) {
			ends[i] = int32(len(w.options))
			continue
		}
		w.leaves = w.leaves[:leaves]
		w.chances = w.chances[:leaves]
		w.shifts = w.shifts[:leaves]
		w.options = w.options[:options]
	}
}

// touch reads the buckets of some leaves all at once, so that the processor does not wait for each in turn.
func (x *Explorer) touch(leaves []leaf) {
	var sum uint64
	for _, l := range leaves {
		sum += x.table.buckets[x.table.bucket(l.hash)]
	}
	x.touched = sum
}

// insist expands a state with a walker that may extend the diagram, which fails only as keys grow.
func (w *walker) insist(key []uint64, path *Path, place int) {
	w.hops = 0
	for w.clear(); !w.expand(key, path, place); {
		w.clear()
	}
	w.payForHops()
}

// payForHops counts more for each as the diagram outgrows the processor's caches.
func (w *walker) payForHops() { w.meter.Spend(w.hops * min(1+len(w.nodes)>>16, 5) / 4) }

// addState adds the next state, which has some of a walker's options.
func (x *Explorer) addState(w *walker, first, end int32) {
	reach := x.reach[x.Graph.Explored()-x.reachFrom]
	unexplored := graph.State(x.Graph.Explored())
	for o := first; o < end; o++ {
		start := int32(0)
		if o > 0 {
			start = w.options[o-1]
		}
		x.targets = x.targets[:0]
		for i := start; i < w.options[o]; i++ {
			to := x.number(w.keyOf(w.leaves[i]), w.leaves[i].hash, w.pathTo(i))
			x.targets = append(x.targets, to)
			if to == graph.Lost {
				x.Graph.Fractions = nil
			}
			if int(to)-x.reachFrom == len(x.reach) {
				x.reach = append(x.reach, 0)
			}
			if at := int(to) - x.reachFrom; to > unexplored && end-first == 1 {
				x.reach[at] += reach * float32(w.chances[i])
			} else if to > unexplored {
				x.reach[at] = max(x.reach[at], reach*float32(w.chances[i]))
			}
		}
		x.meter.Spend(6 + 5*len(x.targets))
		x.Graph.AddOption(x.targets, w.chances[start:w.options[o]], w.shifts[start:w.options[o]])
	}
	x.Graph.Roundings = max(x.Graph.Roundings, w.roundings)
	x.Graph.Denominator = x.Graph.Denominator.With(w.bottom)
	x.Graph.EndState()
}

// pathTo returns one way to a leaf, if those are kept. The first is not before the leaf's own number.
func (w *walker) pathTo(leaf int32) *Path {
	for _, p := range w.paths[min(int(leaf), len(w.paths)):] {
		if p.leaf == leaf {
			return p.Path
		}
	}
	return nil
}

// fractions walks an option again, and multiplies along each path.
func (x *Explorer) fractions(s graph.State, place int) []num.Num {
	w := x.extender
	w.keepsPaths = true
	w.insist(x.table.key(s), x.PathTo(s), place)
	x.Load(nil)
	chances := make([]num.Num, len(w.leaves))
	for _, p := range w.paths {
		chance := num.Int(1)
		for at := p.Path; at != x.PathTo(s); at = at.Before {
			chance = chance.Mul(x.forks[x.nodes[at.Node].register].fraction(at.Branch))
			x.meter.Spend(8 + chance.Bits())
		}
		if chances[p.leaf].Sign() != 0 {
			chance = chance.Add(chances[p.leaf])
		}
		chances[p.leaf] = chance
	}
	return chances
}

func (f *fork) fraction(branch int) num.Num {
	if f.fractions == nil {
		for _, b := range f.branches {
			f.fractions = append(f.fractions, num.FromRat(new(big.Rat).SetFrac(b.Weight, f.total)))
		}
	}
	return f.fractions[branch]
}
