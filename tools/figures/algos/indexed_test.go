package figures

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// indexedTable times gathers and scatters by a random permutation.
func indexedTable(t *table.Table) {
	sizes := []int{3000, 70_000, 900_000, 12_000_000}
	header(t, "operation", sizes)
	r := rand.New(rand.NewPCG(1, 1))
	permutations := map[int][]uint32{}
	for _, n := range sizes {
		index := make([]uint32, n)
		algos.Sequence(1, index, 0, 1)
		r.Shuffle(n, func(i, j int) { index[i], index[j] = index[j], index[i] })
		permutations[n] = index
	}
	var all speedUps
	row(t, "gather u32", sizes, func(n int) string { return indexedCell[uint32](t, &all, "gather", algos.Gather, permutations[n]) })
	row(t, "gather f64", sizes, func(n int) string { return indexedCell[float64](t, &all, "gather", algos.Gather, permutations[n]) })
	row(t, "scatter u32", sizes, func(n int) string { return indexedCell[uint32](t, &all, "scatter", algos.Scatter, permutations[n]) })
	row(t, "scatter f64", sizes, func(n int) string { return indexedCell[float64](t, &all, "scatter", algos.Scatter, permutations[n]) })
	all.note(t)
}

func indexedCell[T algos.Key](t *table.Table, all *speedUps, name string, ours func(algos.Threads, []T, []T, []uint32), index []uint32) string {
	n := len(index)
	dst, src := make([]T, n), uniform[T](n)
	backEnd := func(function string) sidebyside.Contender {
		loop := native.Repeat(peers.Symbol(function).Record(native.Slice(dst), native.Slice(src), native.Slice(index), native.Int(n)))
		return sidebyside.Contender{Run: func(n int) time.Duration { return replay(loop, n) }}
	}
	name += "_" + typeName[T]()
	times := againstThrust(name, backEnd, sidebyside.Func(func() { ours(algos.AllThreads, dst, src, index) }))
	got := make([]T, n)
	ours(algos.AllThreads, got, src, index)
	backEnd("tbb_" + name).Run(1)
	if !slices.Equal(got, dst) {
		t.Fatalf("%s of %d elements differs from Thrust's", name, n)
	}
	return all.add(times[0], times[1])
}
