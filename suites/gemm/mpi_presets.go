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

// mostRootRanks is the most ranks of a preset's case with home=root, in which rank 0
// sends a block to every other rank.
const mostRootRanks = 1024

// checkedOnPlacement has products with few elements to a rank.
func checkedOnPlacement(p bench.Preset, placement bench.Placement, r *rand.Rand) []bench.Sweep {
	g := gridCases{placement: placement, r: r}
	g.rows, g.columns = gridgemm.Shape(placement.Ranks)
	homes := "/home=root,grid"
	if placement.Ranks > mostRootRanks {
		homes = "/home=grid"
	}
	// On a large grid, each index of K may take a step of its own. So K stops growing.
	shortK := min(2*g.rows, 500)
	sweeps := []bench.Sweep{g.sweep(g.uneven(2, shortK), "data=exact/alpha=other/beta=other/pad=1"+homes)}
	if p == bench.Quick {
		return sweeps
	}
	withEmptyBlocks := []int{1 + r.IntN(g.rows), 1 + r.IntN(g.columns), 1 + r.IntN(shortK/2)}
	sweeps = append(sweeps,
		g.sweep(withEmptyBlocks, "data=exact"+homes),
		g.sweep(g.uneven(3, shortK), "data=random/batch=2"+homes))
	// Libraries broadcast long messages in other ways than short ones.
	longK := min(64*g.rows, 2048)
	for range bench.Pick(p, 0, 1, 10) {
		sweeps = append(sweeps, g.sweep(g.uneven(40, longK), "data=exact/beta=1/home=grid"))
	}
	return sweeps
}

// gridCases draws cases for the grid of one placement.
type gridCases struct {
	placement     bench.Placement
	rows, columns int
	r             *rand.Rand
}

// uneven returns a shape whose blocks of C have at least side×side elements, and whose K
// is from k to twice that. The grid seldom divides it.
func (g gridCases) uneven(side, k int) []int {
	return []int{side*g.rows + g.r.IntN(g.rows), side*g.columns + g.r.IntN(g.columns), k + g.r.IntN(k)}
}

// sweep returns a product of the shape, with some more values, in a random type and layout.
func (g gridCases) sweep(shape []int, values string) bench.Sweep {
	typ := bench.OneOf(g.r, hostTypes...)
	return bench.Sweepf("type=%s/n=%s/trans=%s/order=%s/%s/%s",
		typ, bench.FormatShape(shape), randomTrans(g.r, typ), bench.OneOf(g.r, orders...), values, g.placement)
}
