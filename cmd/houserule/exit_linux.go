package main

// This is no part of package memory, as importing unix would have that start too late.

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func currentCore() int {
	var core uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	return int(core)
}

// gatherThreads has all threads end on the core where the run began. The last of them frees the heap's huge pages,
// which Linux then keeps ready on that core. A page that drifts to another may end up with a virtual machine's host,
// and fetching one back takes as long as a whole run.
func gatherThreads(core int) {
	var home unix.CPUSet
	home.Set(core)
	// A short run's threads have numbers soon after its own. Signal 0 only asks whether one is ours.
	const nearby = 16
	process := os.Getpid()
	for id := process; id < process+nearby; id++ {
		if unix.Tgkill(process, id, 0) == nil {
			_ = unix.SchedSetaffinity(id, &home)
		}
	}
}
