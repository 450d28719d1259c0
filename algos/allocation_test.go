//go:build !race

// Under the race detector a sync.Pool drops items at random.

package algos_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/testkit/inputs"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

func TestRepeatedCallsAllocateNothing(t *testing.T) {
	defer algos.LowerThresholds(1<<12, 1<<16)()
	isatest.Each(t, func(t *testing.T) {
		for _, n := range []int{1000, 1 << 16} {
			t.Run(fmt.Sprint(n), allocatesNothing[float64](n))
		}
	})
}

// AllocsPerRun holds a test to one processor, which hides what a pool does on several.
func TestSortPairsReusesItsMemoryOnAnyProcessor(t *testing.T) {
	const n, processors = 1 << 14, 4
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(processors))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	runtime.GC() // pools start afresh, for this number of processors
	keys, values := make([]int64, n), make([]int64, n)
	algos.SortPairs(1, keys, values)
	var before, after runtime.MemStats
	var turn atomic.Int32
	var callers sync.WaitGroup
	runtime.ReadMemStats(&before)
	for i := range int32(processors) {
		callers.Go(func() {
			for now := turn.Load(); now < processors; now = turn.Load() { // Spinning keeps each caller on its own processor.
				if now == i {
					algos.SortPairs(1, keys, values)
					turn.Add(1)
				}
			}
		})
	}
	callers.Wait()
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes >= 24*n {
		t.Errorf("%d more sorts of %d pairs allocated %d bytes", processors, n, bytes)
	}
}

// allocatesNothing is generic because generic code is where closures over a
// dictionary would be made.
func allocatesNothing[T algos.Key](n int) func(*testing.T) {
	const threads = 2
	r := rand.New(rand.NewPCG(1, 1))
	dst := make([]T, n)
	src := make([]T, n)
	heads := make([]uint8, n)
	index := r.Perm(n)
	inputs.Uniform(r, src)
	own := algos.NewOperator(0, func(a, b T) T { return a + b })
	blocks := blockOperator(0, func(a, b T) T { return a + b })
	erase := func(s []T) { clear(s) }
	generate := func(s []T, _ int) { clear(s) }
	transform := func(dst, src []T) { copy(dst, src) }
	calls := map[string]func(){
		"Sort": func() {
			copy(dst, src)
			algos.Sort(threads, dst)
		},
		"SortPairs": func() {
			copy(dst, src)
			algos.SortPairs(threads, dst, index)
		},
		"Fold":               func() { algos.Fold(threads, src, algos.Min[T]{}) },
		"Fold by a function": func() { algos.Fold(threads, src, own) },
		"Scan by blocks":     func() { algos.SegmentedScan(threads, dst, src, heads, blocks) },
		"Partition":          func() { algos.Partition(threads, dst, 0) },
		"PartitionPairs":     func() { algos.PartitionPairs(threads, dst, index, 0) },
		"InclusiveScan":      func() { algos.InclusiveScan(threads, dst, src, algos.Sum[T]{}) },
		"ExclusiveScan":      func() { algos.ExclusiveScan(threads, dst, src, 1, own) },
		"SegmentedScan":      func() { algos.SegmentedScan(threads, dst, src, heads, algos.Max[T]{}) },
		"Copy":               func() { algos.Copy(threads, dst, src) },
		"ReverseCopy":        func() { algos.ReverseCopy(threads, dst, src) },
		"Fill":               func() { algos.Fill(threads, dst, 1) },
		"Sequence":           func() { algos.Sequence(threads, dst, 1, 2) },
		"FoldSequence":       func() { algos.FoldSequence(threads, n, 1, 2, algos.Sum[T]{}) },
		"AdjacentDifference": func() { algos.AdjacentDifference(threads, dst, src) },
		"InnerProduct":       func() { algos.InnerProduct(threads, dst, src) },
		"ForEach":            func() { algos.ForEach(threads, dst, erase) },
		"Generate":           func() { algos.Generate(threads, dst, generate) },
		"Transform":          func() { algos.Transform(threads, dst, src, transform) },
		"Gather":             func() { algos.Gather(threads, dst, src, index) },
		"Scatter":            func() { algos.Scatter(threads, dst, src, index) },
		"Unique":             func() { algos.Unique(threads, dst, src) },
		"Find":               func() { algos.Find(threads, src, 2) },
		"MinElement":         func() { algos.MinElement(threads, src) },
	}
	return func(t *testing.T) {
		for name, call := range calls {
			if allocations := testing.AllocsPerRun(5, call); allocations > 0 {
				t.Errorf("%s allocates %v times a call", name, allocations)
			}
		}
	}
}
