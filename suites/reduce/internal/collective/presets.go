package collective

import (
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// Parts of sweeps.
const (
	collectives = "call=allreduce,reduce,reducescatter,scan,exscan"
	forms       = "place=out,in/mode=blocking,nonblocking"
	doubleSum   = "op=sum/type=f64"
	// ordered shows any operand that is lost, doubled or out of its place.
	ordered = "op=affine/type=u32"
	// commuting takes the algorithms that libraries keep for predefined operators.
	commuting = "op=sum/type=u32"
	// common are the reductions that most programs make, and so that libraries tune.
	common = "op=sum,min,max/type=int,i32,long,i64,f32,f64/dist=extremes"
	// gapped are the layouts that the standard preset tries.
	gapped = "layout=padded,shifted,negative,spread,columns"
	// wide reach a size in bytes with the fewest operands.
	wide = "op=sum,affine/type=u64"
	// unmasked are the reductions that a file for --known may excuse on operands of the whole
	// range, here on operands that do not meet the known faults.
	unmasked = "op=sum,min,max/type=u8,u16,u32,u64,uchar,ushort,uint,ulong,ulonglong,offset/dist=positive"
)

// onRanks returns the sweeps on some numbers of ranks.
func onRanks(ranks string, sweeps ...string) []bench.Sweep {
	all := make([]bench.Sweep, len(sweeps))
	for i, sweep := range sweeps {
		all[i] = bench.Sweepf("%s/ranks=%s", sweep, ranks)
	}
	return all
}

// onPlacement returns the sweeps on a placement.
func onPlacement(place bench.Placement, sweeps ...string) []bench.Sweep {
	return onRanks(fmt.Sprintf("%d/nodes=%d", place.Ranks, place.Hosts), sweeps...)
}

func timed(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	return append(timedOnHosts(p, m), timedOnDevices(p, m)...)
}

func timedOnHosts(p bench.Preset, m bench.Machine) []bench.Sweep {
	// Ranks that share a CPU would time the scheduler.
	pair := fmt.Sprint(min(2, m.Cores))
	switch p {
	case bench.Quick:
		return onRanks(pair, "call=allreduce/"+doubleSum+"/n=2")
	case bench.Full:
		everything := []string{
			collectives + "/" + doubleSum + "/n=2..1M",
			"call=allreduce/" + doubleSum + "/n=2,1K,64K/" + forms,
			"call=allreduce,scan/" + array.EveryOperator + "/n=2,1K,64K/callback=c,go",
			"call=local/" + doubleSum + "/n=1K,64K",
		}
		return slices.Concat(onRanks(fmt.Sprintf("%s..%d", pair, m.Cores), everything...), timedPlacements(p, m), onRanks(pair, allreduceCurve(m)))
	default:
		fixed := onRanks(pair,
			"call=allreduce/"+doubleSum+"/n=2,1K,64K",
			"call=reduce,reducescatter,scan,exscan/"+doubleSum+"/n=1K",
			"call=allreduce/op=minpositive/type=f64/n=2/callback=c,go",
			"call=reduce/op=complexproduct/type=c128/n=100",
			"call=allreduce/op=argmin/type=f32/n=1K",
			"call=scan/op=affine/type=u32/n=1K",
			"call=local/"+doubleSum+"/n=1K")
		return slices.Concat(fixed, timedPlacements(p, m), onRanks(pair, allreduceCurve(m)))
	}
}

// allreduceCurve climbs until the two buffers of two ranks are out of the caches.
func allreduceCurve(m bench.Machine) string {
	sizes := m.Curve(256<<10, 16, func(n int) int { return 2 * 2 * 8 * n })
	return "call=allreduce/" + doubleSum + "/n=" + bench.List(sizes)
}

// timedPlacements gives each rank the same work on every placement, so that the whole
// of it grows with the job.
func timedPlacements(p bench.Preset, m bench.Machine) (sweeps []bench.Sweep) {
	for _, place := range m.Placements() {
		if place.Ranks > m.Ranks {
			continue
		}
		sweeps = append(sweeps, onPlacement(place,
			"call=allreduce/"+doubleSum+"/n="+bench.Pick(p, "", "2,1K,64K", "2..1M"),
			"call=reduce/"+doubleSum+"/n="+bench.Pick(p, "", "1K", "2,1K,64K,1M"),
			fmt.Sprintf("call=reducescatter/%s/n=%d", doubleSum, max(8*place.Ranks, 1<<10)))...)
		if p == bench.Full {
			sweeps = append(sweeps, onPlacement(place,
				"call=scan,exscan/"+doubleSum+"/n=2,1K",
				"call=allreduce/"+doubleSum+"/n=2,1K,64K/"+forms,
				"call=allreduce/"+array.EveryOperator+"/n=2,1K")...)
		}
	}
	return sweeps
}
