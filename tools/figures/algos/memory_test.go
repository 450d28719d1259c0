package figures

import (
	"fmt"
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// A pass is an operation out of cache, and the bytes that it must read and write.
type pass struct {
	name  string
	bytes int
	run   func()
}

func memoryTable(t *table.Table) {
	names, narrow := memoryColumn[uint32](1 << 25)
	_, wide := memoryColumn[float64](25_000_000)
	t.Header("operation", "u32, 2^25", "f64, 25000000")
	for i, name := range names {
		t.Row(name, narrow[i], wide[i])
	}
}

func memoryColumn[T algos.Key](n int) (names, cells []string) {
	dst, src := uniform[T](n), uniform[T](n)
	memcpy := sidebyside.Func(func() {
		algos.Transform(algos.AllThreads, cast.Slice[byte](dst), cast.Slice[byte](src), func(dst, src []byte) {
			replay(native.NewLoop(call("memcpy_u8", dst, src)), 1)
		})
	})
	for _, p := range passes(dst, src) {
		times := sidebyside.Measure(budget, sidebyside.Func(p.run), memcpy)
		ours := float64(p.bytes) / times[0]
		copies := float64(2*n*cast.Size[T]()) / times[1]
		names = append(names, p.name)
		cells = append(cells, fmt.Sprintf("%.0f%% (%.1f GB/s)", 100*ours/copies, ours/1e9))
	}
	return names, cells
}

func passes[T algos.Key](dst, src []T) []pass {
	const all = algos.AllThreads
	n := len(src)
	r := rand.New(rand.NewPCG(1, 1))
	sum := algos.Sum[T]{}
	once := n * cast.Size[T]() // the bytes of one array
	heads := make([]uint8, n)
	index := make([]uint32, n)
	for i := range n {
		if r.IntN(1000) == 0 {
			heads[i] = 1
		}
		index[i] = uint32(uint64(i) * 2654435761 % uint64(n)) // by a prime: a permutation with no locality
		if i > 0 && r.IntN(2) == 0 {
			src[i] = src[i-1]
		}
	}
	kept := algos.Unique(all, dst, src)
	absent := T(2)
	for algos.Find(all, src, absent) >= 0 {
		absent++
	}
	// These loops are unrolled by hand: the compiler does not, and each turn takes a cycle.
	increase := func(block []T) {
		for ; len(block) > 4; block = block[4:] {
			block[0], block[1], block[2], block[3] = block[0]+1, block[1]+1, block[2]+1, block[3]+1
		}
		for i := range block {
			block[i]++
		}
	}
	constant := func(block []T, _ int) {
		for ; len(block) > 4; block = block[4:] {
			block[0], block[1], block[2], block[3] = 1, 1, 1, 1
		}
		for i := range block {
			block[i] = 1
		}
	}
	twicePlusOne := func(dst, src []T) {
		for ; len(dst) > 4 && len(src) > 4; dst, src = dst[4:], src[4:] {
			dst[0], dst[1], dst[2], dst[3] = 2*src[0]+1, 2*src[1]+1, 2*src[2]+1, 2*src[3]+1
		}
		for i, x := range src {
			dst[i] = 2*x + 1
		}
	}
	return []pass{
		{"Copy", 2 * once, func() { algos.Copy(all, dst, src) }},
		{"InclusiveScan", 2 * once, func() { algos.InclusiveScan(all, dst, src, sum) }},
		{"ExclusiveScan", 2 * once, func() { algos.ExclusiveScan(all, dst, src, 0, sum) }},
		{"SegmentedScan", 2*once + n, func() { algos.SegmentedScan(all, dst, src, heads, sum) }},
		{"Fold", once, func() { algos.Fold(all, src, sum) }},
		{"InnerProduct", 2 * once, func() { algos.InnerProduct(all, dst, src) }},
		{"MinElement", once, func() { algos.MinElement(all, src) }},
		{"Find", once, func() { algos.Find(all, src, absent) }},
		{"Unique", once + kept*cast.Size[T](), func() { algos.Unique(all, dst, src) }},
		{"ReverseCopy", 2 * once, func() { algos.ReverseCopy(all, dst, src) }},
		{"AdjacentDifference", 2 * once, func() { algos.AdjacentDifference(all, dst, src) }},
		{"Fill", once, func() { algos.Fill(all, dst, 1) }},
		{"Sequence", once, func() { algos.Sequence(all, dst, 1, 3) }},
		{"Generate", once, func() { algos.Generate(all, dst, constant) }},
		{"Transform", 2 * once, func() { algos.Transform(all, dst, src, twicePlusOne) }},
		{"ForEach", 2 * once, func() { algos.ForEach(all, dst, increase) }},
		{"Gather", 2*once + 4*n, func() { algos.Gather(all, dst, src, index) }},
		{"Scatter", 2*once + 4*n, func() { algos.Scatter(all, dst, src, index) }},
	}
}
