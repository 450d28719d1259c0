// Package fft computes discrete Fourier transforms in Go, with vector
// instructions and threads:
//
//	X[k] = Σ x[j]·exp(−2πi·jk/n)
//
// along each of 1 to 3 dimensions. The inverse has the sign + and is not scaled.
// Every length takes O(n log n) time.
//
// Plan once and execute often. Planning measures nothing, so the same [Spec] gives
// the same results on the same CPU, and a repeated Execute allocates nothing.
// Arrays that start on a multiple of 64 bytes are the quickest.
//
// A bad Spec is an error. A slice that is too short is a mistake in the program,
// and [Plan.Execute] panics.
package fft

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/hpcbench/hpcbench/fft/internal/engine"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// Float is a real element.
type Float interface{ float32 | float64 }

// Complex is a complex element.
type Complex interface{ complex64 | complex128 }

// Element is an element of an input or an output.
type Element interface{ Float | Complex }

// A Plan transforms arrays of In to arrays of Out. It holds scratch space, so
// it serves one call at a time.
type Plan[In, Out Element] struct {
	spec          Spec
	inLen, outLen int
	planner       engine.Planner
	team          *engine.Team
	transform     engine.Transform
	count         int // what transform is run with

	// Some layouts do not let transform work in place. A call in place then uses
	// buffered, which the first such call plans.
	worksInPlace bool
	buffered     engine.Transform
}

// NewPlan plans complex transforms. It is an error to set spec.Real.
func NewPlan[C Complex](spec Spec) (*Plan[C, C], error) {
	if spec.Real {
		return nil, fmt.Errorf("fft: the spec is Real, but the plan is from %[1]v to %[1]v; use NewRealPlan", reflect.TypeFor[C]())
	}
	return newPlan[C, C](spec)
}

// NewRealPlan plans forward transforms from a real type to the complex one of
// the same precision, or inverse transforms the other way. An inverse transform
// takes its input for half of the spectrum of a real signal.
//
// The types say all that spec.Real and spec.Inverse could, so both may be left out.
// It is an error to set spec.Inverse for a transform from a real type.
func NewRealPlan[In, Out Element](spec Spec) (*Plan[In, Out], error) {
	types := fmt.Sprintf("from %v to %v", reflect.TypeFor[In](), reflect.TypeFor[Out]())
	switch any((*Plan[In, Out])(nil)).(type) {
	case *Plan[float32, complex64], *Plan[float64, complex128]:
		if spec.Inverse {
			return nil, fmt.Errorf("fft: the spec is Inverse, but a transform %s is forward", types)
		}
	case *Plan[complex64, float32], *Plan[complex128, float64]:
		spec.Inverse = true
	default:
		return nil, fmt.Errorf("fft: a real transform is between float32 and complex64, or float64 and complex128, not %s", types)
	}
	spec.Real = true
	return newPlan[In, Out](spec)
}

func newPlan[In, Out Element](spec Spec) (*Plan[In, Out], error) {
	spec, err := spec.Complete()
	if err != nil {
		return nil, err
	}
	p := &Plan[In, Out]{spec: spec, count: spec.Batch}
	p.inLen, p.outLen = spec.Lengths()
	out, in := p.sides()
	complexSize := max(in.Size, out.Size)
	complexBytes := spec.Batch * spec.Rows() * min(in.Length, out.Length) * complexSize
	threads := engine.Threads(spec.Threads, spec.Shape, complexBytes)
	p.planner = engine.NewPlanner(complexSize, spec.Inverse, threads)
	p.team = engine.NewTeam(threads)

	// A step that is never taken stays zero.
	var pitch, distance engine.Steps
	if spec.Rows() > 1 {
		pitch = engine.Steps{Out: out.Pitch, In: in.Pitch}
	}
	if spec.Batch > 1 {
		distance = engine.Steps{Out: out.Distance, In: in.Distance}
	}
	adjacent := in.Stride == in.Size && out.Stride == out.Size
	interleaved := distance == engine.Steps{Out: complexSize, In: complexSize}
	switch {
	case adjacent:
		p.transform = p.planner.Array(spec.Shape, spec.Real, pitch, distance)
		p.worksInPlace = pitch.In == pitch.Out && distance.In == distance.Out
	case interleaved && !spec.Real && spec.Rows() == 1:
		// The transforms of the batch are the columns of one matrix.
		p.transform = p.planner.Columns(in.Length, spec.Batch, engine.Steps{Out: out.Stride, In: in.Stride}, engine.Steps{})
		p.count = 1
		p.worksInPlace = in.Stride == out.Stride
	default:
		p.transform = p.planBuffered()
		p.worksInPlace = true
	}
	return p, nil
}

// sides returns the layouts in bytes.
func (p *Plan[In, Out]) sides() (out, in engine.Side) {
	inRow, outRow := p.spec.RowLengths()
	return side(p.spec.Out, outRow, cast.Size[Out]()), side(p.spec.In, inRow, cast.Size[In]())
}

func side(l Layout, row, size int) engine.Side {
	return engine.Side{Size: size, Length: row, Stride: l.Stride * size, Pitch: l.Pitch * l.Stride * size, Distance: l.Distance * size}
}

func (p *Plan[In, Out]) planBuffered() engine.Transform {
	out, in := p.sides()
	return p.planner.Buffered(p.spec.Shape, p.spec.Real, p.spec.Batch, out, in)
}

// Execute transforms src into dst. The two either do not overlap, and src then stays
// as it is, or start at the same address. Execute panics if either is shorter than
// [Spec.Lengths] says.
func (p *Plan[In, Out]) Execute(dst []Out, src []In) {
	if len(dst) < p.outLen {
		panic(fmt.Sprintf("fft: dst has %d elements, need %d", len(dst), p.outLen))
	}
	if len(src) < p.inLen {
		panic(fmt.Sprintf("fft: src has %d elements, need %d", len(src), p.inLen))
	}
	out := unsafe.Pointer(unsafe.SliceData(dst))
	in := unsafe.Pointer(unsafe.SliceData(src))
	if out != in || p.worksInPlace {
		p.team.Run(p.transform, out, in, p.count)
		return
	}
	if p.buffered == nil {
		p.buffered = p.planBuffered()
	}
	p.team.Run(p.buffered, out, in, p.spec.Batch)
}
