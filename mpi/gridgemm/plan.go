package gridgemm

import (
	"errors"
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/mpi"
)

// A Plan multiplies matrices that lie on rank 0. It holds this rank's slices and
// block, and serves one call at a time.
type Plan[T blas.Scalar] struct {
	grid         *Grid
	whole, block blas.Spec
	a, b, c      cut[T]
}

// Fits says why a [Plan] refuses a spec, or returns nil.
func Fits(s *blas.Spec) error {
	if err := s.Check(math.MaxInt, math.MaxInt, math.MaxInt); err != nil {
		return err
	}
	for i, l := range []blas.Layout{s.A(), s.B(), s.C()} {
		if n := max(l.Len(max(s.Batch, 1)), l.LD); n > math.MaxInt32 {
			return fmt.Errorf("gridgemm: %c spans %d elements, and MPI counts them in a C int, so the limit is 2^31-1", "ABC"[i], n)
		}
	}
	return nil
}

// NewPlan plans a product. All ranks of the grid give the same spec, whose Threads
// limits the goroutines of each.
func NewPlan[T blas.Scalar](g *Grid, s blas.Spec) (*Plan[T], error) {
	if err := Fits(&s); err != nil {
		return nil, err
	}
	p, mine, count := &Plan[T]{grid: g, whole: s, block: s}, g.Block(s.M, s.N), max(s.Batch, 1)
	p.block.M, p.block.N, p.block.LDA, p.block.LDB, p.block.LDC = mine.M, mine.N, 0, 0, 0
	rows, columns := g.column.Size(), g.row.Size()
	err := errors.Join(
		p.a.plan(g.column.Comm, s.A(), count, rows, 1),
		p.b.plan(g.row.Comm, s.B(), count, 1, columns),
		p.c.plan(g.all.Comm, s.C(), count, rows, columns))
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Gemm computes C = α·op(A)·op(B) + β·C on rank 0. Every rank calls it with the
// same α and β; the matrices of the others are ignored. If those of rank 0 are too
// short, all ranks return the error.
func (p *Plan[T]) Gemm(alpha T, a, b []T, beta T, c []T) error {
	lengths := []int64{int64(len(a)), int64(len(b)), int64(len(c))}
	err := p.grid.all.Bcast(mpi.Slice(lengths), 0)
	if err == nil {
		err = p.whole.Check(int(lengths[0]), int(lengths[1]), int(lengths[2]))
	}
	if err == nil && p.grid.HasA() {
		err = p.a.scatter(a)
	}
	if err == nil && p.grid.HasB() {
		err = p.b.scatter(b)
	}
	if err == nil && beta != 0 {
		err = p.c.scatter(c)
	}
	if err == nil {
		err = Multiply(p.grid, &p.block, alpha, p.a.mine, p.b.mine, beta, p.c.mine)
	}
	if err == nil {
		err = p.c.gather(c)
	}
	return err
}

// Workspace returns this rank's slices of A and B and its block of C. Gemm needs
// nothing that they hold, so a test may overwrite them to show a lost message.
func (p *Plan[T]) Workspace() [][]T { return [][]T{p.a.mine, p.b.mine, p.c.mine} }

// Close frees the plan's datatypes.
func (p *Plan[T]) Close() error { return errors.Join(p.a.free(), p.b.free(), p.c.free()) }
