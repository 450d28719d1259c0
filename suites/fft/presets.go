package fft

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// These are parts of sweeps.
const (
	allTypes       = "type=c64,c128,f32,f64"
	bothDirections = "dir=forward,inverse"
	allModes       = bothDirections + "/place=out,in"
)

// everyDetail has a plan for each detail, and the case's own plan between them.
var everyDetail = fmt.Sprintf("plans=%d/differ=detail", 2*len(details))

// busyShapes take long enough for callers to overlap, each by another algorithm.
var busyShapes = []string{"16384", "4099", "30/batch=500", "101/batch=60", "96x100"}

func timed(preset bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	return append(timedEverywhere(preset, m), curveSweeps(curve(preset, m), "")...)
}

// curve returns lengths of c64, up to the first whose two arrays are out of the machine's
// caches. The quick preset has none, and the full preset every power of two.
func curve(preset bench.Preset, m bench.Machine) []int {
	if preset == bench.Quick {
		return nil
	}
	return m.Curve(2048, bench.Pick(preset, 0, 16, 2), func(n int) int { return 2 * n * element.C64.Size() })
}

// curveSweeps returns a case for each length of a curve.
func curveSweeps(lengths []int, settings string) []bench.Sweep {
	var sweeps []bench.Sweep
	for _, n := range lengths {
		sweeps = append(sweeps, bench.Sweepf("type=c64/n=%d/%s", n, settings))
	}
	return sweeps
}

// timedEverywhere lists the sizes that every machine times. One of them is timed on each
// count of threads. It is a cube, which FFTW plans far sooner than a row of as many points.
func timedEverywhere(preset bench.Preset, m bench.Machine) []bench.Sweep {
	onThreads := bench.Sweep("type=c64/n=128x128x128/threads=" + m.Threads(preset))
	return bench.Pick(preset,
		[]bench.Sweep{"type=c128/n=256,4096", "type=f32/n=64x64"},
		[]bench.Sweep{
			"type=c64,c128/n=256,4096",
			"type=c128/n=1000,1009,256K",
			"type=f64/n=4096",
			"type=c64/n=1024/place=in",
			"type=c64/n=256/batch=256",
			"type=c64/n=256x256,64x64x64",
			onThreads,
		},
		[]bench.Sweep{
			allTypes + "/n=64..4M,1000,1009,2187,44100,65537,256x256,1Kx1K,64x64x64,128x128x128",
			allTypes + "/n=4096/" + allModes,
			allTypes + "/n=16,256,4096/batch=256",
			onThreads,
		})
}

func checked(preset bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	l := list{r: r}
	l.common(preset)
	l.add(hugeSizes(preset, m)...)
	return l.sweeps
}

// hugeSizes lists transforms of 2²² to 2²⁵ points, where libraries turn to algorithms for
// memory, and the end of the machine's curve if that is larger still. Each takes about a
// second, so they come last, and a size gets one mode.
func hugeSizes(preset bench.Preset, m bench.Machine) []bench.Sweep {
	if preset == bench.Quick {
		return nil
	}
	sweeps := []bench.Sweep{
		"type=c128/n=4M/dir=inverse/place=in",
		"type=f64/n=8M",
		"type=c64/n=256x128x256/dir=inverse",
		"type=f64/n=3000x4096/dir=inverse",
		"type=c128/n=16M/place=in",
		"type=f32/n=32M/dir=inverse/place=in",
		"type=c64/n=32M",
	}
	if largest := slices.Max(curve(bench.Standard, m)); largest > 32<<20 {
		sweeps = append(sweeps, bench.Sweepf("type=c64/n=%d", largest))
	}
	return sweeps
}

// common lists what every implementation in one process checks, short of the huge sizes.
func (l *list) common(preset bench.Preset) {
	l.basics(preset)
	if preset != bench.Quick {
		l.edges()
		l.largeSizes(preset)
	}
	if preset == bench.Full {
		l.exhaustive()
	}
}

// basics lists small cases of every signal and layout, and random ones.
func (l *list) basics(preset bench.Preset) {
	l.add(
		sawtoothCase,
		bench.Sweepf("%s/n=%s/%s", allTypes, arrays.Every(1, bench.Pick(preset, 8, 34, 256)), allModes),
		allTypes+"/n=16,45,127,6x10/"+bothDirections+"/input=impulse,constant,tone,huge,tiny,real",
		allTypes+"/n=16,45,127,6x10/"+bothDirections+"/input=zero,nan/repeat=3",
		allTypes+"/n=1,11,64,1000,6x9/"+allModes+"/batch=3/repeat=3/align=element,fence",
		allTypes+"/n=1,12,17,5x8/"+bothDirections+"/batch=1,5/stride=1,2,1x3,3x1/pad=0,1",
		allTypes+"/n=12,17,5x8/"+allModes+"/batch=5,16/interleave=both,in,out",
	)
	for range bench.Pick(preset, 50, 500, 20000) {
		l.inRandomModes(1, randomLayout(l.r), randomShape(l.r, bench.Pick(preset, 1<<10, 1<<13, 1<<18)))
	}
	l.inRandomModes(bench.Pick(preset, 2, 6, 16), "batch=2/"+everyDetail, "16", "4x6")
	l.inRandomModes(bench.Pick(preset, 1, 2, 16), "callers=4/repeat=3/threads=1", bench.Pick(preset, busyShapes[:1], busyShapes, busyShapes)...)
}

// edges lists the lengths and shapes at which a library changes its algorithm.
func (l *list) edges() {
	const (
		radixPowers    = "243,729,2187,6561,625,3125,343,2401,1331,169,2197,289,361"
		mixedRadices   = "360,1000,1536,2310,5040,44100"
		primes         = "131,179,251,257,359,509,641,1009,2039,4099" // with all kinds of factors in p − 1
		primeMultiples = "514,771,2018,1517"
	)
	l.add(
		bench.Sweepf("%s/n=%s/%s", allTypes, arrays.Every(1, 130), bothDirections),
		allTypes+"/n=64..64K/"+allModes,
		allTypes+"/n="+radixPowers+","+mixedRadices+"/"+bothDirections,
		allTypes+"/n="+primes+","+primeMultiples+"/"+bothDirections,
		allTypes+"/n=1x11,11x1,2x3,3x2,8x8,7x16,16x7,31x33,64x48,1x1x1,1x5x1,2x3x4,5x4x3,8x8x8,17x2x9,4x32x6/"+allModes,
		allTypes+"/n=1,2,8,11,32,100,1x11/"+bothDirections+"/batch=2,7,8,9,17,33",
		allTypes+"/n=256,4096,48x40/"+bothDirections+"/input=impulse,tone",
		allTypes+"/n=4096,20000,96x80/"+bothDirections+"/threads=1,3/repeat=2",
		"type=c128,f32/n=4/plans=2100",
		"type=c64,f64/n=60/plans=70/place=in/repeat=2",
		"type=c128,f32/n=32/repeat=300",
	)
}

// largeSizes lists each size in fewer modes the larger it is.
func (l *list) largeSizes(preset bench.Preset) {
	many := bench.Pick(preset, 0, 4, 16)
	l.inRandomModes(many, "", "255", "511", "513", "1023", "1025", "2047", "2049", "4095", "4097", "8191", "8193", "16383", "16385",
		"15625", "16807", "19683", "128x128", "100x300", "3x5000", "5000x3", "32x32x32", "30x17x50")
	l.inRandomModes(many, "batch=1025", "4", "15", "64")
	l.inRandomModes(many/2, "", "32767", "32769", "59049", "65535", "65537", "100003", "100000", "512x512", "257x300", "64x64x64")
	l.inRandomModes(many/2, "batch=65537", "2")
	l.inRandomModes(many/2, "batch=3/threads=3", "16384", "10007", "130x70")
	l.add(allTypes + "/n=128K,256K,1M")
	l.inRandomModes(many/2, "", "128K", "512K", "1M", "1Kx1K")
	l.inRandomModes(many/4, "", "2M", "1000000", "262147", "100x128x90")
	l.inRandomModes(many/2, "input=impulse", "8192", "10007", "64K", "100000", "256K", "200x180", "24x30x32")
}

// exhaustive lists what only the full preset has. The last two sweeps pass 2³¹ elements.
func (l *list) exhaustive() {
	for range 10 {
		l.survey()
	}
	l.add(
		bench.Sweepf("%s/n=%s/%s", allTypes, arrays.Every(1, 2100), bothDirections),
		allTypes+"/n=4M..64M,1048583,4Kx4K,256x256x256/"+allModes,
		"type=c64,f32/n=1024/batch=2097153/place=in",
		"type=f32/n=2Kx1Kx1026/place=in",
	)
}
