package figures

import (
	"fmt"
	"runtime"
	"time"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/hpcbench/hpcbench/blas"
	ours "github.com/hpcbench/hpcbench/blas/gonumblas"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// gonumTable times package mat on gonum's own BLAS and on ours.
func gonumTable(t *table.Table) {
	defer blas64.Use(blas64.Implementation())
	t.Header("operation", "n", "gonum", "after gonumblas.Use", "gain")
	row := func(name string, n int, operation func(c, a, b *mat.Dense)) {
		a := mat.NewDense(n, n, random[float64, float64](n*n))
		b := mat.NewDense(n, n, random[float64, float64](n*n))
		var results [2]mat.Dense
		var contenders []sidebyside.Contender
		for i, implementation := range []gonumblas.Float64{gonum.Implementation{}, ours.Implementation{}} {
			call := sidebyside.Func(func() { operation(&results[i], a, b) })
			contenders = append(contenders, sidebyside.Contender{Run: func(n int) time.Duration {
				blas64.Use(implementation)
				return call.Run(n)
			}})
		}
		times := sidebyside.Measure(*budget, contenders...)
		if !mat.EqualApprox(&results[0], &results[1], 1e-6) {
			t.Fatalf("%s at n = %d: the results differ", name, n)
		}
		t.Row(name, fmt.Sprint(n), sidebyside.Time(times[0]), sidebyside.Time(times[1]), sidebyside.Ratio(times[0]/times[1]))
	}
	for _, n := range []int{4, 30, 200, 1000} {
		row("c.Mul(a, b)", n, func(c, a, b *mat.Dense) { c.Mul(a, b) })
	}
	row("c.Mul(a.T(), b)", 200, func(c, a, b *mat.Dense) { c.Mul(a.T(), b) })
	row("c.Mul(a, b.T())", 200, func(c, a, b *mat.Dense) { c.Mul(a, b.T()) })
	t.Note("Both have %d threads.", runtime.GOMAXPROCS(0))
}

// portableTable times the kernels in plain Go on one thread, beside three plain loops.
func portableTable(t *table.Table) {
	t.Hold(isa.Portable)
	sizes := []int{5, 23, 150}
	t.Header("type", "n = 5", "n = 23", "n = 150")
	portableRow[float32, float32](t, "f32", sizes)
	portableRow[float64, float64](t, "f64", sizes)
	portableRow[complex64, float32](t, "c64", sizes)
	portableRow[complex128, float64](t, "c128", sizes)
}

func portableRow[T blas.Scalar, F float32 | float64](t *table.Table, name string, sizes []int) {
	cells := []string{name}
	for _, n := range sizes {
		a, b, c := random[T, F](n*n), random[T, F](n*n), random[T, F](n*n)
		spec := blas.Spec{M: n, N: n, K: n, Threads: 1}
		t.Check(blas.Gemm(&spec, 1, a, b, 0, c))
		times := sidebyside.Measure(*budget/2,
			sidebyside.Func(func() { _ = blas.Gemm(&spec, 1, a, b, 0, c) }),
			sidebyside.Func(func() { plainProduct(n, a, b, c) }))
		cells = append(cells, fmt.Sprintf("%s (%s)", sidebyside.Ratio(times[1]/times[0]), sidebyside.Time(times[0])))
	}
	t.Row(cells...)
}

// plainProduct has its loops in the order that walks down columns, and no bounds check in the inner one.
func plainProduct[T blas.Scalar](n int, a, b, c []T) {
	clear(c)
	for j := range n {
		column := c[j*n:][:n]
		for k, factor := range b[j*n:][:n] {
			for i, x := range a[k*n:][:n] {
				column[i] += x * factor
			}
		}
	}
}
