package reduce

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// mpiFoldAdapter folds an array that is spread over the ranks, by package prefix.
// MPI's own reductions, element by element, have another adapter.
var mpiFoldAdapter = bench.Adapter{
	Impl:     impl.MPI,
	Cases:    bench.Cases{Timed: timedFoldsOnMPI, Checked: checkedFoldsOnMPI},
	Supports: onlyFolds,
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		f := newFold(env, c)
		kernels, err := f.op.Go.Distributed(env)
		if err != nil {
			return nil, err
		}
		run := func(int) error { return kernels.Fold(f.out, f.in) }
		return f.trial(impl.LoopUntilError(run)), nil
	},
}
