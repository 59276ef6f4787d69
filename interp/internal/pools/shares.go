package pools

import (
	"math/big"

	"github.com/houserule/houserule/interp/internal/dist"
)

// shares counts the ways in which some of n dice show one face. For a deck, the
// weight of a face is its number of copies, and a hand is a set of cards.
type shares struct {
	*dist.Calc
	face, rest *big.Int
	rows       [][]big.Int
	tails      map[[2]int]*big.Int
	laters     []*big.Int
	isDeck     bool
	sets       []*big.Int
}

// exactly is the weight of k of n dice showing the face: C(n, k) face^k.
func (s *shares) exactly(n, k int) *big.Int {
	if s.isDeck {
		return s.choices(k)
	}
	if k == n && s.rest.Sign() == 0 {
		return s.atLeast(n, n)
	}
	s.rows = reaching(s.Calc, s.rows, n)
	if k >= len(s.rows[n]) {
		s.lengthen(n, min(2*k, n))
	}
	return &s.rows[n][k]
}

// lengthen works out the row for n dice as far as k of them.
func (s *shares) lengthen(n, k int) {
	known := len(s.rows[n])
	s.rows[n] = append(s.rows[n], dist.Zeros(k+1-known)...)
	row := s.rows[n]
	row[0].SetInt64(1)
	var small, product big.Int
	for i := max(known, 1); i <= k; i++ {
		small.SetInt64(int64(n - i + 1))
		product.Mul(small.Mul(&small, s.face), &row[i-1])
		row[i].Quo(&product, small.SetInt64(int64(i)))
		s.Meter.Spend(15 + 8*len(row[i].Bits()))
	}
}

// reaching lengthens a list, if need be, to have a place.
func reaching[T any](c *dist.Calc, list []T, place int) []T {
	if place < len(list) {
		return list
	}
	c.Meter.Spend(place - len(list))
	return append(list, make([]T, place+1-len(list))...)
}

// choices counts the sets of k of a card's copies.
func (s *shares) choices(k int) *big.Int {
	for i := len(s.sets); i <= k; i++ {
		s.sets = append(s.sets, ways(s.Calc, s.face, i, true))
	}
	return s.sets[k]
}

// atLeast is the weight of k or more of n dice showing the face, and the
// others showing later ones.
func (s *shares) atLeast(n, k int) *big.Int {
	if tail := s.tails[[2]int{n, k}]; tail != nil {
		return tail
	}
	var tail *big.Int
	switch fewest, most := s.bounds(n); {
	case s.isDeck:
		tail = new(big.Int)
		for i := max(k, fewest); i <= most; i++ {
			s.AddProduct(tail, s.choices(i), s.later(n-i))
		}
	case k == n || s.rest.Sign() == 0:
		tail = s.Pow(s.face, n)
	default:
		fewer := new(big.Int)
		for i := range k {
			s.Meter.Spend(5 + len(fewer.Bits()))
			fewer.Add(fewer.Mul(fewer, s.rest), s.exactly(n, i))
		}
		tail = s.Pow(new(big.Int).Add(s.face, s.rest), n)
		tail.Sub(tail, fewer.Mul(fewer, s.Pow(s.rest, n-k+1)))
	}
	if s.tails == nil {
		s.tails = map[[2]int]*big.Int{}
	}
	s.tails[[2]int{n, k}] = tail
	return tail
}

// later is the weight of n dice all showing later faces.
func (s *shares) later(n int) *big.Int {
	s.laters = reaching(s.Calc, s.laters, n)
	if s.laters[n] == nil {
		s.laters[n] = ways(s.Calc, s.rest, n, s.isDeck)
	}
	return s.laters[n]
}

// ways counts the rolls of n dice on faces of some weight, or the hands of n from so many cards.
func ways(c *dist.Calc, weight *big.Int, n int, isDeck bool) *big.Int {
	switch {
	case n == 0:
		return dist.One
	case !isDeck:
		return c.Pow(weight, n)
	}
	c.Meter.Spend(20 + n*(10+n/40))
	return new(big.Int).Binomial(weight.Int64(), int64(n))
}

// bounds says how many of n dice can show the face.
func (s *shares) bounds(n int) (fewest, most int) {
	switch {
	case s.isDeck:
		return max(n-int(s.rest.Int64()), 0), min(n, int(s.face.Int64()))
	case s.rest.Sign() == 0: // no later face can take the others
		return n, n
	}
	return 0, n
}
