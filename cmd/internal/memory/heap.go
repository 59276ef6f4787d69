// Package memory readies Go's memory for a program that mostly runs for a few milliseconds.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast takes no real memory, as nothing touches it, but keeps collections apart while little is live.
var ballast []byte

// A sample for a memory profile walks the stack, through tables that are not in memory yet.
func init() { runtime.MemProfileRate = 0 }

// Ready spares most commands any collection at all. From the first on, the collector keeps the process under so many
// bytes, unless GOMEMLIMIT is set.
func Ready(limit int64) {
	// Until then the heap may be 30 times Go's least, of 4 MB.
	percent := debug.SetGCPercent(3000)
	runtime.SetFinalizer(new([64]byte), func(*[64]byte) { // a cleanup would wake a thread to start its goroutine
		debug.SetGCPercent(percent)
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(limit)
		}
	})
	ballast = make([]byte, 16<<20)
	growStack(false)
}

// growStack makes room for a whole run while the stack is shallow. Left to itself, Go would copy it several times over.
// The size of the frame is all that it takes, so nobody asks for the room to be filled.
//
//go:noinline
func growStack(fills bool) {
	if fills {
		var room [100 << 10]byte
		runtime.KeepAlive(&room)
	}
}
