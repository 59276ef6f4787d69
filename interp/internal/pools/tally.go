package pools

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
)

// A tally keeps a row of weights for each key of a fixed width, in order of arrival.
type tally struct {
	width   int
	keys    []int64
	rows    []dist.Poly
	weights int     // in all the rows
	buckets []int32 // open addressing; a key's number plus one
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

// at returns n of a key's weights, from one place on.
func (t *tally) at(c *dist.Calc, key []int64, from int64, n int) []big.Int {
	t.width = len(key)
	if 4*len(t.rows) >= len(t.buckets) {
		t.buckets = make([]int32, max(32, 2*len(t.buckets)))
		for i := range t.rows {
			*t.bucket(t.key(i)) = int32(i + 1)
		}
	}
	b := t.bucket(key)
	if *b == 0 {
		t.keys = append(t.keys, key...)
		t.rows = slices.Grow(t.rows, 1)[:len(t.rows)+1] // in the memory of one that was cleared, if it can
		t.rows[len(t.rows)-1].Clear()
		*b = int32(len(t.rows))
	}
	row := &t.rows[*b-1]
	t.weights -= len(row.Weights)
	covered := c.Cover(row, from, n)
	t.weights += len(row.Weights)
	return covered
}

// bytes guesses the memory that it takes, for weights of some length.
func (t *tally) bytes(bits int) int { return len(t.rows)*(48+8*t.width) + t.weights*(48+bits/8) }

func (t *tally) clear() {
	clear(t.buckets)
	t.keys = t.keys[:0]
	t.rows = t.rows[:0]
	t.weights = 0
}
