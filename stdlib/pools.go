package stdlib

import (
	"errors"
	"slices"

	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// Pool takes ownership of faces and returns them as a sorted list.
func Pool(faces []value.Value) *value.List {
	slices.SortFunc(faces, value.Compare)
	return value.NewList(faces)
}

// LimitedPool is Pool, for faces that may be too many or too large.
func LimitedPool(faces []value.Value) (value.Value, error) {
	pool := Pool(faces)
	if len(faces) > dice.MaxCount {
		return nil, errors.New("This pool is past the limit of 1,000,000 dice.")
	}
	if pool.Depth() > 1 || value.Bytes(pool) > maxListBytes {
		return limited(pool)
	}
	return pool, nil
}

// JoinPools makes one pool of two.
func JoinPools(a, b *value.List) (value.Value, error) {
	return LimitedPool(slices.Concat(a.Items, b.Items))
}

// PoolOf returns whole-number faces as a pool.
func PoolOf(faces []int64) *value.List {
	items := make([]value.Value, len(faces))
	for i, face := range faces {
		items[i] = value.Int(face)
	}
	return Pool(items)
}

// A Reading is something that a rule learns from a pool.
type Reading uint8

// The readings.
const (
	ReadSum        Reading = iota // of the faces, or of what they score
	ReadOnly                      // the one face kept, or none
	ReadSize                      // how many dice
	ReadLargestSet                // how many of the most common face
	ReadFaces                     // the faces themselves
	ReadPossible                  // a list that has each face of the pool in it once
)

// Kept applies keeps and drops to a window.
func Kept(window dice.Window, keeps []dice.Suffix) dice.Window {
	for _, keep := range keeps {
		window = window.Keep(keep)
	}
	return window
}

// Scores give a score to each of some faces, which are in rising order.
type Scores struct{ Faces, Scores []value.Value }

// Of returns the scores of some of the faces, in rising order too. With no
// scores, each face scores itself.
func (s Scores) Of(faces []value.Value) []value.Value {
	if s.Faces == nil {
		return faces
	}
	scored := make([]value.Value, len(faces))
	at := 0
	for i, face := range faces {
		for !value.Same(s.Faces[at], face) {
			at = (at + 1) % len(s.Faces) // rows that differ only in their rolled cells have no order
		}
		scored[i] = s.Scores[at]
	}
	return scored
}

// Read takes a reading of a pool whose faces are known.
func (r Reading) Read(pool *value.List, keeps []dice.Suffix, scores Scores) (value.Value, error) {
	kept := Kept(dice.Window{To: len(pool.Items)}, keeps)
	faces := pool.Items[kept.From:kept.To]
	switch r {
	case ReadOnly:
		if len(faces) == 0 {
			return value.None, nil
		}
		return faces[0], nil
	case ReadSize:
		return value.Int(int64(len(faces))), nil
	case ReadLargestSet:
		largest, run := 0, 0
		for i := range faces {
			run++
			if i > 0 && !Equal(faces[i], faces[i-1]) {
				run = 1
			}
			largest = max(largest, run)
		}
		return value.Int(int64(largest)), nil
	case ReadFaces:
		return value.NewList(faces), nil
	case ReadPossible:
		return value.NewList(slices.CompactFunc(slices.Clone(faces), value.Same)), nil
	}
	return SumOf(scores.Of(faces), value.Int(0))
}
