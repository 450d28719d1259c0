package figures

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/inputs"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

func uniform[T algos.Real](n int) []T {
	s := make([]T, n)
	inputs.Uniform(rand.New(rand.NewPCG(1, 1)), s)
	return s
}

func peer[T any](function string, dst, src []T) sidebyside.Contender {
	loop := native.NewLoop(call(function, dst, src))
	return sidebyside.Contender{Run: func(n int) time.Duration { return replay(loop, n) }}
}

func scanTable(*testing.B) {
	bytes := []int{1 << 12, 12_000, 1 << 14, 100_000, 1 << 18}
	header("bytes of input", bytes)
	scanRow[uint8](bytes)
	scanRow[uint16](bytes)
	scanRow[uint32](bytes)
	scanRow[uint64](bytes)
	scanRow[float32](bytes)
	scanRow[float64](bytes)
}

func scanRow[T algos.Real](bytes []int) {
	row(typeName[T](), bytes, func(bytes int) string {
		n := bytes / cast.Size[T]()
		dst, src := make([]T, n), uniform[T](n)
		t := sidebyside.Measure(budget,
			sidebyside.Func(func() { algos.InclusiveScan(1, dst, src, algos.Sum[T]{}) }), peer("scan_"+typeName[T](), dst, src))
		return speedUp(t[0], t[1])
	})
}

func operatorsTable(*testing.B) {
	sizes := []int{1 << 10, 50_000, 1 << 20, 5_000_000}
	header("operator", sizes)
	minPositiveRows[float32](sizes)
	minPositiveRows[float64](sizes)
	complexRows[complex64](sizes)
	complexRows[complex128](sizes)
	argMinRows[int32](sizes)
	argMinRows[float64](sizes)
	affineRows[uint32](sizes)
	affineRows[uint64](sizes)
}

func minPositiveRows[T algos.Float](sizes []int) {
	operatorRows("minpositive", typeName[T](), algos.MinPositive[T]{}, sizes, func(r *rand.Rand, _ int) T { return T(2*r.Float64() - 1) })
}

func complexRows[T algos.Complex](sizes []int) {
	operatorRows("complexproduct", typeName[T](), algos.ComplexProduct[T]{}, sizes, func(r *rand.Rand, _ int) T {
		return T(cmplx.Rect(1, 2*math.Pi*r.Float64()))
	})
}

func argMinRows[T algos.Key](sizes []int) {
	operatorRows("argmin", typeName[T](), algos.ArgMin[T]{}, sizes, func(r *rand.Rand, i int) algos.Indexed[T] {
		return algos.Indexed[T]{Value: T(r.Int32()), Index: int32(i)}
	})
}

func affineRows[T algos.Word](sizes []int) {
	operatorRows("affine", typeName[T](), algos.Affine[T]{}, sizes, func(r *rand.Rand, _ int) algos.AffineMap[T] {
		return algos.AffineMap[T]{A: T(r.Uint64() | 1), B: T(r.Uint64())}
	})
}

func operatorRows[T any](name, typeName string, op algos.Operator[T], sizes []int, element func(r *rand.Rand, i int) T) {
	most, r := sizes[len(sizes)-1], rand.New(rand.NewPCG(1, 1))
	dst, src := make([]T, most), make([]T, most)
	for i := range src {
		src[i] = element(r, i)
	}
	against := func(kind string, ours func(n int)) {
		row(name+" "+typeName+" "+kind, sizes, func(n int) string {
			t := againstThrust(kind+"_"+name+"_"+typeName, func(f string) sidebyside.Contender { return peer(f, dst[:n], src[:n]) },
				sidebyside.Func(func() { ours(n) }))
			return speedUp(t[0], t[1])
		})
	}
	against("fold", func(n int) { algos.Fold(algos.AllThreads, src[:n], op) })
	against("scan", func(n int) { algos.InclusiveScan(algos.AllThreads, dst[:n], src[:n], op) })
}
