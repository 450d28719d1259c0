package scan

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var mpiAdapter = bench.Adapter{Impl: impl.MPI, Cases: mpiPresets, Prepare: onMPI}

func onMPI(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := newProblem(env, c)
	kernels, err := p.Op.Go.Distributed(env)
	if err != nil {
		return nil, err
	}
	scan := func(i int) error { return kernels.Scan(p.slot(i % len(p.outs))) }
	return p.trial(impl.LoopUntilError(scan)), nil
}
