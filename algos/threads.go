package algos

import (
	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Threads limits the goroutines that an operation uses at once.
type Threads int

// AllThreads allows GOMAXPROCS goroutines, as any limit below 1 does.
const AllThreads Threads = 0

// parts returns the number of threads to use for n elements. A thread needs grain
// elements to repay its start.
func (t Threads) parts(n, grain int) int {
	if n < 2*grain {
		return 1
	}
	return min(parallel.Threads(int(t)), n/grain)
}

// grainBytes is what a thread must read or write in one pass to repay its start.
// It is a variable so that tests can lower it.
var grainBytes = 1 << 18

// keepToShares reports whether each thread must keep to its own range of a slice, because
// that range lies on the thread's NUMA node. Threads that took blocks in turn would all work
// in one node's memory at a time. It is a variable so that tests can set it.
var keepToShares = parallel.PlacesMemory

// A job is an operation whose threads each take one range of the elements. Jobs
// are structs because a closure would be allocated at each call.
type job[R any] interface {
	// Run works on the elements from lo up to hi.
	Run(lo, hi int) R
	// Merge joins the results of two neighbouring ranges.
	Merge(first, second R) R
}

// noResult is the result of a job that only writes. Such a job embeds it, for its Merge.
type noResult struct{}

func (noResult) Merge(_, _ noResult) noResult { return noResult{} }

// A jobTask runs a job on several threads.
type jobTask[R any, J job[R]] struct {
	job     J
	n       int
	results []R // one for each thread
}

func (s *jobTask[R, J]) Part(i, parts int) {
	// Ranges that start at a multiple of this many elements share no cache line.
	lo, hi := parallel.Range(s.n, kernel.CacheLine, i, parts)
	s.results[i] = s.job.Run(lo, hi)
}

// runJob divides a job on n elements of type T among threads, and returns its result.
func runJob[T, R any, J job[R]](t Threads, n int, j J) R {
	parts := t.parts(n, elementsIn[T](grainBytes))
	if parts == 1 {
		return j.Run(0, n)
	}
	task, tasks := pool.Borrow[jobTask[R, J]]()
	task.job = j
	task.n = n
	task.results = pool.Resize(task.results, parts)
	parallel.Run(parts, task)
	result := task.results[0]
	for _, next := range task.results[1:] {
		result = j.Merge(result, next)
	}

	// A task in the pool must not keep the caller's memory alive.
	clear(task.results)
	*task = jobTask[R, J]{results: task.results}
	tasks.Put(task)
	return result
}
