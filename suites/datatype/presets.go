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
	locally    = "/ranks=1/method=commit,pack,unpack"
	committing = "/ranks=1/method=commit"
	moving     = "/ranks=1/method=pack,unpack"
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

func timed(p bench.Preset, impl *bench.Implementation, _ bench.Machine) []bench.Sweep {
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
		if impl.Name != "ref" {
			sweeps.addMethods("pack", "layout=xface/n=32", "layout=transpose/n=128", "layout=exchange/n=1000", "layout=lattice/n=16")
		}
	}
	return sweeps
}

func checked(p bench.Preset, impl *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	onMPI := impl.Distributed()
	if impl.Name == "ref" {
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
		return local
	}
	return slices.Concat(
		local,
		namedMessages(p),
		unmaskedMessages(),
		shapesInEachMode(p),
		sentSizes(p),
		randomMessages(r, trees[:len(trees)/2]),
	)
}

// randomPacking commits, packs and unpacks each tree.
func randomPacking(r *rand.Rand, trees []tree.Tree) (sweeps sweepList) {
	for _, t := range trees {
		start := withTraits(t)
		n := layout.RandomCount(r, t)
		align := bench.OneOf(r, "line", "line", "element", "fence")
		sweeps.add(start+"/n=1"+committing, start+moving+bench.Sweepf("/n=%d/align=%s", n, align))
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
