package prefix_test

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/mpi/prefix"
)

// TestRagged gives ranks parts of unequal lengths, with empty ones anywhere, which
// the suites never do. The operator does not commute.
func TestRagged(t *testing.T) {
	type element = algos.AffineMap[uint32]
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, []int{2, 5}, func(t *testing.T, world *mpi.Comm) {
		r, op, first := rand.New(rand.NewPCG(1, 2)), algos.Affine[uint32]{}, element{A: 3, B: 5}
		scanner, err := prefix.New[element](world, 1, op)
		if err != nil {
			t.Fatal(err)
		}
		for range 60 {
			var all []element
			var heads []uint8
			var lo, hi int
			for rank := range world.Size() {
				start := len(all)
				for range r.IntN(5) {
					all, heads = append(all, element{A: r.Uint32() | 1, B: r.Uint32()}), append(heads, uint8(r.IntN(6)/5*7))
				}
				if rank == world.Rank() {
					lo, hi = start, len(all)
				}
			}
			want, got := make([]element, len(all)), make([]element, hi-lo)
			compare := func(kind string, err error) {
				if err != nil || !slices.Equal(got, want[lo:hi]) {
					t.Fatalf("%s scan = %v, %v, want %v", kind, got, err, want[lo:hi])
				}
			}
			algos.InclusiveScan(1, want, all, op)
			compare("inclusive", scanner.InclusiveScan(got, all[lo:hi]))
			algos.ExclusiveScan(1, want, all, first, op)
			compare("exclusive", scanner.ExclusiveScan(got, all[lo:hi], first))
			algos.SegmentedScan(1, want, all, heads, op)
			copy(got, all[lo:])
			compare("segmented", scanner.SegmentedScan(got, got, heads[lo:hi]))
			if fold, err := scanner.Fold(all[lo:hi]); err != nil || fold != algos.Fold(1, all, op) {
				t.Fatalf("fold = %v, %v, want %v", fold, err, algos.Fold(1, all, op))
			}
		}
		if err := scanner.Close(); err != nil {
			t.Fatal(err)
		}
	})
}

func Example() {
	library, err := mpi.Open("")
	if err != nil {
		log.Fatal(err)
	}
	world, err := library.InitThread(mpi.Funneled)
	if err != nil {
		log.Fatal(err)
	}
	scanner, err := prefix.New[int](world, algos.AllThreads, algos.Sum[int]{})
	if err != nil {
		log.Fatal(err)
	}
	offsets := []int{3, 1, 4} // the lengths of this rank's records, and then their places in a file
	err = scanner.ExclusiveScan(offsets, offsets, 0)
	fmt.Println(world.Rank(), offsets, errors.Join(err, scanner.Close(), library.Finalize()))
}
