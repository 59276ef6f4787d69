// Package memory readies the stack, heap and code of a program that mostly runs for a few milliseconds.
//
// Go starts packages in the order of their paths, as far as their imports allow. This one imports little, so it
// comes before the libraries that would grow the stack.
package memory

import "runtime"

func init() {
	runtime.MemProfileRate = 0 // a sample walks the stack, through tables that are not in memory yet
	growStack(false)
	useHugePages()
}

// Go's heap grows by whole steps of this size.
const step = 4 << 20

// ballast takes no real memory, as nothing touches it, but keeps collections apart while little is live.
var ballast []byte

// Widen gives the heap some ballast, and 16 MB of room. The first quarter keeps its small pages, as a huge one
// that has to be fetched from a virtual machine's host costs more than a few would save.
func Widen() {
	// Each block is a byte too long for the room that is left, so it leaves one more step free.
	for size := step; size <= 4*step; size += step {
		ballast = make([]byte, size+1)
	}
	askForHugePages(&ballast[len(ballast)-1], step, 5*step)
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
