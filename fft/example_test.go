package fft_test

import (
	"fmt"
	"log"

	"github.com/hpcbench/hpcbench/fft"
)

func ExampleNewPlan() {
	plan, err := fft.NewPlan[complex64](fft.Spec{Shape: []int{256}})
	if err != nil {
		log.Fatal(err)
	}
	x := make([]complex64, 256)
	for j := range x {
		x[j] = complex(float32(j%16), 0)
	}
	plan.Execute(x, x)
	fmt.Printf("%.1f %.1f\n", x[0], x[16])
	// Output: (1920.0+0.0i) (-128.0+643.5i)
}

func ExampleNewRealPlan() {
	spec := fft.Spec{Shape: []int{4}}
	forward, err := fft.NewRealPlan[float64, complex128](spec)
	if err != nil {
		log.Fatal(err)
	}
	inverse, err := fft.NewRealPlan[complex128, float64](spec)
	if err != nil {
		log.Fatal(err)
	}
	signal := []float64{1, 2, 3, 4}
	bins := make([]complex128, 4/2+1)
	forward.Execute(bins, signal)
	fmt.Println(bins[1])
	inverse.Execute(signal, bins)
	fmt.Println(signal) // Nothing is scaled, so this is the signal times its length.
	// Output:
	// (-2+2i)
	// [4 8 12 16]
}
