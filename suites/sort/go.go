package sort

import (
	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var goAdapter = bench.Adapter{
	Impl:    impl.Go,
	Prepare: array.PerKey(onGo[int32], onGo[uint32], onGo[int64], onGo[uint64], onGo[float32], onGo[float64]),
}

func onGo[K array.Key](env *bench.Env, c bench.Case) (*bench.Trial, error) {
	t := algos.Threads(env.Threads)
	sortKeys := func(keys []K) { algos.Sort(t, keys) }
	sortPairs := func(keys []K, values []uint32) { algos.SortPairs(t, keys, values) }
	return newProblem[K](env, c).goTrial(sortKeys, sortPairs), nil
}
