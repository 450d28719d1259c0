//go:build cgo && linux && (amd64 || arm64)

package native

/*
#cgo LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include "replay.h"

static uintptr_t hb_open(const char *name, int global) {
	return (uintptr_t)dlopen(name, RTLD_NOW | (global ? RTLD_GLOBAL : RTLD_LOCAL));
}
static uintptr_t hb_lookup(uintptr_t handle, const char *name) {
	return (uintptr_t)dlsym(handle ? (void *)handle : RTLD_DEFAULT, name);
}
static const char *hb_path(uintptr_t handle) {
	struct link_map *map;
	return dlinfo((void *)handle, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}
static const char *hb_file(uintptr_t address) {
	Dl_info info;
	return dladdr((void *)address, &info) ? info.dli_fname : "";
}
static void *hb_pointer(uintptr_t address) { return (void *)address; }
*/
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"time"
	"unsafe"
)

// Supported reports whether this build can load libraries.
const Supported = true

// The two declarations of a recorded call must have one size.
var _ = [1]struct{}{}[unsafe.Sizeof(frame{})-C.sizeof_struct_hb_call]

func notFound(name string) error { return fmt.Errorf("%s %w", name, ErrNotFound) }

func open(name string, scope Scope) (*Library, error) {
	cname := C.CString(name)
	defer C.free(unsafe.Pointer(cname))
	var global C.int
	if scope == Global {
		global = 1
	}
	runtime.LockOSThread() // Each thread has its own dlerror.
	defer runtime.UnlockOSThread()
	if handle := C.hb_open(cname, global); handle != 0 {
		return &Library{handle: uintptr(handle)}, nil
	}
	message := C.GoString(C.dlerror())
	// The message starts with the file at fault, which may be a dependency.
	if strings.HasPrefix(message, name+": cannot open shared object file") && strings.HasSuffix(message, "No such file or directory") {
		return nil, notFound(name)
	}
	return nil, fmt.Errorf("cannot load %s: %s", name, strings.TrimPrefix(message, name+": "))
}

func lookup(handle uintptr, name string) Symbol {
	cname := C.CString(name)
	defer C.free(unsafe.Pointer(cname))
	return Symbol(C.hb_lookup(C.uintptr_t(handle), cname))
}

// Path returns the file that the library was loaded from.
func (l *Library) Path() string { return C.GoString(C.hb_path(C.uintptr_t(l.handle))) }

// File returns the library file that holds the symbol.
func (f Symbol) File() string { return C.GoString(C.hb_file(C.uintptr_t(f))) }

// Pointer turns an address that C gave, outside the Go heap, into a pointer.
func Pointer(address uintptr) unsafe.Pointer { return C.hb_pointer(C.uintptr_t(address)) }

// GoString copies the C string at an address; 0 gives "".
func GoString(address uintptr) string { return C.GoString((*C.char)(Pointer(address))) }

func invoke(fr frame) uintptr {
	return uintptr(C.hb_invoke(*(*C.struct_hb_call)(unsafe.Pointer(&fr))))
}

func replay(frames []frame, total int) (elapsed time.Duration, failed int, status int32) {
	calls := (*C.struct_hb_call)(unsafe.Pointer(unsafe.SliceData(frames)))
	outcome := C.hb_replay(calls, C.int64_t(len(frames)), C.int64_t(total))
	return time.Duration(outcome.nanoseconds), int(outcome.failed), int32(outcome.status)
}
