package sort

import (
	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/shim"
)

var thrustAdapters = shim.Suite{
	Family:   thrust.Sort,
	Cases:    presets,
	Threaded: "type=u32/op=keys,pairs/n=70001",
	Supports: func(backend *bench.Implementation, c bench.Case) error {
		if backend == impl.CUB { // Its radix sort orders NaNs by their bits.
			return nil
		}
		return parse(c).refuseNaNs()
	},
	Prepare:   array.PerKey(onThrust[int32], onThrust[uint32], onThrust[int64], onThrust[uint64], onThrust[float32], onThrust[float64]),
	Reproduce: reproduceOnThrust,
}.Adapters()

func onThrust[K array.Key](env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := newProblem[K](env, c)
	slots := make([]shim.Buffers, len(p.work))
	for i, l := range p.work {
		keys, values := cast.Bytes(l.keys), cast.Bytes(l.values)
		slots[i] = shim.Buffers{Out: keys, In: keys, Out2: values, In2: values}
	}
	algorithm := "sort"
	if p.op == opPairs {
		algorithm = "sortpairs"
	}
	kernel, err := shim.Kernel(env, c, thrust.Sort, algorithm, slots...)
	return p.trial(kernel), err
}
