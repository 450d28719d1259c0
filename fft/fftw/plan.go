package fftw

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
	"github.com/hpcbench/hpcbench/native"
)

// Flags tell the planner how hard to try, and what it may assume. The values are those of fftw3.h.
type Flags uint32

// The flags.
const (
	Measure  Flags = 0      // times candidates, and overwrites both arrays in doing so
	Patient  Flags = 1 << 5 // is Measure with many more candidates
	Estimate Flags = 1 << 6 // guesses, and touches neither array

	Unaligned     Flags = 1 << 1 // the plan may run on arrays of any alignment
	PreserveInput Flags = 1 << 4 // an inverse real transform keeps its input too; in one dimension only
)

// ErrNoPlan says that the planner returned NULL, as it may for a problem that
// it does not support.
var ErrNoPlan = errors.New("the library's planner returned no plan")

// Fits returns an error if a complete spec has a size beyond a C int.
func Fits(s fft.Spec) error {
	most := max(slices.Max(s.Shape), s.Batch, s.In.Stride, s.Out.Stride, s.In.Pitch, s.Out.Pitch)
	if s.Batch > 1 {
		most = max(most, s.In.Distance, s.Out.Distance)
	}
	if most > math.MaxInt32 {
		return fmt.Errorf("FFTW takes lengths, strides and distances as C ints, and %d is above 2^31-1", most)
	}
	return nil
}

// A Plan is a transform bound to its arrays.
type Plan struct {
	precision *Precision
	handle    uintptr
	executeOn native.Symbol // fftw_execute_dft, or the real form that suits the plan
}

// Plan plans the transforms from in to out by fftw_plan_many_dft or its real
// forms. The arrays have the lengths that [fft.Spec.Lengths] gives, and lie
// outside the Go heap or are pinned. An inverse real transform may overwrite in.
func (p *Precision) Plan(spec fft.Spec, out, in unsafe.Pointer, flags Flags) (*Plan, error) {
	spec, err := spec.Complete()
	if err != nil {
		return nil, err
	}
	if err := Fits(spec); err != nil {
		return nil, err
	}
	if p.Threaded() {
		p.planWithThreads.Call(native.Int(parallel.Threads(spec.Threads)))
	}
	args := slices.Concat(
		[]native.Arg{native.Int(len(spec.Shape)), native.Slice(cInts(spec.Shape)), native.Int(spec.Batch)},
		arrayArgs(in, spec.Shape, spec.In),
		arrayArgs(out, spec.Shape, spec.Out))
	plan := &Plan{precision: p}
	var planner native.Symbol
	switch {
	case !spec.Real:
		planner = p.planComplex
		plan.executeOn = p.executeComplex
		args = append(args, sign(spec.Inverse))
	case spec.Inverse:
		planner = p.planToReal
		plan.executeOn = p.executeToReal
	default:
		planner = p.planFromReal
		plan.executeOn = p.executeFromReal
	}
	plan.handle = planner.Call(append(args, native.Int(flags))...)
	if plan.handle == 0 {
		return nil, ErrNoPlan
	}
	return plan, nil
}

func cInts(values []int) []int32 {
	ints := make([]int32, len(values))
	for i, v := range values {
		ints[i] = int32(v)
	}
	return ints
}

// arrayArgs returns the four arguments that describe an array to a planner: its
// address, the shape that it is embedded in, its stride and its distance.
func arrayArgs(data unsafe.Pointer, shape []int, l fft.Layout) []native.Arg {
	embedding := cInts(shape)
	embedding[len(shape)-1] = int32(l.Pitch)
	// Fits allows a larger distance only for a batch of 1, which does not use it.
	distance := min(l.Distance, math.MaxInt32)
	return []native.Arg{native.Ptr((*byte)(data)), native.Slice(embedding), native.Int(l.Stride), native.Int(distance)}
}

// sign returns FFTW_BACKWARD or FFTW_FORWARD.
func sign(inverse bool) native.Arg {
	if inverse {
		return native.Int(+1)
	}
	return native.Int(-1)
}

// Execute does the transforms.
func (p *Plan) Execute() { p.precision.execute.Call(native.Int(p.handle)) }

// Record returns the call that Execute makes, for a replay loop.
func (p *Plan) Record() native.Call { return p.precision.execute.Record(native.Int(p.handle)) }

// RecordOn returns the call that transforms other arrays than the plan's own. They
// must be aligned as those are, unless the plan is [Unaligned], and must be one
// array exactly if those are.
func (p *Plan) RecordOn(out, in unsafe.Pointer) native.Call {
	return p.executeOn.Record(native.Int(p.handle), native.Ptr((*byte)(in)), native.Ptr((*byte)(out)))
}

// Close frees the plan. A second Close does nothing. The error is always nil.
func (p *Plan) Close() error {
	if p.handle != 0 {
		p.precision.destroy.Call(native.Int(p.handle))
		p.handle = 0
	}
	return nil
}
