package array

import (
	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
)

// Operands are one rank's part of what a scan or a fold reads.
type Operands struct {
	In    []byte
	Lo    int     // the index of In's first element in the whole input
	First []byte  // the element that starts an exclusive scan, or nil
	Heads []uint8 // 1 where a segment starts and 0 elsewhere, or nil
	// Rounded is set if operations on these operands may round.
	Rounded bool
}

// Kernels bind an operator's routines to buffers, and return the calls to be timed.
type Kernels interface {
	// Scan returns the exclusive scan if x has First, the segmented one if it has
	// Heads, or else the inclusive one.
	Scan(threads int, out []byte, x Operands) func()
	// Fold returns the fold into out, which has one element.
	Fold(threads int, out, in []byte) func()
	// Combine is the operator as an [Elementwise].
	Combine(in, inout []byte)
	// Identity returns the element that leaves any other unchanged.
	Identity() []byte
}

// TunedKernels are the kernels of package algos, which also serve the ranks of a job.
type TunedKernels interface {
	Kernels
	// Distributed returns the kernels on MPI, which last as long as the trial.
	Distributed(env *bench.Env) (Distributed, error)
}

// An Elementwise sets inout[i] = in[i] ⊕ inout[i], as MPI wants of a user's operator.
type Elementwise = func(in, inout []byte)

// Elementwise returns the operator of package algos in that form.
func (op *Operator) Elementwise() Elementwise { return op.Go.Combine }

type refKernels[E any] struct{ op reference.Operator[E] }

func (k refKernels[E]) Scan(_ int, out []byte, x Operands) func() {
	dst, src := cast.Slice[E](out), cast.Slice[E](x.In)
	first := cast.Slice[E](x.First)
	switch {
	case x.First != nil:
		return func() { k.op.ExclusiveScan(first[0], dst, src) }
	case x.Heads != nil:
		return func() { k.op.SegmentedScan(k.op.Identity, dst, src, x.Heads) }
	}
	return func() { k.op.InclusiveScan(k.op.Identity, dst, src) }
}

func (k refKernels[E]) Fold(_ int, out, in []byte) func() {
	dst, src := cast.Slice[E](out), cast.Slice[E](in)
	return func() { dst[0] = k.op.Fold(k.op.Identity, src) }
}

func (k refKernels[E]) Combine(in, inout []byte) { Combine(in, inout, k.op.Combine) }
func (k refKernels[E]) Identity() []byte         { return cast.Bytes([]E{k.op.Identity}) }

type goKernels[E any] struct{ op algos.Operator[E] }

func (k goKernels[E]) Scan(threads int, out []byte, x Operands) func() {
	t := algos.Threads(threads)
	dst, src := cast.Slice[E](out), cast.Slice[E](x.In)
	first := cast.Slice[E](x.First)
	switch {
	case x.First != nil:
		return func() { algos.ExclusiveScan(t, dst, src, first[0], k.op) }
	case x.Heads != nil:
		return func() { algos.SegmentedScan(t, dst, src, x.Heads, k.op) }
	}
	return func() { algos.InclusiveScan(t, dst, src, k.op) }
}

func (k goKernels[E]) Fold(threads int, out, in []byte) func() {
	dst, src := cast.Slice[E](out), cast.Slice[E](in)
	return func() { dst[0] = algos.Fold(algos.Threads(threads), src, k.op) }
}

func (k goKernels[E]) Combine(in, inout []byte) { Combine(in, inout, k.op.Combine) }
func (k goKernels[E]) Identity() []byte         { return cast.Bytes([]E{k.op.Identity()}) }

// Combine sets inout[i] = f(in[i], inout[i]).
func Combine[E any](in, inout []byte, f func(first, second E) E) {
	results := cast.Slice[E](inout)
	for i, x := range cast.Slice[E](in) {
		results[i] = f(x, results[i])
	}
}
