package vector

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var (
	presets = bench.Cases{Timed: timed, Checked: checked}

	allOps   = "op=" + array.List(bench.Names(algorithms...))
	allTypes = array.AllKeyTypes
)

// These are parts of sweeps.
const (
	searches    = "op=find,minelement,maxelement"
	allDists    = "dist=uniform,ties,equal,extremes,exact"
	fixedPlaces = "at=last,first,random,nowhere"
)

// timed includes the copies that are the ceilings of this suite, of scan and of reduce.
func timed(p bench.Preset, on *bench.Implementation, m bench.Machine) []bench.Sweep {
	if on.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"op=copy/type=u32/n=32M"},
			[]bench.Sweep{"op=copy/type=u32/n=1M,8M..32M,128M", bench.Sweepf("%s/type=u32/n=16M", allOps)},
			[]bench.Sweep{"op=copy/type=u32/n=32K..512M", bench.Sweepf("%s/type=u32,f64/n=1M,32M,128M", allOps)})
	}
	sweeps := bench.Pick(p,
		[]bench.Sweep{"op=copy/type=u32/n=4K,1M"},
		[]bench.Sweep{"op=copy/type=u32/n=4K,1M,8M", "op=transform,gather,unique/type=u32/n=1M", "op=fill,minelement/type=u32/n=2M"},
		[]bench.Sweep{"op=copy/type=u32/n=128..64M", bench.Sweepf("%s/type=u32,f64/n=4K,1M,16M", allOps)})
	return append(sweeps, array.CopyLadder.Sweeps(p, m, "op=copy/type=u32")...)
}

func checked(p bench.Preset, on *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := []bench.Sweep{
		bench.Sweepf("%s/%s/n=%s", allOps, allTypes, bench.Pick(p, "0,1,2", "0,1,2,3,8,16,17,64,65,256", array.Every(0, 300))),
		bench.Sweepf("%s/%s/%s/%s/n=%s", allOps, allTypes, allDists, fixedPlaces, bench.Pick(p, "131", "5,131,2500", "5,131,2500,70001,1100000")),
		bench.Sweepf("%s/%s/n=1,100/align=element,fence/repeat=2", allOps, allTypes),
		bench.Sweepf("%s/type=u32/n=70001", allOps),
	}
	for _, calls := range array.MovingWinnerSizes(p) {
		sweeps = append(sweeps, bench.Sweepf("%s/%s/at=roving/%s", searches, allTypes, calls))
	}
	if p == bench.Quick {
		return sweeps
	}
	sweeps = append(sweeps,
		bench.Sweepf("%s/type=u32,f64/n=%s,%s", allOps, array.Every(0, 130), array.Around(8, bench.Pick(p, 0, 14, 24))),
		bench.Sweepf("%s/type=u32/n=%s,%s,1048579", allOps, array.Around(15, 16), array.Tiles),
		// Threads share the work at these sizes.
		bench.Sweepf("%s/type=u32,f64/%s/n=140001", allOps, allDists),
		bench.Sweepf("%s/%s/%s/n=140001", searches, allTypes, fixedPlaces),
		bench.Sweepf("%s/type=u32/n=0,1,2,5,100,270001/threads=1,3", allOps),
		bench.Sweepf("op=innerproduct/type=f32,f64/dist=exact/n=%s", array.Around(5, 20)),
	)
	if p == bench.Full {
		sweeps = append(sweeps, bench.Sweepf("%s/type=u32/n=2147483651,4294967299", allOps))
	}
	count := bench.Pick(p, 0, 200, 5000)
	largest := bench.Pick(p, 0, 1<<18, 1<<23)
	sweeps = append(sweeps, array.Random(r, 2*count, largest, allOps, allTypes, "dist=uniform,uniform,ties,extremes")...)
	sweeps = append(sweeps, array.Random(r, count, largest, searches, allTypes, "dist=uniform,ties,extremes", fixedPlaces)...)
	if on == impl.Ref { // The oracle has one path for all sizes.
		return sweeps
	}
	return append(sweeps,
		bench.Sweepf("%s/type=u32/n=%d", allOps, array.BusySize(m)),
		bench.Sweepf("op=copy/type=u32/n=%d", array.LargeSize(m, 8)))
}
