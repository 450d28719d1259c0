package datatype

import (
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// These end a sweep of the local methods, which on MPI need only one rank.
const (
	commitPackUnpack = "/ranks=1/method=commit,pack,unpack"
	commitOnly       = "/ranks=1/method=commit"
	packUnpack       = "/ranks=1/method=pack,unpack"
)

// A sweepList collects the sweeps of a preset.
type sweepList []bench.Sweep

func (l *sweepList) add(sweeps ...bench.Sweep) { *l = append(*l, sweeps...) }

// addMethods adds each problem with some methods.
func (l *sweepList) addMethods(methods bench.Sweep, problems ...bench.Sweep) {
	for _, problem := range problems {
		l.add(problem + "/method=" + methods)
	}
}

// bare returns a tree as the start of a sweep.
func bare(t tree.Tree) bench.Sweep { return bench.Sweepf("layout=%s", t) }

// withTraits is bare with the tree's traits stated, for patterns of known failures to match.
func withTraits(t tree.Tree) bench.Sweep {
	return bench.Sweepf("layout=%s/trait=%s", t, layout.TraitsOf(t.Build()))
}

// inTurn returns choice k, counting round and round the choices.
func inTurn[T any](k int, choices ...T) T { return choices[k%len(choices)] }

func timed(p bench.Preset, on *bench.Implementation, m bench.Machine) []bench.Sweep {
	var sweeps sweepList
	switch p {
	case bench.Quick:
		sweeps.add("layout=strided/n=16384/method=pack,send", "layout=triangle/n=100/method=pack")
	case bench.Full:
		sweeps.addMethods("pack,unpack,commit,send,manual,contiguous",
			"layout=contiguous,strided,record,particle,packet,exchange,migration/n=2,128,1000,16384,1M",
			"layout=triangle,transpose/n=16,100,256,1024",
			"layout=xface,yface,zface/n=16,64,200",
			"layout=lattice/n=8,16,32")
	default:
		sweeps.addMethods("pack,send,manual,contiguous", "layout=strided/n=16384", "layout=triangle/n=100", "layout=record/n=1000")
		sweeps.addMethods("send", "layout=contiguous/n=2")
		sweeps.addMethods("unpack", "layout=strided/n=16384")
		sweeps.addMethods("commit", "layout=triangle/n=100")
		if on.Name != "ref" {
			sweeps.addMethods("pack", "layout=xface/n=32", "layout=transpose/n=128", "layout=exchange/n=1000", "layout=lattice/n=16")
		}
	}
	if on.Distributed() {
		sweeps.add(timedOnDevices(p, m)...)
	}
	if p == bench.Quick || on.Name == "ref" {
		return sweeps
	}
	if on.Distributed() {
		sweeps.add(timedPlacements(p, m)...)
	}
	sweeps.add(packingCurve(p, on, m)...)
	return sweeps
}

// packingCurve packs strided doubles up to a size that is out of the caches, and at
// one size on each number of threads.
func packingCurve(p bench.Preset, on *bench.Implementation, m bench.Machine) sweepList {
	// The memory has 16 bytes for each double, and the packed buffer 8.
	sizes := m.Curve(1<<20, 4, func(n int) int { return 24 * n })
	if on.Distributed() {
		const longest = 128 << 20 // MPI_Pack counts its bytes in a C int.
		for i, n := range sizes {
			sizes[i] = min(n, longest)
		}
	}
	start := bench.Sweepf("layout=strided/method=%s", bench.Pick(p, "", "pack", "pack,unpack"))
	sweeps := sweepList{start + bench.Sweepf("/n=%s", bench.List(sizes))}
	if on.Threaded {
		sweeps.add(start + bench.Sweepf("/n=4M/threads=%s", m.Threads(p)))
	}
	return sweeps
}

// timedPlacements has every rank send at once, so that the work grows with the job: to
// a neighbour as in a halo exchange, and on more than two ranks also to all.
func timedPlacements(p bench.Preset, m bench.Machine) (sweeps sweepList) {
	for _, place := range m.Placements() {
		if place.Ranks > m.Ranks {
			continue
		}
		send := bench.Sweepf("/method=send/%s", place)
		sweeps.add("layout=strided/n=16384/mode=sendrecv" + send)
		if place.Ranks > 2 {
			sweeps.add(bench.Sweepf("layout=record/n=%d/mode=allgather", place.Ranks) + send)
		}
		if p == bench.Full {
			sweeps.add("layout=xface,yface,zface/n=16,64/mode=sendrecv"+send, "layout=record/n=2,1000,16384/mode=bcast/root=0"+send)
		}
	}
	return sweeps
}

func checked(p bench.Preset, on *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	onMPI := on.Distributed()
	if on.Name == "ref" {
		return exampleSweeps(onMPI) // The oracle has only literal values to differ from.
	}
	trees := make([]tree.Tree, bench.Pick(p, 100, 1500, 40000))
	for i := range trees {
		trees[i] = layout.RandomTree(r)
	}
	local := slices.Concat(
		exampleSweeps(onMPI),
		namedLayouts(p),
		smallTrees(p),
		unmaskedTrees(),
		interleaved(),
		lookalikes(),
		nearlyRegular(p),
		blockLengths(p),
		largeDescriptions(p),
		farOffsets(),
		packedSizes(p, onMPI),
		predefinedTypes(onMPI),
		randomPacking(r, trees),
	)
	if !onMPI {
		return append(local, largeTypes(p)...)
	}
	local = append(local, checkedOnDevices(p, m)...)
	return slices.Concat(
		local,
		namedMessages(p),
		unmaskedMessages(),
		shapesInEachMode(p),
		sentSizes(p),
		randomMessages(r, trees[:len(trees)/2]),
		absoluteAddresses(p),
		committedChildren(p, trees[:len(trees)/5]),
		onManyRanks(p, m, r),
		largeTypes(p),
	)
}

// randomPacking commits, packs and unpacks each tree.
func randomPacking(r *rand.Rand, trees []tree.Tree) (sweeps sweepList) {
	for _, t := range trees {
		start := withTraits(t)
		n := layout.RandomCount(r, t)
		align := bench.OneOf(r, "line", "line", "element", "fence")
		sweeps.add(start+"/n=1"+commitOnly, start+packUnpack+bench.Sweepf("/n=%d/align=%s", n, align))
	}
	return sweeps
}

// randomMessages sends each tree to a receiver of the same signature.
func randomMessages(r *rand.Rand, trees []tree.Tree) (sweeps sweepList) {
	for _, t := range trees {
		n := layout.RandomCount(r, t)
		receive := bench.OneOf(r, layout.Same, layout.Same, layout.Dense, layout.Scattered, layout.Packed)
		mode := bench.OneOf(r, standard, synchronous, nonblocking, probed)
		missing := 0
		if r.IntN(4) == 0 {
			receive = layout.Same
			missing = r.IntN(n*t.Build().Elements() + 1)
			if mode == standard {
				mode = probed
			}
		}
		ranks := bench.OneOf(r, 1, 2, 2)
		sweeps.add(bench.Sweepf("%s/method=send/n=%d/receive=%s/mode=%s/missing=%d/ranks=%d", withTraits(t), n, receive, mode, missing, ranks))
	}
	return sweeps
}
