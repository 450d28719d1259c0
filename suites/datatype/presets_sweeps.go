package datatype

import (
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// The sweeps in this file take each constructor to the sizes at which a library
// changes its method. They are the same for every seed and state no traits, so a
// pattern of expected failures hides none of them.

const collectives = "mode=bcast,gather,scatter,allgather,alltoall"

// risingSizes returns problems whose bytes rise from 2^lo to 2^hi, in a number of
// steps to each doubling. Shapes and old types take turns.
func risingSizes(lo, hi, steps int, oldTypes ...tree.Tree) (problems sweepList) {
	for k := range (hi-lo)*steps + 1 {
		bytes := int(math.Exp2(float64(lo) + float64(k)/float64(steps)))
		old := inTurn(k, oldTypes...)
		small := shapes(old)
		large := largeShapes(old, bytes/old.Build().Size())
		if i := k % (len(small) + len(large)); i < len(small) {
			problems.add(bare(small[i]) + bench.Sweepf("/n=%d", 1+bytes/small[i].Build().Size()))
		} else {
			problems.add(bare(large[i-len(small)]) + "/n=1")
		}
	}
	return problems
}

// sizedProblems has each shape in every doubling of the size, and a few of many MiB.
func sizedProblems(p bench.Preset) sweepList {
	if p == bench.Quick {
		return risingSizes(8, 14, 4, char, f64)
	}
	return slices.Concat(
		risingSizes(7, 17, bench.Pick(p, 0, 28, 100), char, f64, padded, i32, i16),
		risingSizes(17, 21, bench.Pick(p, 0, 5, 40), tree.Contiguous(5, c128), c128),
		sweepList{"layout=bulk/n=9"})
}

// largeTypes have over 32 MiB of data, in one element and in many. MPI also sends them.
func largeTypes(p bench.Preset) sweepList {
	if p == bench.Quick {
		return nil
	}
	return sweepList{"layout=bulk/n=33" + packUnpack, "layout=vector_2_512_513:f64/n=4099" + packUnpack, "layout=bulk/n=33/method=send"}
}

// packedSizes packs and unpacks every size at each alignment, and on MPI by one call or several.
func packedSizes(p bench.Preset, onMPI bool) (sweeps sweepList) {
	for k, problem := range sizedProblems(p) {
		sweep := problem + packUnpack + bench.Sweepf("/align=%s", inTurn(k, "line", "element", "fence"))
		if onMPI {
			sweep += bench.Sweepf("/pieces=%d", inTurn(k/3, 1, 3))
		}
		sweeps.add(sweep)
	}
	if onMPI {
		sweeps.add("layout=record,vector_3_1_2:char/n=0,1,5,3001/pieces=2,300" + packUnpack)
	}
	return sweeps
}

// predefinedTypes takes each predefined type with no constructor around it.
func predefinedTypes(onMPI bool) (sweeps sweepList) {
	all := bench.Sweepf("layout=%s/n=1,3,5001", strings.Join(layout.Predefined(), ","))
	sweeps.add(all + commitPackUnpack)
	if onMPI {
		sweeps.add(all + "/method=send")
	}
	return sweeps
}

// sentSizes sends every size to another rank and to the same, by each mode and to each receiver.
func sentSizes(p bench.Preset) (sweeps sweepList) {
	for k, problem := range sizedProblems(p) {
		for ranks := 1; ranks <= 2; ranks++ {
			mode := inTurn(k+ranks, standard, posted, standard, nonblocking, sendrecv, standard, synchronous, overlapped, posted)
			types := inTurn(k/3+ranks, "receive=same", "receive=dense", "receive=same", "receive=scattered", "receive=same", "receive=packed", "source=packed")
			sweeps.add(problem + bench.Sweepf("/method=send/ranks=%d/mode=%s/%s", ranks, mode, types))
		}
	}
	return sweeps
}

// shapesInEachMode takes each constructor through each mode, as a short message and a long one.
func shapesInEachMode(p bench.Preset) (sweeps sweepList) {
	trees := shapes(i32)
	if p == bench.Quick {
		trees = trees[:2]
	}
	for k, shape := range trees {
		send := bare(shape) + "/method=send"
		sweeps.add(
			send+"/n=2/ranks=1,2/mode=sendrecv,posted,overlapped,gather,scatter,allgather,alltoall",
			send+"/n=2/mode=bcast",
			send+"/n=3/missing=0,1/mode=probed,posted,sendrecv",
			send+bench.Sweepf("/n=6001/missing=%d/mode=probed", inTurn(k, 1, 0, 4099)),
			send+bench.Sweepf("/n=%d/receive=%s/%s", inTurn(k, 600, 6000), inTurn(k, "same", "same", "dense", "same", "scattered"), collectives))
	}
	if p == bench.Full {
		sweeps.add("layout=record/method=send/n=15,3000/ranks=3,5/" + collectives)
	}
	return sweeps
}

// farOffsets gives each constructor strides, displacements and bounds past 32 bits.
func farOffsets() (sweeps sweepList) {
	sweeps.add("layout=bulk/n=2049,4097" + commitOnly)
	for _, far := range []int{1<<29 + 8, 1<<31 + 8, 1<<40 + 8} {
		for _, shape := range slices.Concat(shapes(tree.Resized(0, far, f64)), shapes(tree.Resized(-far, 8, f64))) {
			sweeps.add(bare(shape) + "/n=1" + commitOnly)
		}
		// Data that all lies far from offset 0, as with absolute addresses, needs little memory.
		for _, shape := range shapes(tree.HIndexed([]int{1}, []int{-far}, f64)) {
			sweeps.add(bare(shape) + "/n=2" + commitPackUnpack)
		}
	}
	return sweeps
}

// largeDescriptions are types with long lists, many levels and many dimensions.
func largeDescriptions(p bench.Preset) sweepList {
	const lists = "layout=indexed,hindexed,indexedblock,hindexedblock,struct"
	sweeps := sweepList{
		bench.Sweepf("%s/n=%s%s", lists, array.Around(4, bench.Pick(p, 4, 10, 17)), commitPackUnpack),
		bench.Sweepf("layout=deep/n=%s%s", array.Every(5, bench.Pick(p, 6, 40, 130)), commitPackUnpack),
	}
	if p == bench.Quick {
		return sweeps
	}
	sweeps.add(
		lists+"/n=4099"+commitPackUnpack,
		lists+"/n=65539/ranks=1/method=pack",
		"layout=deep/n=67,131"+commitPackUnpack,
		lists+"/n=300,4099/method=send",
		"layout=deep/n=19,67/method=send")
	for dimensions := 4; dimensions <= 9; dimensions++ {
		for _, t := range arraysOf(dimensions) {
			sweeps.add(bare(t) + "/n=2" + commitPackUnpack)
		}
	}
	sweeps.add("layout=darray_298_40+60_0+1_0+0_20+15_0:char,darray_65537_131078_0_0_65539_0:char/n=1" + commitPackUnpack)
	return sweeps
}

// arraysOf returns a subarray and a distributed array in each order, of a number of dimensions.
func arraysOf(dimensions int) (trees []tree.Tree) {
	grid := cycle(dimensions, 2, 1, 2)
	lastRank := (&datatype.Spec{Grid: grid}).Processes() - 1
	distributions := cycle(dimensions, datatype.Cyclic, datatype.Block, datatype.Block)
	for i, order := range orders {
		trees = append(trees,
			tree.Subarray(cycle(dimensions, 3, 2), cycle(dimensions, 2, 1, 1, 1), cycle(dimensions, 1), order, i32),
			tree.Darray(lastRank-i, cycle(dimensions, 3, 2, 2), distributions, cycle(dimensions, datatype.DefaultBlock), grid, order, i32))
	}
	return trees
}

// cycle repeats values until there are n.
func cycle[T any](n int, values ...T) []T { return slices.Repeat(values, n)[:n] }

// nearlyRegular are lists that a library may take for a vector: evenly spaced
// blocks of one length, and the same but for one block's place or length.
func nearlyRegular(p bench.Preset) (sweeps sweepList) {
	if p == bench.Quick {
		return nil
	}
	for _, n := range []int{5, 35} {
		for _, step := range []int{2, 4, -4} { // At a step of 2 the blocks touch.
			lengths := cycle(n, 2)
			places := make([]int, n)
			for i := range places {
				places[i] = 3 + i*step
			}
			sweeps.add(everyList(lengths, places)...)
			for _, i := range []int{0, 1, n / 2, n - 2, n - 1} {
				sweeps.add(everyList(lengths, replaced(places, i, places[i]+1))...)
				sweeps.add(everyList(replaced(lengths, i, inTurn(i+step*step/4, 1, 3)), places)...)
			}
			emptyEnds := slices.Concat([]int{0, 0}, lengths[2:n-1], []int{0})
			sweeps.add(everyList(emptyEnds, places)...)
		}
	}
	return sweeps
}

// everyList describes some blocks of ints with every constructor that can list them.
func everyList(lengths, places []int) (sweeps sweepList) {
	offsets := make([]int, len(places))
	for i, place := range places {
		offsets[i] = place * datatype.Int32.Size()
	}
	trees := []tree.Tree{
		tree.Indexed(lengths, places, i32),
		tree.HIndexed(lengths, offsets, i32),
		tree.Struct(lengths, offsets, cycle(len(places), i32)...),
	}
	if slices.Min(lengths) == slices.Max(lengths) {
		trees = append(trees, tree.IndexedBlock(lengths[0], places, i32), tree.HIndexedBlock(lengths[0], offsets, i32))
	}
	for _, t := range trees {
		sweeps.add(bare(t) + "/n=2/ranks=1/method=commit,pack")
	}
	return sweeps
}

// replaced returns a copy of s that has a value at index i.
func replaced(s []int, i, value int) []int { return slices.Replace(slices.Clone(s), i, i+1, value) }

// blockLengths takes the lengths for which a library has a loop of its own, with
// every remainder of a count after unrolling by 4, and then some long blocks.
func blockLengths(p bench.Preset) (sweeps sweepList) {
	for length := 1; length <= bench.Pick(p, 0, 16, 64); length++ {
		for k, old := range []tree.Tree{char, i16, f32, f64} {
			for remainder := range 4 {
				count := inTurn(k+remainder+length, 20, 68) + remainder
				t := inTurn((k+remainder)/2,
					tree.Vector(count, length, length+1, old),
					tree.HVector(count, length, (length+2)*old.Build().Size(), old))
				sweeps.add(bare(t) + "/n=1/align=fence" + packUnpack)
			}
		}
	}
	for length := 131; length < bench.Pick(p, 0, 9000, 90000); length += length / 8 {
		sweeps.add(bare(tree.Vector(5, length, length+3, char)) + "/n=1/align=fence" + packUnpack)
	}
	return sweeps
}

// interleaved puts elements with gaps at the distance of their size or their
// true extent, which a library may confuse with their extent.
func interleaved() (sweeps sweepList) {
	for _, old := range []tree.Tree{tree.Resized(0, 12, i32), tree.Vector(2, 1, 4, i32)} {
		t := old.Build()
		for length := 1; length <= 2; length++ {
			for _, step := range []int{length * t.Size(), length * t.TrueExtent()} {
				for _, shape := range []tree.Tree{
					tree.HVector(2, length, step, old),
					tree.HIndexed([]int{length, 1}, []int{0, step}, old),
					tree.HIndexedBlock(length, []int{0, step}, old),
					tree.Struct([]int{length, 1}, []int{0, step}, old, old),
				} {
					sweeps.add(bare(shape) + "/n=1" + commitPackUnpack)
				}
			}
		}
	}
	return sweeps
}

// lookalikes joins two types that differ only in the order of their entries. A library
// that knows types by their measures takes them for one.
func lookalikes() (sweeps sweepList) {
	forwards := shapes(tree.IndexedBlock(1, []int{0, 2}, i32))
	backwards := shapes(tree.IndexedBlock(1, []int{2, 0}, i32))
	for i := range forwards {
		both := tree.Struct([]int{1, 1}, []int{0, backwards[i].Build().Extent()}, forwards[i], backwards[i])
		sweeps.add(bare(both) + "/n=2" + commitPackUnpack)
	}
	return sweeps
}
