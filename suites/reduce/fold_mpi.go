package reduce

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var mpiFoldAdapter = bench.Adapter{
	Impl:     impl.MPI,
	Cases:    bench.Cases{Timed: timedFoldsOnMPI, Checked: checkedFoldsOnMPI},
	Supports: onlyFolds,
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		f := newFold(env, c)
		kernels, err := f.op.Distributed(env)
		if err != nil {
			return nil, err
		}
		return f.trial(impl.Together(env, impl.Live(func(int) error { return kernels.Fold(f.out, f.in) }))), nil
	},
}

func timedFoldsOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(p,
		[]bench.Sweep{"call=fold/op=sum/type=u32/n=8K"},
		[]bench.Sweep{"call=fold/op=sum/type=u32/n=2M"},
		[]bench.Sweep{"call=fold/op=sum/type=u32,f64/n=4K,1M,32M/ranks=1,2", "call=fold/" + array.EveryOperator + "/n=1M"})
}

func checkedFoldsOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	return append(array.DistributedEdges(p, r, "call=fold"), foldExampleSweeps()...)
}
