package fft

import (
	"cmp"
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft/fftw"
	"github.com/hpcbench/hpcbench/native"
)

func fftwAdapter() bench.Adapter {
	return bench.Adapter{
		Impl:      fftwImpl,
		Axes:      fftwAxes,
		Cases:     bench.Cases{Timed: fftwTimed, Checked: fftwChecked},
		Supports:  fftwSupports,
		Prepare:   prepare(bindFFTW),
		Reproduce: reproduceOnFFTW,
	}
}

func fftwSupports(c bench.Case) error {
	p := parse(c)
	return cmp.Or(preservable(p), fftw.Fits(p.problem().Spec))
}

// preservable refuses FFTW_PRESERVE_INPUT where FFTW's manual does not offer it.
func preservable(p params) error {
	if p.preserve && (p.place == inPlace || len(p.shape) > 1) {
		return errors.New("preserve=on is for a transform in one dimension, out of place")
	}
	return nil
}

func address(buffer []byte) unsafe.Pointer { return unsafe.Pointer(&buffer[0]) }

func bindFFTW(env *bench.Env, c bench.Case, j *job) (bench.Kernel, error) {
	var kernel bench.Kernel
	onPlannedArrays := j.params.arrays == plannedArrays
	plan := j.shared.plan
	if plan == nil {
		var err error
		plan, err = newFFTWPlan(env, c, j)
		if err != nil {
			return kernel, err
		}
		kernel.Plan = plan.took
		if !onPlannedArrays && j.params.callers > 1 {
			// Callers that bring arrays of their own share one plan, as FFTW allows.
			j.shared.plan = plan
		}
	}
	iterations := make([][]native.Call, len(j.in))
	for slot := range iterations {
		if slot == 0 && onPlannedArrays {
			iterations[slot] = []native.Call{plan.Record()}
		} else {
			iterations[slot] = []native.Call{plan.RecordOn(address(j.out[slot]), address(j.in[slot]))}
		}
	}
	kernel.Run = native.NewLoop(iterations...).Run
	return kernel, nil
}

// An fftwPlan is a plan, and what it is made from.
type fftwPlan struct {
	*fftw.Plan
	took time.Duration

	env       *bench.Env
	precision *fftw.Precision
	problem   problem
	in, out   []byte     // the arrays that the planner is given
	flags     fftw.Flags // all but the rigour
}

func newFFTWPlan(env *bench.Env, c bench.Case, j *job) (*fftwPlan, error) {
	library := env.Library.(fftwLibrary)
	p := &fftwPlan{env: env, precision: library.Double, problem: j.problem, in: j.in[0], out: j.out[0]}
	if j.single() {
		p.precision = library.Single
	}
	if p.precision == nil {
		return nil, &bench.Unfit{Reason: "the library lacks the precision of " + j.element.String()}
	}
	if library.serial() {
		if err := env.FitsSerial(); err != nil {
			return nil, err
		}
		p.problem.Threads = 1
	}
	p.problem.Threads = plannedThreads(c, j.params.planner, p.problem.Threads, len(p.in))
	if j.preserve {
		p.flags |= fftw.PreserveInput
	}
	if j.params.arrays != plannedArrays {
		// The planner gets arrays of its own. They are aligned as the job's are,
		// unless the planner is told that they may not be.
		if j.params.arrays == unalignedArrays {
			p.flags |= fftw.Unaligned
			p.problem.offset = perArray{}
		}
		p.in, p.out = p.problem.allocate(env, " of planning")
		defer p.freezeArrays()
	}

	var err error
	switch j.params.planner {
	case estimate:
		err = p.estimate()
	case measure:
		err = p.measure(c, fftw.Measure)
	case patient:
		err = p.measure(c, fftw.Patient)
	}
	if err == nil && j.params.plans > 1 {
		err = p.planAndCloseTwin()
	}
	return p, err
}

// plannedThreads returns how many of a case's threads the planner is given, for an input of some bytes.
func plannedThreads(c bench.Case, rigour planner, threads, bytes int) int {
	if c.Threads() != 0 || rigour == estimate {
		return threads
	}
	// FFTW_MEASURE splits any transform among the threads that it is given,
	// even one that takes a hundredth of the time of waking them.
	const leastShare = 256 << 10
	return min(threads, max(1, bytes/leastShare))
}

// freezeArrays has the harness check that no call touches the arrays of planning.
func (p *fftwPlan) freezeArrays() {
	bench.Freeze(p.env, "the input of planning", p.in)
	bench.Freeze(p.env, "the output of planning", p.out)
}

// plan calls the planner. The plan lasts as long as the trial.
func (p *fftwPlan) plan(rigour fftw.Flags) error {
	start := time.Now()
	plan, err := p.precision.Plan(p.problem.Spec, address(p.out), address(p.in), p.flags|rigour)
	if err != nil {
		return err
	}
	p.took = time.Since(start)
	p.Plan = plan
	p.env.Defer(plan.Close)
	return nil
}

// estimate plans by FFTW_ESTIMATE, which must not write to the arrays.
func (p *fftwPlan) estimate() error {
	p.precision.ForgetWisdom() // Otherwise an earlier case could decide this one's plan.
	bench.Poison(p.in)
	bench.Poison(p.out)
	if err := p.plan(fftw.Estimate); err != nil {
		return err
	}
	if firstWritten(p.in) >= 0 || firstWritten(p.out) >= 0 {
		return bench.Wrongf("planning leaves the arrays alone", "the planner wrote to an array, which FFTW_ESTIMATE forbids")
	}
	return nil
}

// measure plans by FFTW_MEASURE or FFTW_PATIENT, from the cached wisdom if there is any.
func (p *fftwPlan) measure(c bench.Case, rigour fftw.Flags) error {
	const cacheLine = 64
	key := fmt.Sprint(p.problem.Spec, p.problem.single(), p.problem.inPlace,
		uintptr(address(p.in))%cacheLine, uintptr(address(p.out))%cacheLine, p.flags|rigour)
	err := p.precision.WithWisdom(key, func(first bool) error {
		isQuick := rigour == fftw.Measure && p.problem.allPoints() <= 64
		if first && !isQuick {
			done := p.env.Preparing("FFTW's wisdom for " + c.Problem())
			defer done()
		}
		return p.plan(rigour)
	})
	if err != nil && p.Plan != nil {
		// There is a plan, so it was the cache that failed, and not the library.
		return &bench.Obstacle{Err: err}
	}
	return err
}

// planAndCloseTwin makes a second plan of the same problem, and frees it. Plans share
// their tables, which the library must keep until the last such plan is freed.
func (p *fftwPlan) planAndCloseTwin() error {
	twin, err := p.precision.Plan(p.problem.Spec, address(p.out), address(p.in), p.flags|fftw.Estimate)
	if err != nil {
		return err
	}
	return twin.Close()
}
