package bench

import (
	"errors"
	"testing"
	"unsafe"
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
