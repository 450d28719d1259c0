package thrust_test

import (
	"errors"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
)

// TestSortOnOpenMP shows the package's use from start to end. It is a test, not an
// example, because it must skip on a machine without a C++ compiler or Thrust.
func TestSortOnOpenMP(t *testing.T) {
	benchtest.Slow(t)
	benchtest.NeedsNative(t)
	toolchain, err := thrust.OnCPU(thrust.OpenMP)
	if errors.Is(err, native.ErrNotFound) {
		benchtest.Missing(t, err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
	unit, err := toolchain.Load(thrust.Unit{Family: thrust.Sort, Instantiations: []string{"i32"}}, func() func() {
		t.Log("compiling, for this and later runs")
		return func() {}
	})
	if err != nil {
		t.Fatal(err)
	}
	sort, err := unit.Routine("sort", "i32")
	if err != nil {
		t.Fatal(err)
	}

	// Thrust's sort allocates for itself, so any scratch space will do.
	keys := []int32{3, -1, 2}
	scratch := new([16]byte)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&keys[0])
	pinner.Pin(scratch)
	err = sort.Record(thrust.Args{
		N: len(keys), Out: uintptr(unsafe.Pointer(&keys[0])),
		Scratch: uintptr(unsafe.Pointer(scratch)), ScratchSize: len(scratch),
	}).Do()
	if err != nil || !slices.Equal(keys, []int32{-1, 2, 3}) {
		t.Errorf("the keys are %v, and the error is %v", keys, err)
	}
}
