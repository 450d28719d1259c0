// Package gridgemm multiplies matrices on a Cartesian grid of MPI ranks, by SUMMA.
//
// On a grid of p×q ranks, each of op(A), op(B) and C is cut into p×q blocks, and a
// rank holds one block of each. Any number of ranks and any sizes will do: blocks
// differ by at most one row and one column, and may be empty.
//
// A [Summa] multiplies matrices that are spread in that way. A [Plan] multiplies
// matrices that lie whole on rank 0, by scattering and gathering their blocks. Every
// rank runs the same code, and each call may return an error:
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
	"math"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
	"github.com/hpcbench/hpcbench/mpi"
)

// Shape returns the grid of some ranks: the one nearest to a square that has no
// more columns than rows. The ranks fill it row by row.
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

// BlockOf returns a rank's block of an m×n matrix, on a grid of rows×columns ranks.
// The last rank's block is the largest.
func BlockOf(m, n, rank, rows, columns int) Block {
	top, bottom := parallel.Range(m, 1, rank/columns, rows)
	left, right := parallel.Range(n, 1, rank%columns, columns)
	return Block{Top: top, Left: left, M: bottom - top, N: right - left}
}

// A Grid is the ranks of a communicator, as [Shape] arranges them.
type Grid struct {
	all, row, column *mpi.Cart
	// mostCount is the greatest count or displacement that goes to MPI, which takes
	// them as a C int. Tests lower it.
	mostCount int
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
	return &Grid{all: all, row: row, column: column, mostCount: math.MaxInt32}, nil
}

// Close frees the grid's communicators.
func (g *Grid) Close() error { return errors.Join(g.row.Free(), g.column.Free(), g.all.Free()) }

func (g *Grid) rows() int { return g.column.Size() }

func (g *Grid) columns() int { return g.row.Size() }

// Block returns this rank's block of an m×n matrix.
func (g *Grid) Block(m, n int) Block { return BlockOf(m, n, g.all.Rank(), g.rows(), g.columns()) }
