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
	executeOn native.Symbol
}

// Plan plans the transforms from in to out by fftw_plan_many_dft or its real
// forms. The arrays have the lengths that [fft.Spec.Lengths] gives, and lie
// outside the Go heap or are pinned. An inverse real transform may overwrite in.
func (p *Precision) Plan(spec fft.Spec, out, in unsafe.Pointer, flags Flags) (*Plan, error) {
	spec, err := spec.Complete()
	if err == nil {
		err = Fits(spec)
	}
	if err != nil {
		return nil, err
	}
	if p.Threaded() {
		p.planWithThreads.Call(native.Int(parallel.Threads(spec.Threads)))
	}
	// sizes passes the shape with another length for its last dimension.
	last := len(spec.Shape) - 1
	sizes := func(row int) native.Arg {
		ints := make([]int32, 0, len(spec.Shape))
		for _, n := range spec.Shape[:last] {
			ints = append(ints, int32(n))
		}
		return native.Slice(append(ints, int32(row)))
	}
	array := func(data unsafe.Pointer, l fft.Layout) []native.Arg {
		distance := min(l.Distance, math.MaxInt32) // unused if it is larger, as the batch is then 1
		return []native.Arg{native.Ptr((*byte)(data)), sizes(l.Pitch), native.Int(l.Stride), native.Int(distance)}
	}
	args := slices.Concat([]native.Arg{native.Int(len(spec.Shape)), sizes(spec.Shape[last]), native.Int(spec.Batch)},
		array(in, spec.In), array(out, spec.Out))
	planner, executeOn := p.planComplex, p.executeComplex
	switch {
	case spec.Real && spec.Inverse:
		planner, executeOn = p.planToReal, p.executeToReal
	case spec.Real:
		planner, executeOn = p.planFromReal, p.executeFromReal
	case spec.Inverse:
		args = append(args, native.Int(+1))
	default:
		args = append(args, native.Int(-1))
	}
	handle := planner.Call(append(args, native.Int(flags))...)
	if handle == 0 {
		return nil, ErrNoPlan
	}
	return &Plan{p, handle, executeOn}, nil
}

// Execute does the transforms.
func (p *Plan) Execute() { p.precision.execute.Call(native.Int(p.handle)) }

// Recorded returns the call that Execute makes, for a replay loop.
func (p *Plan) Recorded() native.Call { return p.precision.execute.Record(native.Int(p.handle)) }

// RecordedOn returns the call that transforms other arrays. They are aligned as
// the plan's own are, unless it is [Unaligned], and are the same array only if those are.
func (p *Plan) RecordedOn(out, in unsafe.Pointer) native.Call {
	return p.executeOn.Record(native.Int(p.handle), native.Ptr((*byte)(in)), native.Ptr((*byte)(out)))
}

// Destroy frees the plan.
func (p *Plan) Destroy() { p.precision.destroy.Call(native.Int(p.handle)) }
