package fft

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
)

func mpiTimed(preset bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(preset,
		[]bench.Sweep{"type=f32/n=64x64"},
		[]bench.Sweep{"type=c64/n=256x256,64x64x64"},
		[]bench.Sweep{allTypes + "/n=256x256,1Kx1K,64x64x64,128x128x128/ranks=1,2"})
}

// mpiChecked is about the exchanges, since the local transforms are those of impl=go.
// Some shapes leave a rank without rows or without columns.
func mpiChecked(preset bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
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
	return sweeps
}
