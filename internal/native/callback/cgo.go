//go:build cgo && linux && (amd64 || arm64)

package callback

/*
#include <stdint.h>
uintptr_t hb_entry(int slot);
*/
import "C"

func entry(slot int) uintptr { return uintptr(C.hb_entry(C.int(slot))) }

//export hbCallback
func hbCallback(a, b, c, d uintptr, slot int32) {
	(*functions[slot].Load())(a, b, c, d)
}
