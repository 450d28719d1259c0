package figures

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/testkit/inputs"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// A workload is many inputs of n keys, so that no branch predictor learns them.
// An iteration restores a batch of them, untimed, and sorts each.
type workload[K algos.Key] struct {
	b            *testing.B
	n, next      int
	stock, batch []K
}

func newWorkload[K algos.Key](b *testing.B, n int, pattern string) *workload[K] {
	batch := n * max(1, 1<<15/n)
	w := &workload[K]{b: b, n: n, stock: make([]K, batch*max(1, 1<<19/batch)), batch: make([]K, batch)}
	r := rand.New(rand.NewPCG(1, uint64(n)))
	for keys := range slices.Chunk(w.stock, n) {
		inputs.Arrange(r, keys, pattern)
	}
	return w
}

// contender times sortBatch, for one input, and checks the order that it leaves.
func (w *workload[K]) contender(sortBatch func() time.Duration) sidebyside.Contender {
	checked := false
	return sidebyside.Contender{Run: func(iterations int) (took time.Duration) {
		for range iterations {
			w.next = (w.next + copy(w.batch, w.stock[w.next:])) % len(w.stock)
			took += sortBatch()
		}
		if !checked && !slices.IsSorted(w.batch[:w.n]) {
			w.b.Fatalf("%d keys of type %s are out of order", w.n, typeName[K]())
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

func (w *workload[K]) sort(t algos.Threads) sidebyside.Contender {
	return w.ours(func(keys []K) { algos.Sort(t, keys) })
}

func sortTable(b *testing.B) {
	sizes := []int{1 << 10, 3000, 1 << 14, 100_000, 1 << 20, 3_000_000}
	header("keys", sizes)
	sortRow[uint32](b, sizes)
	sortRow[int32](b, sizes)
	sortRow[float32](b, sizes)
	sortRow[uint64](b, sizes)
	sortRow[int64](b, sizes)
	sortRow[float64](b, sizes)
}

func sortRow[K algos.Key](b *testing.B, sizes []int) {
	row(typeName[K](), sizes, func(n int) string {
		w := newWorkload[K](b, n, "uniform")
		t := sidebyside.Measure(budget, w.sort(1), w.peer("vqsort_"+typeName[K](), nil))
		return speedUp(t[0], t[1])
	})
}

func threadsTable(b *testing.B) {
	sidebyside.Header(out, "keys", "n", "one thread, against vqsort", "all threads, against vqsort", "against Thrust")
	threadsRow[uint32](b, 1<<20)
	threadsRow[float32](b, 5_000_000)
	threadsRow[uint32](b, 1<<25)
	threadsRow[int64](b, 1<<20)
	threadsRow[uint64](b, 5_000_000)
	threadsRow[float64](b, 1<<25)
}

func threadsRow[K algos.Key](b *testing.B, n int) {
	w, name := newWorkload[K](b, n, "uniform"), typeName[K]()
	t := againstThrust("sort_"+name, func(f string) sidebyside.Contender { return w.peer(f, nil) },
		w.sort(1), w.sort(algos.AllThreads), w.peer("vqsort_"+name, nil))
	sidebyside.Row(out, name, sizeName(n), speedUp(t[0], t[2]), speedUp(t[1], t[2]), sidebyside.Ratio(t[3]/t[1]))
}

func pairsTable(b *testing.B) {
	sizes := []int{1 << 10, 50_000, 1 << 20, 6_000_000}
	header("keys", sizes)
	pairsRow[uint32](b, sizes)
	pairsRow[float32](b, sizes)
	pairsRow[int64](b, sizes)
	pairsRow[float64](b, sizes)
}

func pairsRow[K algos.Key](b *testing.B, sizes []int) {
	row(typeName[K](), sizes, func(n int) string {
		w, values := newWorkload[K](b, n, "uniform"), make([]K, n)
		t := againstThrust("pairs_"+typeName[K](), func(f string) sidebyside.Contender { return w.peer(f, values) }, w.pairs(values))
		return speedUp(t[0], t[1])
	})
}

func (w *workload[K]) pairs(values []K) sidebyside.Contender {
	return w.ours(func(keys []K) { algos.SortPairs(algos.AllThreads, keys, values) })
}

func patternsTable(b *testing.B) {
	columns := []struct {
		title string
		times []float64
	}{
		{"u32, 2^10", patternTimes[uint32](b, 1<<10, false)},
		{"f64, 30000", patternTimes[float64](b, 30_000, false)},
		{"i32, 2^20", patternTimes[int32](b, 1<<20, false)},
		{"u64, 2^20", patternTimes[uint64](b, 1<<20, false)},
		{"f32 pairs, 2^18", patternTimes[float32](b, 1<<18, true)},
		{"i64 pairs, 2^18", patternTimes[int64](b, 1<<18, true)},
	}
	titles := []string{"pattern"}
	for _, c := range columns {
		titles = append(titles, c.title)
	}
	sidebyside.Header(out, titles...)
	for i, pattern := range inputs.Patterns[1:] {
		cells := []string{pattern}
		for _, c := range columns {
			cells = append(cells, fmt.Sprintf("%.2f", c.times[i+1]/c.times[0]))
		}
		sidebyside.Row(out, cells...)
	}
}

func patternTimes[K algos.Key](b *testing.B, n int, pairs bool) []float64 {
	var contenders []sidebyside.Contender
	for _, pattern := range inputs.Patterns {
		if w := newWorkload[K](b, n, pattern); pairs {
			contenders = append(contenders, w.pairs(make([]K, n)))
		} else {
			contenders = append(contenders, w.sort(algos.AllThreads))
		}
	}
	return sidebyside.Measure(budget, contenders...)
}
