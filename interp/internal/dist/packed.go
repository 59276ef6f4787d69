package dist

// A long polynomial times a short one with small weights. The long one's weights are laid end to end as one
// number, each in a slot with room to grow, so that moving it up by one and adding are single long operations.
// The short one is mostly a sum of dice. Those are divided out of it, since a die takes only a few additions.

import (
	"math/big"
	"math/bits"
	"slices"
)

// A packing is the memory for that.
type packing struct {
	slot               int // in words
	words, first, part []big.Word
}

// addPacked adds a product to a sum that covers it, and reports whether b was small enough. No weight is below 0.
func (c *Calc) addPacked(sum *Poly, a, b Poly) bool {
	const fewestTerms, mostTerms, fewestWeights, spareWords = 3, 256, 16, 6
	if len(b.Weights) < fewestTerms || len(b.Weights) > mostTerms || len(a.Weights) < fewestWeights {
		return false
	}
	all := b.Sum()
	if all.BitLen() > 62 || all.Sign() == 0 {
		return false
	}
	longest := 0
	for i := range a.Weights {
		longest = max(longest, a.Weights[i].BitLen())
	}
	p := &c.packing
	p.slot = (longest + all.BitLen() + bits.UintSize - 1) / bits.UintSize
	width := len(a.Weights) + len(b.Weights) - 1
	dice, factors := withoutDice(b, all.Int64())
	c.Meter.Spend(width*p.slot*(2*len(dice)+len(factors))/16 + 4*width + 4*len(b.Weights))
	p.clear(width*p.slot + 1)
	for i := range a.Weights {
		copy(p.words[i*p.slot:], a.Weights[i].Bits())
	}
	for _, sides := range dice {
		p.addDie(sides)
	}
	scale := One
	if len(factors) == 1 {
		scale = big.NewInt(factors[0])
	} else {
		p.multiply(factors)
	}
	into := sum.Weights[a.Min+b.Min-sum.Min:]
	for k := range width {
		words := into[k].Bits()
		if cap(words) <= p.slot {
			into[k].SetBits(append(make([]big.Word, 0, p.slot+spareWords), words...))
		}
		c.addProduct(&into[k], numberIn(p.words[k*p.slot:][:p.slot]), scale)
	}
	return true
}

func (p *packing) clear(length int) {
	if cap(p.words) <= length {
		p.words = make([]big.Word, 2*length)
		p.first = make([]big.Word, 2*length)
		p.part = make([]big.Word, 2*length)
	}
	p.words = p.words[:length]
	clear(p.words)
}

func numberIn(words []big.Word) *big.Int { return new(big.Int).SetBits(words) }

// addTo adds a number to some words, which have room for the sum.
func addTo(words []big.Word, n *big.Int) {
	sum := numberIn(words)
	copy(words, sum.Add(sum, n).Bits())
}

// addDie multiplies the words by some 1s in a row. It doubles their number, or doubles it and adds one.
func (p *packing) addDie(sides int) {
	first := new(big.Int)
	if sides&(sides-1) != 0 {
		first = numberIn(p.first[:0]).Set(numberIn(p.words))
	}
	for shift := bits.Len(uint(sides)) - 2; shift >= 0; shift-- {
		ones := sides >> shift
		p.addSelf(ones / 2 * p.slot)
		if ones%2 == 1 {
			addTo(p.words[(ones-1)*p.slot:], first)
		}
	}
}

// addSelf adds the words to themselves, moved up by some. The sum is made in the spare part, and they change places.
func (p *packing) addSelf(by int) {
	sum := p.part[:len(p.words)]
	copy(sum, p.words[:by])
	upper := numberIn(sum[by:by]).Add(numberIn(p.words[by:]), numberIn(p.words))
	clear(sum[by+copy(sum[by:], upper.Bits()):])
	p.words, p.part = sum, p.words
}

// multiply multiplies the words by some weights.
func (p *packing) multiply(factors []int64) {
	first := numberIn(p.words)
	p.words, p.first = p.first[:len(p.words)], p.words
	clear(p.words)
	for i, factor := range factors {
		addTo(p.words[i*p.slot:], numberIn(p.part[:0]).Mul(first, big.NewInt(factor)))
	}
}

// withoutDice divides as many fair dice as it can out of some weights, which add up to all.
func withoutDice(b Poly, all int64) (dice []int, rest []int64) {
	rest = make([]int64, len(b.Weights))
	for i := range rest {
		rest[i] = b.Weights[i].Int64()
	}
	for sides := len(rest); sides > 1; sides-- {
		for sides <= len(rest) && all%int64(sides) == 0 {
			quotient := overDie(rest, sides)
			if quotient == nil {
				break
			}
			dice = append(dice, sides)
			rest = quotient
			all /= int64(sides)
		}
	}
	return dice, rest
}

// overDie returns the weights that give these when a die is added to them, or nil if none do.
func overDie(weights []int64, sides int) []int64 {
	quotient := slices.Clone(weights)
	length := len(weights) - sides + 1
	var before int64 // the part of this weight that comes from earlier ones
	for i := range quotient {
		if i >= sides {
			before -= quotient[i-sides]
		}
		quotient[i] -= before
		before += quotient[i]
		if quotient[i] < 0 || quotient[i] > 0 && i >= length {
			return nil
		}
	}
	return quotient[:length]
}
