package gemm

import (
	"cmp"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
)

// blocks are the parts of op(A), op(B) and C that one process holds.
type blocks struct{ a, b, c gridgemm.Block }

// blocksOf returns the blocks of one of the ranks of a grid.
func blocksOf(m, n, k, rank, ranks int) blocks {
	rows, columns := gridgemm.Shape(ranks)
	return blocks{
		a: gridgemm.BlockOf(m, k, rank, rows, columns),
		b: gridgemm.BlockOf(k, n, rank, rows, columns),
		c: gridgemm.BlockOf(m, n, rank, rows, columns),
	}
}

// A share is one process's part in a product. On a grid, the ranks verify C together by
// passing vectors that are as long as the sides of their blocks. So no rank makes or reads
// more of the matrices than its own blocks.
type share struct {
	blocks
	// row and column are the ranks in this one's row and column of the grid.
	row, column bench.Group
	// err is the first failure to pass a vector. No more are passed after it.
	err error
}

// wholeShare returns the share of a process that holds all of the matrices.
func wholeShare(m, n, k int) *share { return gridShare(bench.Alone{}, m, n, k) }

// gridShare returns this rank's share, on the grid of a group.
func gridShare(g bench.Group, m, n, k int) *share {
	rows, columns := gridgemm.Shape(g.Size())
	i, j := g.Rank()/columns, g.Rank()%columns
	return &share{
		blocks: blocksOf(m, n, k, g.Rank(), g.Size()),
		row:    subgroup{parent: g, first: i * columns, step: 1, size: columns},
		column: subgroup{parent: g, first: j, step: columns, size: rows},
	}
}

// isSpread reports whether other ranks hold parts of the matrices.
func (s *share) isSpread() bool { return s.row.Size() > 1 || s.column.Size() > 1 }

// addUp replaces x by the sum of the x of all ranks in a row or a column of the grid.
func addUp[R ring](s *share, g bench.Group, x []R) {
	if g.Size() == 1 || len(x) == 0 || s.err != nil {
		return
	}
	mine := cast.Bytes(x)
	total, err := bench.Combine(g, mine, func(lower, higher []byte) ([]byte, error) {
		if len(higher) != len(lower) {
			return nil, bench.ErrDamaged
		}
		sums := cast.Slice[R](lower)
		for i, v := range cast.Slice[R](higher) {
			sums[i] += v
		}
		return lower, nil
	})
	if err != nil || len(total) != len(mine) {
		s.err = cmp.Or(err, bench.ErrDamaged)
		return
	}
	copy(mine, total)
}

// forA takes the product of this rank's block of B with its part of a vector x. It returns
// the part of the whole B·x that this rank's block of A is to be multiplied by.
func forA[R ring](s *share, partial []R) []R {
	if !s.isSpread() || partial == nil {
		return partial
	}
	addUp(s, s.row, partial)
	// Each rank of a column now has another run of B·x, and gives what it has of the run
	// that the column needs.
	needed := make([]R, s.a.N)
	first := max(s.a.Left, s.b.Top)
	end := min(s.a.Left+s.a.N, s.b.Top+s.b.M)
	if first < end {
		copy(needed[first-s.a.Left:], partial[first-s.b.Top:end-s.b.Top])
	}
	addUp(s, s.column, needed)
	return needed
}

// A subgroup is every step-th rank of a group, from first on.
type subgroup struct {
	parent            bench.Group
	first, step, size int
}

func (g subgroup) Rank() int { return (g.parent.Rank() - g.first) / g.step }

func (g subgroup) Size() int { return g.size }

func (g subgroup) Send(to int, message []byte) error {
	return g.parent.Send(g.first+to*g.step, message)
}

func (g subgroup) Receive(from int) ([]byte, error) { return g.parent.Receive(g.first + from*g.step) }

func (g subgroup) Align() error { return bench.Barrier(g) }
