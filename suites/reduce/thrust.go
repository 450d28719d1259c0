package reduce

import (
	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/shim"
)

var thrustAdapters = shim.Suite{
	Family:   thrust.Fold,
	Cases:    foldPresets,
	Threaded: "call=fold/op=sum,affine/type=u32/n=70001",
	Supports: func(_ *bench.Implementation, c bench.Case) error { return onlyFolds(c) },
	Prepare: func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		f := newFold(env, c)
		kernel, err := shim.Kernel(env, c, thrust.Fold, "fold", shim.Buffers{In: f.in, Result: f.out, Scalars: f.op.Ref.Identity()})
		return f.trial(kernel), err
	},
	Reproduce: reproduceOnThrust,
}.Adapters()
