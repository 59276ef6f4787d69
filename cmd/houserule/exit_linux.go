package main

// This is no part of package memory, as importing unix would have that start too late.

import (
	"os"
	"strconv"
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
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		// In a container, /proc may go by other numbers than ours.
		if id, _ := strconv.Atoi(thread.Name()); unix.Tgkill(os.Getpid(), id, 0) == nil {
			_ = unix.SchedSetaffinity(id, &home)
		}
	}
}
