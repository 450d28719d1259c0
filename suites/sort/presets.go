package sort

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

// These are parts of sweeps.
var (
	allTypes    = array.AllKeyTypes
	allPatterns = "dist=" + array.List(bench.Names(patterns...))
)

const bothOps = "op=keys,pairs"

func timed(p bench.Preset, on *bench.Implementation, m bench.Machine) []bench.Sweep {
	if on.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"type=u32/n=32M"},
			[]bench.Sweep{"type=u32/n=1M,64M", "type=i32/n=32M/copies=off,on", "type=f32,u64/n=32M", "type=u32/n=32M/op=keys,pairs"},
			[]bench.Sweep{"type=u32,f32,u64,f64/n=64K..256M/op=keys,pairs", "type=i32/n=32M/dist=uniform,sorted,reversed,few,skewed/copies=off,on"})
	}
	sweeps := bench.Pick(p,
		[]bench.Sweep{"type=u32/n=1K,64K"},
		[]bench.Sweep{"type=u32/n=1K,64K,1M", "type=f64/n=64K", "type=u32/n=64K/op=pairs", "type=u32/n=64K/dist=sorted,few"},
		[]bench.Sweep{
			"type=u32,f32,u64,f64/n=16,256,4K,64K,1M,16M/op=keys,pairs", "type=i32/n=32M",
			"type=u32,f64/n=1M/dist=sorted,reversed,few,skewed",
		})
	return append(sweeps, curve(p, on, m)...)
}

// ladder starts above the fixed sizes of the standard preset.
var ladder = array.Ladder{First: 2 << 20, Step: 16, Bytes: 4}

// thrustKeysPerCore limits Thrust's standard curve on a CPU, where its sort is several
// times slower than ours and ends in merges that few threads share.
const thrustKeysPerCore = 4 << 20

// curve returns the cases that follow the machine.
func curve(p bench.Preset, on *bench.Implementation, m bench.Machine) []bench.Sweep {
	if p != bench.Standard || on != impl.ThrustOMP && on != impl.ThrustTBB {
		return ladder.Sweeps(p, m, "type=u32")
	}
	sweeps := []bench.Sweep{bench.Sweepf("type=u32/n=1M/threads=%s", m.Threads(p))}
	for _, n := range ladder.Curve(p, m) {
		if n <= thrustKeysPerCore*m.Cores {
			sweeps = append(sweeps, bench.Sweepf("type=u32/n=%d", n))
		}
	}
	return sweeps
}

func checked(p bench.Preset, on *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := []bench.Sweep{
		// These sizes reach sorting networks, insertion sorts and the tails of vectors.
		bench.Sweepf("%s/%s/n=%s", allTypes, bothOps, array.Every(0, bench.Pick(p, 9, 66, 600))),
		// Every pattern meets a small sort, and one that partitions or counts.
		bench.Sweepf("%s/%s/%s/n=%s", allTypes, bothOps, allPatterns, bench.Pick(p, "301", "2,7,31,301,2500", "2,7,31,301,2500,70001,1100000")),
		bench.Sweepf("%s/%s/n=1,15,100,1025/align=element,fence/repeat=2", allTypes, bothOps),
	}
	if p == bench.Quick {
		return append(sweeps, "type=u32,f64/op=keys,pairs/dist=uniform,few/n=70001")
	}
	sweeps = append(sweeps,
		bench.Sweepf("type=i32,f64/n=%s", array.Every(67, 260)),
		bench.Sweepf("%s/n=%s", allTypes, array.Around(7, 12)),
		bench.Sweepf("type=u32,f64/n=%s,%s", array.Around(13, bench.Pick(p, 0, 16, 24)), array.Tiles),
		bench.Sweepf("type=f32,i64/op=pairs/dist=few/n=%s,1000,1001,10001", array.Around(7, bench.Pick(p, 0, 14, 24))),
		bench.Sweepf("type=f32/%s/%s/n=33000", bothOps, allPatterns),
		"example=random32m/"+random32MValues+"/copies=off,on",
	)
	// Threads share the work at these sizes. The oracle is slow, and has one path for all sizes.
	if on != impl.Ref {
		sweeps = append(sweeps,
			bench.Sweepf("type=i64/%s/n=140001", allPatterns),
			bench.Sweepf("%s/%s/n=270001", allTypes, bothOps),
			"type=u32/op=keys,pairs/dist=few/n=0,1,2,5,100,140001/threads=1,3",
			"type=f32/op=pairs/dist=zeros/n=140001",
			"type=u64/n=1048577",
		)
	}
	if p == bench.Full {
		sweeps = append(sweeps, "type=u32/n=2147483651,4294967299", "type=u32/op=pairs/dist=few/n=2147483651")
	}
	count := bench.Pick(p, 0, 200, 5000)
	largest := bench.Pick(p, 0, 1<<16, 1<<22)
	sweeps = append(sweeps, array.Random(r, count, largest, allTypes, bothOps, allPatterns)...)
	if on == impl.Ref {
		return sweeps
	}
	large := array.BusySize(m)
	return append(sweeps, bench.Sweepf("type=f64/n=%d", large), bench.Sweepf("type=u32/op=pairs/dist=skewed/n=%d", large))
}

func timedOnMPI(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	sweeps := bench.Pick(p,
		[]bench.Sweep{"type=u32/n=64K"},
		[]bench.Sweep{"type=u32/n=64K,1M"},
		[]bench.Sweep{"type=u32,f64/n=64K,1M,16M/op=keys,pairs/ranks=1,2", "type=u32/n=1M/dist=sorted,few,equal"})
	return append(sweeps, array.TimedPlacements(p, m, "type=u32", 512<<10, 2<<20)...)
}

// checkedOnMPI is about splitting and exchanging, since the local sorts are those of impl=go.
func checkedOnMPI(p bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := []bench.Sweep{
		bench.Sweepf("%s/%s/%s/n=%s", bench.Pick(p, "type=f32", allTypes, allTypes), bothOps, allPatterns, bench.Pick(p, "301", "301", "7,301,70001")),
		bench.Sweepf("type=i32/%s/n=%s,127,128,129,70001/repeat=2", bothOps, array.Every(0, 9)),
		bench.Sweepf("type=f64/%s/dist=uniform,equal,zeros/n=2,1001/ranks=%s", bothOps, array.OtherRanks(p)),
	}
	if p != bench.Quick {
		sweeps = append(sweeps, "example=random32m/"+random32MValues)
	}
	count := bench.Pick(p, 5, 40, 2000)
	largest := bench.Pick(p, 1<<10, 1<<16, 1<<22)
	sweeps = append(sweeps, array.Random(r, count, largest, allTypes, bothOps, allPatterns)...)
	sweeps = append(sweeps, rankCheck.Sweeps(p, m, r)...)
	if p == bench.Full {
		sweeps = append(sweeps, "type=u32/n=4294967299/ranks=2") // Each rank has over 2³¹ keys.
	}
	return sweeps
}

var rankCheck = array.RankCheck{
	Few:     "type=i32/op=pairs/dist=skewed",
	More:    []string{"type=u64/dist=uniform,reversed,equal", "type=f32/op=pairs/dist=zeros"},
	Large:   "type=u64/dist=skewed",
	PerCore: 1 << 19,
}
