package figures

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// A match is an operation of ours, and what a Go programmer would write for it.
type match struct {
	name, against string
	ours, plain   sidebyside.Contender
}

// portableTable times the kernels in plain Go, on one thread.
func portableTable(t *table.Table) {
	const n = 100_000 // A branch predictor would learn a shorter input.
	t.Hold(isa.Portable)
	t.Header("operation", "against", "u32", "f64")
	var all speedUps
	cell := func(m match) string {
		times := sidebyside.Measure(budget, m.ours, m.plain)
		return all.add(times[0], times[1])
	}
	wide := matches[float64](t, n)
	for i, m := range matches[uint32](t, n) {
		t.Row(m.name, m.against, cell(m), cell(wide[i]))
	}
	all.note(t)
}

// kept holds results, so that the compiler does not drop the loops that make them.
var kept float64

func matches[T algos.Key](t *table.Table, n int) []match {
	r := rand.New(rand.NewPCG(1, 1))
	dst, src, runs := make([]T, n), uniform[T](n), uniform[T](n)
	heads := make([]uint8, n)
	index := r.Perm(n)
	for i := 1; i < n; i++ {
		if r.IntN(100) == 0 {
			heads[i] = 1
		}
		if r.IntN(2) == 0 {
			runs[i] = runs[i-1]
		}
	}
	absent := T(2)
	for slices.Contains(src, absent) {
		absent++
	}
	sum := algos.Sum[T]{}
	keys := newWorkload[T](t, n, "uniform")
	of := func(name, against string, ours, plain func()) match {
		return match{name, against, sidebyside.Func(ours), sidebyside.Func(plain)}
	}
	partitions := func(partition func(keys []T)) sidebyside.Contender {
		return sidebyside.Func(func() {
			copy(dst, src)
			partition(dst)
		})
	}
	const loop = "a loop"
	return []match{
		{"Sort", "slices.Sort", keys.sort(1), keys.ours(slices.Sort)},
		{"SortPairs", "slices.SortStableFunc", keys.ours(func(keys []T) { algos.SortPairs(1, keys, dst) }), keys.ours(plainStableSort)},
		{"Partition", loop, partitions(func(keys []T) { algos.Partition(1, keys, keys[0]) }), partitions(plainPartition)},
		of("Fold", loop, func() { kept = float64(algos.Fold(1, src, sum)) }, func() { kept = float64(plainFold(0, src)) }),
		of("InclusiveScan", loop, func() { algos.InclusiveScan(1, dst, src, sum) }, func() { plainScan(0, dst, src) }),
		of("ExclusiveScan", loop, func() { algos.ExclusiveScan(1, dst, src, 0, sum) }, func() { plainExclusiveScan(dst, src) }),
		of("SegmentedScan", loop, func() { algos.SegmentedScan(1, dst, src, heads, sum) }, func() { plainSegmentedScan(dst, src, heads) }),
		of("MinElement", loop, func() { algos.MinElement(1, src) }, func() { kept = float64(plainMinElement(src)) }),
		of("Find", "slices.Index", func() { algos.Find(1, src, absent) }, func() { kept = float64(plainFind(src, absent)) }),
		of("Unique", loop, func() { algos.Unique(1, dst, runs) }, func() { kept = float64(plainUnique(dst, runs)) }),
		of("InnerProduct", loop, func() { algos.InnerProduct(1, src, runs) }, func() { kept = float64(plainInnerProduct(src, runs)) }),
		of("Copy", "copy", func() { algos.Copy(1, dst, src) }, func() { copy(dst, src) }),
		of("ReverseCopy", loop, func() { algos.ReverseCopy(1, dst, src) }, func() { plainReverse(dst, src) }),
		of("Fill", loop, func() { algos.Fill(1, dst, 1) }, func() { plainFill(dst, 1) }),
		of("Sequence", loop, func() { algos.Sequence(1, dst, 1, 3) }, func() { plainSequence(dst, 1, 3) }),
		of("AdjacentDifference", loop, func() { algos.AdjacentDifference(1, dst, src) }, func() { plainDifference(dst, src) }),
		of("Gather", loop, func() { algos.Gather(1, dst, src, index) }, func() { plainGather(dst, src, index) }),
		of("Scatter", loop, func() { algos.Scatter(1, dst, src, index) }, func() { plainScatter(dst, src, index) }),
	}
}

// The plain loops are not inlined, so that their variables stay in registers. Each cuts
// its slices to one length first, which spares it the bounds checks.

func plainStableSort[T algos.Key](keys []T) { slices.SortStableFunc(keys, cmp.Compare) }

//go:noinline
func plainPartition[T algos.Key](keys []T) {
	pivot := keys[0]
	low := 0
	for i, key := range keys {
		if key < pivot {
			keys[i], keys[low] = keys[low], key
			low++
		}
	}
}

//go:noinline
func plainFold[T algos.Key](total T, src []T) T {
	for _, x := range src {
		total += x
	}
	return total
}

//go:noinline
func plainScan[T algos.Key](total T, dst, src []T) T {
	dst = dst[:len(src)]
	for i, x := range src {
		total += x
		dst[i] = total
	}
	return total
}

//go:noinline
func plainExclusiveScan[T algos.Key](dst, src []T) {
	dst = dst[:len(src)]
	var total T
	for i, x := range src {
		dst[i] = total
		total += x
	}
}

//go:noinline
func plainSegmentedScan[T algos.Key](dst, src []T, heads []uint8) {
	dst, heads = dst[:len(src)], heads[:len(src)]
	var total T
	for i, x := range src {
		if heads[i] != 0 {
			total = 0
		}
		total += x
		dst[i] = total
	}
}

//go:noinline
func plainMinElement[T algos.Key](src []T) (at int) {
	least := src[0]
	for i, x := range src {
		if x < least {
			least = x
			at = i
		}
	}
	return at
}

//go:noinline
func plainFind[T algos.Key](src []T, value T) int { return slices.Index(src, value) }

//go:noinline
func plainUnique[T algos.Key](dst, src []T) (n int) {
	for i, x := range src {
		if i == 0 || x != src[i-1] {
			dst[n] = x
			n++
		}
	}
	return n
}

//go:noinline
func plainInnerProduct[T algos.Key](a, b []T) (total T) {
	b = b[:len(a)]
	for i, x := range a {
		total += x * b[i]
	}
	return total
}

//go:noinline
func plainReverse[T algos.Key](dst, src []T) {
	src = src[:len(dst)]
	for i := range dst {
		dst[i] = src[len(src)-1-i]
	}
}

//go:noinline
func plainFill[T algos.Key](dst []T, value T) {
	for i := range dst {
		dst[i] = value
	}
}

//go:noinline
func plainSequence[T algos.Key](dst []T, first, step T) {
	for i := range dst {
		dst[i] = first + T(i)*step
	}
}

//go:noinline
func plainDifference[T algos.Key](dst, src []T) {
	dst = dst[:len(src)]
	var previous T
	for i, x := range src {
		dst[i] = x - previous
		previous = x
	}
}

//go:noinline
func plainGather[T algos.Key](dst, src []T, index []int) {
	dst = dst[:len(index)]
	for i, place := range index {
		dst[i] = src[place]
	}
}

//go:noinline
func plainScatter[T algos.Key](dst, src []T, index []int) {
	src = src[:len(index)]
	for i, place := range index {
		dst[place] = src[i]
	}
}
