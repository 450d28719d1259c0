package slabfft_test

import (
	"errors"
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/mpi/slabfft"
	"github.com/hpcbench/hpcbench/reference"
)

// TestEveryElement compares each rank's slab with the reference, where the suite
// FFT has only probes. Some shapes leave ranks without rows or without columns.
func TestEveryElement(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, []int{2, 5}, func(t *testing.T, world *mpi.Comm) {
		r := rand.New(rand.NewPCG(1, 2))
		for i, shape := range [][]int{{1, 1}, {1, 9}, {9, 1}, {3, 4}, {17, 12}, {2, 2, 2}, {7, 5, 3}, {11, 1, 16}} {
			inverse := i%2 == 1
			row := shape[1]
			if len(shape) == 3 {
				row *= shape[2]
			}
			all := make([]complex128, shape[0]*row)
			for j := range all {
				all[j] = complex(r.Float64(), r.Float64())
			}
			lo, hi := slabfft.Slab(shape[0], world.Rank(), world.Size())
			slab := slices.Clone(all[lo*row : hi*row])
			plan, err := slabfft.NewPlan[complex128](world, shape, inverse, 1)
			if err == nil {
				err = errors.Join(plan.Execute(slab, slab), plan.Close())
			}
			reference.FFT(all, shape, inverse)
			near := func(a, b complex128) bool { return cmplx.Abs(a-b) < 1e-12 }
			if want := all[lo*row : hi*row]; err != nil || !slices.EqualFunc(slab, want, near) {
				t.Fatalf("shape %v: got %v, %v, want %v", shape, slab, err, want)
			}
		}
		for reason, shape := range map[string][]int{"2 or 3 dimensions": {8}, "at least 1": {4, 0}, "the limit": {2, 1 << 16, 1 << 16}} {
			if _, err := slabfft.NewPlan[complex64](world, shape, false, 1); err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("shape %v: got the error %v, want one that says %q", shape, err, reason)
			}
		}
	})
}

func ExampleSlab() {
	for rank := range 3 {
		fmt.Println(slabfft.Slab(64, rank, 3))
	}
	// Output:
	// 0 22
	// 22 43
	// 43 64
}
