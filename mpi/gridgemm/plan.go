package gridgemm

import (
	"errors"
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/mpi"
)

// A Plan multiplies matrices that lie on rank 0. It scatters their blocks, runs a [Summa]
// on those, and gathers C. A Plan serves one call at a time.
type Plan[T blas.Scalar] struct {
	grid    *Grid
	spec    blas.Spec
	summa   *Summa[T]
	a, b, c distribution[T]
}

// Fits says why a [Plan] refuses a spec, or returns nil. The matrices may have any number
// of elements, but each dimension goes into a datatype as a C int.
func Fits(s *blas.Spec) error {
	if err := s.Check(math.MaxInt, math.MaxInt, math.MaxInt); err != nil {
		return err
	}
	if size := max(s.M, s.N, s.K, s.Batch, s.A().LD, s.B().LD, s.C().LD); size > math.MaxInt32 {
		return fmt.Errorf("gridgemm: a dimension is %d, and MPI takes it as a C int, so the limit is 2^31-1", size)
	}
	return nil
}

// NewPlan plans a product. All ranks of the grid give the same spec, whose Threads
// limits the goroutines of each.
func NewPlan[T blas.Scalar](g *Grid, s blas.Spec) (*Plan[T], error) {
	if err := Fits(&s); err != nil {
		return nil, err
	}
	withoutGaps := s
	withoutGaps.LDA, withoutGaps.LDB, withoutGaps.LDC = 0, 0, 0
	summa, err := NewSumma[T](g, withoutGaps)
	if err != nil {
		return nil, err
	}
	p := &Plan[T]{grid: g, spec: s, summa: summa}
	count := max(s.Batch, 1)
	err = errors.Join(p.a.plan(g, s.A(), count), p.b.plan(g, s.B(), count), p.c.plan(g, s.C(), count))
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Gemm computes C = α·op(A)·op(B) + β·C on rank 0. Every rank calls it with the
// same α and β; the matrices of the others are ignored. If those of rank 0 are too
// short, all ranks return the error.
func (p *Plan[T]) Gemm(alpha T, a, b []T, beta T, c []T) error {
	lengths := []int{len(a), len(b), len(c)}
	if err := p.grid.all.Bcast(mpi.Slice(lengths), 0); err != nil {
		return err
	}
	if err := p.spec.Check(lengths[0], lengths[1], lengths[2]); err != nil {
		return err
	}
	if err := p.a.scatter(a); err != nil {
		return err
	}
	if err := p.b.scatter(b); err != nil {
		return err
	}
	if beta != 0 {
		if err := p.c.scatter(c); err != nil {
			return err
		}
	}
	if err := p.summa.Gemm(alpha, p.a.block, p.b.block, beta, p.c.block); err != nil {
		return err
	}
	return p.c.gather(c)
}

// Workspace returns this rank's blocks and panels. Gemm needs nothing that they hold,
// so a test may overwrite them to show a lost message.
func (p *Plan[T]) Workspace() [][]T {
	return append(p.summa.Workspace(), p.a.block, p.b.block, p.c.block)
}

// Close frees the plan's datatypes.
func (p *Plan[T]) Close() error { return errors.Join(p.a.free(), p.b.free(), p.c.free()) }
