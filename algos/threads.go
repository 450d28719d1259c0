package algos

import (
	"fmt"
	"sync"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Threads limits the goroutines that an operation uses at once.
type Threads int

// AllThreads allows GOMAXPROCS goroutines, as any limit below 1 does.
const AllThreads Threads = 0

// parts returns the number of threads for n elements, of which one thread needs
// grain to repay its start.
func (t Threads) parts(n, grain int) int {
	if n < 2*grain {
		return 1
	}
	return min(parallel.Threads(int(t)), n/grain)
}

// grainBytes is what a thread must read or write in one pass to repay its start.
var grainBytes = 1 << 18

// elements returns how many T's fit some bytes, and at least one.
func elements[T any](bytes int) int { return max(bytes/max(cast.Size[T](), 1), 1) }

// borrow returns a T from its pool, to which the caller returns it.
func borrow[T any]() (*T, *sync.Pool) { return pool.Borrow[T]() }

// A job works on a range of elements, and merges the results of two neighbouring
// ranges. Jobs are structs because a closure would be allocated at each call.
type job[R any] interface {
	Run(lo, hi int) R
	Merge(first, second R) R
}

// none is the result of a job that has none.
type none struct{}

func (none) Merge(_, _ none) none { return none{} }

type spreadTask[R any, J job[R]] struct {
	job     J
	n       int
	results []R
}

func (s *spreadTask[R, J]) Part(i, parts int) {
	// Parts that start at such a multiple share no cache line.
	s.results[i] = s.job.Run(parallel.Range(s.n, kernel.CacheLine, i, parts))
}

// spread divides a job on n elements of type T among threads.
func spread[T, R any, J job[R]](t Threads, n int, j J) R {
	parts := t.parts(n, elements[T](grainBytes))
	if parts == 1 {
		return j.Run(0, n)
	}
	s, home := borrow[spreadTask[R, J]]()
	s.job, s.n, s.results = j, n, pool.Resize(s.results, parts)
	parallel.Run(parts, s)
	result := s.results[0]
	for _, r := range s.results[1:] {
		result = j.Merge(result, r)
	}
	clear(s.results)
	*s = spreadTask[R, J]{results: s.results}
	home.Put(s)
	return result
}

func sameLength(a, b int) {
	if a != b {
		panic(fmt.Sprintf("algos: slices of unequal length, %d and %d", a, b))
	}
}
