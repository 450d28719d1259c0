// Package samplesort sorts keys that are spread over the ranks of a communicator.
//
// Each rank sorts its keys, and all share evenly spaced samples of them. From the
// samples every rank picks the same P−1 splitters, sends each rank the keys
// between two of them, and sorts what arrives. A splitter is a key with its rank
// and its index, so equal keys divide as evenly as distinct ones.
//
//	sorted, err := samplesort.New[float64, int](world, algos.AllThreads).Sort(nil, keys)
package samplesort

import (
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/mpi"
)

// A Sorter sorts keys of type K, alone or with values of type V. It keeps its
// scratch space from one call to the next, and serves one call at a time.
//
// Every rank of the communicator makes the same calls. Ranks may give any
// numbers of keys, none included. Each gets a sorted part of at most [Room] keys,
// and the parts follow each other in the order of ranks.
type Sorter[K, V algos.Key] struct {
	threads algos.Threads
	splitter
}

// New returns a sorter whose local work uses that many threads on each rank.
func New[K, V algos.Key](comm *mpi.Comm, threads algos.Threads) *Sorter[K, V] {
	return &Sorter[K, V]{threads, newSplitter(comm)}
}

// Room returns the most keys that a rank gets when n are sorted: an even share,
// and a sixty-fourth of n or half a share, whichever is less.
func Room(n, ranks int) int { return min(n, n/ranks+n/samplesOfEach(ranks)+2) }

// Sort returns this rank's part of the keys of all ranks, in the order of
// [algos.Sort]. It reorders keys. The result is in dst, which must not overlap
// keys, or in a new slice if dst lacks the capacity.
func (s *Sorter[K, V]) Sort(dst, keys []K) ([]K, error) {
	algos.Sort(s.threads, keys)
	if err := s.split(len(keys), func(i int) uint64 { return ordinal(keys[i]) }); err != nil {
		return nil, err
	}
	dst, err := exchange(&s.splitter, dst, keys)
	if err == nil && s.mixed() {
		algos.Sort(s.threads, dst)
	}
	return dst, err
}

// SortPairs is [Sorter.Sort] in the order of [algos.SortPairs], and moves each
// value with its key. Pairs with equal keys stay in the order of their ranks, and
// of their indices there. It is an error if values is not as long as keys.
func (s *Sorter[K, V]) SortPairs(dstKeys []K, dstValues []V, keys []K, values []V) ([]K, []V, error) {
	if len(values) != len(keys) {
		return nil, nil, fmt.Errorf("samplesort: values has %d elements, need %d", len(values), len(keys))
	}
	algos.SortPairs(s.threads, keys, values)
	err := s.split(len(keys), func(i int) uint64 {
		if keys[i] == 0 {
			return ordinal(K(0)) // −0 too
		}
		return ordinal(keys[i])
	})
	if err == nil {
		dstKeys, err = exchange(&s.splitter, dstKeys, keys)
	}
	if err == nil {
		dstValues, err = exchange(&s.splitter, dstValues, values)
	}
	if err != nil {
		return nil, nil, err
	}
	if s.mixed() {
		algos.SortPairs(s.threads, dstKeys, dstValues)
	}
	return dstKeys, dstValues, nil
}

// exchange sends each rank its part of src, and returns the parts that arrive.
func exchange[T algos.Key](s *splitter, dst, src []T) ([]T, error) {
	n := sum(s.incoming)
	dst = slices.Grow(dst[:0], n)[:n]
	return dst, s.comm.Alltoallv(mpi.Slice(src), mpi.Parts{Counts: s.outgoing}, mpi.Slice(dst), mpi.Parts{Counts: s.incoming})
}

// mixed reports whether keys have come from several ranks.
func (s *splitter) mixed() bool { return slices.Max(s.incoming) < sum(s.incoming) }

func sum(counts []int) (n int) {
	for _, count := range counts {
		n += count
	}
	return n
}

// fits refuses, on every rank alike, what would overflow the counts of MPI.
func fits(lengths []int) error {
	if most := max(slices.Max(lengths), Room(sum(lengths), len(lengths))); most > math.MaxInt32 {
		return fmt.Errorf("samplesort: a rank may hold %d keys, and the limit is 2^31-1; use more ranks", most)
	}
	return nil
}
