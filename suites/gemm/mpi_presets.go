package gemm

import (
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

func timedOnMPI(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	if p == bench.Quick {
		return []bench.Sweep{"type=f64/n=256"}
	}
	sweeps := []bench.Sweep{"type=f64/n=256,1024"}
	if p == bench.Full {
		sweeps = append(sweeps, "type=f32,f64/n=256,1000,2048/home=root,grid/ranks=1,2")
	}
	for _, placement := range m.Placements() {
		// The ranks on a host share its cores, so the size goes by the hosts alone.
		n := sizeFor(placement.Hosts * m.Cores)
		sweeps = append(sweeps, bench.Sweepf("type=f64/n=%d/home=grid/%s", n, placement))
		if p == bench.Full {
			sweeps = append(sweeps, bench.Sweepf("type=f32,f64/n=%d..%d/home=grid/%s", n/2, 2*n, placement))
		}
	}
	return sweeps
}

// sizeFor returns the least power of two, from 1024, that gives each core 256×512 elements
// of C. Smaller blocks would time the network alone. With these, a core's work grows as the
// root of the cores, and is 34 GFLOP on 131,072 of them.
func sizeFor(cores int) int {
	n := 1024
	for n*n < cores*256*512 {
		n *= 2
	}
	return n
}

// checkedOnMPI is about blocks and panels that are empty, short and unequal. The
// local products are those of impl=go.
func checkedOnMPI(p bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := slices.Concat(exampleSweeps, randomSweeps(r, bench.Pick(p, 5, 40, 2000), 1<<18), []bench.Sweep{
		"type=f64/n=0,0x3x2,3x0x2,5x3x0,1,8,7x5x3/order=col,row/beta=0,other/pad=0,1/data=exact",
		"type=c128/n=211x130x97/trans=nn,ct/beta=1/data=exact/repeat=2",
		bench.Sweepf("type=f32/n=2x1x3,12,23x17x5/beta=other/data=exact/ranks=%s", array.OtherRanks(p)),
	})
	if p != bench.Quick {
		// Each rank broadcasts several panels, and the products are cut into strips.
		sweeps = append(sweeps, "type=f32/n=801x403x1100/trans=nn,tt/beta=other/data=exact")
	}
	for i := range sweeps {
		sweeps[i] += "/home=root,grid"
	}
	for _, placement := range m.SampledPlacements(p, r) {
		sweeps = append(sweeps, checkedOnPlacement(p, placement, r)...)
	}
	return sweeps
}

// mostRootRanks limits the jobs to whose every rank a preset has rank 0 send a block.
const mostRootRanks = 1024

// checkedOnPlacement has products with few elements to a rank, and in most of them the
// grid does not divide the matrices.
func checkedOnPlacement(p bench.Preset, placement bench.Placement, r *rand.Rand) []bench.Sweep {
	rows, columns := gridgemm.Shape(placement.Ranks)
	homes := "root,grid"
	if placement.Ranks > mostRootRanks {
		homes = "grid"
	}
	// A step of the algorithm may cover only one index of K, and is a broadcast among all ranks.
	k := min(2*rows, 500)
	sweep := func(shape []int, rest string) bench.Sweep {
		typ := bench.OneOf(r, hostTypes...)
		return bench.Sweepf("type=%s/n=%s/trans=%s/order=%s/%s/home=%s/%s",
			typ, bench.FormatShape(shape), randomTrans(r, typ), bench.OneOf(r, orders...), rest, homes, placement)
	}
	uneven := func(side int) []int {
		return []int{side*rows + r.IntN(rows), side*columns + r.IntN(columns), k + r.IntN(k)}
	}
	sweeps := []bench.Sweep{sweep(uneven(2), "data=exact/alpha=other/beta=other/pad=1")}
	if p == bench.Quick {
		return sweeps
	}
	sweeps = append(sweeps,
		sweep([]int{1 + r.IntN(rows), 1 + r.IntN(columns), 1 + r.IntN(k)/2}, "data=exact"), // Some blocks are empty.
		sweep(uneven(3), "data=random/batch=2"))
	for range bench.Pick(p, 0, 1, 10) {
		// These panels are long enough for a library to change its way to broadcast.
		shape := uneven(40)
		shape[2] = min(64*rows, 4096) + r.IntN(k)
		if rows > mostRootRanks {
			shape[2] = k
		}
		sweeps = append(sweeps, sweep(shape, "data=exact/beta=1"))
	}
	return sweeps
}
