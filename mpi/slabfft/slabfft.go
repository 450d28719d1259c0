// Package slabfft computes a Fourier transform of 2 or 3 dimensions over the ranks
// of a communicator.
//
// Each rank holds a slab of the input and of the output: the consecutive indices
// of the first dimension that [Slab] gives, densely, with all of the others. It
// transforms those other dimensions by itself. For the first, the ranks exchange
// slabs for columns and back, with derived datatypes, so that no pass packs data.
//
// Signs, scaling and the half spectrum of a real signal are those of package fft.
package slabfft

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/fft"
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
	rows *fft.Plan[In, Out] // nil for an empty slab
	// The first dimension is transformed where the data is complex: in the
	// output or, if that is real, in the input.
	before func([]In) error
	after  func([]Out) error
	close  func() error
}

// NewPlan plans a complex transform of the given shape, whose last dimension
// varies fastest. Local work uses at most that many threads; 0 means all.
func NewPlan[C fft.Complex](comm *mpi.Comm, shape []int, inverse bool, threads int) (*Plan[C, C], error) {
	p, c, err := plan[C](comm, fft.Spec{Shape: shape, Inverse: inverse, Threads: threads}, fft.NewPlan[C])
	if err == nil {
		p.after = c.transform
	}
	return p, err
}

// NewForwardPlan plans the transform of a real array of the given shape to its
// half spectrum, in the same precision.
func NewForwardPlan[R fft.Float, C fft.Complex](comm *mpi.Comm, shape []int, threads int) (*Plan[R, C], error) {
	p, c, err := plan[C](comm, fft.Spec{Shape: shape, Real: true, Threads: threads}, fft.NewRealPlan[R, C])
	if err == nil {
		p.after = c.transform
	}
	return p, err
}

// NewInversePlan plans the inverse of [NewForwardPlan]. It overwrites its input.
func NewInversePlan[C fft.Complex, R fft.Float](comm *mpi.Comm, shape []int, threads int) (*Plan[C, R], error) {
	p, c, err := plan[C](comm, fft.Spec{Shape: shape, Real: true, Inverse: true, Threads: threads}, fft.NewRealPlan[C, R])
	if err == nil {
		p.before = c.transform
	}
	return p, err
}

func plan[C fft.Complex, In, Out fft.Element](comm *mpi.Comm, spec fft.Spec, newRows func(fft.Spec) (*fft.Plan[In, Out], error)) (*Plan[In, Out], *columns[C], error) {
	if comm.Size() == 0 {
		return nil, nil, errors.New("slabfft: the communicator is nil")
	}
	if len(spec.Shape) != 2 && len(spec.Shape) != 3 {
		return nil, nil, fmt.Errorf("slabfft: shape %v must have 2 or 3 dimensions", spec.Shape)
	}
	if _, err := spec.Complete(); err != nil {
		return nil, nil, err
	}
	height, rowSpec := spec.Shape[0], spec
	rowSpec.Shape = slices.Clone(spec.Shape[1:])
	in, out := rowSpec.RowLengths()
	width := rowSpec.Rows() * min(in, out)
	if max(height, width) > math.MaxInt32 {
		return nil, nil, fmt.Errorf("slabfft: shape %v is %d slices of %d, and the limit for each is 2^31-1", spec.Shape, height, width)
	}
	// A rank without rows plans one too, so that all ranks refuse the same types.
	lo, hi := Slab(height, comm.Rank(), comm.Size())
	rowSpec.Batch = hi - lo
	rows, err := newRows(rowSpec)
	if err != nil {
		return nil, nil, err
	}
	if lo == hi {
		rows = nil
	}
	c, err := newColumns[C](comm, height, width, spec.Inverse, spec.Threads)
	if err != nil {
		return nil, nil, err
	}
	return &Plan[In, Out]{rows: rows, close: c.close}, c, nil
}

// Execute transforms this rank's slab src into its slab dst. Every rank calls it.
// The two are apart or, for a complex transform, may be the same. Like
// [fft.Plan.Execute], it panics if one is too short.
func (p *Plan[In, Out]) Execute(dst []Out, src []In) error {
	if p.before != nil {
		if err := p.before(src); err != nil {
			return err
		}
	}
	if p.rows != nil {
		p.rows.Execute(dst, src)
	}
	if p.after != nil {
		return p.after(dst)
	}
	return nil
}

// Close frees the plan's datatypes.
func (p *Plan[In, Out]) Close() error { return p.close() }
