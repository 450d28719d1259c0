package reduce

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var foldPresets = bench.Cases{Timed: timedFolds, Checked: checkedFolds}

func timedFolds(p bench.Preset, on *bench.Implementation, m bench.Machine) []bench.Sweep {
	if on.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"call=fold/op=sum/type=u32/n=64M"},
			[]bench.Sweep{
				"call=fold/op=sum/type=u32/n=2M,64M,256M", "call=fold/op=sum/type=u32/n=64M/copies=on", "call=fold/op=minpositive/type=f64/n=32M",
				"call=fold/op=complexproduct/type=c128/n=16M", "call=fold/op=argmin/type=f32/n=32M", "call=fold/op=affine/type=u32/n=32M",
			},
			[]bench.Sweep{"call=fold/op=sum/type=u32,f64/n=64K..512M", "call=fold/" + array.EveryOperator + "/n=64M"})
	}
	sweeps := bench.Pick(p,
		[]bench.Sweep{"call=fold/op=sum/type=u32/n=8K"},
		[]bench.Sweep{
			"call=fold/op=sum/type=u32/n=8K,2M", "call=fold/op=minpositive/type=f64/n=4K", "call=fold/op=complexproduct/type=c128/n=2K",
			"call=fold/op=argmin/type=f32/n=4K", "call=fold/op=affine/type=u32/n=4K",
		},
		[]bench.Sweep{"call=fold/op=sum/type=u32,f64/n=256..32M", "call=fold/" + array.EveryOperator + "/n=4K,1M"})
	return append(sweeps, array.FoldLadder.Sweeps(p, m, "call=fold/op=sum/type=u32")...)
}

func foldExampleSweeps() (sweeps []bench.Sweep) {
	for _, name := range []foldExample{exampleMinPositive, exampleMinPositive2, exampleComplexProduct} {
		sweeps = append(sweeps, bench.Sweepf("call=fold/example=%s/%s", name, literalFolds[name].values))
	}
	return sweeps
}

func checkedFolds(p bench.Preset, on *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := append(array.Edges(p, "call=fold"), foldExampleSweeps()...)
	// A fold shows only the operand that wins, so it must win at each end of every tail.
	sweeps = append(sweeps, bench.Sweepf("call=fold/op=min,max,minpositive,argmin/type=i32,f32,u64,f64/dist=improving,worsening/n=%s",
		array.Every(1, bench.Pick(p, 3, 33, 300))))
	for _, calls := range array.MovingWinnerSizes(p) {
		sweeps = append(sweeps, bench.Sweepf("call=fold/%s/dist=roving/%s", array.AllOperators, calls))
	}
	count := bench.Pick(p, 20, 400, 10000)
	largest := bench.Pick(p, 1<<12, 1<<18, 1<<23)
	sweeps = append(sweeps, array.RandomCases(r, count, largest, "call=fold")...)
	if p == bench.Quick || on == impl.Ref { // The oracle has one path for all sizes.
		return sweeps
	}
	return append(sweeps,
		bench.Sweepf("call=fold/op=sum/type=f32/dist=exact/n=%d", array.BusySize(m)),
		bench.Sweepf("call=fold/op=affine/type=u32/n=%d", array.LargeSize(m, 8)))
}

func timedFoldsOnMPI(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	sweeps := bench.Pick(p,
		[]bench.Sweep{"call=fold/op=sum/type=u32/n=8K"},
		[]bench.Sweep{"call=fold/op=sum/type=u32/n=2M"},
		[]bench.Sweep{"call=fold/op=sum/type=u32,f64/n=4K,1M,32M/ranks=1,2", "call=fold/" + array.EveryOperator + "/n=1M"})
	return append(sweeps, array.TimedPlacements(p, m, "call=fold/op=sum/type=u32", 1<<20, 8<<20)...)
}

func checkedFoldsOnMPI(p bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := append(array.DistributedEdges(p, r, "call=fold"), foldExampleSweeps()...)
	return append(sweeps, foldRankCheck.Sweeps(p, m, r)...)
}

// The operator affine does not commute, so it shows the order in which MPI combines the ranks.
var foldRankCheck = array.RankCheck{
	Few:     "call=fold/op=affine/type=u32",
	More:    []string{"call=fold/op=sum/type=f64", "call=fold/op=argmin/type=f32/dist=ties"},
	Large:   "call=fold/op=affine/type=u32",
	PerCore: 2 << 20,
}
