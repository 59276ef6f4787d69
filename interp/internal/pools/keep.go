package pools

import (
	"math/big"

	"github.com/houserule/houserule/interp/internal/dist"
)

// keepsFairDice reports whether a reading adds up a few fair dice from one end of a pool.
func (p Pool) keepsFairDice(r Reading) bool {
	kept := r.Kept.To - r.Kept.From
	return r.What == Score && r.Scores == nil && len(p.Groups) == 1 && p.Groups[0].Law.isFair() &&
		(r.Kept.From == 0 || r.Kept.To == p.size()) && kept > 1 && kept < p.size()
}

// sumKeeping sums such a reading. Let the lowest die of the k kept show f. Then some
// m < k dice lie above f, each a fair die on the faces above it, and at least k - m of
// the others show f. Horner's rule adds up the terms for each m, one die at a time.
// Keeping the lowest is the mirror image.
func (p Pool) sumKeeping(c *dist.Calc, r Reading) dist.Sum {
	n := p.size()
	k := r.Kept.To - r.Kept.From
	faces := p.Groups[0].Law.Faces
	sum := dist.Sum{Total: c.Pow(p.Groups[0].Law.Total, n)}
	var part dist.Poly
	for below, face := range faces {
		above := int64(len(faces) - 1 - below)
		ways := &shares{Calc: c, face: dist.One, rest: big.NewInt(int64(below))}
		part.Clear()
		for m := min(k-1, k*int(above)); m >= 0; m-- {
			c.AddDie(&part, 1, above)
			c.AddScaled(&part, dist.Point(0, ways.exactly(n, m)), 0, ways.atLeast(n-m, k-m))
		}
		c.AddScaled(&sum.Poly, part, int64(k)*face, dist.One)
	}
	if r.Kept.From == 0 {
		sum.Poly = sum.Negated()
		sum.Min += int64(k) * (faces[0] + faces[len(faces)-1])
	}
	return sum
}
