package fft

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
)

// mpiTimed has a cube on each placement, of about 2²⁰ points for each core that takes part.
// The quick preset has a small one on the whole job, if that has more than two ranks.
func mpiTimed(preset bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	if preset == bench.Quick {
		sweeps := []bench.Sweep{"type=f32/n=64x64"}
		if m.Ranks > 2 {
			sweeps = append(sweeps, bench.Sweepf("type=c64/n=%s/%s", bench.FormatShape(cube(m.Ranks<<10)), m.Job()))
		}
		return sweeps
	}
	sweeps := []bench.Sweep{"type=c64/n=256x256,64x64x64"}
	onPlacements := "type=c64"
	if preset == bench.Full {
		sweeps = []bench.Sweep{allTypes + "/n=256x256,1Kx1K,64x64x64,128x128x128/ranks=1,2"}
		onPlacements = allTypes
	}
	for _, placement := range m.Placements() {
		shape := cube(coresOf(m, placement) << 20)
		sweeps = append(sweeps, bench.Sweepf("%s/n=%s/%s", onPlacements, bench.FormatShape(shape), placement))
	}
	return sweeps
}

// coresOf returns the CPUs that work in a placement. The ranks on a host share all of its CPUs.
func coresOf(m bench.Machine, placement bench.Placement) int {
	return max(placement.Ranks, placement.Hosts*m.Cores)
}

// cube returns the largest shape of at most some points whose three lengths are powers of
// two, and as equal as they can be. All machines thus choose from one ladder of shapes.
func cube(points int) []int {
	exponent := bits.Len(uint(points)) - 1
	return []int{1 << ((exponent + 2) / 3), 1 << ((exponent + 1) / 3), 1 << (exponent / 3)}
}

// mpiChecked is about the exchanges, since the local transforms are those of impl=go.
// Some shapes leave a rank without rows or without columns.
func mpiChecked(preset bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := []bench.Sweep{
		allTypes + "/n=1x1,1x9,9x1,2x2,3x4,17x12,1x1x1,2x2x2,7x5x3,11x1x16/" + allModes,
		allTypes + "/n=33x31/" + bothDirections + "/repeat=2/align=element,fence",
		bench.Sweepf("type=c128,f32/n=2x2,7x5x3,61x47/%s/ranks=%s", bothDirections, arrays.OtherRanks(preset)),
		bench.Sweepf("%s/n=%s", allTypes, bench.Pick(preset, "64x64", "300x257,40x50x30", "2Kx1025,130x128x126")),
	}
	for range bench.Pick(preset, 5, 30, 2000) {
		t := bench.OneOf(r, types...)
		shape := randomShape(r, bench.Pick(preset, 1<<10, 1<<14, 1<<20))
		sweeps = append(sweeps, bench.Sweepf("type=%s/n=%s/%s", t, shape, bothDirections))
	}
	placements := m.SampledPlacements(preset, r)
	for _, placement := range placements {
		sweeps = append(sweeps, arrays.With(onPlacement(preset, placement.Ranks), placement.String())...)
	}
	if preset == bench.Quick {
		return sweeps
	}
	// These two are large enough for shared memory and for several rounds of exchanges.
	// The first has pencils. The second has odd lengths, so the ranks' parts are unequal.
	largest := placements[len(placements)-1]
	large := cube(coresOf(m, m.Job()) << 20)
	for d := range large {
		large[d] += 1 + 2*d
	}
	return append(sweeps,
		bench.Sweepf("type=c128/n=%s/%s", pencilShape(largest.Ranks, 8200), largest),
		bench.Sweepf("type=c64/n=%s/repeat=2/%s", bench.FormatShape(large), m.Job()))
}

// onPlacement returns the small cases for one count of ranks.
func onPlacement(preset bench.Preset, ranks int) []bench.Sweep {
	pencils := pencilShape(ranks, 21)
	// With slabs every rank sends to every other, which a large job cannot afford.
	const manyRanks = 512
	if preset == bench.Quick || ranks > manyRanks {
		return []bench.Sweep{bench.Sweepf("type=c64/n=%s", pencils)}
	}
	slabs := bench.FormatShape([]int{ranks + 2, 3*ranks + 1})
	return []bench.Sweep{bench.Sweepf("type=c128,f32/n=%s,%s/%s", pencils, slabs, bothDirections)}
}

// pencilShape returns a shape with rows of some length. It has fewer planes than there are
// ranks, if those are at least two, and a few rows for each rank.
func pencilShape(ranks, row int) string {
	side := int(math.Sqrt(float64(ranks)))
	return bench.FormatShape([]int{side, 2*side + 3, row})
}
