package datatype

import (
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// A pattern of known failures on a trait masks every fault of the cases that state
// that trait. The types in this file have traits, but do not meet the known faults.
// So their cases state no trait, and a new fault in these corners still fails.

func unmaskedTrees() (sweeps sweepList) {
	for _, old := range []tree.Tree{i32, padded} {
		extent := old.Build().Extent()

		// A negative extent is repeated once. MPICH goes wrong if that is repeated in turn.
		backwards := tree.Resized(0, -2*extent, old)
		sweeps.add(bare(backwards) + "/n=1,2,3,67" + packUnpack)
		for _, t := range []tree.Tree{tree.Contiguous(3, backwards), tree.Vector(3, 2, 3, backwards), tree.Indexed([]int{2, 1}, []int{0, 3}, backwards)} {
			sweeps.add(bare(t) + "/n=1" + commitPackUnpack)
		}

		// A member without data lies between two with data.
		for _, empty := range []tree.Tree{tree.Contiguous(0, old), tree.Vector(2, 0, 3, old), tree.Indexed(nil, nil, old)} {
			members := tree.Struct([]int{2, 1, 2}, []int{0, 2 * extent, 3 * extent}, old, empty, old)
			sweeps.add(bare(tree.Resized(0, 6*extent, members)) + "/n=3" + commitPackUnpack)
		}

		// A process has less than one block of a cyclic distribution.
		for size := 4; size <= 5; size++ {
			part := tree.Darray(1, []int{size}, []datatype.Distribution{datatype.Cyclic}, []int{3}, []int{2}, datatype.RowMajor, old)
			sweeps.add(bare(part) + "/n=1,3" + packUnpack)
		}
	}
	// A struct has complex numbers at offsets that their size does not divide.
	sweeps.add(bare(tree.Struct([]int{1, 2, 2}, []int{0, 4, 24}, i32, c64, c128)) + "/n=1,3" + packUnpack)
	return sweeps
}

func unmaskedMessages() (sweeps sweepList) {
	// Entries are off their alignment, in a message of one fragment.
	for stride := 9; stride <= 15; stride++ {
		sweeps.add(bare(tree.HVector(3, 1, stride, f64)) + "/method=send/n=1/ranks=1,2")
	}
	// The receiver counts the basic elements of nested types.
	for _, shape := range shapes(padded) {
		start := bare(shape)
		if shape.Kind == datatype.KindDarray { // MPICH's known fault does show here.
			start = withTraits(shape)
		}
		sweeps.add(start + "/method=send/n=3/mode=probed/missing=0,1")
	}
	sweeps.add(bare(tree.Resized(0, -8, i32)) + "/method=send/n=3,3001/ranks=1,2")
	return sweeps
}
