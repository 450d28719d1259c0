package datatype

import (
	"math"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// The types that the presets build on.
var (
	char = tree.Basic(datatype.Char)
	i16  = tree.Basic(datatype.Int16)
	i32  = tree.Basic(datatype.Int32)
	f32  = tree.Basic(datatype.Float32)
	f64  = tree.Basic(datatype.Float64)
	c64  = tree.Basic(datatype.Complex64)
	c128 = tree.Basic(datatype.Complex128)
	// padded is struct { int; char; }, which ends in three bytes of padding.
	padded = tree.Struct([]int{1, 1}, []int{0, 4}, i32, char)
)

var (
	orders      = []datatype.Order{datatype.RowMajor, datatype.ColumnMajor}
	blockCyclic = []datatype.Distribution{datatype.Block, datatype.Cyclic}
)

// shapes returns a small type of each constructor, on one old type.
func shapes(old tree.Tree) []tree.Tree {
	extent := old.Build().Extent()
	return []tree.Tree{
		tree.Contiguous(3, old),
		tree.Vector(3, 2, 3, old),
		tree.HVector(3, 1, -2*extent, old),
		tree.Indexed([]int{2, 1, 4}, []int{4, 0, 7}, old),
		tree.HIndexed([]int{1, 2}, []int{3 * extent, -extent}, old),
		tree.IndexedBlock(3, []int{1, 5, 10}, old),
		tree.HIndexedBlock(1, []int{2 * extent, 0, 5 * extent}, old),
		tree.Struct([]int{1, 2}, []int{0, 2 * extent}, old, old),
		tree.Resized(-extent, 7*extent, tree.Contiguous(5, old)),
		tree.Subarray([]int{3, 4}, []int{2, 3}, []int{1, 1}, datatype.RowMajor, old),
		tree.Darray(1, []int{4, 6}, blockCyclic, []int{0, 2}, []int{2, 2}, datatype.ColumnMajor, old),
		tree.Dup(tree.Vector(2, 4, -5, old)),
		tree.HIndexed([]int{3}, []int{2 * extent}, old), // This has no gaps, but does not start at offset 0.
	}
}

// largeShapes returns a type of each constructor that needs no list. One element of
// each holds about n of the old type.
func largeShapes(old tree.Tree, n int) []tree.Tree {
	side := 1 + int(math.Sqrt(float64(n)))
	edge := 1 + int(math.Cbrt(float64(n)))
	order := inTurn(n, orders...)
	return []tree.Tree{
		tree.Contiguous(1+n/6, tree.Vector(2, 3, 4, old)),
		tree.Vector(1+n/5, 5, 6, old),
		tree.Vector(side, side, side+1, old),
		tree.HVector(1+n/3, 3, -4*old.Build().Extent(), old),
		tree.Subarray([]int{edge + 1, edge + 2, edge + 3}, []int{edge, edge, edge}, []int{1, 0, 2}, order, old),
		tree.Darray(n%4, []int{2*side + 4, 2*side + 7}, blockCyclic, []int{0, 3}, []int{2, 2}, order, old),
	}
}
