package scan

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

var (
	presets    = bench.Cases{Timed: timed, Checked: checked}
	mpiPresets = bench.Cases{Timed: timedOnMPI, Checked: checkedOnMPI}
)

const allKinds = "kind=inclusive,exclusive,segmented"

func timed(p bench.Preset, on *bench.Implementation, _ bench.Machine) []bench.Sweep {
	if on.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"op=sum/type=u32/n=32M"},
			[]bench.Sweep{
				"op=sum/type=u32/n=1M,128M", "op=sum/type=u32/n=32M/" + allKinds, "op=sum/type=u32/n=32M/copies=on",
				"op=sum/type=f32/n=32M", "op=affine/type=u32/n=16M",
			},
			[]bench.Sweep{"op=sum/type=u32,f64/n=64K..256M", array.EveryOperator + "/n=32M/" + allKinds})
	}
	return bench.Pick(p,
		[]bench.Sweep{"op=sum/type=u32/n=4K,1M"},
		[]bench.Sweep{
			"op=sum/type=u32/n=4K,1M,8M", "op=sum/type=u32/n=4K/kind=exclusive", "op=sum/type=u32/n=256K/kind=segmented",
			"op=sum/type=f32/n=4K", "op=affine/type=u32/n=512K",
		},
		[]bench.Sweep{"op=sum/type=u32,f64/n=256..32M", array.EveryOperator + "/n=4K,1M/" + allKinds})
}

func checked(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := append(array.Edges(p, allKinds),
		bench.Sweepf("%s/%s/place=in/n=0,1,2,37,1025/repeat=2", array.AllOperators, allKinds),
		"op=sum,affine/type=u32/place=in/n=270001/"+allKinds,
		// Heads range from everywhere to so rare that a segment spans several threads.
		bench.Sweepf("%s/kind=segmented/segment=1,3,1000/n=1,2,37,2500", array.AllOperators),
		"op=sum,affine/type=u32/kind=segmented/segment=1,3,5000,100000,1G/n=270001/threads=all,3",
	)
	count := bench.Pick(p, 10, 150, 5000)
	largest := bench.Pick(p, 1<<12, 1<<18, 1<<23)
	sweeps = append(sweeps, array.RandomCases(r, 2*count, largest, "kind=inclusive,exclusive", "place=out,in")...)
	return append(sweeps, array.RandomCases(r, count, largest, "kind=segmented", "segment=1,2,9,64,700,30000", "place=out,in")...)
}

func timedOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(p,
		[]bench.Sweep{"op=sum/type=u32/n=1M"},
		[]bench.Sweep{"op=sum/type=u32/n=1M", "op=affine/type=u32/n=512K"},
		[]bench.Sweep{"op=sum/type=u32,f64/n=4K,1M,32M/ranks=1,2", array.EveryOperator + "/n=1M/" + allKinds})
}

func checkedOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	return append(array.DistributedEdges(p, r, allKinds),
		"op=affine/type=u32/place=in/n=0,1,2,3,1001/"+allKinds,
		// Heads range from everywhere to so rare that a segment passes through a whole rank.
		bench.Sweepf("op=affine/type=u32/kind=segmented/segment=1,4,20,1G/n=11,29/ranks=2,%s", array.OtherRanks(p)))
}
