package sort

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var refAdapter = bench.Adapter{
	Impl:    impl.Ref,
	Slow:    func(c bench.Case) bool { return parse(c).n > 1<<14 },
	Prepare: array.PerKey(onRef[int32], onRef[uint32], onRef[int64], onRef[uint64], onRef[float32], onRef[float64]),
}

func onRef[K array.Key](env *bench.Env, c bench.Case) (*bench.Trial, error) {
	return newProblem[K](env, c).goTrial(reference.Sort[K], reference.SortPairs[K, uint32]), nil
}
