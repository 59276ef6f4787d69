package memory

import (
	"syscall"
	"unsafe"
)

// marker shows how far the heap has got. A block of its size has pages of its own, which are never touched.
var marker []byte

// Expect has Linux give the heap its next pages in one call, which is quicker than one by one.
//
// Huge pages would be quicker still. But a virtual machine that hands free memory back to its host
// must often fetch one afresh, and that takes as long as a whole run.
func Expect(bytes uintptr) {
	const populate = 23 // MADV_POPULATE_WRITE
	marker = make([]byte, 40<<10)
	next := uintptr(unsafe.Pointer(unsafe.SliceData(marker))) + uintptr(len(marker))
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, next, bytes, populate) // it stops where Go's mapping does
}
