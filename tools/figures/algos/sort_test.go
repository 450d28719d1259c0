package figures

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/testkit/inputs"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// A workload is many inputs of n keys, so that no branch predictor learns them.
// An iteration restores a batch of them, untimed, and sorts each.
type workload[K algos.Key] struct {
	t            *table.Table
	n            int
	stock, batch []K
	next         int // where the next batch starts in the stock
}

func newWorkload[K algos.Key](t *table.Table, n int, pattern string) *workload[K] {
	batch := n * max(1, 1<<15/n)
	w := &workload[K]{t: t, n: n, stock: make([]K, batch*max(1, 1<<19/batch)), batch: make([]K, batch)}
	r := rand.New(rand.NewPCG(1, uint64(n)))
	for keys := range slices.Chunk(w.stock, n) {
		inputs.Arrange(r, keys, pattern)
	}
	return w
}

// contender gives the time that sortBatch takes for one input, and checks the order that it leaves.
func (w *workload[K]) contender(sortBatch func() time.Duration) sidebyside.Contender {
	checked := false
	return sidebyside.Contender{Run: func(iterations int) (took time.Duration) {
		for range iterations {
			copy(w.batch, w.stock[w.next:])
			w.next = (w.next + len(w.batch)) % len(w.stock)
			took += sortBatch()
		}
		if !checked && !slices.IsSorted(w.batch[:w.n]) {
			w.t.Fatalf("%d keys of type %s are out of order", w.n, typeName[K]())
		}
		checked = true
		return took / time.Duration(len(w.batch)/w.n)
	}}
}

func (w *workload[K]) ours(sort func(keys []K)) sidebyside.Contender {
	return w.contender(func() time.Duration {
		start := time.Now()
		for at := 0; at < len(w.batch); at += w.n {
			sort(w.batch[at : at+w.n])
		}
		return time.Since(start)
	})
}

func (w *workload[K]) peer(function string, values []K) sidebyside.Contender {
	var calls [][]native.Call
	for keys := range slices.Chunk(w.batch, w.n) {
		calls = append(calls, call(function, keys, values))
	}
	loop := native.NewLoop(calls...)
	return w.contender(func() time.Duration { return replay(loop, len(calls)) })
}

func (w *workload[K]) sort(threads algos.Threads) sidebyside.Contender {
	return w.ours(func(keys []K) { algos.Sort(threads, keys) })
}

func sortTable(t *table.Table) {
	sizes := []int{1 << 10, 3000, 1 << 14, 100_000, 1 << 20, 3_000_000}
	sortRows(t, sizes)
}

// No kernel was tuned on the sizes of sortAVX2Table.
func sortAVX2Table(t *table.Table) {
	t.Hold(isa.AVX2)
	hold := peers.Symbol("hold_vqsort_to_avx2")
	hold.Call(native.Int(1))
	defer hold.Call(native.Int(0))
	sortRows(t, []int{700, 5000, 40_000, 300_000, 2_000_000})
}

func sortRows(t *table.Table, sizes []int) {
	header(t, "keys", sizes)
	var all speedUps
	sortRow[uint32](t, &all, sizes)
	sortRow[int32](t, &all, sizes)
	sortRow[float32](t, &all, sizes)
	sortRow[uint64](t, &all, sizes)
	sortRow[int64](t, &all, sizes)
	sortRow[float64](t, &all, sizes)
	all.note(t)
}

func sortRow[K algos.Key](t *table.Table, all *speedUps, sizes []int) {
	row(t, typeName[K](), sizes, func(n int) string {
		w := newWorkload[K](t, n, "uniform")
		times := sidebyside.Measure(budget, w.sort(1), w.peer("vqsort_"+typeName[K](), nil))
		return all.add(times[0], times[1])
	})
}

func threadsTable(t *table.Table) {
	t.Header("keys", "n", "one thread, against vqsort", "all threads, against vqsort", "against Thrust")
	threadsRow[uint32](t, 1<<20)
	threadsRow[float32](t, 5_000_000)
	threadsRow[uint32](t, 1<<25)
	threadsRow[int64](t, 1<<20)
	threadsRow[uint64](t, 5_000_000)
	threadsRow[float64](t, 1<<25)
}

func threadsRow[K algos.Key](t *table.Table, n int) {
	w := newWorkload[K](t, n, "uniform")
	name := typeName[K]()
	times := againstThrust("sort_"+name, func(f string) sidebyside.Contender { return w.peer(f, nil) },
		w.sort(1), w.sort(algos.AllThreads), w.peer("vqsort_"+name, nil))
	t.Row(name, sizeName(n), speedUp(times[0], times[2]), speedUp(times[1], times[2]), sidebyside.Ratio(times[3]/times[1]))
}

func pairsTable(t *table.Table) {
	sizes := []int{1 << 10, 50_000, 1 << 20, 6_000_000}
	header(t, "keys", sizes)
	pairsRow[uint32](t, sizes)
	pairsRow[float32](t, sizes)
	pairsRow[int64](t, sizes)
	pairsRow[float64](t, sizes)
}

func pairsRow[K algos.Key](t *table.Table, sizes []int) {
	row(t, typeName[K](), sizes, func(n int) string {
		w := newWorkload[K](t, n, "uniform")
		values := make([]K, n)
		times := againstThrust("pairs_"+typeName[K](), func(f string) sidebyside.Contender { return w.peer(f, values) }, w.pairs(values))
		return speedUp(times[0], times[1])
	})
}

func (w *workload[K]) pairs(values []K) sidebyside.Contender {
	return w.ours(func(keys []K) { algos.SortPairs(algos.AllThreads, keys, values) })
}

func patternsTable(t *table.Table) {
	columns := []struct {
		title string
		times []float64
	}{
		{"u32, 2^10", patternTimes[uint32](t, 1<<10, false)},
		{"f64, 30000", patternTimes[float64](t, 30_000, false)},
		{"i32, 2^20", patternTimes[int32](t, 1<<20, false)},
		{"u64, 2^20", patternTimes[uint64](t, 1<<20, false)},
		{"f32 pairs, 2^18", patternTimes[float32](t, 1<<18, true)},
		{"i64 pairs, 2^18", patternTimes[int64](t, 1<<18, true)},
	}
	titles := []string{"pattern"}
	for _, c := range columns {
		titles = append(titles, c.title)
	}
	t.Header(titles...)
	for i, pattern := range inputs.Patterns[1:] {
		cells := []string{pattern}
		for _, c := range columns {
			cells = append(cells, fmt.Sprintf("%.2f", c.times[i+1]/c.times[0]))
		}
		t.Row(cells...)
	}
}

func patternTimes[K algos.Key](t *table.Table, n int, pairs bool) []float64 {
	var contenders []sidebyside.Contender
	for _, pattern := range inputs.Patterns {
		w := newWorkload[K](t, n, pattern)
		if pairs {
			contenders = append(contenders, w.pairs(make([]K, n)))
		} else {
			contenders = append(contenders, w.sort(algos.AllThreads))
		}
	}
	return sidebyside.Measure(budget, contenders...)
}
