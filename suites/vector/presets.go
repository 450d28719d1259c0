package vector

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

var (
	presets = bench.Cases{Timed: timed, Checked: checked}

	everyOp   = "op=" + array.List(names(operations))
	everyType = "type=" + array.List(array.Keys)
)

const searching = "op=find,minelement,maxelement"

// timed has the copies that are the ceilings of this suite, of scan and of reduce.
func timed(p bench.Preset, impl *bench.Implementation, _ bench.Machine) []bench.Sweep {
	if impl.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"op=copy/type=u32/n=32M"},
			[]bench.Sweep{"op=copy/type=u32/n=1M,8M..32M,128M", bench.Sweepf("%s/type=u32/n=16M", everyOp)},
			[]bench.Sweep{"op=copy/type=u32/n=32K..512M", bench.Sweepf("%s/type=u32,f64/n=1M,32M,128M", everyOp)})
	}
	return bench.Pick(p,
		[]bench.Sweep{"op=copy/type=u32/n=4K,1M"},
		[]bench.Sweep{"op=copy/type=u32/n=4K,1M,8M", "op=transform,gather,unique/type=u32/n=1M", "op=fill,minelement/type=u32/n=2M"},
		[]bench.Sweep{"op=copy/type=u32/n=128..64M", bench.Sweepf("%s/type=u32,f64/n=4K,1M,16M", everyOp)})
}

func checked(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	const dists, places = "dist=uniform,ties,equal,extremes,exact", "at=last,first,random,nowhere"
	sweeps := []bench.Sweep{
		bench.Sweepf("%s/%s/n=%s", everyOp, everyType, bench.Pick(p, "0,1,2", "0,1,2,3,8,16,17,64,65,256", array.Every(0, 300))),
		bench.Sweepf("%s/%s/%s/%s/n=%s", everyOp, everyType, dists, places, bench.Pick(p, "131", "5,131,2500", "5,131,2500,70001,1100000")),
		bench.Sweepf("%s/%s/n=1,100/align=element,fence/repeat=2", everyOp, everyType),
		bench.Sweepf("%s/type=u32/n=70001", everyOp),
	}
	for _, calls := range array.Roving(p) {
		sweeps = append(sweeps, bench.Sweepf("%s/%s/at=roving/%s", searching, everyType, calls))
	}
	if p == bench.Quick {
		return sweeps
	}
	sweeps = append(sweeps,
		bench.Sweepf("%s/type=u32,f64/n=%s,%s", everyOp, array.Every(0, 130), array.Around(8, bench.Pick(p, 0, 14, 24))),
		bench.Sweepf("%s/type=u32/n=%s,%s,1048579", everyOp, array.Around(15, 16), array.Tiles),
		// Sizes at which the work is shared.
		bench.Sweepf("%s/type=u32,f64/%s/n=140001", everyOp, dists),
		bench.Sweepf("%s/%s/%s/n=140001", searching, everyType, places),
		bench.Sweepf("%s/type=u32/n=0,1,2,5,100,270001/threads=1,3", everyOp),
		bench.Sweepf("op=innerproduct/type=f32,f64/dist=exact/n=%s", array.Around(5, 20)),
	)
	if p == bench.Full {
		sweeps = append(sweeps, bench.Sweepf("%s/type=u32/n=2147483651,4294967299", everyOp))
	}
	count, most := bench.Pick(p, 0, 200, 5000), bench.Pick(p, 0, 1<<18, 1<<23)
	sweeps = append(sweeps, array.Random(r, 2*count, most, everyOp, everyType, "dist=uniform,uniform,ties,extremes")...)
	return append(sweeps, array.Random(r, count, most, searching, everyType, "dist=uniform,ties,extremes", places)...)
}
