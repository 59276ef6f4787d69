package heap

import (
	"syscall"
)

// askForHugePages advises the system on a large block, and on so many bytes after it.
// In pages of 4 kB, a fifth of a short run goes on being given its memory.
func askForHugePages(block []byte, beyond int) {
	size := uintptr(len(block) + beyond)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, addressOf(block), size, syscall.MADV_HUGEPAGE)
}

// restOfHugePage is how far it is from the end of a block to the start of the next page.
func restOfHugePage(block []byte) uintptr {
	const hugePage = 2 << 20
	end := addressOf(block) + uintptr(len(block))
	return -end % hugePage &^ 0x1fff // Go hands out memory in pages of 8 kB
}
