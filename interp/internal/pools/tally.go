package pools

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
)

// A tally keeps a weight for each key of a fixed width, in order of arrival.
type tally struct {
	width   int
	keys    []int64
	weights []*big.Int
	buckets []int32   // open addressing; a key's number plus one
	unused  []big.Int // weights are allocated in blocks
}

func (t *tally) key(i int) []int64 { return t.keys[i*t.width:][:t.width:t.width] }

// bucket finds where a key is, or would go.
func (t *tally) bucket(key []int64) *int32 {
	var hash uint64
	for _, n := range key {
		hash = (hash + uint64(n) + 1) * 0x9E3779B97F4A7C15
	}
	mask := uint64(len(t.buckets) - 1)
	for at := hash >> bits.LeadingZeros64(mask); ; at++ { // the top bits are the best spread
		if b := &t.buckets[at&mask]; *b == 0 || slices.Equal(t.key(int(*b-1)), key) {
			return b
		}
	}
}

func (t *tally) at(key []int64) *big.Int {
	t.width = len(key)
	if 4*len(t.weights) >= len(t.buckets) {
		t.buckets = make([]int32, max(32, 2*len(t.buckets)))
		for i := range t.weights {
			*t.bucket(t.key(i)) = int32(i + 1)
		}
	}
	b := t.bucket(key)
	if *b == 0 {
		t.keys = append(t.keys, key...)
		t.addWeight()
		*b = int32(len(t.weights))
	}
	return t.weights[*b-1]
}

// addWeight adds a zero, in the memory of one that was cleared if it can.
func (t *tally) addWeight() {
	t.weights = slices.Grow(t.weights, 1)[:len(t.weights)+1]
	last := &t.weights[len(t.weights)-1]
	if *last == nil {
		if len(t.unused) == 0 {
			t.unused = dist.Zeros(min(len(t.weights)+4, 512))
		}
		*last = &t.unused[0]
		t.unused = t.unused[1:]
	}
	(*last).SetInt64(0)
}

func (t *tally) clear() {
	clear(t.buckets)
	t.keys = t.keys[:0]
	t.weights = t.weights[:0]
}
