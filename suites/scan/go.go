package scan

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var refAdapter = bench.Adapter{
	Impl: impl.Ref,
	Slow: func(c bench.Case) bool { return parse(c).N > 1<<16 },
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		return onKernels(env, c, parse(c).Op.Ref), nil
	},
}

var goAdapter = bench.Adapter{
	Impl: impl.Go,
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		return onKernels(env, c, parse(c).Op.Go), nil
	},
}

func onKernels(env *bench.Env, c bench.Case, k array.Kernels) *bench.Trial {
	return newProblem(env, c).goTrial(func(out []byte, x array.Operands) func() { return k.Scan(env.Threads, out, x) })
}
