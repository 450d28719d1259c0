package fft

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
)

// fftwChecked is the suite's list, the survey, and what only FFTW's interface has. All
// of those are planned by FFTW_ESTIMATE, which is quick. A few measured plans follow.
func fftwChecked(preset bench.Preset, impl *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	l := list{r: r, sweeps: checked(preset, impl, m, r)}
	if preset == bench.Standard { // The full list has the survey already.
		l.survey()
	}
	l.fftwInterface(preset)
	for i := range l.sweeps {
		l.sweeps[i] += "/planner=estimate"
	}
	l.measuredPlans(preset)
	return l.sweeps
}

// fftwInterface lists plans that run on new arrays, or that preserve their input.
func (l *list) fftwInterface(preset bench.Preset) {
	l.add(
		allTypes+"/n=1,16,35,1024,6x10/"+allModes+"/batch=1,3/arrays=new/repeat=2",
		"type=f32,f64/n=2,15,64,101,1000,8192/dir=inverse/batch=1,3/preserve=on")
	l.vary(4, "arrays=unaligned/offset=1", "16", "60", "512", "8x12")
	if preset == bench.Quick {
		return
	}
	l.vary(4, "arrays=new/callers=4/repeat=3/threads=1", busyShapes...)
	l.vary(4, "arrays=new", "4099", "64K", "100x300", "20x24x18")
	for range 100 {
		settings := randomLayout(l.r) + "/arrays=" + bench.OneOf(l.r, "new", "new", "unaligned")
		l.vary(1, settings, randomShape(l.r, 1<<9))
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
