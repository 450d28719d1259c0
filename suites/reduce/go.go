package reduce

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var refAdapter = bench.Adapter{
	Impl:     impl.Ref,
	Supports: onlyFolds,
	Slow:     func(c bench.Case) bool { return parseFold(c).N > 1<<16 },
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		return foldTrial(env, c, parseFold(c).Op.Ref), nil
	},
}

var goAdapter = bench.Adapter{
	Impl:     impl.Go,
	Supports: onlyFolds,
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		return foldTrial(env, c, parseFold(c).Op.Go), nil
	},
}

func foldTrial(env *bench.Env, c bench.Case, k array.Kernels) *bench.Trial {
	f := newFold(env, c)
	run := k.Fold(env.Threads, f.out, f.in)
	return f.trial(bench.Loop(func(int) { run() }))
}
