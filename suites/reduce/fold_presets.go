package reduce

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

var foldPresets = bench.Cases{Timed: timedFolds, Checked: checkedFolds}

func timedFolds(p bench.Preset, on *bench.Implementation, _ bench.Machine) []bench.Sweep {
	if on.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"call=fold/op=sum/type=u32/n=64M"},
			[]bench.Sweep{
				"call=fold/op=sum/type=u32/n=2M,64M,256M", "call=fold/op=sum/type=u32/n=64M/copies=on", "call=fold/op=minpositive/type=f64/n=32M",
				"call=fold/op=complexproduct/type=c128/n=16M", "call=fold/op=argmin/type=f32/n=32M", "call=fold/op=affine/type=u32/n=32M",
			},
			[]bench.Sweep{"call=fold/op=sum/type=u32,f64/n=64K..512M", "call=fold/" + array.EveryOperator + "/n=64M"})
	}
	return bench.Pick(p,
		[]bench.Sweep{"call=fold/op=sum/type=u32/n=8K"},
		[]bench.Sweep{
			"call=fold/op=sum/type=u32/n=8K,2M", "call=fold/op=minpositive/type=f64/n=4K", "call=fold/op=complexproduct/type=c128/n=2K",
			"call=fold/op=argmin/type=f32/n=4K", "call=fold/op=affine/type=u32/n=4K",
		},
		[]bench.Sweep{"call=fold/op=sum/type=u32,f64/n=256..32M", "call=fold/" + array.EveryOperator + "/n=4K,1M"})
}

func foldExampleSweeps() (sweeps []bench.Sweep) {
	for _, name := range []foldExample{exampleMinPositive, exampleMinPositive2, exampleComplexProduct} {
		sweeps = append(sweeps, bench.Sweepf("call=fold/example=%s/%s", name, literalFolds[name].values))
	}
	return sweeps
}

func checkedFolds(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := append(array.Edges(p, "call=fold"), foldExampleSweeps()...)
	// A fold shows only the operand that wins, so it must win at each end of every tail.
	sweeps = append(sweeps, bench.Sweepf("call=fold/op=min,max,minpositive,argmin/type=i32,f32,u64,f64/dist=improving,worsening/n=%s",
		array.Every(1, bench.Pick(p, 3, 33, 300))))
	for _, calls := range array.MovingWinnerSizes(p) {
		sweeps = append(sweeps, bench.Sweepf("call=fold/%s/dist=roving/%s", array.AllOperators, calls))
	}
	count := bench.Pick(p, 20, 400, 10000)
	largest := bench.Pick(p, 1<<12, 1<<18, 1<<23)
	return append(sweeps, array.RandomCases(r, count, largest, "call=fold")...)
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
