package memory

import (
	"reflect"
	"runtime"
	"syscall"
	"unsafe"
)

// Linux maps a program's code 64 kB at a time, which is a tenth of a short run. This has it cache the file in
// pages of 2 MB. The run that does so is slower, and later ones gain for as long as the file stays cached.
func init() {
	const hugePage = 2 << 20
	const collapse = 25                                                       // MADV_COLLAPSE
	start := reflect.ValueOf(runtime.GC).Pointer() &^ (hugePage - 1)          // the runtime comes first
	end := uintptr(unsafe.Pointer(&runtime.MemProfileRate)) &^ (hugePage - 1) // and variables last
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, end-start, collapse)
}
