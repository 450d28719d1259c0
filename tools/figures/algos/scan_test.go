package figures

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/inputs"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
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

func scanTable(t *table.Table) {
	bytes := []int{1 << 12, 12_000, 1 << 14, 100_000, 1 << 18}
	header(t, "bytes of input", bytes)
	scanRow[uint8](t, bytes)
	scanRow[uint16](t, bytes)
	scanRow[uint32](t, bytes)
	scanRow[uint64](t, bytes)
	scanRow[float32](t, bytes)
	scanRow[float64](t, bytes)
}

func scanRow[T algos.Real](t *table.Table, bytes []int) {
	row(t, typeName[T](), bytes, func(bytes int) string {
		n := bytes / cast.Size[T]()
		dst := make([]T, n)
		src := uniform[T](n)
		times := sidebyside.Measure(budget,
			sidebyside.Func(func() { algos.InclusiveScan(1, dst, src, algos.Sum[T]{}) }), peer("scan_"+typeName[T](), dst, src))
		return speedUp(times[0], times[1])
	})
}

func operatorsTable(t *table.Table) {
	sizes := []int{1 << 10, 50_000, 1 << 20, 5_000_000}
	header(t, "operator", sizes)
	minPositiveRows[float32](t, sizes)
	minPositiveRows[float64](t, sizes)
	complexRows[complex64](t, sizes)
	complexRows[complex128](t, sizes)
	argMinRows[int32](t, sizes)
	argMinRows[float64](t, sizes)
	affineRows[uint32](t, sizes)
	affineRows[uint64](t, sizes)
}

func minPositiveRows[T algos.Float](t *table.Table, sizes []int) {
	operatorRows(t, "minpositive", typeName[T](), algos.MinPositive[T]{}, sizes, func(r *rand.Rand, _ int) T { return T(2*r.Float64() - 1) })
}

func complexRows[T algos.Complex](t *table.Table, sizes []int) {
	operatorRows(t, "complexproduct", typeName[T](), algos.ComplexProduct[T]{}, sizes, func(r *rand.Rand, _ int) T {
		return T(cmplx.Rect(1, 2*math.Pi*r.Float64()))
	})
}

func argMinRows[T algos.Key](t *table.Table, sizes []int) {
	operatorRows(t, "argmin", typeName[T](), algos.ArgMin[T]{}, sizes, func(r *rand.Rand, i int) algos.Indexed[T] {
		return algos.Indexed[T]{Value: T(r.Int32()), Index: int32(i)}
	})
}

func affineRows[T algos.Word](t *table.Table, sizes []int) {
	operatorRows(t, "affine", typeName[T](), algos.Affine[T]{}, sizes, func(r *rand.Rand, _ int) algos.AffineMap[T] {
		return algos.AffineMap[T]{A: T(r.Uint64() | 1), B: T(r.Uint64())}
	})
}

func operatorRows[T any](t *table.Table, name, typeName string, op algos.Operator[T], sizes []int, element func(r *rand.Rand, i int) T) {
	most := sizes[len(sizes)-1]
	r := rand.New(rand.NewPCG(1, 1))
	dst, src := make([]T, most), make([]T, most)
	for i := range src {
		src[i] = element(r, i)
	}
	against := func(kind string, ours func(n int)) {
		row(t, name+" "+typeName+" "+kind, sizes, func(n int) string {
			times := againstThrust(kind+"_"+name+"_"+typeName, func(f string) sidebyside.Contender { return peer(f, dst[:n], src[:n]) },
				sidebyside.Func(func() { ours(n) }))
			return speedUp(times[0], times[1])
		})
	}
	against("fold", func(n int) { algos.Fold(algos.AllThreads, src[:n], op) })
	against("scan", func(n int) { algos.InclusiveScan(algos.AllThreads, dst[:n], src[:n], op) })
}
