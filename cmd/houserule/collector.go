package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// mostMemory holds the process under the gigabyte that the budget promises.
const mostMemory = 900 << 20

// ballast keeps collections apart while little is live.
var ballast []byte

// paceCollector spares most commands any collection at all. From the first on, the collector keeps the process
// within its budget, unless GOMEMLIMIT is set.
func paceCollector(budget float64) {
	percent := debug.SetGCPercent(2500)                   // so the first comes at 25 times Go's least heap, of 4 MB
	runtime.SetFinalizer(new([64]byte), func(*[64]byte) { // a cleanup would wake a thread to start its goroutine
		debug.SetGCPercent(percent)
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(int64(min(max(budget, 1), mostBudget) * mostMemory))
		}
		ballast = make([]byte, 16<<20)
	})
}
