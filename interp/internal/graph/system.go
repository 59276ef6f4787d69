package graph

// The equations of one component, x = b + P·x, by Gaussian elimination. Each pivot is the sum of
// the chances of going elsewhere, and not one less the chance of coming back (Grassmann, Taksar and
// Heyman). So nothing is subtracted, and rounding stays small beside even the smallest chance.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/houserule/houserule/interp/internal/budget"
)

// A number is a Real or a num.Num. Its zero value is 0.
type number[T any] interface {
	Add(T) T
	Sub(T) T
	Mul(T) T
	Div(T) T
	Cmp(T) int
	Sign() int
	Float() float64
	Bits() int
}

// A Real is a chance or a value in floating point.
type Real float64

// roundoff is the most that one operation can be out by, as a share of its result.
const roundoff = 0x1p-53

func (a Real) Add(b Real) Real { return a + b }
func (a Real) Sub(b Real) Real { return a - b }
func (a Real) Mul(b Real) Real { return a * b }
func (a Real) Div(b Real) Real { return a / b }
func (a Real) Cmp(b Real) int  { return cmp.Compare(a, b) }
func (a Real) Sign() int       { return cmp.Compare(a, 0) }
func (a Real) Float() float64  { return float64(a) }
func (a Real) Bits() int       { return 0 }
func (a Real) abs() Real       { return Real(math.Abs(float64(a))) }

// cost is the work of one operation on a number.
func cost[T number[T]](x T) int {
	if words := x.Bits() / 64; x.Bits() > 0 {
		return 100 + 25*words + words*words
	}
	return 1
}

type term[T any] struct {
	to     int32
	chance T
}

// A matrix is sparse, and is filled in row by row.
type matrix[T any] struct {
	terms []term[T]
	ends  []int32
}

func (m *matrix[T]) clear() {
	m.terms = m.terms[:0]
	m.ends = append(m.ends[:0], 0)
}

func (m *matrix[T]) endRow()             { m.ends = append(m.ends, int32(len(m.terms))) }
func (m *matrix[T]) row(i int) []term[T] { return m.terms[m.ends[i]:m.ends[i+1]] }

// A system has the chances of moving within a component, and of leaving it from each state.
type system[T number[T]] struct {
	matrix[T]
	leaks []T
	meter *budget.Meter

	lower, upper matrix[T]
	operations   int // that elimination took
	pivots       []T
	exits        []T // the leaks, as elimination leaves them
	work         []T
	isFilled     []uint64 // a bit for each of work
}

func (s *system[T]) clear() {
	s.matrix.clear()
	s.leaks = s.leaks[:0]
}

func (s *system[T]) endRow(leak T) {
	s.matrix.endRow()
	s.leaks = append(s.leaks, leak)
}

// zeroed returns n zeros, in the memory of an old slice if that has room.
func zeroed[T any](old []T, n int) []T {
	old = slices.Grow(old[:0], n)[:n]
	clear(old)
	return old
}

// A verdict is how an attempt to solve a system went.
type verdict uint8

const (
	solved    verdict = iota
	tooDense          // for elimination to be cheap
	neverLeft         // some of its states lead only to one another
)

// factor eliminates the states in order. It gives up if that takes more than some operations for each term.
func (s *system[T]) factor(mostPerTerm float64) verdict {
	const headStart = 20_000
	n := len(s.leaks)
	s.lower.clear()
	s.upper.clear()
	s.pivots = zeroed(s.pivots, n)
	s.exits = append(s.exits[:0], s.leaks...)
	s.work = zeroed(s.work, n)
	s.isFilled = zeroed(s.isFilled, n/64+1)
	s.operations = 0
	for i := range n {
		operations := s.eliminateRow(i)
		s.operations += operations
		s.meter.Spend(operations * cost(s.pivots[i]))
		s.meter.Expect(0, float64(32*(len(s.lower.terms)+len(s.upper.terms))))
		if mostPerTerm == noLimit && i%1024 == 1023 { // later rows are taken to be half as hard
			rest := float64(n-i) / float64(i) / 2
			s.meter.Expect(rest*float64(s.operations), rest*float64(32*(len(s.lower.terms)+len(s.upper.terms))))
		}
		switch {
		case s.pivots[i].Sign() == 0:
			return neverLeft
		case float64(s.operations-headStart) > mostPerTerm*float64(s.ends[i+1]+1):
			return tooDense
		}
	}
	return solved
}

// eliminateRow bypasses all the earlier states that one leads to.
func (s *system[T]) eliminateRow(i int) (operations int) {
	var zero T
	lowest, highest := int32(i), int32(i)
	add := func(to int32, chance T) {
		s.work[to] = s.work[to].Add(chance)
		s.isFilled[to/64] |= 1 << (to % 64)
		lowest = min(lowest, to)
		highest = max(highest, to)
	}
	for _, t := range s.row(i) {
		add(t.to, t.chance)
	}
	for word := lowest / 64; word <= highest/64; word++ {
		for s.isFilled[word] != 0 {
			k := 64*word + int32(bits.TrailingZeros64(s.isFilled[word]))
			s.isFilled[word] &= s.isFilled[word] - 1
			chance := s.work[k]
			s.work[k] = zero
			if int(k) > i {
				s.upper.terms = append(s.upper.terms, term[T]{k, chance})
				s.pivots[i] = s.pivots[i].Add(chance)
			} else if int(k) < i {
				share := chance.Div(s.pivots[k])
				s.lower.terms = append(s.lower.terms, term[T]{k, share})
				s.exits[i] = s.exits[i].Add(share.Mul(s.exits[k]))
				for _, t := range s.upper.row(int(k)) {
					add(t.to, share.Mul(t.chance))
				}
				operations += len(s.upper.row(int(k)))
			}
			operations += 2
		}
	}
	s.pivots[i] = s.pivots[i].Add(s.exits[i])
	s.lower.endRow()
	s.upper.endRow()
	return operations + int(highest-lowest)/512
}

// values turns what each state gains by one move into what it gains before leaving.
func (s *system[T]) values(x []T) {
	for i := range x {
		x[i] = dot(x[i], s.lower.row(i), x)
	}
	for i := len(x) - 1; i >= 0; i-- {
		x[i] = dot(x[i], s.upper.row(i), x).Div(s.pivots[i])
	}
	s.meter.Spend((len(x) + len(s.lower.terms) + len(s.upper.terms)) * cost(x[0]))
}

func dot[T number[T]](sum T, terms []term[T], x []T) T {
	for _, t := range terms {
		sum = sum.Add(t.chance.Mul(x[t.to]))
	}
	return sum
}

var noLimit = math.Inf(1)
