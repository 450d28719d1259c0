package mpi_test

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/mpi"
)

// A program can tell an absent library from a broken one. For a whole program on
// several ranks, see examples/mpi.
func ExampleOpen() {
	_, err := mpi.Open("/no/such/libmpi.so")
	fmt.Println(errors.Is(err, mpi.ErrNotFound))
	// Output: true
}

func ExampleTypeOf() {
	fmt.Println(mpi.TypeOf[float64](), mpi.TypeOf[int]())
	// Output: MPI_DOUBLE MPI_INT64_T
}
