// Package heap readies Go's memory for a program that mostly runs for a few milliseconds.
//
// Go starts packages in the order of their paths, as far as their imports allow. This one imports little, so
// it comes early, and what the others allocate as they start is already in its pages.
package heap

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"unsafe"
)

// Go's heap grows by whole steps of this size.
const step = 4 << 20

// ballast takes no real memory, as nothing touches it, but spares most commands any collection at all.
// A spare block is only there to use up some pages.
var ballast, spare []byte

// Limit has the collector keep the process under so many bytes, unless GOMEMLIMIT is set.
func Limit(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
	}
}

func init() {
	runtime.MemProfileRate = 0 // a sample walks the stack, through tables that are not in memory yet
	// The blocks would themselves start a collection. Until the first, the heap may be 37 times Go's least, of 4 MB.
	restore := func(percent int) { debug.SetGCPercent(percent) }
	runtime.AddCleanup(new([64]byte), restore, debug.SetGCPercent(3700))
	// Each block is a byte too long for the room that is left, so it leaves one more step free, where a run can live.
	first := uintptr(0)
	for size := step; size <= 4*step; size += step {
		ballast = make([]byte, size+1)
		askForHugePages(ballast, size+step)
		first = cmp.Or(first, addressOf(ballast))
	}
	spare = make([]byte, restOfHugePage(ballast)) // so that a short run needs one page fewer
	// Go keeps up to 512 kB of small pages at hand from before. Blocks of this size take them, and leave them untouched.
	const untouched = 33 << 10
	for range 512 << 10 / untouched {
		spare = make([]byte, untouched)
		if addressOf(spare) > first {
			break
		}
	}
	growStack(false)
}

func addressOf(block []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(block))) }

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
