package explore

// A state's key is a word for its place and its callers, and then a code for the value of each slot that
// matters. Code 0 is what the slot held at the start. A slot gets more bits as it meets more values,
// always in a new place, so older keys stay right if they are read as ending in zeros.

import (
	"math/bits"
	"slices"

	"github.com/houserule/houserule/interp/internal/graph"
	"github.com/houserule/houserule/stdlib/value"
)

// A register is a slot of the state that has a part in keys.
type register struct {
	slot   int
	values value.Index // by code
	fields []field
	bits   uint8
}

// A field has some of the bits of a code.
type field struct {
	mask        uint64
	word        int32
	shift, from uint8
}

func (r *register) get(key []uint64) (code int32) {
	for _, f := range r.fields {
		if int(f.word) < len(key) {
			code |= int32(key[f.word] >> (f.shift & 63) & f.mask << (f.from & 63))
		}
	}
	return code
}

func (r *register) set(key []uint64, code int32) {
	for _, f := range r.fields {
		key[f.word] = key[f.word]&^(f.mask<<(f.shift&63)) | uint64(code)>>(f.from&63)&f.mask<<(f.shift&63)
	}
}

func (r *register) value(code int32) value.Value { return r.values.Key(int(code))[0] }

func (s *Space) registerOf(slot int) int32 {
	at, isKnown := s.bySlot[slot]
	if !isKnown {
		at = int32(len(s.registers))
		s.bySlot[slot] = at
		s.registers = append(s.registers, register{slot: slot})
		s.env.Reach(slot)
		s.env.Reads.Mark(slot) // "unchanged" may hold only for this starting value
		s.code(at, s.env.State[slot])
	}
	return at
}

func (s *Space) code(at int32, v value.Value) int32 {
	const fewestBits, wordBits = 4, 64
	r := &s.registers[at]
	code, isNew := r.values.Add([]value.Value{v})
	if isNew {
		s.hold(64 + value.Bytes(v))
	}
	if code>>r.bits == 0 {
		return int32(code)
	}
	more := max(r.bits, fewestBits)
	if s.bitsUsed+more > wordBits {
		s.words++
		s.bitsUsed = 0
	}
	r.fields = append(r.fields, field{1<<more - 1, int32(s.words - 1), s.bitsUsed, r.bits})
	r.bits += more
	s.bitsUsed += more
	return int32(code)
}

// Load sets the state to that of a key. A nil key is the state at the start.
func (s *Space) Load(key []uint64) {
	s.meter.Spend(len(s.registers))
	for i := range s.registers {
		r := &s.registers[i]
		s.env.State[r.slot] = r.value(r.get(key))
	}
}

func (s *Space) changes(key []uint64) (changes []Change) {
	for i := range s.registers {
		if r := &s.registers[i]; r.get(key) != 0 {
			changes = append(changes, Change{r.slot, r.value(r.get(key))})
		}
	}
	return changes
}

// changed returns a key with some changes made, at a node. The state must be that at the start.
func (s *Space) changed(key []uint64, changes []Change, at Node) []uint64 {
	key = slices.Clone(key)
	for _, c := range changes {
		register := s.registerOf(c.Slot)
		code := s.code(register, c.Value)
		key = padded(key, s.words)
		s.registers[register].set(key, code)
	}
	key[0] = pair(int32(0), at)
	return padded(key, s.words)
}

func padded(key []uint64, words int) []uint64 { return append(key, make([]uint64, words-len(key))...) }

// grown makes room by doubling, which leaves less garbage than append does.
func grown[T any](list []T, more int) []T {
	if cap(list)-len(list) >= more {
		return list
	}
	return append(make([]T, 0, 2*len(list)+more), list...)
}

// hashOf is the same however many zeros a key ends in.
func hashOf(key []uint64) (hash uint64) {
	for _, word := range slices.Backward(key) {
		hash = value.Mix(hash, word)
	}
	return hash * 0xD6E8FEB86659FD93
}

// A table numbers keys in the order that it first sees them.
type table struct {
	blocks [][]uint64 // the keys, end to end
	words  int        // in each
	count  int
	// buckets is open addressing. Each has the top half of a hash, and a state's number plus one.
	buckets []uint64
	shift   uint8 // that takes a hash to its bucket
}

const keysPerBlock = 1 << 14

func (t *table) key(s graph.State) []uint64 {
	return t.blocks[s/keysPerBlock][int(s%keysPerBlock)*t.words:][:t.words]
}

// widen makes each key longer.
func (t *table) widen(words int) {
	if words == t.words {
		return
	}
	for i, block := range t.blocks {
		t.blocks[i] = nil
		for key := range slices.Chunk(block, t.words) {
			t.blocks[i] = append(append(t.blocks[i], key...), make([]uint64, words-t.words)...)
		}
	}
	t.words = words
}

// add takes a key that may be shorter than the table's.
func (t *table) add(key []uint64, hash uint64) (s graph.State, isNew bool) {
	if 4*t.count >= 3*len(t.buckets) {
		t.rehash()
	}
	s, at := t.find(key, hash)
	if s >= 0 {
		return s, false
	}
	switch {
	case t.count == 0:
		t.blocks = append(t.blocks, nil)
	case t.count%keysPerBlock == 0:
		t.blocks = append(t.blocks, make([]uint64, 0, keysPerBlock*t.words))
	}
	block := &t.blocks[len(t.blocks)-1]
	*block = append(append(*block, key...), make([]uint64, t.words-len(key))...)
	t.count++
	t.buckets[at] = hash>>32<<32 | uint64(t.count)
	return graph.State(t.count - 1), true
}

// find returns a key's state, or else -1 and the bucket for it.
func (t *table) find(key []uint64, hash uint64) (s graph.State, at int) {
	for at = t.bucket(hash); t.buckets[at] != 0; at = (at + 1) & (len(t.buckets) - 1) {
		s = graph.State(t.buckets[at]) - 1
		if t.buckets[at]>>32 == hash>>32 && isSame(t.key(s), key) {
			return s, at
		}
	}
	return -1, at
}

func isSame(whole, key []uint64) bool {
	var differs uint64
	for i, word := range whole {
		if i < len(key) {
			word ^= key[i]
		}
		differs |= word
	}
	return differs == 0
}

func (t *table) bucket(hash uint64) int { return int(hash >> (t.shift & 63)) }

func (t *table) rehash() {
	old := t.buckets
	t.buckets = make([]uint64, max(2*len(old), 32))
	t.shift = uint8(bits.LeadingZeros64(uint64(len(t.buckets) - 1)))
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		at := t.bucket(entry)
		for t.buckets[at] != 0 {
			at = (at + 1) & (len(t.buckets) - 1)
		}
		t.buckets[at] = entry
	}
}
