package exact

import (
	"math/big"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/stdlib/value"
)

// How a procedure can end, besides with a *lower.Refusal.
var (
	done    value.Value = &lower.Signal{Name: "done"}
	endless value.Value = &lower.Signal{Name: "endless"}
)

// outcomes are the ways that a step can go.
type outcomes struct {
	// A key is how it ended, then the results, then a value or nil for each of the stored slots.
	keys     [][]value.Value
	weights  []*big.Int
	total    *big.Int
	results  int
	stored   []int
	before   []machine.Write // made before the first roll, and so in every outcome
	reads    []int
	isCut    bool
	isOpen   bool // some outcome is that of a call still in progress
	isShared bool // the keys and weights belong to other outcomes
	// reach is 0 unless a recursion was cut short, on the grounds that this was the chance of getting here.
	reach  float64
	trails []*trail
}

func (o *outcomes) add(weight *big.Int, results ...value.Value) {
	o.keys = append(o.keys, append([]value.Value{done}, results...))
	o.weights = append(o.weights, weight)
	o.results = len(results)
}

func certain(results ...value.Value) *outcomes {
	o := &outcomes{total: dist.One}
	o.add(dist.One, results...)
	return o
}

// ofSum lists the outcomes of a whole number.
func ofSum(sum dist.Sum) *outcomes {
	n := len(sum.Weights)
	o := &outcomes{total: sum.Total, results: 1, keys: make([][]value.Value, 0, n), weights: make([]*big.Int, 0, n)}
	storage := make([]value.Value, 0, 2*n)
	for i := range sum.Weights {
		if sum.Weights[i].Sign() != 0 {
			storage = append(storage, done, value.Int(sum.Min+int64(i)))
			o.keys = append(o.keys, storage[len(storage)-2:])
			o.weights = append(o.weights, &sum.Weights[i])
		}
	}
	return o
}

func (o *outcomes) bytes() int {
	if o.isShared {
		return 250
	}
	return 200 + len(o.keys)*(100+16*(o.results+len(o.stored))+o.total.BitLen()/8)
}
