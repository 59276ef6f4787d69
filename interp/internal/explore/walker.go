package explore

// A walk finds the edges of one state. The next states are at the first boundary after a roll, at a
// choice, or at a roll that would make too many ways. So there is about one for each action.

import (
	"math/rand/v2"

	"github.com/houserule/houserule/interp/internal/graph"
)

const (
	mostWays = 400
	// A walk that has met no roll stops once it has come round, or has passed this many boundaries.
	mostPassed = 16

	roundingsPerRoll = 8
)

// A Path is the branches that have led somewhere, latest first.
type Path struct {
	Before *Path
	Node   Node // zero for the start, whose number is then in Branch
	Branch int
}

// A leaf is an edge whose target has not been numbered.
type leaf struct {
	hash uint64
	at   int32 // its key, in walker.keys
	size int32
}

// A walker is for one goroutine.
type walker struct {
	*Space
	// mayExtend lets it add to the diagram. Otherwise a walk fails where that does not go.
	mayExtend bool
	// keepsPaths has it note how it got to each leaf.
	keepsPaths bool
	total      int32 // whose adds count
	// dice, if set, has it take just one branch of each roll. ways is then how many there were like the last.
	dice *rand.Rand
	ways int32

	// The edges so far, and where each option's end:
	leaves  []leaf
	keys    []uint64
	chances []graph.Real
	shifts  []int64
	paths   []leafPath
	options []int32

	first     int32      // leaf of the option in hand
	recent    [256]int32 // leaves, by hash
	scratch   []uint64   // a key for each roll that the walk is within
	startedAt int32      // the label of the boundary
	merges    int
	roundings int
	bottom    graph.Denominator // of every way that it has walked
	hops      int
}

type leafPath struct {
	*Path
	leaf int32
}

// A way is how far a walk has got.
type way struct {
	chance graph.Real
	bottom graph.Denominator
	shift  int64
	path   *Path
	stack  int32
	ways   int32
	passed int16
	// roundings is how many have gone into its chance.
	roundings int16
}

func (w *walker) clear() {
	w.leaves = w.leaves[:0]
	w.keys = w.keys[:0]
	w.chances = w.chances[:0]
	w.shifts = w.shifts[:0]
	w.paths = w.paths[:0]
	w.options = w.options[:0]
}

// expand adds a state's options, or with a place just that one. It reports whether it could.
func (w *walker) expand(stored []uint64, path *Path, place int) bool {
	at := Node(stored[0])
	n := w.nodes[at]
	starts := []Node{at}
	w.startedAt = -1
	switch n.kind {
	case end:
		return true
	case untidy:
		return w.mayExtend && w.tidy(stored, path, n.label)
	case choice:
		starts = n.children
		if place >= 0 {
			starts = starts[place : place+1]
		}
	case boundary:
		starts[0] = n.next
		w.startedAt = n.label
	}
	for _, start := range starts {
		w.begin()
		w.scratch = padded(append(w.scratch[:0], stored...), w.words)
		if !w.walk(start, w.scratch, way{chance: 1, bottom: 1, path: path, stack: int32(stored[0] >> 32), ways: 1}) {
			return false
		}
		w.options = append(w.options, int32(len(w.leaves)))
	}
	return true
}

func (w *walker) begin() {
	w.first = int32(len(w.leaves))
	w.merges = 0
	w.ways = 1
}

func (w *walker) tidy(key []uint64, path *Path, place int32) bool {
	w.Load(nil)
	changes, at := w.tracer.Tidy(place, w.changes(key))
	w.begin()
	w.arrive(at, w.changed(key, changes, at), way{chance: 1, path: path})
	w.options = append(w.options, int32(len(w.leaves)))
	return true
}

// walk goes on from a node, changing the key as it does.
func (w *walker) walk(at Node, key []uint64, so way) bool {
	for at != 0 {
		w.hops++
		switch n := &w.nodes[at]; n.kind {
		case test:
			if child := w.child(at, w.registers[n.register].get(key)); child != 0 {
				at = child
			} else if !w.extends(at, key, so.path) {
				return false
			}
		case pending:
			if !w.extends(at, key, so.path) {
				return false
			}
		case store:
			w.registers[n.register].set(key, n.label)
			at = n.next
		case add:
			if n.register == w.total {
				so.shift += int64(n.label)
			}
			at = n.next
		case jump:
			at = n.next
		case call:
			so.stack = w.push(so.stack, at)
			if so.stack == 0 {
				return false
			}
			at = w.nodes[at].next
		case back:
			caller := w.stacks[so.stack]
			so.stack = caller.below
			at = w.resume(caller.returns, n.label, key, so.path)
		case chance:
			return w.branch(at, key, so)
		case boundary:
			so.passed++
			if so.ways > 1 || n.label == w.startedAt || so.passed > mostPassed {
				return w.arrive(at, key, so)
			}
			at = n.next
		default:
			return w.arrive(at, key, so)
		}
	}
	return false
}

// extends fails too if keys have just grown longer than this one.
func (w *walker) extends(at Node, key []uint64, path *Path) bool {
	if w.mayExtend {
		w.extend(at, key, path)
	}
	return w.mayExtend && len(key) == w.words
}

func (w *walker) push(below int32, call Node) int32 {
	stack := int32(w.child(call, below))
	if stack != 0 || !w.mayExtend {
		return stack
	}
	place := w.nodes[call].label
	if w.returns[place] == 0 {
		w.returns[place] = w.newNode(node{label: place})
	}
	top := frame{below, w.returns[place]}
	if w.pushed[top] == 0 {
		w.hold(48)
		w.pushed[top] = int32(len(w.stacks))
		w.stacks = append(w.stacks, top)
	}
	w.link(call, below, Node(w.pushed[top]))
	return w.pushed[top]
}

func (w *walker) resume(returns Node, returned int32, key []uint64, path *Path) Node {
	next := w.child(returns, returned)
	if next == 0 && w.mayExtend {
		next = w.tracer.Resume(w.nodes[returns].label, returned, path)
		w.link(returns, returned, next)
		if len(key) != w.words {
			return 0
		}
	}
	return next
}

func (w *walker) branch(at Node, key []uint64, so way) bool {
	f := &w.forks[w.nodes[at].register]
	branches := f.branches
	if so.ways > 1 && int(so.ways)*len(branches) > mostWays {
		return w.arrive(at, key, so)
	}
	depth := len(w.scratch)
	w.scratch = append(w.scratch, key...)
	own := w.scratch[depth:]
	inner := so
	inner.roundings += roundingsPerRoll
	inner.bottom = so.bottom.Times(f.bottom)
	w.bottom = w.bottom.With(inner.bottom)
	inner.ways *= int32(len(branches))
	first, end := 0, len(branches)
	if w.dice != nil {
		first = f.roll(w.dice)
		end = first + 1
		w.ways = inner.ways
	}
	for i := first; i < end; i++ {
		copy(own, key)
		inner.chance = so.chance * branches[i].chance
		if w.keepsPaths {
			inner.path = &Path{so.path, at, i}
		}
		if !w.walk(branches[i].Next, own, inner) {
			return false
		}
	}
	w.scratch = w.scratch[:depth]
	return true
}

// arrive adds an edge. It is merged with an earlier one to the same state, if that is quickly found.
func (w *walker) arrive(at Node, key []uint64, so way) bool {
	key[0] = pair(so.stack, at)
	if w.nodes[at].forgets {
		key[0] = uint64(at)
		clear(key[1:])
	}
	hash := hashOf(key)
	recent := &w.recent[uint8(hash>>56)+uint8(so.shift)]
	i := *recent
	if i >= w.first && int(i) < len(w.leaves) && w.leaves[i].hash == hash && w.shifts[i] == so.shift &&
		isSame(key, w.keyOf(w.leaves[i])) {
		w.chances[i] += so.chance
		w.merges++
	} else {
		i = int32(len(w.leaves))
		*recent = i
		w.leaves = append(w.leaves, leaf{hash, int32(len(w.keys)), int32(len(key))})
		w.keys = append(w.keys, key...)
		w.chances = append(w.chances, so.chance)
		w.shifts = append(w.shifts, so.shift)
	}
	w.roundings = max(w.roundings, w.merges+int(so.roundings))
	if w.keepsPaths {
		w.paths = append(w.paths, leafPath{so.path, i})
	}
	return true
}

func (w *walker) keyOf(l leaf) []uint64 { return w.keys[l.at:][:l.size] }
