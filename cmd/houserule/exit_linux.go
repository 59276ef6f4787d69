package main

import (
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// gatherThreads has all threads end on this core. The last of them frees the heap's huge page, and Linux keeps it
// ready for the next run on that core alone. Pages that drift away end up with a virtual machine's host, and
// fetching one back takes as long as a whole run.
func gatherThreads() {
	var core uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	var here unix.CPUSet
	here.Set(int(core))
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		// In a container, /proc may go by other numbers than ours.
		if id, _ := strconv.Atoi(thread.Name()); unix.Tgkill(os.Getpid(), id, 0) == nil {
			_ = unix.SchedSetaffinity(id, &here)
		}
	}
}
