package fft

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/native"
)

var fftwImpl = &bench.Implementation{
	Name: "fftw", Doc: "FFTW 3, or a library with its interface such as MKL",
	Threaded: true, ThreadVariables: []string{"MKL_NUM_THREADS"}, PathFlag: true,
	Open: func(config bench.Config) (bench.Library, error) {
		library, err := fftw.Open(config.Path)
		if config.Path == "" && errors.Is(err, fftw.ErrNotFound) {
			return nil, &bench.Missing{Reason: "no FFTW (libfftw3.so.3)", Fix: "apt install libfftw3-dev, or give --fftw PATH"}
		}
		return fftwLibrary{library}, err
	},
}

type fftwLibrary struct{ *fftw.Library }

func (l fftwLibrary) Info() bench.Info {
	p := cmp.Or(l.Double, l.Single)
	info := bench.Info{Version: p.Version, Path: p.Path}
	// FFTW's own version lists the instruction sets of its build: fftw-3.3.10-sse2-avx.
	if rest, ok := strings.CutPrefix(p.Version, "fftw-"); ok {
		number, sets, _ := strings.Cut(rest, "-")
		info.Version, info.Kernel = "FFTW "+number, cmp.Or(sets, "scalar")
	}
	if l.Double == nil || l.Single == nil {
		info.Warnings = append(info.Warnings, "it has only one precision; put libfftw3 and libfftw3f in one folder")
	}
	if l.serial() {
		info.MarkSerial()
		info.Warnings = append(info.Warnings, "it runs on one thread; FFTW needs libfftw3_threads and libfftw3f_threads beside it, and MKL a threaded layer")
	}
	return info
}

// serial reports whether a precision lacks threads. Both then run on one, so
// that one description holds for all of the library's cases.
func (l fftwLibrary) serial() bool {
	return l.Double != nil && !l.Double.Threaded() || l.Single != nil && !l.Single.Threaded()
}

func (fftwLibrary) Close() error { return nil }

func fftwAdapter() bench.Adapter {
	return bench.Adapter{
		Impl: fftwImpl,
		Axes: []bench.Axis{
			bench.Option("planner", "FFTW_MEASURE or FFTW_ESTIMATE", "measure", "estimate").AsNeutral(),
			bench.Option("arrays", "whether a plan runs on the arrays that it was made for, on new ones, or by FFTW_UNALIGNED on any",
				"planned", "new", "unaligned").AsNeutral(),
			bench.Option("preserve", "FFTW_PRESERVE_INPUT", "off", "on").AsNeutral(),
		},
		Cases:    bench.Cases{Checked: fftwChecked},
		Supports: func(c bench.Case) error { return cmp.Or(preservable(c), fftw.Fits(problemOf(c).Spec)) },
		Prepare:  prepare(bindFFTW),
	}
}

// preservable refuses FFTW_PRESERVE_INPUT where FFTW's manual does not offer it.
func preservable(c bench.Case) error {
	if c.Get("preserve") == "on" && (c.Get("place") == "in" || len(c.Shape("n")) > 1) {
		return errors.New("preserve=on is for a transform in one dimension, out of place")
	}
	return nil
}

// fftwChecked is the suite's list and the survey with the quick planner, and
// then what only FFTW's interface has.
func fftwChecked(preset bench.Preset, impl *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	l := list{r: r, sweeps: checked(preset, impl, m, r)}
	if preset == bench.Standard { // the full list has it already
		l.survey()
	}
	l.sweeps = append(l.sweeps,
		allTypes+"/n=1,16,35,1024,6x10/"+allModes+"/batch=1,3/arrays=new/repeat=2",
		"type=f32,f64/n=2,15,64,101,1000,8192/dir=inverse/batch=1,3/preserve=on")
	l.vary(4, "arrays=unaligned/offset=1", "16", "60", "512", "8x12")
	if preset != bench.Quick {
		l.vary(4, "arrays=new/callers=4/repeat=3/threads=1", busyShapes...)
		l.vary(4, "arrays=new", "4099", "64K", "100x300", "20x24x18")
		for range 100 {
			l.vary(1, randomLayout(r)+"/arrays="+bench.OneOf(r, "new", "new", "unaligned"), randomShape(r, 1<<9))
		}
	}
	for i := range l.sweeps {
		l.sweeps[i] += "/planner=estimate"
	}
	// These are the same for every seed, so that their wisdom is measured once.
	l.sweeps = append(l.sweeps,
		bench.Sweepf("%s/n=%s/%s/repeat=2/threads=1", allTypes, bench.Pick(preset, "8", "8,15,64,4x6", "8,15,64,1000,1009,4096,4x6,32x32x32"), allModes))
	if preset != bench.Quick {
		l.sweeps = append(l.sweeps, "type=c128,f32/n=131,4096/threads=1", "type=c64,f64/n=1024,4x4x6/dir=inverse/threads=1",
			allTypes+"/n=12/batch=5/stride=1,2/threads=1")
	}
	return l.sweeps
}

func address(buffer []byte) unsafe.Pointer { return unsafe.Pointer(&buffer[0]) }

func bindFFTW(env *bench.Env, c bench.Case, j *job) (bench.Kernel, error) {
	newArrays := c.Get("arrays") != "planned"
	// Callers that bring arrays of their own share one plan, as FFTW allows.
	plan, planned := j.shared.plan, j.shared.plan != nil
	if !planned {
		var err error
		if plan, err = planFFTW(env, c, j); err != nil {
			return bench.Kernel{}, err
		}
		if newArrays && c.Int("callers") > 1 {
			j.shared.plan = plan
		}
	}
	iterations := make([][]native.Call, len(j.in))
	for slot := range iterations {
		call := plan.Recorded()
		if slot > 0 || newArrays {
			call = plan.RecordedOn(address(j.out[slot]), address(j.in[slot]))
		}
		iterations[slot] = []native.Call{call}
	}
	kernel := bench.Kernel{Run: native.NewLoop(iterations...).Run}
	if !planned {
		kernel.Plan = plan.took
	}
	return kernel, nil
}

type fftwPlan struct {
	*fftw.Plan
	took time.Duration
}

func planFFTW(env *bench.Env, c bench.Case, j *job) (*fftwPlan, error) {
	library := env.Library.(fftwLibrary)
	precision := library.Double
	if j.single {
		precision = library.Single
	}
	if precision == nil {
		return nil, &bench.Unfit{Reason: "the library lacks the precision of " + c.Get("type")}
	}
	if library.serial() {
		if err := env.FitsSerial(); err != nil {
			return nil, err
		}
		j.Threads = 1
	}
	in, out := j.in[0], j.out[0]
	if c.Get("threads") == "all" && c.Get("planner") == "measure" {
		// FFTW_MEASURE splits any transform among the threads that it is given,
		// even one that takes a hundredth of the time of waking them.
		const leastShare = 256 << 10
		j.Threads = min(j.Threads, max(1, len(in)/leastShare))
	}
	var flags fftw.Flags
	if j.preserve {
		flags |= fftw.PreserveInput
	}
	if arrays := c.Get("arrays"); arrays != "planned" {
		// New arrays must be aligned as those of the plan are, unless the plan is told.
		like := j.problem
		if arrays == "unaligned" {
			flags |= fftw.Unaligned
			like.inOffset, like.outOffset = 0, 0
		}
		in, out = like.allocate(env, " of planning")
		defer func() {
			bench.Freeze(env, "the input of planning", in)
			bench.Freeze(env, "the output of planning", out)
		}()
	}
	var plan fftwPlan
	planWith := func(rigour fftw.Flags) (err error) {
		start := time.Now()
		if plan.Plan, err = precision.Plan(j.Spec, address(out), address(in), flags|rigour); err == nil {
			env.Defer(func() error { plan.Destroy(); return nil })
		}
		plan.took = time.Since(start)
		return err
	}
	var err error
	if c.Get("planner") == "estimate" {
		precision.ForgetWisdom() // or an earlier case would decide this one's plan
		bench.Poison(in)
		bench.Poison(out)
		if err = planWith(fftw.Estimate); err == nil && max(firstWritten(in), firstWritten(out)) >= 0 {
			err = bench.Wrongf("planning leaves the arrays alone", "the planner wrote to an array, which FFTW_ESTIMATE forbids")
		}
	} else {
		key := fmt.Sprint(j.Spec, j.single, j.inPlace, uintptr(address(in))%64, uintptr(address(out))%64, flags)
		unsaved := precision.WithWisdom(key, func(first bool) error {
			if first && j.Batch*points(j.Shape) > 64 { // the shortest take no time worth a message
				defer env.Preparing("FFTW's wisdom for " + c.Problem())()
			}
			err = planWith(fftw.Measure)
			return err
		})
		if err == nil && unsaved != nil {
			err = &bench.Obstacle{Err: unsaved}
		}
	}
	if err != nil {
		return nil, err
	}
	if c.Int("plans") > 1 {
		// Plans share their tables, which must outlive all but the last of them.
		twin, err := precision.Plan(j.Spec, address(out), address(in), flags|fftw.Estimate)
		if err != nil {
			return nil, err
		}
		twin.Destroy()
	}
	return &plan, nil
}
