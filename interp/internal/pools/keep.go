package pools

import (
	"math/big"
	"slices"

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

// dropsFew reports whether a reading scores all but a few dice from one end of one group.
func (p Pool) dropsFew(r Reading) bool {
	kept := r.Kept.To - r.Kept.From
	return r.What == Score && len(p.Groups) == 1 && (r.Kept.From == 0 || r.Kept.To == p.size()) &&
		kept < p.size() && 2*kept > p.size()+4 && !p.isSparse(r)
}

// sumDropping sums such a reading without following the kept dice one by one.
//
// Take the faces in order from the dropped end, and let f be the last one
// dropped. Then m < d dice lie before f, the rest lie at f or beyond, and d - m
// of those are dropped at f. From these must go the rolls in which fewer than d
// dice lie at f or before, which have the same form with f moved on by one.
func (p Pool) sumDropping(c *dist.Calc, r Reading) dist.Sum {
	n, law := p.size(), p.Groups[0].Law
	dropped := n - (r.Kept.To - r.Kept.From)
	faces, weights := slices.Clone(law.Faces), slices.Clone(law.Weights)
	if r.Kept.From == 0 {
		slices.Reverse(faces)
		slices.Reverse(weights)
	}
	sum := dist.Sum{Total: c.Pow(law.Total, n)}
	before := new(big.Int)
	for i, face := range faces {
		beyond, total := map[int64]*big.Int{}, new(big.Int)
		for j := i; j < len(faces); j++ {
			addWeight(c, beyond, r.score(faces[j]), weights[j], dist.One)
			total.Add(total, weights[j])
		}
		rest := LawOf(beyond, total)
		for m := 0; m < dropped && (m == 0 || i > 0); m++ {
			part := rest.sum(c, n-m)
			ways := new(big.Int).Binomial(int64(n), int64(m))
			ways.Mul(ways, c.Pow(before, m)).Mul(ways, c.Quo(c.Pow(total, n-m), part.Total))
			c.AddScaled(&sum.Poly, part.Poly, -int64(dropped-m)*r.score(face), ways)
			if i > 0 {
				c.AddScaled(&sum.Poly, part.Poly, -int64(dropped-m)*r.score(faces[i-1]), ways.Neg(ways))
			}
		}
		before.Add(before, weights[i])
	}
	return sum
}
