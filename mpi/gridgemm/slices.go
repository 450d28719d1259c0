package gridgemm

import (
	"errors"

	"github.com/hpcbench/hpcbench/blas"
)

// HasA reports whether this rank, being first in its row, supplies its slice of A to [Multiply].
func (g *Grid) HasA() bool { return g.row.Rank() == 0 }

// HasB reports whether this rank, being first in its column, supplies its slice of B to [Multiply].
func (g *Grid) HasB() bool { return g.column.Rank() == 0 }

// Multiply computes this rank's block of C = α·op(A)·op(B) + β·C from the whole rows
// of op(A) and columns of op(B) that the block needs. That takes two broadcasts in all,
// but far more memory than a [Summa] unless K is small.
//
// Every rank calls it, with the spec of its own [Grid.Block]. The ranks that have the
// slices a and b broadcast them, which overwrites those of the others. The ranks of a
// row must agree on LDA, and those of a column on LDB. As with MPI's collectives, a rank
// whose arguments are refused leaves the others waiting.
func Multiply[T blas.Scalar](g *Grid, s *blas.Spec, alpha T, a, b []T, beta T, c []T) error {
	if err := s.Check(len(a), len(b), len(c)); err != nil {
		return err
	}
	count := max(s.Batch, 1)
	ofA, err := startBroadcast(g.row.Comm, a[:s.A().Len(count)], 0, g.mostCount)
	if err != nil {
		return err
	}
	ofB, err := startBroadcast(g.column.Comm, b[:s.B().Len(count)], 0, g.mostCount)
	if err := errors.Join(err, ofA.wait(), ofB.wait()); err != nil {
		return err
	}
	return blas.Gemm(s, alpha, a, b, beta, c)
}
