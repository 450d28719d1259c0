package samplesort_test

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/mpi/samplesort"
)

type sorter = samplesort.Sorter[float32, int]

// TestRagged gives ranks parts of unequal lengths, which the suite Sort never does. With
// lowered limits, these few ranks take the paths of a huge job, and of counts past 2³¹.
func TestRagged(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH5}, []int{2, 7}, func(t *testing.T, world *mpi.Comm) {
		r := rand.New(rand.NewPCG(1, 2))
		for _, limits := range []struct{ groups, count int }{{256, math.MaxInt32}, {256, 100}, {3, math.MaxInt32}, {2, 100}} {
			s := samplesort.New[float32, int](world, 1)
			s.SetLimits(limits.groups, limits.count)
			for range 12 {
				checkRagged(t, world, s, r)
			}
			if err := s.Close(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// drawRagged returns the keys of all ranks, and the range that this rank holds.
func drawRagged(world *mpi.Comm, r *rand.Rand) (all []float32, lo, hi int) {
	distinct := 1 << r.IntN(14)
	longest := 1 << r.IntN(14)
	for rank := range world.Size() {
		start := len(all)
		for range r.IntN(1 + longest>>r.IntN(4)) {
			all = append(all, float32(math.Copysign(float64(r.IntN(distinct)), r.Float64()-0.5)))
		}
		if rank == world.Rank() {
			lo, hi = start, len(all)
		}
	}
	return all, lo, hi
}

func checkRagged(t *testing.T, world *mpi.Comm, s *sorter, r *rand.Rand) {
	all, lo, hi := drawRagged(world, r)
	order := make([]int, len(all))
	algos.Sequence(1, order, 0, 1)
	keys, origins, err := s.SortPairs(nil, nil, slices.Clone(all[lo:hi]), slices.Clone(order[lo:hi]))
	if err != nil {
		t.Fatal(err)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(all[a], all[b]) })
	if want := partOf(t, world, order, len(keys)); !slices.Equal(origins, want) {
		t.Fatalf("pairs came from %v, want %v", origins, want)
	}

	keys, err = s.Sort(keys, slices.Clone(all[lo:hi]))
	if err != nil {
		t.Fatal(err)
	}
	algos.Sort(1, all)
	// The bits tell −0 from +0.
	if want := partOf(t, world, all, len(keys)); !slices.Equal(cast.Bytes(keys), cast.Bytes(want)) {
		t.Fatalf("keys are %v, want %v", keys, want)
	}
}

// partOf returns the part of all that this rank must hold if it has n elements.
func partOf[T any](t *testing.T, world *mpi.Comm, all []T, n int) []T {
	t.Helper()
	ends := []int{n}
	if err := world.Scan(mpi.InPlace, mpi.Slice(ends), mpi.Sum); err != nil {
		t.Fatal(err)
	}
	end := ends[0]
	if room := samplesort.Room(len(all), world.Size()); n > room {
		t.Fatalf("the rank has %d of %d keys, and room for %d", n, len(all), room)
	}
	if world.Rank() == world.Size()-1 && end != len(all) {
		t.Fatalf("the ranks have %d keys, want %d", end, len(all))
	}
	return all[end-n : end]
}

// Heavy duplicates and keys of every magnitude must cost neither balance nor many rounds.
func TestRoundsAreFew(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4}, []int{5}, func(t *testing.T, world *mpi.Comm) {
		const share, mostRounds = 20000, 12
		r := rand.New(rand.NewPCG(uint64(world.Rank()), 3))
		s := samplesort.New[uint64, int](world, 1)
		for _, input := range []struct {
			name string
			key  func(i int) uint64
		}{
			{"uniform", func(int) uint64 { return r.Uint64() }},
			{"equal", func(int) uint64 { return 7 }},
			{"mostly one value", func(int) uint64 { return 1<<40 + uint64(r.IntN(100)/99)*r.Uint64() }},
			{"every magnitude", func(int) uint64 { return r.Uint64() >> r.IntN(64) }},
			{"periodic", func(i int) uint64 { return uint64(i % 256) }},
		} {
			keys := make([]uint64, share)
			for i := range keys {
				keys[i] = input.key(i)
			}
			sorted, err := s.Sort(nil, keys)
			if err != nil || len(sorted) > share+share/32 || s.Rounds() > mostRounds {
				t.Fatalf("%s: the rank has %d keys after %d rounds, and the error is %v", input.name, len(sorted), s.Rounds(), err)
			}
		}
	})
}

func TestBadArguments(t *testing.T) {
	s := samplesort.New[float32, int](nil, 1)
	_, nilError := s.Sort(nil, nil)
	_, _, lengthError := s.SortPairs(nil, nil, make([]float32, 5), make([]int, 3))
	for want, err := range map[string]error{
		"samplesort: the communicator is nil":       nilError,
		"samplesort: values has 3 elements, need 5": lengthError,
	} {
		if err == nil || err.Error() != want {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

// Rank 0 starts with more keys than a C int counts.
func TestRankPast2To31(t *testing.T) {
	if mpitest.RunIfRank(t, sortPast2To31) {
		return
	}
	benchtest.Long(t)
	if available, _ := machine.Memory(); available < 19<<30 {
		t.Skip("the test needs 19 GiB of memory")
	}
	mpitest.OpenMPI4.Job(t, 2, mpitest.OpenMPI4.Path(t))
}

func sortPast2To31(t *testing.T, world *mpi.Comm) {
	// The keys descend in runs of 2¹⁶ equal ones, which are quick to sort.
	const n, runBits = 1<<31 + 1<<16, 16
	var keys []uint32
	if world.Rank() == 0 {
		keys = make([]uint32, n)
	}
	for i := range keys {
		keys[i] = uint32((n - 1 - i) >> runBits)
	}
	s := samplesort.New[uint32, int](world, 1)
	sorted, err := s.Sort(nil, keys)
	if err := errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	total := []int{len(sorted)}
	if err := world.Allreduce(mpi.InPlace, mpi.Slice(total), mpi.Sum); err != nil || total[0] != n {
		t.Fatalf("the ranks have %d keys, want %d, and the error is %v", total[0], n, err)
	}
	start := world.Rank() * (n - len(sorted))
	for i, key := range sorted {
		if want := uint32((start + i) >> runBits); key != want {
			t.Fatalf("key %d is %d, want %d", start+i, key, want)
		}
	}
}
