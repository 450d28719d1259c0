package scan

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var (
	presets    = bench.Cases{Timed: timed, Checked: checked}
	mpiPresets = bench.Cases{Timed: timedOnMPI, Checked: checkedOnMPI}
)

const allKinds = "kind=inclusive,exclusive,segmented"

func timed(p bench.Preset, on *bench.Implementation, m bench.Machine) []bench.Sweep {
	if on.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"op=sum/type=u32/n=32M"},
			[]bench.Sweep{
				"op=sum/type=u32/n=1M,128M", "op=sum/type=u32/n=32M/" + allKinds, "op=sum/type=u32/n=32M/copies=on",
				"op=sum/type=f32/n=32M", "op=affine/type=u32/n=16M",
			},
			[]bench.Sweep{"op=sum/type=u32,f64/n=64K..256M", array.EveryOperator + "/n=32M/" + allKinds})
	}
	sweeps := bench.Pick(p,
		[]bench.Sweep{"op=sum/type=u32/n=4K,1M"},
		[]bench.Sweep{
			"op=sum/type=u32/n=4K,1M,8M", "op=sum/type=u32/n=4K/kind=exclusive", "op=sum/type=u32/n=256K/kind=segmented",
			"op=sum/type=f32/n=4K", "op=affine/type=u32/n=512K",
		},
		[]bench.Sweep{"op=sum/type=u32,f64/n=256..32M", array.EveryOperator + "/n=4K,1M/" + allKinds})
	return append(sweeps, array.CopyLadder.Sweeps(p, m, "op=sum/type=u32")...)
}

func checked(p bench.Preset, on *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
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
	sweeps = append(sweeps, array.RandomCases(r, count, largest, "kind=segmented", "segment=1,2,9,64,700,30000", "place=out,in")...)
	if p == bench.Quick || on == impl.Ref { // The oracle has one path for all sizes.
		return sweeps
	}
	return append(sweeps,
		bench.Sweepf("op=sum/type=u32/kind=segmented/n=%d", array.BusySize(m)),
		bench.Sweepf("op=affine/type=u32/kind=exclusive/n=%d", array.BusySize(m)),
		bench.Sweepf("op=sum/type=u32/n=%d", array.LargeSize(m, 8)))
}

func timedOnMPI(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	sweeps := bench.Pick(p,
		[]bench.Sweep{"op=sum/type=u32/n=1M"},
		[]bench.Sweep{"op=sum/type=u32/n=1M", "op=affine/type=u32/n=512K"},
		[]bench.Sweep{"op=sum/type=u32,f64/n=4K,1M,32M/ranks=1,2", array.EveryOperator + "/n=1M/" + allKinds})
	return append(sweeps, array.TimedPlacements(p, m, "op=sum/type=u32", 512<<10, 4<<20)...)
}

func checkedOnMPI(p bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := append(array.DistributedEdges(p, r, allKinds),
		"op=affine/type=u32/place=in/n=0,1,2,3,1001/"+allKinds,
		// Heads range from everywhere to so rare that a segment passes through a whole rank.
		bench.Sweepf("op=affine/type=u32/kind=segmented/segment=1,4,20,1G/n=11,29/ranks=2,%s", array.OtherRanks(p)))
	sweeps = append(sweeps, rankCheck.Sweeps(p, m, r)...)
	if p == bench.Full {
		sweeps = append(sweeps, "op=sum/type=u8/n=4294967299/ranks=2") // Each rank has over 2³¹ elements.
	}
	return sweeps
}

// The operator affine does not commute, so it shows the order in which MPI combines the ranks.
var rankCheck = array.RankCheck{
	Few:     "op=affine/type=u32",
	More:    []string{"op=affine/type=u64/kind=exclusive", "op=affine/type=u32/kind=segmented/segment=3,400", "op=sum/type=f64"},
	Large:   "op=affine/type=u32",
	PerCore: 2 << 20,
}
