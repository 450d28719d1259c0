// Package cufft binds the cuFFT of CUDA 12 or 13 at run time.
//
// [Open] loads the library for a [gpu.Device], and [Library.Plan] makes a
// [Plan] from an [fft.Spec]. A plan is costly, and serves any number of arrays.
// Without the checks for errors, a transform of a slice x in place is:
//
//	library, err := cufft.Open(device)
//	plan, err := library.Plan(fft.Spec{Shape: []int{len(x)}}, cufft.Single)
//	data, err := gpu.Upload(device, x)
//	err = plan.Execute(data, data)
//	err = gpu.Download(device, x, data)
//	err = errors.Join(device.Free(data), plan.Close())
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
	if !known {
		return nil, fmt.Errorf("cufft: precision %d is neither Single nor Double", precision)
	}
	p := &Plan{kind: kinds.complex}
	switch {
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
	if err := p.configure(spec, l.device); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// configure makes a new handle into the plan of a complete spec, on the device's stream.
func (p *Plan) configure(spec fft.Spec, device *gpu.Device) error {
	var workSize int
	args := slices.Concat(
		[]native.Arg{native.Int(p.handle), native.Int(len(spec.Shape)), native.Slice(spec.Shape)},
		layoutArgs(spec.Shape, spec.In),
		layoutArgs(spec.Shape, spec.Out),
		[]native.Arg{native.Int(p.kind.code), native.Int(spec.Batch), native.Ptr(&workSize)})
	if err := cufftMakePlanMany64.Do(args...); err != nil {
		return err
	}
	return cufftSetStream.Do(native.Int(p.handle), native.Int(device.Stream))
}

// layoutArgs returns an array's embedding, stride and distance. The embedding is
// always given, because without one cuFFT ignores the other two.
func layoutArgs(shape []int, l fft.Layout) []native.Arg {
	embedding := slices.Clone(shape)
	embedding[len(embedding)-1] = l.Pitch
	return []native.Arg{native.Slice(embedding), native.Int(l.Stride), native.Int(l.Distance)}
}

// Execute queues the transforms from in to out on the device's stream. The two
// have the lengths that [fft.Spec.Lengths] gives, are apart or the same address,
// and are aligned for complex numbers even if they hold real ones. An inverse
// real transform overwrites in.
func (p *Plan) Execute(out, in gpu.Ptr) error { return p.Record(out, in).Do() }

// Record returns the call that Execute makes, for a replay loop.
func (p *Plan) Record(out, in gpu.Ptr) native.Call {
	args := []native.Arg{native.Int(p.handle), native.Int(in), native.Int(out)}
	return p.kind.execute.Record(append(args, p.direction...)...)
}

// Close frees the plan and its work area.
func (p *Plan) Close() error { return cufftDestroy.Do(native.Int(p.handle)) }
