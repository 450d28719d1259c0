//go:build cgo && linux && (amd64 || arm64)

package rdma

/*
#include <stdint.h>
#include <sys/mman.h>

static void hb_unmap(uintptr_t address, size_t length) { munmap((void *)address, length); }
*/
import "C"

// AnnounceUnmap tells the libraries that watch libc's munmap that some whole
// pages are gone, and leaves the pages as they are. Watchers act before the
// system call, which the kernel then refuses, since its address is inside a page.
//
// The call is compiled, not looked up, because some watchers rewrite the table
// through which a program calls libc.
func AnnounceUnmap(start, length uintptr) { C.hb_unmap(C.uintptr_t(start|1), C.size_t(length-1)) }
