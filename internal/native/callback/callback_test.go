//go:build cgo && linux && (amd64 || arm64)

package callback

import (
	"testing"

	"github.com/hpcbench/hpcbench/native"
)

func TestEachCallbackReachesItsOwnFunction(t *testing.T) {
	var got [5]uintptr
	all := make([]*Callback, Limit)
	for i := range all {
		c, err := New(func(a, b, c, d uintptr) { got = [...]uintptr{a, b, c, d, uintptr(i)} })
		if err != nil {
			t.Fatal(err)
		}
		all[i] = c
	}
	if _, err := New(nil); err == nil {
		t.Error("there is no limit")
	}
	for i, c := range all {
		c.Symbol().Call(native.Int(1), native.Int(2), native.Int(3), native.Int(4))
		if got != [...]uintptr{1, 2, 3, 4, uintptr(i)} {
			t.Fatalf("callback %d got %v", i, got)
		}
		c.Free()
	}
	reused, err := New(nil)
	if err != nil {
		t.Fatal(err)
	}
	reused.Free()
}
