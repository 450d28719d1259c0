package samplesort_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/mpi/samplesort"
)

// TestRagged gives ranks parts of unequal lengths, which the suite Sort never does.
func TestRagged(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, []int{2, 5}, func(t *testing.T, world *mpi.Comm) {
		r := rand.New(rand.NewPCG(1, 2))
		sorter := samplesort.New[float32, int](world, 1)
		for range 60 {
			// Every rank draws the whole input, and keeps its part.
			var all []float32
			var lo, hi int
			distinct := 1 << r.IntN(12)
			for rank := range world.Size() {
				start := len(all)
				for range r.IntN(1 << r.IntN(13)) {
					all = append(all, float32(math.Copysign(float64(r.IntN(distinct)), r.Float64()-0.5)))
				}
				if rank == world.Rank() {
					lo, hi = start, len(all)
				}
			}
			order := make([]int, len(all))
			for i := range order {
				order[i] = i
			}
			keys, origins, err := sorter.SortPairs(nil, nil, slices.Clone(all[lo:hi]), slices.Clone(order[lo:hi]))
			slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(all[a], all[b]) })
			if want := partOf(t, world, order, len(keys), err); !slices.Equal(origins, want) {
				t.Fatalf("pairs came from %v, want %v", origins, want)
			}
			keys, err = sorter.Sort(keys, slices.Clone(all[lo:hi]))
			algos.Sort(1, all)
			if want := partOf(t, world, all, len(keys), err); fmt.Sprint(keys) != fmt.Sprint(want) { // which tells −0 from +0
				t.Fatalf("keys are %v, want %v", keys, want)
			}
		}
	})
}

// partOf returns the part of all that this rank must hold if it has n elements.
func partOf[T any](t *testing.T, world *mpi.Comm, all []T, n int, err error) []T {
	t.Helper()
	ends := []int{n}
	err = cmp.Or(err, world.Scan(mpi.InPlace, mpi.Slice(ends), mpi.Sum))
	if err != nil {
		t.Fatal(err)
	}
	if room := samplesort.Room(len(all), world.Size()); n > room || world.Rank() == world.Size()-1 && ends[0] != len(all) {
		t.Fatalf("the rank has %d keys, up to number %d of %d, and room for %d", n, ends[0], len(all), room)
	}
	return all[ends[0]-n : ends[0]]
}
