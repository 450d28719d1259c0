package scan

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var mpiAdapter = bench.Adapter{Impl: impl.MPI, Cases: bench.Cases{Timed: timedOnMPI, Checked: checkedOnMPI}, Prepare: onMPI}

func onMPI(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := newProblem(env, c)
	kernels, err := p.op.Distributed(env)
	if err != nil {
		return nil, err
	}
	return p.trial(impl.Together(env, impl.Live(func(i int) error { return kernels.Scan(p.slot(i % len(p.outs))) }))), nil
}

func timedOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(p,
		[]bench.Sweep{"op=sum/type=u32/n=1M"},
		[]bench.Sweep{"op=sum/type=u32/n=1M", "op=affine/type=u32/n=512K"},
		[]bench.Sweep{"op=sum/type=u32,f64/n=4K,1M,32M/ranks=1,2", array.EveryOperator + "/n=1M/" + kinds})
}

func checkedOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	return append(array.DistributedEdges(p, r, kinds),
		"op=affine/type=u32/place=in/n=0,1,2,3,1001/"+kinds,
		// Heads everywhere, and so rare that a segment passes through a whole rank.
		bench.Sweepf("op=affine/type=u32/kind=segmented/segment=1,4,20,1G/n=11,29/ranks=2,%s", array.OtherRanks(p)))
}
