// Command traced makes the calls of one table of results/arm.md, for an emulator to trace.
// Each run of a call stands between the functions begin and end. A call has a line of output: its
// label, a tab, and the number of its elements.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

var tables = map[string]func(){
	"gemm": products,
	"fft":  transforms,
	"sort": sorts,
	"scan": func() { operators(false) },
	"fold": func() { operators(true) },
}

func main() {
	if len(os.Args) != 2 || tables[os.Args[1]] == nil {
		log.Fatal("usage: traced gemm|fft|sort|scan|fold")
	}
	runtime.LockOSThread()
	tables[os.Args[1]]()
}

//go:noinline
func begin() {}

//go:noinline
func end() {}

// trace has a call traced several times, since the first fills the pools and the
// scheduler may break into any. prepare runs before each.
func trace(label string, elements int, prepare, call func()) {
	const repeats = 3
	fmt.Printf("%s\t%d\n", label, elements)
	for range repeats {
		prepare()
		runtime.Gosched()
		begin()
		call()
		end()
	}
}

func nothing() {}

// onEachLevel runs f on the portable path, and then on NEON.
func onEachLevel(f func()) {
	for _, level := range isa.Available() {
		isa.Active = level
		f()
	}
}

var source = rand.New(rand.NewPCG(1, 2))

func random[T any](n int, draw func() T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = draw()
	}
	return s
}

func products() {
	product[float32]("f32", 32, 6)
	product[float64]("f64", 16, 6)
	product[complex64]("c64", 16, 3)
	product[complex128]("c128", 8, 3)
}

// product traces a product of two tiles. No branch depends on the data, which is zeros.
func product[T blas.Scalar](name string, m, n int) {
	const k = 256
	spec := blas.Spec{M: m, N: n, K: k, Threads: 1}
	a, b, c := make([]T, m*k), make([]T, k*n), make([]T, m*n)
	trace(fmt.Sprintf("%s, %d×%d×%d", name, m, n, k), m*n*k, nothing, func() {
		if err := blas.Gemm(&spec, 1, a, b, 1, c); err != nil {
			log.Fatal(err)
		}
	})
}

func transforms() {
	for _, shape := range [][]int{{512}, {360}, {61}, {16, 16}} {
		transform("c64", shape, fft.NewPlan[complex64])
		transform("c128", shape, fft.NewPlan[complex128])
	}
	transform("f32", []int{512}, fft.NewRealPlan[float32, complex64])
	transform("f64", []int{512}, fft.NewRealPlan[float64, complex128])
}

func transform[In, Out fft.Element](name string, shape []int, newPlan func(fft.Spec) (*fft.Plan[In, Out], error)) {
	n := 1
	var sides []string
	for _, side := range shape {
		n *= side
		sides = append(sides, strconv.Itoa(side))
	}
	label := name + ", " + strings.Join(sides, "×")
	src, dst := make([]In, n), make([]Out, n)
	onEachLevel(func() {
		plan, err := newPlan(fft.Spec{Shape: shape, Threads: 1})
		if err != nil {
			log.Fatal(err)
		}
		trace(label, n, nothing, func() { plan.Execute(dst, src) })
	})
}

func sorts() {
	sort("u32", source.Uint32)
	sort("f64", source.NormFloat64)
}

func sort[K algos.Key](name string, draw func() K) {
	const length = 512
	input := random(length, draw)
	keys := make([]K, length)
	onEachLevel(func() {
		trace(name, length, func() { copy(keys, input) }, func() { algos.Sort(1, keys) })
	})
}

// A scan or a fold is traced at two lengths, whose difference is its inner loop's.
const short, long = 128, 128 + 768

// atEachLength traces a call at both lengths, on the portable path and then on NEON.
func atEachLength(label string, call func(n int)) {
	onEachLevel(func() {
		for _, n := range []int{short, long} {
			trace(label, n, nothing, func() { call(n) })
		}
	})
}

// operators traces the folds, or else the scans.
func operators(folds bool) {
	indexed32 := func() algos.Indexed[float32] { return algos.Indexed[float32]{Value: source.Float32()} }
	indexed64 := func() algos.Indexed[float64] { return algos.Indexed[float64]{Value: source.Float64()} }
	operator(folds, "sum, u8", algos.Sum[uint8]{}, func() uint8 { return uint8(source.Uint32()) })
	operator(folds, "sum, u32", algos.Sum[uint32]{}, source.Uint32)
	operator(folds, "sum, u64", algos.Sum[uint64]{}, source.Uint64)
	operator(folds, "sum, f32", algos.Sum[float32]{}, source.Float32)
	operator(folds, "sum, f64", algos.Sum[float64]{}, source.Float64)
	operator(folds, "sum, c64", algos.Sum[complex64]{}, func() complex64 { return 1i })
	operator(folds, "sum, c128", algos.Sum[complex128]{}, func() complex128 { return 1i })
	operator(folds, "min, i32", algos.Min[int32]{}, source.Int32)
	operator(folds, "min, i64", algos.Min[int64]{}, source.Int64)
	operator(folds, "min, f64", algos.Min[float64]{}, source.Float64)
	operator(folds, "minpositive, f32", algos.MinPositive[float32]{}, source.Float32)
	operator(folds, "minpositive, f64", algos.MinPositive[float64]{}, source.Float64)
	operator(folds, "product, c64", algos.ComplexProduct[complex64]{}, func() complex64 { return 1i })
	operator(folds, "argmin, f32", algos.ArgMin[float32]{}, indexed32)
	operator(folds, "argmin, f64", algos.ArgMin[float64]{}, indexed64)
	if !folds {
		segmented("segmented sum, u32", source.Uint32)
		segmented("segmented sum, f64", source.Float64)
	}
}

func operator[T any](folds bool, label string, op algos.Operator[T], draw func() T) {
	src, dst := random(long, draw), make([]T, long)
	if folds {
		atEachLength(label, func(n int) { dst[0] = algos.Fold(1, src[:n], op) })
	} else {
		atEachLength(label, func(n int) { algos.InclusiveScan(1, dst[:n], src[:n], op) })
	}
}

func segmented[T algos.Number](label string, draw func() T) {
	const meanSegment = 64
	src, dst := random(long, draw), make([]T, long)
	heads := make([]uint8, long)
	for range long / meanSegment {
		heads[source.IntN(long)] = 1
	}
	atEachLength(label, func(n int) { algos.SegmentedScan(1, dst[:n], src[:n], heads[:n], algos.Sum[T]{}) })
}
