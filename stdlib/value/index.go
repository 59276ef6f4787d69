package value

import "slices"

// An Index numbers tuples of values in the order that it first sees them.
// The zero Index is empty and ready.
type Index struct {
	keys    [][]Value
	hashes  []uint64
	buckets []int32 // open addressing; a key's number plus one
	storage []Value // what is left of the block that keys are copied into
}

// Below this many keys a scan beats hashing into buckets.
const scanLimit = 8

// Len is the number of tuples.
func (x *Index) Len() int { return len(x.keys) }

// Key returns the i-th tuple, which the caller must not change.
func (x *Index) Key(i int) []Value { return x.keys[i] }

// Find returns the number of a tuple, or -1.
func (x *Index) Find(key []Value) int { return x.find(key, HashAll(key)) }

func (x *Index) find(key []Value, hash uint64) int {
	if x.buckets == nil {
		for i, h := range x.hashes {
			if h == hash && slices.EqualFunc(x.keys[i], key, Same) {
				return i
			}
		}
		return -1
	}
	mask := uint64(len(x.buckets) - 1)
	for at := hash & mask; x.buckets[at] != 0; at = (at + 1) & mask {
		if i := int(x.buckets[at] - 1); x.hashes[i] == hash && slices.EqualFunc(x.keys[i], key, Same) {
			return i
		}
	}
	return -1
}

// Add returns the number of a tuple, copying it in if it is new.
func (x *Index) Add(key []Value) (i int, added bool) {
	hash := HashAll(key)
	if i = x.find(key, hash); i >= 0 {
		return i, false
	}
	if len(x.storage) < len(key) {
		x.storage = make([]Value, len(key)*min(len(x.keys)+1, 256))
	}
	stored := x.storage[:len(key):len(key)]
	x.storage = x.storage[copy(stored, key):]
	i = len(x.keys)
	x.keys, x.hashes = append(x.keys, stored), append(x.hashes, hash)
	switch {
	case i < scanLimit:
	case 2*len(x.keys) > len(x.buckets):
		x.buckets = make([]int32, max(8*scanLimit, 4*len(x.buckets)))
		for j := range x.keys {
			x.place(j)
		}
	default:
		x.place(i)
	}
	return i, true
}

func (x *Index) place(i int) {
	mask := uint64(len(x.buckets) - 1)
	at := x.hashes[i] & mask
	for x.buckets[at] != 0 {
		at = (at + 1) & mask
	}
	x.buckets[at] = int32(i + 1)
}
