// Package gridgemm multiplies matrices on a Cartesian grid of MPI ranks.
//
// On a grid of p×q ranks, op(A) is cut into p slices of rows and op(B) into q
// slices of columns. The rank in row i and column j multiplies slice i by slice j
// with [blas.Gemm], which gives its block of C. Any number of ranks and any sizes
// will do: slices differ by at most one line, and may be empty.
//
// [Multiply] leaves the matrices spread over the grid. A [Plan] multiplies matrices
// that lie whole on rank 0, by scattering and gathering them with derived datatypes.
// Every rank runs the same code, and each call may return an error:
//
//	grid, err := gridgemm.NewGrid(world)
//	defer grid.Close()
//	plan, err := gridgemm.NewPlan[float64](grid, blas.Spec{M: 2, N: 2, K: 3})
//	defer plan.Close()
//	err = plan.Gemm(1, a, b, 0, c) // Only rank 0 needs a, b and c.
//
// A slice that is too short for its matrix gives an error, never a panic.
package gridgemm

import (
	"errors"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
	"github.com/hpcbench/hpcbench/mpi"
)

// Shape returns the grid of some ranks: the one nearest to a square that has no
// more columns than rows.
func Shape(ranks int) (rows, columns int) {
	for q := 1; q*q <= ranks; q++ {
		if ranks%q == 0 {
			rows, columns = ranks/q, q
		}
	}
	return rows, columns
}

// A Block is the M rows from Top on, and the N columns from Left on, of a matrix.
type Block struct{ Top, Left, M, N int }

// blockOf returns a rank's block of an m×n matrix that is cut into rows×columns.
func blockOf(m, n, rank, rows, columns int) Block {
	top, bottom := parallel.Range(m, 1, rank/columns, rows)
	left, right := parallel.Range(n, 1, rank%columns, columns)
	return Block{top, left, bottom - top, right - left}
}

// A Grid is the ranks of a communicator, in rows, as [Shape] arranges them.
type Grid struct {
	all, row, column *mpi.Cart
}

// NewGrid returns the grid of a communicator, all of whose ranks call it.
func NewGrid(comm *mpi.Comm) (*Grid, error) {
	rows, columns := Shape(comm.Size())
	all, err := comm.Cart([]int{rows, columns}, nil)
	if err != nil {
		return nil, err
	}
	row, rowErr := all.Sub(false, true)
	column, columnErr := all.Sub(true, false)
	if err := errors.Join(rowErr, columnErr); err != nil {
		return nil, err
	}
	return &Grid{all, row, column}, nil
}

// Close frees the grid's communicators.
func (g *Grid) Close() error { return errors.Join(g.row.Free(), g.column.Free(), g.all.Free()) }

// Block returns this rank's block of an m×n matrix C.
func (g *Grid) Block(m, n int) Block {
	return blockOf(m, n, g.all.Rank(), g.column.Size(), g.row.Size())
}

// HasA reports whether this rank, being first in its row, supplies its slice of A.
func (g *Grid) HasA() bool { return g.row.Rank() == 0 }

// HasB reports whether this rank, being first in its column, supplies its slice of B.
func (g *Grid) HasB() bool { return g.column.Rank() == 0 }

// Multiply computes this rank's block of C = α·op(A)·op(B) + β·C. Every rank calls
// it, with the spec of its own [Grid.Block]. The ranks that have the slices a and b
// broadcast them, which overwrites those of the others.
//
// The ranks of a row must agree on LDA, and those of a column on LDB. As with
// MPI's collectives, a rank whose arguments are refused leaves the others waiting.
func Multiply[T blas.Scalar](g *Grid, s *blas.Spec, alpha T, a, b []T, beta T, c []T) error {
	if err := s.Check(len(a), len(b), len(c)); err != nil {
		return err
	}
	count := max(s.Batch, 1)
	if err := g.row.Bcast(mpi.Slice(a[:s.A().Len(count)]), 0); err != nil {
		return err
	}
	if err := g.column.Bcast(mpi.Slice(b[:s.B().Len(count)]), 0); err != nil {
		return err
	}
	return blas.Gemm(s, alpha, a, b, beta, c)
}
