// Package slabfft computes a Fourier transform of 2 or 3 dimensions over the ranks
// of a communicator.
//
// Each rank holds a slab of the input and of the output: the consecutive indices
// of the first dimension that [Slab] gives, densely, with all of the others. It
// transforms those other dimensions by itself. For the first, the ranks exchange
// slabs for columns and back, with derived datatypes, so that no pass packs data.
//
// Without the checks for errors, every rank runs:
//
//	plan, err := slabfft.NewPlan[complex128](world, []int{64, 64, 64}, false, 0)
//	lo, hi := slabfft.Slab(64, world.Rank(), world.Size())
//	slab := make([]complex128, (hi-lo)*64*64)
//	err = plan.Execute(slab, slab)
//	err = plan.Close()
//
// Signs, scaling and the half spectrum of a real signal are those of package fft.
// A slice that is too short is an error.
package slabfft

import (
	"errors"
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
)

// Slab returns the part [lo, hi) of n indices that a rank holds. The parts differ
// in length by at most 1, and are empty on the last ranks if n is small.
func Slab(n, rank, ranks int) (lo, hi int) {
	start := func(rank int) int { return rank*(n/ranks) + min(rank, n%ranks) }
	return start(rank), start(rank + 1)
}

// A Plan transforms slabs of In to slabs of Out. It serves one call at a time.
type Plan[In, Out fft.Element] struct {
	inLen, outLen int
	slices        *fft.Plan[In, Out] // along all dimensions but the first; nil for an empty slab
	// The first dimension is transformed where the data is complex. That is the
	// output, unless the transform is toReal.
	columns columnTransform
	toReal  bool
}

// A columnTransform is a [columns] of either precision.
type columnTransform interface {
	transformBytes(slab []byte) error
	close() error
}

// NewPlan plans a complex transform of the given shape, whose last dimension
// varies fastest. Local work uses at most that many threads; 0 means all.
func NewPlan[C fft.Complex](comm *mpi.Comm, shape []int, inverse bool, threads int) (*Plan[C, C], error) {
	return newPlan[C](comm, fft.Spec{Shape: shape, Inverse: inverse, Threads: threads}, fft.NewPlan[C])
}

// NewForwardPlan plans the transform of a real array of the given shape to its
// half spectrum, in the same precision.
func NewForwardPlan[R fft.Float, C fft.Complex](comm *mpi.Comm, shape []int, threads int) (*Plan[R, C], error) {
	return newPlan[C](comm, fft.Spec{Shape: shape, Real: true, Threads: threads}, fft.NewRealPlan[R, C])
}

// NewInversePlan plans the inverse of [NewForwardPlan]. It overwrites its input.
func NewInversePlan[C fft.Complex, R fft.Float](comm *mpi.Comm, shape []int, threads int) (*Plan[C, R], error) {
	return newPlan[C](comm, fft.Spec{Shape: shape, Real: true, Inverse: true, Threads: threads}, fft.NewRealPlan[C, R])
}

func newPlan[C fft.Complex, In, Out fft.Element](comm *mpi.Comm, spec fft.Spec, planSlices func(fft.Spec) (*fft.Plan[In, Out], error)) (*Plan[In, Out], error) {
	if comm.Size() == 0 {
		return nil, errors.New("slabfft: the communicator is nil")
	}
	if len(spec.Shape) != 2 && len(spec.Shape) != 3 {
		return nil, fmt.Errorf("slabfft: shape %v must have 2 or 3 dimensions", spec.Shape)
	}
	if _, err := spec.Complete(); err != nil {
		return nil, err
	}
	height := spec.Shape[0]
	lo, hi := Slab(height, comm.Rank(), comm.Size())
	local := spec
	local.Shape = spec.Shape[1:]
	local.Batch = hi - lo
	inRow, outRow := local.RowLengths()
	width := local.Rows() * min(inRow, outRow)
	if max(height, width) > math.MaxInt32 {
		return nil, fmt.Errorf("slabfft: shape %v is %d slices of %d, and the limit for each is 2^31-1", spec.Shape, height, width)
	}
	rows := local.Batch * local.Rows()
	p := &Plan[In, Out]{inLen: rows * inRow, outLen: rows * outRow, toReal: spec.Real && spec.Inverse}
	// A rank with an empty slab makes this plan too, so that all ranks refuse the same types.
	slices, err := planSlices(local)
	if err != nil {
		return nil, err
	}
	if rows > 0 {
		p.slices = slices
	}
	p.columns, err = newColumns[C](comm, height, width, spec.Inverse, spec.Threads)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Execute transforms this rank's slab src into its slab dst. Every rank calls it.
// The two do not overlap or, for a complex transform, may be the same.
func (p *Plan[In, Out]) Execute(dst []Out, src []In) error {
	if len(dst) < p.outLen {
		return fmt.Errorf("slabfft: dst has %d elements, need %d", len(dst), p.outLen)
	}
	if len(src) < p.inLen {
		return fmt.Errorf("slabfft: src has %d elements, need %d", len(src), p.inLen)
	}
	if p.toReal {
		if err := p.columns.transformBytes(cast.Bytes(src)); err != nil {
			return err
		}
	}
	if p.slices != nil {
		p.slices.Execute(dst, src)
	}
	if p.toReal {
		return nil
	}
	return p.columns.transformBytes(cast.Bytes(dst))
}

// Close frees the plan's datatypes.
func (p *Plan[In, Out]) Close() error { return p.columns.close() }
