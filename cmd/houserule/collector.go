package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/houserule/houserule/cmd/internal/memory"
)

// mostMemory holds the process under the gigabyte that the budget promises.
const mostMemory = 900 << 20

// Most runs are over by then, and have paid nothing for a large heap.
const longRun = 12 * time.Millisecond

// paceCollector spares most commands any collection at all, and keeps the rest within their budget,
// unless GOMEMLIMIT is set.
func paceCollector(budget float64) {
	percent := debug.SetGCPercent(3700) // so the first comes at 37 times Go's least heap, of 4 MB
	time.AfterFunc(longRun, func() {
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(int64(min(max(budget, 1), mostBudget) * mostMemory))
		}
		runtime.AddCleanup(new([64]byte), func(usual int) { debug.SetGCPercent(usual) }, percent)
		memory.Widen()
	})
}
