package gemm

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var goAdapter = bench.Adapter{
	Impl:     impl.Go,
	Supports: onHost,
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		p := newProblem(env, parse(c))
		trial := byType(p.typ, goTrial[float32], goTrial[float64], goTrial[complex64], goTrial[complex128])
		return trial(p), nil
	},
}

func goTrial[T blas.Scalar](p *problem) *bench.Trial { return funcTrial(p, blas.Gemm[T]) }
