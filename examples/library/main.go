// Command library uses the packages algos, blas, fft and mpi without the harness.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/mpi"
)

func main() {
	x := []float64{3, 1, 4, 2}
	algos.Sort(algos.AllThreads, x)
	algos.InclusiveScan(algos.AllThreads, x, x, algos.Sum[float64]{})
	fmt.Println("sorted and summed:", x)

	square := make([]float64, 4)
	if err := blas.Gemm(&blas.Spec{M: 2, N: 2, K: 2, Order: blas.RowMajor}, 1, x, x, 0, square); err != nil {
		log.Fatal(err)
	}
	fmt.Println("squared as a matrix:", square)

	plan, err := fft.NewRealPlan[float64, complex128](fft.Spec{Shape: []int{4}, Real: true})
	if err != nil {
		log.Fatal(err)
	}
	spectrum := make([]complex128, 3)
	plan.Execute(spectrum, x)
	fmt.Println("transformed:", spectrum)

	_, err = mpi.Open("")
	switch {
	case err == nil:
		log.Println("this machine has an MPI; see examples/mpi")
	case !errors.Is(err, mpi.ErrNotFound):
		log.Fatal(err)
	}
}
