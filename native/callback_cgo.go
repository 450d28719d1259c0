//go:build cgo && linux && (amd64 || arm64)

package native

/*
#include <stdint.h>
uintptr_t hb_entry(int slot);
*/
import "C"

func entry(slot int) Symbol { return Symbol(C.hb_entry(C.int(slot))) }

//export hbCallback
func hbCallback(a, b, c, d uintptr, slot int32) {
	(*callbacks.functions[slot].Load())(a, b, c, d)
}
