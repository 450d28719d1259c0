// Command gonum is hpcbench with one more implementation: gonum's matrix product.
//
//	go run ./examples/gonum run --suite gemm --impl gonum,go --set type=f64
//	go run ./examples/gonum check --suite gemm --impl gonum
package main

import (
	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/cli"
	"github.com/hpcbench/hpcbench/suites/gemm"
)

var ops = [...]gonumblas.Transpose{blas.NoTrans: gonumblas.NoTrans, blas.Trans: gonumblas.Trans, blas.ConjTrans: gonumblas.ConjTrans}

func dgemm(spec *blas.Spec, alpha float64, a, b []float64, beta float64, c []float64) error {
	s, swapped := spec.In(blas.RowMajor) // gonum has only this order.
	if swapped {
		a, b = b, a
	}
	gonum.Implementation{}.Dgemm(ops[s.TransA], ops[s.TransB], s.M, s.N, s.K, alpha, a, s.LDA, b, s.LDB, beta, c, s.LDC)
	return nil
}

func main() {
	cli.Main(gemm.Adapter(&bench.Implementation{Name: "gonum", Doc: "gonum's Dgemm"}, dgemm))
}
