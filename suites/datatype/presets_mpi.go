package datatype

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// namedMessages sends the named layouts: at edge sizes, to each receiver, in each
// point-to-point mode, and cut short.
func namedMessages(p bench.Preset) sweepList {
	sweeps := sweepList{
		bench.Sweepf("layout=contiguous,strided,record/method=send/n=0,1,2,3,%s", array.Around(3, bench.Pick(p, 3, 15, 21))),
		linear + "/method=send/n=5,3001/receive=dense,scattered,packed",
		linear + "/method=send/n=5,3001/source=packed",
		square + "/method=send/n=1,40/receive=same,dense",
		"layout=lattice/method=send/n=3,12",
		"layout=record,strided/method=send/n=9,9001/mode=synchronous,nonblocking,probed/repeat=2",
		"layout=record,strided/method=send/n=3,3001/missing=1,2,3,13,14,15,42/mode=standard,probed",
		"layout=particle/trait=alike/method=send/n=3/missing=1/mode=probed",
		"layout=record,triangle/method=manual,contiguous/n=0,1,300",
	}
	// A library cuts a long message into fragments. At these strides the cuts fall within elements.
	for stride := 9; stride <= 12; stride++ {
		spaced := tree.Resized(0, 4*stride-8, tree.HVector(3, 1, stride, f64))
		sweeps.add(withTraits(spaced) + "/method=send/n=3001/receive=same,dense/ranks=1,2")
	}
	if p == bench.Full {
		sweeps.add("layout=record/method=send/n=1,3001/ranks=3,5", "layout=contiguous/method=send/n=268435459")
	}
	return sweeps
}

// absoluteAddresses takes each constructor from MPI_BOTTOM, through every call that
// takes a whole buffer.
func absoluteAddresses(p bench.Preset) (sweeps sweepList) {
	// A struct of separate arrays, as in exchange, is what programs use MPI_BOTTOM for.
	const usual = "origin=bottom/layout=exchange,record/n=5"
	sweeps.add(usual+packUnpack, usual+"/method=send")
	if p == bench.Quick {
		return sweeps
	}
	sweeps.add("origin=bottom/layout=exchange,record,contiguous/n=3001/method=send/receive=same,dense,packed")
	for k, shape := range shapes(i32) {
		start := "origin=bottom/" + bare(shape)
		sweeps.add(
			start+"/n=1,3,3001"+packUnpack,
			start+"/n=2/method=send/ranks=1,2/mode=standard,nonblocking,probed,sendrecv,posted",
			start+"/n=2/method=send/"+collectives,
			start+bench.Sweepf("/n=6000/method=send/mode=standard,%s", inTurn(k, bcast, gather, scatter, allgather, alltoall)))
	}
	return sweeps
}

// committedChildren builds each constructor on each other one that has been committed,
// and some random trees from committed parts.
func committedChildren(p bench.Preset, random []tree.Tree) (sweeps sweepList) {
	children := shapes(i32)
	if p == bench.Quick {
		children = children[1:2]
	}
	for i, child := range children {
		for k, parent := range shapes(child) {
			start := withTraits(parent) + bench.Sweepf("/children=%s", inTurn(i+k, layout.Committed, layout.Freed))
			sweeps.add(start + "/n=2" + commitPackUnpack)
			if k == i {
				sweeps.add(withTraits(parent) + "/children=committed,freed/n=2,600/method=send/mode=standard,nonblocking")
			}
		}
	}
	sweeps.add("layout=record,exchange,lattice,deep/n=7/children=committed,freed" + commitPackUnpack)
	for k, t := range random {
		if t.Build().Depth() > 1 {
			sweeps.add(withTraits(t) + bench.Sweepf("/children=%s/n=1", inTurn(k, layout.Committed, layout.Freed)) + commitPackUnpack)
		}
	}
	return sweeps
}

// onManyRanks takes derived types through the collectives, whose algorithms change
// with the number of ranks. Each placement draws two constructors, and in the full
// preset has them all.
func onManyRanks(p bench.Preset, m bench.Machine, r *rand.Rand) (sweeps sweepList) {
	trees := shapes(i32)
	for _, place := range m.SampledPlacements(p, r) {
		start := r.IntN(len(trees))
		for k := start; k < start+bench.Pick(p, 1, 1, len(trees)); k++ {
			for _, sweep := range collectivesOn(p, place.Ranks, inTurn(k, trees...), inTurn(k+1, trees...)) {
				sweeps.add(sweep + bench.Sweepf("/method=send/%s", place))
			}
		}
	}
	return sweeps
}

// collectivesOn returns the collectives of two types on a number of ranks, which it
// does not spell. A single root keeps the calls of a case from growing with the job.
func collectivesOn(p bench.Preset, ranks int, first, second tree.Tree) sweepList {
	const (
		rooted = "mode=bcast,gather,scatter"
		toAll  = "mode=allgather,alltoall"
		// A buffer with a share for each rank has at most this much data, unless a share is one element.
		maxBuffer = 1 << 20
	)
	oneEach := bench.Sweepf("/n=%d/", ranks)
	lastRoot := bench.Sweepf("/root=%d", ranks-1)
	sweeps := sweepList{bare(first) + oneEach + rooted + lastRoot, bare(first) + oneEach + toAll}
	if p == bench.Quick {
		return sweeps
	}
	size := second.Build().Size()
	sweeps.add(
		bare(first)+"/n=3/mode=sendrecv",
		bare(first)+"/n=3/mode=bcast/root=0/origin=bottom",
		bare(second)+bench.Sweepf("/n=%d,%d/mode=bcast/root=%d", 20000/size, maxBuffer/size, ranks/2))
	if ranks*size > maxBuffer/16 {
		return sweeps
	}
	sweeps.add(bare(second)+oneEach+"receive=dense/"+rooted+"/root=0", bare(second)+oneEach+"receive=dense/"+toAll)
	for _, shareBytes := range []int{min(1000, maxBuffer/4/ranks), min(40000, maxBuffer/ranks)} {
		n := bench.Sweepf("/n=%d/", max(shareBytes/size, 1)*ranks)
		sweeps.add(bare(second)+n+"mode=gather,scatter/root=1", bare(second)+n+toAll)
	}
	// Only the signatures of the two sides must agree, so a library may not cut a
	// message into segments by counting elements.
	sweeps.add(bare(second) + bench.Sweepf("/n=%d,%d/receive=dense/mode=bcast/root=0", 20000/size, maxBuffer/size))
	return sweeps
}
