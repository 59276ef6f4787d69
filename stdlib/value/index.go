package value

import "slices"

// An Index numbers tuples of values in the order that it first sees them.
// The zero Index is empty and ready.
type Index struct {
	values  []Value // the tuples, end to end
	entries []indexEntry
	buckets []int32 // open addressing; a tuple's number plus one
}

type indexEntry struct {
	hash       uint64
	start, end int32
}

// Up to this many tuples, a scan beats hashing into buckets.
const scanLimit = 8

// Len is the number of tuples.
func (x *Index) Len() int { return len(x.entries) }

// Key returns the i-th tuple, which the caller must not change. It is good until Clear.
func (x *Index) Key(i int) []Value {
	e := x.entries[i]
	return x.values[e.start:e.end:e.end]
}

// Clear empties the index, keeping its memory for use again.
func (x *Index) Clear() {
	x.values = x.values[:0]
	x.entries = x.entries[:0]
	x.buckets = x.buckets[:0]
}

// Find returns the number of a tuple, or -1.
func (x *Index) Find(key []Value) int { return x.find(key, HashAll(key)) }

func (x *Index) find(key []Value, hash uint64) int {
	if len(x.buckets) == 0 {
		for i, e := range x.entries {
			if e.hash == hash && slices.EqualFunc(x.Key(i), key, Same) {
				return i
			}
		}
		return -1
	}
	mask := uint64(len(x.buckets) - 1)
	for at := hash & mask; x.buckets[at] != 0; at = (at + 1) & mask {
		if i := int(x.buckets[at] - 1); x.entries[i].hash == hash && slices.EqualFunc(x.Key(i), key, Same) {
			return i
		}
	}
	return -1
}

// Add returns the number of a tuple, copying it in if it is new.
func (x *Index) Add(key []Value) (i int, added bool) {
	hash := HashAll(key)
	i = x.find(key, hash)
	if i >= 0 {
		return i, false
	}
	if cap(x.values)-len(x.values) < len(key) { // append alone grows large slices too slowly
		x.values = slices.Grow(x.values, len(x.values)+len(key))
	}
	i = len(x.entries)
	x.values = append(x.values, key...)
	x.entries = append(x.entries, indexEntry{hash, int32(len(x.values) - len(key)), int32(len(x.values))})
	switch {
	case i < scanLimit:
	case 2*len(x.entries) > len(x.buckets):
		x.buckets = append(x.buckets[:0], make([]int32, max(8*scanLimit, 4*len(x.buckets)))...)
		for j := range x.entries {
			x.place(j)
		}
	default:
		x.place(i)
	}
	return i, true
}

func (x *Index) place(i int) {
	mask := uint64(len(x.buckets) - 1)
	at := x.entries[i].hash & mask
	for x.buckets[at] != 0 {
		at = (at + 1) & mask
	}
	x.buckets[at] = int32(i + 1)
}
