package stable

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks Linux to back the aligned part of some memory with transparent huge pages.
func preferHugePages(memory []byte) {
	const hugePage = 2 << 20
	if len(memory) >= 2*hugePage {
		toBoundary := -uintptr(unsafe.Pointer(&memory[0])) % hugePage
		memory = memory[toBoundary:]
		_ = unix.Madvise(memory[:len(memory)&-hugePage], unix.MADV_HUGEPAGE) // only advice
	}
}
