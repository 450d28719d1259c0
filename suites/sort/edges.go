package sort

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

func checked(p bench.Preset, on *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	types, patterns := "type="+array.List(array.Keys), "dist="+array.List(dists)
	const both = "op=keys,pairs"
	sweeps := []bench.Sweep{
		// Networks and insertion sorts, and the tails of vectors.
		bench.Sweepf("%s/%s/n=%s", types, both, array.Every(0, bench.Pick(p, 9, 66, 600))),
		// Every pattern in a small sort, and in one that partitions or counts.
		bench.Sweepf("%s/%s/%s/n=%s", types, both, patterns, bench.Pick(p, "301", "2,7,31,301,2500", "2,7,31,301,2500,70001,1100000")),
		bench.Sweepf("%s/%s/n=1,15,100,1025/align=element,fence/repeat=2", types, both),
	}
	if p == bench.Quick {
		return append(sweeps, "type=u32,f64/op=keys,pairs/dist=uniform,few/n=70001")
	}
	sweeps = append(sweeps,
		bench.Sweepf("type=i32,f64/n=%s", array.Every(67, 260)),
		bench.Sweepf("%s/n=%s", types, array.Around(7, 12)),
		bench.Sweepf("type=u32,f64/n=%s,%s", array.Around(13, bench.Pick(p, 0, 16, 24)), array.Tiles),
		bench.Sweepf("type=f32,i64/op=pairs/dist=few/n=%s,%s", array.Around(7, bench.Pick(p, 0, 14, 24)), "1000,1001,10001"),
		bench.Sweepf("type=f32/%s/%s/n=33000", both, patterns),
		"example=random32m/"+random32m+"/copies=off,on",
	)
	if on != impl.Ref { // which is slow, and has one path for all sizes
		// Sizes at which the work is shared.
		sweeps = append(sweeps,
			bench.Sweepf("type=i64/%s/n=140001", patterns),
			bench.Sweepf("%s/%s/n=270001", types, both),
			"type=u32/op=keys,pairs/dist=few/n=0,1,2,5,100,140001/threads=1,3",
			"type=f32/op=pairs/dist=zeros/n=140001",
			"type=u64/n=1048577",
		)
	}
	if p == bench.Full {
		sweeps = append(sweeps, "type=u32/n=2147483651,4294967299", "type=u32/op=pairs/dist=few/n=2147483651")
	}
	return append(sweeps, array.Random(r, bench.Pick(p, 0, 200, 5000), bench.Pick(p, 0, 1<<16, 1<<22), types, both, patterns)...)
}
