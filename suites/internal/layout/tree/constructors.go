package tree

import (
	"github.com/hpcbench/hpcbench/datatype"
)

// The functions of this file mirror the constructors of package datatype.

// Basic returns the tree of a basic type.
func Basic(t datatype.Type) Tree { return Tree{Kind: datatype.KindBasic, Basic: t} }

func derive(kind datatype.Kind, old Tree, args ...[]int) Tree {
	return Tree{Kind: kind, Args: args, Children: []Tree{old}}
}

// Contiguous spells [datatype.Contiguous].
func Contiguous(count int, old Tree) Tree {
	return derive(datatype.KindContiguous, old, []int{count})
}

// Vector spells [datatype.Vector].
func Vector(count, length, stride int, old Tree) Tree {
	return derive(datatype.KindVector, old, []int{count}, []int{length}, []int{stride})
}

// HVector spells [datatype.HVector].
func HVector(count, length, stride int, old Tree) Tree {
	return derive(datatype.KindHVector, old, []int{count}, []int{length}, []int{stride})
}

// Indexed spells [datatype.Indexed].
func Indexed(lengths, displacements []int, old Tree) Tree {
	return derive(datatype.KindIndexed, old, lengths, displacements)
}

// HIndexed spells [datatype.HIndexed].
func HIndexed(lengths, displacements []int, old Tree) Tree {
	return derive(datatype.KindHIndexed, old, lengths, displacements)
}

// IndexedBlock spells [datatype.IndexedBlock].
func IndexedBlock(length int, displacements []int, old Tree) Tree {
	return derive(datatype.KindIndexedBlock, old, []int{length}, displacements)
}

// HIndexedBlock spells [datatype.HIndexedBlock].
func HIndexedBlock(length int, displacements []int, old Tree) Tree {
	return derive(datatype.KindHIndexedBlock, old, []int{length}, displacements)
}

// Resized spells [datatype.Resized].
func Resized(lowerBound, extent int, old Tree) Tree {
	return derive(datatype.KindResized, old, []int{lowerBound}, []int{extent})
}

// Subarray spells [datatype.Subarray].
func Subarray(sizes, subsizes, starts []int, order datatype.Order, old Tree) Tree {
	return derive(datatype.KindSubarray, old, sizes, subsizes, starts, []int{int(order)})
}

// Darray spells [datatype.Darray].
func Darray(rank int, sizes []int, distributions []datatype.Distribution, blocks, grid []int, order datatype.Order, old Tree) Tree {
	numbers := make([]int, len(distributions))
	for i, distribution := range distributions {
		numbers[i] = int(distribution)
	}
	return derive(datatype.KindDarray, old, []int{rank}, sizes, numbers, blocks, grid, []int{int(order)})
}

// Struct spells [datatype.Struct].
func Struct(lengths, displacements []int, members ...Tree) Tree {
	return Tree{Kind: datatype.KindStruct, Args: [][]int{lengths, displacements}, Children: members}
}

// Dup spells [datatype.Dup].
func Dup(old Tree) Tree { return derive(datatype.KindDup, old) }
