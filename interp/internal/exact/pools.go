package exact

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/interp/internal/pools"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// An unseen is a pool of which only some readings are known. Each further
// reading splits worlds by its own result alone, with the chances that it has
// given the earlier ones, so the rolls themselves are never listed.
type unseen struct {
	*history
	seen string // the results of the history's readings
	id   uint64
}

// A history is a pool and a sequence of readings of it, whatever they gave.
type history struct {
	pool     pools.Pool
	labels   []value.Value // what the faces stand for, unless it is themselves
	isCut    bool
	readings []pools.Reading
	next     map[string]*history
	// splits has the outcomes of the last reading, for each result of those before it.
	splits map[string]*outcomes
}

func (*unseen) IsUnseen()                 {}
func (*unseen) String() string            { return "some dice" }
func (u *unseen) Hash() uint64            { return u.id << 20 }
func (u *unseen) Same(v value.Value) bool { return v == value.Value(u) }

func (e *Engine) newUnseen(pool pools.Pool, labels []value.Value, isCut bool) *unseen {
	e.unseenCount++
	return &unseen{history: &history{pool: pool, labels: labels, isCut: isCut}, id: e.unseenCount}
}

func (h *history) faces(faces []int64) *value.List {
	if h.labels == nil {
		return stdlib.PoolOf(faces)
	}
	items := make([]value.Value, len(faces))
	for i, face := range faces {
		items[i] = h.labels[face]
	}
	return value.NewList(items)
}

// read gives the outcomes of a Read: its result, and the pool as it is then known.
func (e *Engine) read(step *lower.Step, u *unseen) *outcomes {
	keeps, scores := e.machine.Reading(step)
	reading := pools.Reading{Kept: stdlib.Kept(u.pool.Kept, keeps)}
	switch size := reading.Kept.To - reading.Kept.From; {
	case step.Reading == stdlib.ReadPossible:
		return certain(u.faces(u.pool.Faces()), u)
	case step.Reading == stdlib.ReadSize:
		return certain(value.Int(int64(size)), u)
	case step.Reading == stdlib.ReadOnly && size == 0:
		return certain(value.None, u)
	case step.Reading == stdlib.ReadLargestSet:
		reading.What = pools.LargestSet
	case step.Reading == stdlib.ReadFaces:
		reading.What = pools.AllFaces
	case !u.score(&reading, scores):
		return e.readByFaces(u, reading.Kept, scores, step)
	}
	copied := *e.split(u, reading)
	copied.isShared = true
	return &copied
}

// score fills in what each face scores, if all are whole numbers.
func (h *history) score(reading *pools.Reading, given stdlib.Scores) bool {
	if given.Faces == nil && h.labels == nil {
		return true
	}
	faces := h.pool.Faces()
	scores := given.Of(h.faces(faces).Items)
	reading.Scores = map[int64]int64{}
	for i, face := range faces {
		var ok bool
		reading.Scores[face], ok = smallWhole(stdlib.Addend(scores[i]))
		if !ok {
			return false
		}
	}
	return true
}

// readByFaces takes a reading that has no shorter way than looking at the faces.
func (e *Engine) readByFaces(u *unseen, kept dice.Window, scores stdlib.Scores, step *lower.Step) *outcomes {
	byFaces := e.split(u, pools.Reading{What: pools.AllFaces, Kept: kept})
	o := &outcomes{total: byFaces.total, isCut: byFaces.isCut}
	for i, key := range byFaces.keys {
		e.meter.Spend(value.Bytes(key[1]) + len(scores.Faces))
		o.add(byFaces.weights[i], lower.Must(step.Reading.Read(key[1].(*value.List), nil, scores)).At(step.Span), key[2])
	}
	return o
}

func (e *Engine) split(u *unseen, reading pools.Reading) *outcomes {
	name := fmt.Sprint(reading)
	e.meter.Spend(100 + 10*len(name))
	if u.next[name] == nil {
		next := e.extend(u.history, reading)
		if u.next == nil {
			u.next = map[string]*history{}
		}
		u.next[name] = next
	}
	if split := u.next[name].splits[u.seen]; split != nil {
		return split
	}
	return &outcomes{total: big.NewInt(1), isCut: true} // what is left was all in a tail
}

// extend works out the joint chances of a history's readings and one more.
func (e *Engine) extend(h *history, reading pools.Reading) *history {
	next := &history{pool: h.pool, labels: h.labels, isCut: h.isCut, splits: map[string]*outcomes{}}
	next.readings = append(slices.Clip(h.readings), reading)
	joint := h.pool.Read(e.calc, next.readings)
	last := len(h.readings)
	for _, outcome := range joint.Outcomes {
		var seen []byte
		var before int
		var result value.Value
		for i, n := range outcome.Results {
			before = len(seen)
			result = value.Int(n)
			if next.readings[i].What == pools.AllFaces {
				result = h.faces(joint.Faces(n))
			}
			seen = append(append(seen, result.String()...), ';')
		}
		split := next.splits[string(seen[:before])]
		if split == nil {
			split = &outcomes{total: new(big.Int), isCut: h.isCut}
			next.splits[string(seen[:before])] = split
		}
		e.unseenCount++
		known := value.Value(&unseen{next, string(seen), e.unseenCount})
		if reading.What == pools.AllFaces && reading.Kept == h.pool.Kept {
			known = result
		}
		split.add(outcome.Weight, result, known)
		split.total.Add(split.total, outcome.Weight)
		if last == 0 {
			split.total.Set(joint.Total)
		}
		e.meter.Spend(40 + 4*len(seen))
		e.keep(250 + 2*len(seen) + value.Bytes(result) + joint.Total.BitLen()/8)
	}
	return next
}

// join makes one pool of two, without looking at their dice if it can.
func (e *Engine) join(step *lower.Step, args []value.Value) *outcomes {
	a, aCut, aOK := whole(args[0], step)
	b, bCut, bOK := whole(args[1], step)
	if aOK && bOK {
		return certain(e.newUnseen(pools.NewPool(slices.Concat(a.Groups, b.Groups)...), nil, aCut || bCut))
	}
	return e.pairs(e.lookAt(args[0]), e.lookAt(args[1]), func(x, y value.Value) value.Value {
		return lower.Must(stdlib.JoinPools(x.(*value.List), y.(*value.List))).At(step.Span)
	})
}

// whole returns a pool as independent whole-number dice, if that is what it is.
func whole(v value.Value, step *lower.Step) (pool pools.Pool, isCut, ok bool) {
	if u, isUnseen := v.(*unseen); isUnseen {
		return u.pool, u.isCut, u.readings == nil && u.labels == nil && u.pool.KeepsAll()
	}
	items := machine.Faces(v, step).Items
	faces := make([]int64, len(items))
	for i, item := range items {
		faces[i], ok = smallWhole(item)
		if !ok {
			return pool, false, false
		}
	}
	return pools.Known(faces), false, true
}

func (e *Engine) lookAt(v value.Value) *outcomes {
	if u, isUnseen := v.(*unseen); isUnseen {
		return e.split(u, pools.Reading{What: pools.AllFaces, Kept: u.pool.Kept})
	}
	return certain(v)
}
