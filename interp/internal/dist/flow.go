package dist

import (
	"math"
	"math/big"
	"slices"

	"github.com/houserule/houserule/lang"
)

// An arrival is weight on its way along an edge. It is multiplied out only
// when all of a state's arrivals, and so their common denominator, are known.
type arrival struct {
	from *departure
	edge *Poly
}

type departure struct {
	Sum
	waiting int // arrivals that still need it
}

// pushDown moves weight through a chain whose states lead only to later ones.
func (c *Calc) pushDown(chain Chain, entry State) []Sum {
	arrivals := roomForArrivals(chain, entry)
	defer func() { c.retired = nil }()
	leave := func(here Sum, state State) {
		leaving := &departure{Sum{here.Poly, new(big.Int).Mul(here.Total, state.Total)}, len(state.Edges)}
		c.Meter.Hold(here.Bytes())
		for i, e := range state.Edges {
			at := chain.place(e.To)
			arrivals[at] = append(arrivals[at], arrival{leaving, &state.Edges[i].Weight})
		}
	}
	leave(Sum{Point(0, One), One}, entry)
	for s, state := range chain.States {
		if here := c.gather(arrivals[s]); here.Total != nil {
			leave(here, state)
		}
		clear(arrivals[s])
	}
	return lang.Each(arrivals[len(chain.States):], c.gather)
}

// place numbers the exits after the states.
func (chain Chain) place(to int) int {
	if to < 0 {
		return len(chain.States) + ^to
	}
	return to
}

// roomForArrivals returns an empty list for each place, which all the edges that lead there will fit.
func roomForArrivals(chain Chain, entry State) [][]arrival {
	counts := make([]int, len(chain.States)+chain.Exits)
	edges := 0
	for _, state := range append(chain.States, entry) {
		edges += len(state.Edges)
		for _, e := range state.Edges {
			counts[chain.place(e.To)]++
		}
	}
	room := make([]arrival, edges)
	return lang.Each(counts, func(n int) []arrival {
		list := room[:0:n]
		room = room[n:]
		return list
	})
}

func (c *Calc) gather(arrivals []arrival) (sum Sum) {
	if len(arrivals) == 0 {
		return sum
	}
	var factors []*big.Int
	sum.Total, factors = c.commonTotal(arrivals)
	if last := len(c.retired) - 1; last >= 0 {
		sum.Poly = c.retired[last]
		sum.Clear()
		c.retired = c.retired[:last]
	}
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, a := range arrivals {
		low = min(low, a.from.Min+a.edge.Min)
		high = max(high, a.from.Min+a.edge.Min+int64(len(a.from.Weights)+len(a.edge.Weights))-1)
	}
	c.Cover(&sum.Poly, low, int(high-low))
	for i, a := range arrivals {
		edge := *a.edge
		if factors[i] != One {
			c.scaled.Clear()
			c.AddScaled(&c.scaled, edge, 0, factors[i])
			edge = c.scaled
		}
		c.AddConvolved(&sum.Poly, a.from.Poly, edge)
		a.from.waiting--
		if a.from.waiting == 0 {
			c.Meter.Release(a.from.Bytes())
			c.retired = append(c.retired, a.from.Poly)
		}
	}
	return sum
}

// commonTotal returns a denominator for some arrivals, and what brings each up to it. The largest mostly will do.
func (c *Calc) commonTotal(arrivals []arrival) (total *big.Int, factors []*big.Int) {
	total = slices.MaxFunc(arrivals, func(a, b arrival) int { return a.from.Total.Cmp(b.from.Total) }).from.Total
	factors = c.factors[:0]
	for i, a := range arrivals {
		switch own := a.from.Total; {
		case own.Cmp(total) == 0:
			factors = append(factors, One)
		case i > 0 && own.Cmp(arrivals[i-1].from.Total) == 0:
			factors = append(factors, factors[i-1])
		case c.divides(own, total):
			factors = append(factors, c.newWeight()[0].Set(&c.product))
		default:
			larger := c.LCM(total, own)
			up := c.Quo(larger, total)
			for j, factor := range factors {
				factors[j] = new(big.Int)
				c.AddProduct(factors[j], factor, up)
			}
			total = larger
			factors = append(factors, c.Quo(total, own))
		}
	}
	c.factors = factors
	return total, factors
}
