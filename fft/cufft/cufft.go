// Package cufft binds the cuFFT of CUDA 12 or 13 at run time.
//
// [Open] loads the library for a [gpu.Device], and [Library.Plan] makes a
// [Plan] from an [fft.Spec]. A plan is costly, and serves any number of arrays.
package cufft

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/gpu"
	"github.com/hpcbench/hpcbench/native"
)

// A Precision is the bytes of a real number, or of each part of a complex one.
type Precision int

// The precisions.
const (
	Single Precision = 4
	Double Precision = 8
)

// A Library is cuFFT, loaded for one device.
type Library struct {
	Version string // cuFFT 12.0.0
	Path    string

	device *gpu.Device
}

// Open loads cuFFT. It returns a *[gpu.Absent] if the library is not installed,
// or is too new for the driver.
func Open(d *gpu.Device) (*Library, error) {
	release, err := api.Load(d.Driver)
	if err != nil {
		return nil, err
	}
	return &Library{Version: release.Version, Path: release.Path, device: d}, nil
}

// A Plan is a batch of transforms, with its work area on the device.
type Plan struct {
	handle    int32
	kind      kind
	direction []native.Arg // the argument that only a complex transform takes
}

// Plan plans the transforms of a spec by cufftMakePlanMany64.
func (l *Library) Plan(spec fft.Spec, precision Precision) (*Plan, error) {
	spec, err := spec.Complete()
	if err != nil {
		return nil, err
	}
	kinds, known := precisions[precision]
	p := &Plan{kind: kinds.complex}
	switch {
	case !known:
		return nil, fmt.Errorf("cufft: precision %d is neither Single nor Double", precision)
	case spec.Real && spec.Inverse:
		p.kind = kinds.toReal
	case spec.Real:
		p.kind = kinds.fromReal
	case spec.Inverse:
		p.direction = []native.Arg{native.Int(inverse)}
	default:
		p.direction = []native.Arg{native.Int(forward)}
	}
	if err := cufftCreate.Do(native.Ptr(&p.handle)); err != nil {
		return nil, err
	}
	// The embedding is always given: without it cuFFT ignores stride and distance.
	layout := func(l fft.Layout) []native.Arg {
		embedding := slices.Clone(spec.Shape)
		embedding[len(embedding)-1] = l.Pitch
		return []native.Arg{native.Slice(embedding), native.Int(l.Stride), native.Int(l.Distance)}
	}
	var workSize int
	err = cufftMakePlanMany64.Do(slices.Concat(
		[]native.Arg{native.Int(p.handle), native.Int(len(spec.Shape)), native.Slice(spec.Shape)},
		layout(spec.In), layout(spec.Out),
		[]native.Arg{native.Int(p.kind.code), native.Int(spec.Batch), native.Ptr(&workSize)})...)
	if err == nil {
		err = cufftSetStream.Do(native.Int(p.handle), native.Int(l.device.Stream))
	}
	if err != nil {
		return nil, errors.Join(err, p.Destroy())
	}
	return p, nil
}

// Execute queues the transforms from in to out on the device's stream. The two
// have the lengths that [fft.Spec.Lengths] gives, are apart or the same address,
// and are aligned for complex numbers even if they hold real ones. An inverse
// real transform overwrites in.
func (p *Plan) Execute(out, in gpu.Ptr) error { return p.Recorded(out, in).Do() }

// Recorded returns the call that Execute makes, for a replay loop.
func (p *Plan) Recorded(out, in gpu.Ptr) native.Call {
	return p.kind.execute.Record(append([]native.Arg{native.Int(p.handle), native.Int(in), native.Int(out)}, p.direction...)...)
}

// Destroy frees the plan and its work area.
func (p *Plan) Destroy() error { return cufftDestroy.Do(native.Int(p.handle)) }
