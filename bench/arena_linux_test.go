package bench

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

func TestNewPagesGetNewAddresses(t *testing.T) {
	var arena Arena
	seen := map[uintptr]bool{}
	for range 20 {
		env := envOf(t, &arena, 1, "go", map[string]string{"align": "fence"})
		address := uintptr(unsafe.Pointer(&Alloc[byte](env, "s", 40_000)[0]))
		if seen[address] {
			t.Fatalf("the address %#x came back", address)
		}
		seen[address] = true
		if err := errors.Join(env.Close(), arena.Release()); err != nil {
			t.Fatal(err)
		}
	}
}

// resident reports whether all pages that lie wholly in some memory have been touched.
func resident(t *testing.T, memory []byte) bool {
	t.Helper()
	page := os.Getpagesize()
	start := int(uintptr(unsafe.Pointer(&memory[0])))
	memory = memory[roundUp(start, page)-start:]
	pages := make([]byte, len(memory)/page)
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&memory[0])), uintptr(len(pages)*page), uintptr(unsafe.Pointer(&pages[0])))
	if errno != 0 {
		t.Fatal(errno)
	}
	return !slices.ContainsFunc(pages, func(state byte) bool { return state&1 == 0 })
}

func TestATimedBufferOnSeveralNodesGetsNewPagesThatAreTouched(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer parallel.Pin(nil, false)
	for _, c := range []struct{ numa, timed, placed bool }{{true, true, true}, {true, false, false}, {false, true, false}} {
		parallel.Pin([]int{0, 1}, c.numa)
		var arena Arena
		var addresses []*byte
		for range 3 { // The arena keeps its pages from the second case on.
			env := envOf(t, &arena, 1, "go", map[string]string{})
			env.Timed = c.timed
			env.Threads = 3
			s := Alloc[byte](env, "s", 9<<20)
			addresses = append(addresses, &s[0])
			if c.placed && !resident(t, s) {
				t.Error("a page has not been touched")
			}
			if err := env.Close(); err != nil {
				t.Fatal(err)
			}
		}
		if recycled := addresses[1] == addresses[2]; recycled == c.placed {
			t.Errorf("%+v: the pages were recycled: %t", c, recycled)
		}
		if err := arena.Release(); err != nil {
			t.Fatal(err)
		}
	}
}
