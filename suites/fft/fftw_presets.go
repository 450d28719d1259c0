package fft

import (
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
)

// longestMeasured is the longest row of a curve that FFTW_MEASURE plans in the standard
// preset. Measuring runs hundreds of candidates, so with no wisdom in the cache, a row that
// is out of a large machine's caches would take longer to plan than the rest of the run.
const longestMeasured = 1 << 20

// fftwTimed is the suite's list, but plans the long end of the curve by FFTW_ESTIMATE.
// The full preset times that end with both planners.
func fftwTimed(preset bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	measured := curve(preset, m)
	long := slices.DeleteFunc(slices.Clone(measured), func(n int) bool { return n <= longestMeasured })
	if preset != bench.Full {
		measured = measured[:len(measured)-len(long)]
	}
	return slices.Concat(timedEverywhere(preset, m), curveSweeps(measured, ""), curveSweeps(long, "planner=estimate"))
}

// fftwChecked is the suite's list, the survey, and what only FFTW's interface has. All
// of those are planned by FFTW_ESTIMATE, which is quick. A few measured and patient
// plans come before the huge sizes.
func fftwChecked(preset bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	l := list{r: r}
	l.common(preset)
	if preset == bench.Standard { // The full list has the survey already.
		l.survey()
	}
	l.fftwInterface(preset)
	l.sweeps = arrays.With(l.sweeps, "planner=estimate")
	l.measuredPlans(preset)
	l.add(arrays.With(patientPlans(preset), "planner=patient")...)
	l.add(arrays.With(hugeSizes(preset, m), "planner=estimate")...)
	return l.sweeps
}

// patientPlans lists small problems on which FFTW_PATIENT tries algorithms that the other
// planners skip: other orders of loops and dimensions, buffers, transposes in place and
// splits among threads. They too are the same for every seed.
func patientPlans(preset bench.Preset) []bench.Sweep {
	sweeps := []bench.Sweep{allTypes + "/n=8/place=in/threads=1"}
	if preset != bench.Quick {
		sweeps = append(sweeps,
			allTypes+"/n=15,37,64,4x6,8x8,3x4x5/"+allModes+"/threads=1",
			"type=c64,f64/n=100,256/place=out,in/threads=1",
			allTypes+"/n=6/"+allModes+"/batch=6/interleave=none,both,out/threads=1",
			"type=c128,f32/n=16/"+bothDirections+"/batch=3/stride=2x1,1x3/threads=1",
			"type=c64,f64/n=12,6x10/batch=3/threads=3")
	}
	if preset == bench.Full {
		sweeps = append(sweeps, allTypes+"/n=100,131,256,1000,16x16,8x12x10/"+allModes+"/batch=1,3/threads=1")
	}
	return sweeps
}

// fftwInterface lists plans that run on new arrays, or that preserve their input.
func (l *list) fftwInterface(preset bench.Preset) {
	l.add(
		allTypes+"/n=1,16,35,1024,6x10/"+allModes+"/batch=1,3/arrays=new/repeat=2",
		"type=f32,f64/n=2,15,64,101,1000,8192/dir=inverse/batch=1,3/preserve=on")
	l.inRandomModes(everyType, "arrays=unaligned/offset=1", "16", "60", "512", "8x12")
	if preset == bench.Quick {
		return
	}
	l.inRandomModes(everyType, "arrays=new/callers=4/repeat=3/threads=1", busyShapes...)
	l.inRandomModes(everyType, "arrays=new", "4099", "64K", "100x300", "20x24x18")
	for range 100 {
		settings := randomLayout(l.r) + "/arrays=" + bench.OneOf(l.r, "new", "new", "unaligned")
		l.inRandomModes(1, settings, randomShape(l.r, 1<<9))
	}
}

// measuredPlans lists the same cases for every seed, so that their wisdom is measured once.
func (l *list) measuredPlans(preset bench.Preset) {
	shapes := bench.Pick(preset, "8", "8,15,64,4x6", "8,15,64,1000,1009,4096,4x6,32x32x32")
	l.add(bench.Sweepf("%s/n=%s/%s/repeat=2/threads=1", allTypes, shapes, allModes))
	if preset != bench.Quick {
		l.add(
			"type=c128,f32/n=131,4096/threads=1",
			"type=c64,f64/n=1024,4x4x6/dir=inverse/threads=1",
			allTypes+"/n=12/batch=5/stride=1,2/threads=1")
	}
}
