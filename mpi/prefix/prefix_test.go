package prefix_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/mpi/prefix"
)

// TestRagged gives ranks parts of unequal lengths, with empty ones anywhere, which
// the suites never do. The operator does not commute.
func TestRagged(t *testing.T) {
	benchtest.Slow(t)
	type element = algos.AffineMap[uint32]
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, []int{2, 5}, func(t *testing.T, world *mpi.Comm) {
		r := rand.New(rand.NewPCG(1, 2))
		op := algos.Affine[uint32]{}
		first := element{A: 3, B: 5}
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
					all = append(all, element{A: r.Uint32() | 1, B: r.Uint32()})
					heads = append(heads, uint8(r.IntN(6)/5*7))
				}
				if rank == world.Rank() {
					lo, hi = start, len(all)
				}
			}
			want := make([]element, len(all))
			got := make([]element, hi-lo)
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
		const want = "prefix: dst has 3 elements, need 5"
		if err := scanner.InclusiveScan(make([]element, 3), make([]element, 5)); err == nil || err.Error() != want {
			t.Errorf("the error is %v, want %s", err, want)
		}
		if err := scanner.Close(); err != nil {
			t.Fatal(err)
		}
	})
}

func TestNilCommunicator(t *testing.T) {
	if _, err := prefix.New[int](nil, 1, algos.Sum[int]{}); err == nil {
		t.Error("a nil communicator has a scanner")
	}
}

// Rank 0 holds more elements than a C int counts, and rank 1 continues from all of them.
func TestPartPast2To31(t *testing.T) {
	benchtest.Long(t)
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4}, []int{2}, func(t *testing.T, world *mpi.Comm) {
		lengths := []int{1<<31 + 5, 3}
		part := make([]uint8, lengths[world.Rank()])
		algos.Fill(1, part, 1)
		scanner, err := prefix.New[uint8](world, 1, algos.Sum[uint8]{})
		if err != nil {
			t.Fatal(err)
		}
		err = errors.Join(scanner.InclusiveScan(part, part), scanner.Close())
		want := []uint8{5, 8}[world.Rank()] // the sums modulo 256
		if got := part[len(part)-1]; err != nil || got != want {
			t.Errorf("the last prefix is %d, want %d, and the error is %v", got, want, err)
		}
	})
}
