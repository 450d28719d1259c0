package vector

import (
	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/shim"
)

var thrustAdapters = shim.Suite{
	Family:   thrust.Vector,
	Cases:    presets,
	Threaded: bench.Sweepf("%s/type=u32/n=70001", allOps),
	Supports: func(backend *bench.Implementation, c bench.Case) error {
		if backend == impl.CUB {
			return array.CheckChoice("op", parse(c).op, opCopy, opAdjacentDifference, opUnique, opInnerProduct)
		}
		return nil
	},
	Prepare:   array.PerKey(onThrust[int32], onThrust[uint32], onThrust[int64], onThrust[uint64], onThrust[float32], onThrust[float64]),
	Reproduce: reproduceOnThrust,
}.Adapters()

func onThrust[T array.Key](env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := newProblem[T](env, c)
	slots := make([]shim.Buffers, len(p.slots))
	for i, x := range p.slots {
		b := shim.Buffers{
			Out: cast.Bytes(x.Out), In: cast.Bytes(x.In), In2: cast.Bytes(x.Factor),
			Result: cast.Bytes(x.Position), Scalars: cast.Bytes([]T{x.Value, x.Step}),
		}
		switch {
		case p.has.inPlace:
			b.In = b.Out
		case p.has.index:
			b.In2 = cast.Bytes(x.Index)
		case p.has.total:
			b.Result = cast.Bytes(x.Total)
		}
		slots[i] = b
	}
	kernel, err := shim.Kernel(env, c, thrust.Vector, string(p.op), slots...)
	return p.trial(kernel), err
}
