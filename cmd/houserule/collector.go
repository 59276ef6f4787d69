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
const longRun = 8 * time.Millisecond

// paceCollector spares most commands any collection at all. From the first on, the collector keeps the process
// within its budget, unless GOMEMLIMIT is set.
func paceCollector(budget float64) {
	percent := debug.SetGCPercent(3700)                   // so the first comes at 37 times Go's least heap, of 4 MB
	runtime.SetFinalizer(new([64]byte), func(*[64]byte) { // a cleanup would wake a thread to start its goroutine
		debug.SetGCPercent(percent)
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(int64(min(max(budget, 1), mostBudget) * mostMemory))
		}
	})
	time.AfterFunc(longRun, memory.Widen)
}
