package memory

import (
	"reflect"
	"runtime"
	"syscall"
	"unsafe"
)

// In pages of 4 kB, a third of a short run goes on being given its memory and its code.
const hugePage = 2 << 20

func useHugePages() {
	moveHeap()
	gatherCode()
}

// skipped is a block that is only there to use up some small pages. Nothing touches it.
var skipped []byte

// moveHeap takes the heap on to two huge pages, which most runs never leave, or to one if that is too far.
func moveHeap() {
	skip := func(bytes int) (end uintptr) {
		skipped = make([]byte, bytes)
		return uintptr(unsafe.Pointer(&skipped[len(skipped)-1]))
	}
	// A large block goes after all that is in use. Smaller ones first take what Go has set aside.
	const (
		block    = 64 << 10
		most     = 46 // more blocks would start a collection
		setAside = 8  // at most
	)
	used := skip(2 * block)
	room := uintptr(step)
	if -used%room > (most-setAside-1)*block {
		room = hugePage
	}
	start := used + -used%room
	for range most {
		if skip(block) > start {
			advise(start, start+room, syscall.MADV_HUGEPAGE)
			return
		}
	}
}

// askForHugePages is for a stretch of the heap, counted from a byte that starts a small page.
func askForHugePages(first *byte, from, to uintptr) {
	start := uintptr(unsafe.Pointer(first))
	advise(start+from, start+to, syscall.MADV_HUGEPAGE)
}

// gatherCode has Linux cache the program's file in huge pages. The run that does so is slower, and
// later ones gain for as long as the file stays cached.
func gatherCode() {
	const collapse = 25                                     // MADV_COLLAPSE
	start := reflect.ValueOf(runtime.GC).Pointer()          // the runtime comes first
	end := uintptr(unsafe.Pointer(&runtime.MemProfileRate)) // and variables last
	advise(start&^(hugePage-1), end&^(hugePage-1), collapse)
}

// advise gives advice that Linux is free to refuse.
func advise(start, end, advice uintptr) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, end-start, advice)
}
