//go:build !(cgo && linux && (amd64 || arm64))

package native

import (
	"fmt"
	"time"
	"unsafe"
)

// Supported reports whether this build can load libraries.
const Supported = false

// No library opens in this build, so there is no symbol to use.
const unreachable = "native: this build loads no libraries"

func notFound(name string) error {
	return fmt.Errorf("%s %w: only a Linux build with cgo loads libraries", name, ErrNotFound)
}

func open(name string, _ Scope) (*Library, error) { return nil, notFound(name) }

func lookup(uintptr, string) Symbol { return 0 }

// Path returns the file that the library was loaded from.
func (*Library) Path() string { panic(unreachable) }

// File returns the library file that holds the symbol.
func (Symbol) File() string { panic(unreachable) }

// Pointer turns an address that C gave, outside the Go heap, into a pointer.
func Pointer(uintptr) unsafe.Pointer { panic(unreachable) }

// GoString copies the C string at an address; 0 gives "".
func GoString(uintptr) string { panic(unreachable) }

func invoke(frame) uintptr { panic(unreachable) }

func replay([]frame, int) (time.Duration, int, int32) { panic(unreachable) }
