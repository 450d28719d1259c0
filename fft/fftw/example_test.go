package fftw_test

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"runtime"
	"testing"
	"unsafe"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/native"
)

// TestMain leaves the example out on a machine without FFTW, where the tests skip too.
func TestMain(m *testing.M) {
	if _, err := fftw.Open(""); errors.Is(err, native.ErrNotFound) {
		_ = flag.Set("test.skip", "^Example") // The flag exists, and takes any text.
	}
	m.Run()
}

func Example() {
	library, err := fftw.Open("")
	if err != nil {
		log.Fatal(err)
	}
	x := []complex128{1, 2, 3, 4}
	var pinner runtime.Pinner // The plan keeps the array's address.
	pinner.Pin(&x[0])
	defer pinner.Unpin()
	data := unsafe.Pointer(&x[0])
	plan, err := library.Double.Plan(fft.Spec{Shape: []int{len(x)}}, data, data, fftw.Estimate)
	if err != nil {
		fmt.Println(err)
		return
	}
	plan.Execute()
	fmt.Println(x, plan.Close())
	// Output: [(10+0i) (-2+2i) (-2+0i) (-2-2i)] <nil>
}
