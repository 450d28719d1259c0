// Package slabfft computes a Fourier transform of 2 or 3 dimensions over the ranks
// of a communicator. Each rank holds the same part of the input and of the output,
// densely and with whole rows of the last dimension. There are two layouts:
//
//   - A slab is a range of the first dimension, as [Slab] gives it. [NewPlan],
//     [NewForwardPlan] and [NewInversePlan] take slabs.
//   - A pencil is a range of each of the first two of three dimensions, as [Pencil]
//     gives it. [NewPencilPlan] takes pencils, which have data for many more ranks.
//
// Without the checks for errors, every rank runs:
//
//	plan, err := slabfft.NewPlan[complex128](world, []int{64, 64, 64}, false, 0)
//	lo, hi := slabfft.Slab(64, world.Rank(), world.Size())
//	slab := make([]complex128, (hi-lo)*64*64)
//	err = plan.Execute(slab, slab)
//	err = plan.Close()
//
// All ranks make, execute and close a plan together. A rank transforms the dimensions
// that it holds whole by itself. For each of the others, the ranks exchange their parts
// for whole columns and back: through shared memory if they are on one host, and
// otherwise by messages.
//
// Signs, scaling and the half spectrum of a real signal are those of package fft.
// A slice that is too short is an error.
package slabfft

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
)

// A Plan transforms a rank's part of an array of In to its part of an array of Out.
// It serves one call at a time.
type Plan[In, Out fft.Element] struct {
	inLen, outLen int
	// local transforms the dimensions that the rank holds whole. It is nil if the rank
	// holds nothing.
	local *fft.Plan[In, Out]
	// spread transforms the other dimensions, where the data is complex. That is the
	// output, unless the transform is toReal.
	spread []*columns
	toReal bool
	comms  []*mpi.Comm // those that the plan has made
}

// NewPlan plans a complex transform of the given shape, whose last dimension
// varies fastest. Local work uses at most that many threads; 0 means all.
func NewPlan[C fft.Complex](comm *mpi.Comm, shape []int, inverse bool, threads int) (*Plan[C, C], error) {
	return newPlan[C, C](comm, fft.Spec{Shape: shape, Inverse: inverse, Threads: threads}, slabGrid)
}

// NewForwardPlan plans the transform of a real array of the given shape to its
// half spectrum, in the same precision.
func NewForwardPlan[R fft.Float, C fft.Complex](comm *mpi.Comm, shape []int, threads int) (*Plan[R, C], error) {
	return newPlan[R, C](comm, fft.Spec{Shape: shape, Threads: threads}, slabGrid)
}

// NewInversePlan plans the inverse of [NewForwardPlan]. It overwrites its input.
func NewInversePlan[C fft.Complex, R fft.Float](comm *mpi.Comm, shape []int, threads int) (*Plan[C, R], error) {
	return newPlan[C, R](comm, fft.Spec{Shape: shape, Threads: threads}, slabGrid)
}

// NewPencilPlan plans a transform in which each rank holds the part that [Pencil] gives.
// The types and the spec are those of [fft.NewPlan] or of [fft.NewRealPlan], without a
// batch or a layout. A transform to a real type overwrites its input.
func NewPencilPlan[In, Out fft.Element](comm *mpi.Comm, spec fft.Spec) (*Plan[In, Out], error) {
	if spec.Batch > 1 || spec.In != (fft.Layout{}) || spec.Out != (fft.Layout{}) {
		return nil, errors.New("slabfft: a distributed transform is one dense array, so its spec has no Batch, In or Out")
	}
	return newPlan[In, Out](comm, spec, pencilGrid)
}

func newPlan[In, Out fft.Element](comm *mpi.Comm, spec fft.Spec, gridFor func(shape []int, ranks int) grid) (*Plan[In, Out], error) {
	if comm.Size() == 0 {
		return nil, errors.New("slabfft: the communicator is nil")
	}
	if len(spec.Shape) != 2 && len(spec.Shape) != 3 {
		return nil, fmt.Errorf("slabfft: shape %v must have 2 or 3 dimensions", spec.Shape)
	}
	if _, err := spec.Complete(); err != nil {
		return nil, err
	}
	g := gridFor(spec.Shape, comm.Size())
	if g.longestColumn(spec.Shape) > math.MaxInt32 {
		return nil, fmt.Errorf("slabfft: shape %v has columns of %d elements, and the limit is 2^31-1", spec.Shape, g.longestColumn(spec.Shape))
	}
	part := g.counts(spec.Shape, comm.Rank())
	p := &Plan[In, Out]{toReal: isReal[Out]()}
	// A rank that holds nothing makes this plan too, so that all ranks refuse the same types.
	local, err := planLocal[In, Out](g.localSpec(spec, part))
	if err != nil {
		return nil, err
	}
	if product(part) > 0 {
		p.local = local
	}

	// From here on, the spec says all that the types do.
	spec.Real = isReal[In]() || isReal[Out]()
	spec.Inverse = spec.Inverse || p.toReal
	inRow, outRow := spec.RowLengths()
	p.inLen = product(part) * inRow
	p.outLen = product(part) * outRow
	if err := p.planSpread(comm, g, spec, part); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func isReal[T fft.Element]() bool {
	switch any(T(0)).(type) {
	case float32, float64:
		return true
	}
	return false
}

// planLocal calls whichever of package fft's constructors takes the types.
func planLocal[In, Out fft.Element](spec fft.Spec) (plan *fft.Plan[In, Out], err error) {
	switch complexPlan := any(&plan).(type) {
	case **fft.Plan[complex64, complex64]:
		*complexPlan, err = fft.NewPlan[complex64](spec)
	case **fft.Plan[complex128, complex128]:
		*complexPlan, err = fft.NewPlan[complex128](spec)
	default:
		plan, err = fft.NewRealPlan[In, Out](spec)
	}
	return plan, err
}

// planSpread plans the dimensions that are spread over ranks. The rank holds part of them.
func (p *Plan[In, Out]) planSpread(comm *mpi.Comm, g grid, spec fft.Spec, part []int) error {
	inRow, outRow := spec.RowLengths()
	row := min(inRow, outRow) // of the complex array
	size := max(cast.Size[In](), cast.Size[Out]())
	if g.isSlabs() {
		slice := product(spec.Shape[1:len(part)]) * row
		return p.addColumns(comm, matrices{count: 1, height: spec.Shape[0], width: slice, size: size}, spec)
	}
	first, second := g.place(comm.Rank())
	samePlanes, err := p.split(comm, first)
	if err != nil {
		return err
	}
	sameRows, err := p.split(comm, second)
	if sameRows == nil {
		return err // Without an error, the rank is outside the grid.
	}
	err = p.addColumns(samePlanes, matrices{count: part[0], height: spec.Shape[1], width: row, size: size}, spec)
	if err != nil {
		return err
	}
	return p.addColumns(sameRows, matrices{count: 1, height: spec.Shape[0], width: part[1] * row, size: size}, spec)
}

// split returns a communicator that lasts as long as the plan, or nil for [mpi.Undefined].
func (p *Plan[In, Out]) split(comm *mpi.Comm, color int) (*mpi.Comm, error) {
	part, err := comm.Split(color, comm.Rank())
	if part != nil {
		p.comms = append(p.comms, part)
	}
	return part, err
}

func (p *Plan[In, Out]) addColumns(comm *mpi.Comm, m matrices, spec fft.Spec) error {
	c, err := newColumns(comm, m, spec.Inverse, spec.Threads)
	if err == nil {
		p.spread = append(p.spread, c)
	}
	return err
}

// Execute transforms this rank's part src into its part dst. Every rank calls it.
// The two do not overlap or, for a complex transform, may be the same.
func (p *Plan[In, Out]) Execute(dst []Out, src []In) error {
	if len(dst) < p.outLen {
		return fmt.Errorf("slabfft: dst has %d elements, need %d", len(dst), p.outLen)
	}
	if len(src) < p.inLen {
		return fmt.Errorf("slabfft: src has %d elements, need %d", len(src), p.inLen)
	}
	if p.toReal {
		if err := p.transformSpread(cast.Bytes(src)); err != nil {
			return err
		}
	}
	if p.local != nil {
		p.local.Execute(dst, src)
	}
	if p.toReal {
		return nil
	}
	return p.transformSpread(cast.Bytes(dst))
}

func (p *Plan[In, Out]) transformSpread(data []byte) error {
	for _, c := range p.spread {
		if err := c.transform(data); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the plan's shared memory and communicators. Every rank calls it.
func (p *Plan[In, Out]) Close() error {
	var err error
	for _, c := range p.spread {
		err = errors.Join(err, c.close())
	}
	for _, comm := range slices.Backward(p.comms) {
		err = errors.Join(err, comm.Free())
	}
	p.comms = nil
	return err
}
