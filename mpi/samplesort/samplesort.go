// Package samplesort sorts keys that are spread over the ranks of a communicator.
//
//	sorter := samplesort.New[float64, int](world, algos.AllThreads)
//	defer sorter.Close()
//	sorted, err := sorter.Sort(nil, keys)
//
// The ranks partition their keys first, exchange them, and sort only once, at the end.
// They find the splitters by histogram refinement: each round takes a sample of bounded
// size from the ranges of keys that still hold a splitter, partitions those ranges by
// pivots from the sample, and adds up the sizes of the pieces. A range of equal keys is
// divided by position, so duplicates spread as evenly as distinct keys.
//
// Up to 256 ranks exchange their keys in one step. More ranks form at most 256 groups,
// and each group then sorts its own keys in the same way. So a rank's memory does not
// grow with the number of ranks, and on evenly spread keys its messages grow with the
// logarithm of that number. A rank may hold more than 2³¹ keys.
package samplesort

import (
	"errors"
	"fmt"
	"math"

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
	comm    *mpi.Comm
	threads algos.Threads
	limits  limits
	levels  []*level // made by the first sort
	search  search[K, V]
	spare   list[K, V] // holds the keys between two levels
}

// limits decide how keys are exchanged. Tests lower them.
type limits struct {
	groups int // the most groups into which one level divides its ranks
	count  int // the most elements that MPI is asked to count or to skip in one call
}

// New returns a sorter whose local work uses that many threads on each rank.
func New[K, V algos.Key](comm *mpi.Comm, threads algos.Threads) *Sorter[K, V] {
	return &Sorter[K, V]{comm: comm, threads: threads, limits: limits{groups: 256, count: math.MaxInt32}}
}

// Close frees the communicators that the sorter has made. It makes some only for more
// than 256 ranks, or for a rank with 2³¹ keys or more. Every rank calls Close.
func (s *Sorter[K, V]) Close() error {
	var err error
	for _, l := range s.levels {
		err = errors.Join(err, l.close())
	}
	s.levels = nil
	return err
}

// Room returns the most keys that a rank gets when n are sorted: an even share, rounded
// up, and a thirty-second of that.
func Room(n, ranks int) int {
	all := shares{keys: n, ranks: ranks}
	return min(n, all.start(1)+2*all.tolerance())
}

// Sort returns this rank's part of the keys of all ranks, in the order of
// [algos.Sort]. It reorders keys. The result is in dst, which must not overlap
// keys, or in a new slice if dst lacks the capacity.
func (s *Sorter[K, V]) Sort(dst, keys []K) ([]K, error) {
	sorted, err := s.sort(list[K, V]{keys: dst}, list[K, V]{keys: keys})
	return sorted.keys, err
}

// SortPairs is [Sorter.Sort] in the order of [algos.SortPairs], and moves each
// value with its key. Pairs with equal keys stay in the order of their ranks, and
// of their indices there.
//
// If values is not as long as keys, SortPairs returns an error and takes no part in
// the sort, so the other ranks wait for this one.
func (s *Sorter[K, V]) SortPairs(dstKeys []K, dstValues []V, keys []K, values []V) ([]K, []V, error) {
	if len(values) != len(keys) {
		return nil, nil, fmt.Errorf("samplesort: values has %d elements, need %d", len(values), len(keys))
	}
	dst := list[K, V]{keys: dstKeys, values: dstValues, paired: true}
	sorted, err := s.sort(dst, list[K, V]{keys: keys, values: values, paired: true})
	return sorted.keys, sorted.values, err
}

func (s *Sorter[K, V]) sort(dst, src list[K, V]) (list[K, V], error) {
	if s.comm.Size() == 0 {
		return list[K, V]{}, errors.New("samplesort: the communicator is nil")
	}
	if s.comm.Size() == 1 {
		dst.resize(len(src.keys))
		algos.Copy(s.threads, dst.keys, src.keys)
		algos.Copy(s.threads, dst.values, src.values)
	} else if err := s.distribute(&dst, src); err != nil {
		return list[K, V]{}, err
	}
	dst.sort(s.threads)
	return dst, nil
}

// distribute gives dst the keys that belong to this rank, not yet in order.
func (s *Sorter[K, V]) distribute(dst *list[K, V], src list[K, V]) error {
	if s.levels == nil {
		levels, err := newLevels(s.comm, s.limits.groups)
		if err != nil {
			return err
		}
		s.levels = levels
	}
	all, countsFit, err := s.count(len(src.keys))
	if err != nil {
		return err
	}
	s.spare.paired = src.paired
	start, end := 0, all.keys // the places, in the sorted whole, of the keys of this rank's group
	for i, l := range s.levels {
		cuts, err := s.search.findCuts(l, s.threads, src, all, start, end)
		if err != nil {
			return err
		}
		// The keys alternate between two lists, so that the last level fills dst.
		into := dst
		if (len(s.levels)-i)%2 == 0 {
			into = &s.spare
		}
		if l.isLast() && countsFit {
			err = exchangeCollectively(l, into, src, cuts)
		} else {
			err = exchangeByMessages(l, into, src, cuts, s.limits.count)
		}
		if err != nil {
			return err
		}
		src = *into
		start, end = cuts[l.myGroup].global, cuts[l.myGroup+1].global
	}
	return nil
}

// count adds up the keys of all ranks. It also reports whether MPI can count, in
// a C int, the keys that each rank has now and those that each will get.
func (s *Sorter[K, V]) count(mine int) (all shares, countsFit bool, err error) {
	const keys, overfullRanks = 0, 1
	sums := []int{keys: mine, overfullRanks: 0}
	if mine > s.limits.count {
		sums[overfullRanks] = 1
	}
	if err := s.comm.Allreduce(mpi.InPlace, mpi.Slice(sums), mpi.Sum); err != nil {
		return all, false, err
	}
	all = shares{keys: sums[keys], ranks: s.comm.Size()}
	return all, sums[overfullRanks] == 0 && Room(all.keys, all.ranks) <= s.limits.count, nil
}
