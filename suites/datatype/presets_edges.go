package datatype

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// The sweeps in this file take the named layouts and each constructor through
// their small arguments, which is where libraries take short cuts.

const (
	linear = "layout=contiguous,strided,record,particle,packet,exchange,migration" // Their size grows as n.
	square = "layout=triangle,transpose,xface,yface,zface"                         // Their size grows as n².
)

func namedLayouts(p bench.Preset) sweepList {
	small := array.Every(0, bench.Pick(p, 3, 18, 130))
	sweeps := sweepList{
		bench.Sweepf("%s/n=%s%s", linear, small, commitPackUnpack),
		bench.Sweepf("%s/n=%s%s", square, small, commitPackUnpack),
		bench.Sweepf("%s/n=%s%s", linear, array.Around(5, bench.Pick(p, 5, 12, 20)), packUnpack),
		bench.Sweepf("%s/n=%s%s", square, array.Around(5, bench.Pick(p, 5, 6, 8)), packUnpack),
		"layout=lattice/n=0,1,2,3,4,7,8,16" + commitPackUnpack,
		linear + "/n=1,5,67/align=element,fence/repeat=3" + packUnpack,
		square + "/n=1,5,19/align=element,fence/repeat=3" + packUnpack,
		bench.Sweepf("layout=record/n=3/alive=%d%s", bench.Pick(p, 100, 5000, 200000), commitPackUnpack),
	}
	if p == bench.Quick {
		return sweeps
	}
	for _, large := range []bench.Sweep{"layout=contiguous,strided/n=131075", "layout=record,exchange/n=30001", "layout=triangle/n=601", "layout=transpose/n=259"} {
		sweeps.add(large + "/threads=1,3" + packUnpack)
	}
	sweeps.add("layout=record/n=3/alive=33000/ranks=1/method=pack")
	// These take every kind of argument past 16 bits.
	sweeps.add("layout=migration/n=65539"+commitPackUnpack,
		"layout=contiguous_65539:char,contiguous_65539:resized_0_2:char,vector_65539_1_2:char,vector_2_65539_65541:char,indexed_65539+1_65541+-65539:char,"+
			"subarray_2+65541_2+65539_0+1_0:char,resized_-65539_131081:char/n=2"+commitPackUnpack)
	if p == bench.Full {
		// These have over 2³¹ bytes of data, and over 2³² bytes of offset.
		sweeps.add("layout=contiguous/n=268435459"+packUnpack, "layout=hvector_3_1_2147483640:f64/n=1"+commitPackUnpack)
	}
	return sweeps
}

// smallTrees is every constructor with every small argument.
func smallTrees(p bench.Preset) sweepList {
	return slices.Concat(
		oneAndThree(smallArguments(p)),
		oneAndThree(smallArrays(p)),
		columns(),
		oneAndThree(emptyMembers()),
		byteStrides(p),
		byteLengths(p),
	)
}

// oneAndThree takes one element of each tree, and then three.
func oneAndThree(trees []tree.Tree) (sweeps sweepList) {
	for _, t := range trees {
		start := withTraits(t)
		sweeps.add(start+"/n=1"+commitPackUnpack, start+"/n=3"+packUnpack)
	}
	return sweeps
}

// smallArguments has counts and lengths from 0, and steps of either sign.
func smallArguments(p bench.Preset) (trees []tree.Tree) {
	oldTypes := []tree.Tree{char, f64, padded, tree.Resized(-2, 6, i16)}
	for _, old := range oldTypes[:bench.Pick(p, 1, 4, 4)] {
		extent := old.Build().Extent()
		for length := range 3 {
			trees = append(trees, tree.Contiguous(length, old))
			for step := -3; step <= 3; step++ {
				for count := range 4 {
					trees = append(trees, tree.Vector(count, length, step, old))
				}
				trees = append(trees,
					tree.HVector(2, length, step*extent, old),
					tree.Contiguous(2, tree.Resized((length-1)*extent, step*extent, old)),
					tree.Indexed([]int{length, 1}, []int{step, 0}, old),
					tree.HIndexedBlock(length, []int{0, step * extent}, old),
					tree.Struct([]int{length, 1}, []int{step * extent, 0}, old, char))
			}
		}
	}
	return trees
}

// smallArrays has subarrays, and each process's part of distributed arrays, in both orders.
func smallArrays(p bench.Preset) (trees []tree.Tree) {
	for size := 1; size <= bench.Pick(p, 1, 5, 9); size++ {
		for i, order := range orders {
			trees = append(trees, tree.Subarray([]int{size + 1, 3}, []int{size, 2}, []int{i, 1}, order, padded))
			distributions := []datatype.Distribution{datatype.Cyclic, inTurn(i, datatype.Block, datatype.Cyclic)}
			for rank := range 4 {
				trees = append(trees, tree.Darray(rank, []int{size, 3}, distributions, []int{2, 0}, []int{2, 2}, order, padded))
			}
		}
	}
	return trees
}

// columns takes some of the columns of a 19×70 matrix, or all of them.
func columns() (sweeps sweepList) {
	for _, old := range []tree.Tree{char, f32, f64} {
		column := tree.Resized(0, old.Build().Size(), tree.Vector(19, 1, 70, old))
		sweeps.add(withTraits(column) + "/n=7,8,9,16,17,70/align=fence" + packUnpack)
	}
	return sweeps
}

// emptyMembers has a type without data alone, at the same offset as a member with
// data, and beside such a member.
func emptyMembers() (trees []tree.Tree) {
	empty := tree.Resized(0, 4, tree.Contiguous(0, char))
	for i := range 2 {
		trees = append(trees, tree.Contiguous(1+i, empty), tree.Struct([]int{1, 1}, []int{0, 8 * i}, char, empty))
	}
	return trees
}

// byteStrides takes every basic type at every small stride in bytes, aligned or not.
func byteStrides(p bench.Preset) (sweeps sweepList) {
	if p == bench.Quick {
		return nil
	}
	for _, basic := range datatype.Basics() {
		for stride := basic.Size() + 1; stride <= 3*basic.Size(); stride++ {
			sweeps.add(withTraits(tree.HVector(3, 1, stride, tree.Basic(basic))) + "/n=1" + packUnpack)
		}
	}
	return sweeps
}

// byteLengths takes a block of every small length in bytes.
func byteLengths(p bench.Preset) (sweeps sweepList) {
	for length := 1; length <= bench.Pick(p, 4, 130, 600); length++ {
		sweeps.add(bare(tree.Vector(11, length, length+1, char)) + "/n=1/align=fence" + packUnpack)
	}
	return sweeps
}
