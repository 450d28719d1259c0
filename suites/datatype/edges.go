package datatype

import (
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
)

// On MPI the local methods need only one rank.
const (
	locally    = "/ranks=1/method=commit,pack,unpack"
	committing = "/ranks=1/method=commit"
	moving     = "/ranks=1/method=pack,unpack"
)

func checked(p bench.Preset, impl *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := exampleSweeps(impl)
	if impl.Name == "ref" {
		return sweeps // the oracle has only literal values to differ from
	}
	sweeps = slices.Concat(sweeps, layoutEdges(p), smallTrees(p), sparedTrees(),
		interleaved(), lookalikes(), nearlyRegular(p), kernels(p), descriptions(p), farOffsets(), packedSizes(p, impl.Distributed()), predefinedTypes(impl.Distributed()))
	trees := make([]tree, bench.Pick(p, 100, 1500, 40000))
	for i := range trees {
		trees[i] = randomTree(r)
	}
	for _, t := range trees {
		layout := t.sweep()
		sweeps = append(sweeps, layout+"/n=1"+committing,
			layout+moving+bench.Sweepf("/n=%d/align=%s", randomCount(r, t), bench.OneOf(r, "line", "line", "element", "fence")))
	}
	if impl.Distributed() {
		sweeps = slices.Concat(sweeps, messageEdges(p), sparedMessages(), swappedShapes(p), sentSizes(p), randomMessages(r, trees[:len(trees)/2]))
	}
	return sweeps
}

// randomCount is mostly a few elements, and sometimes enough to cross the sizes
// at which libraries change protocol or cut a message into pieces.
func randomCount(r *rand.Rand, t tree) int {
	if r.IntN(8) > 0 {
		return bench.OneOf(r, 1, 1, 2, 2, 3, 4, 1+r.IntN(20))
	}
	const span, steps = 1 << 21, 1 << 14
	typ := t.build()
	bytes := 1 << (10 + r.IntN(9))
	return max(1, min((bytes+r.IntN(bytes))/max(typ.Size(), 1), span/max(room(typ, 1), 1), int(steps/t.steps())))
}

const (
	linear = "layout=contiguous,strided,record,particle,packet,exchange,migration"
	square = "layout=triangle,transpose,xface,yface,zface"
)

func layoutEdges(p bench.Preset) []bench.Sweep {
	small := arrays.Every(0, bench.Pick(p, 3, 18, 130))
	sweeps := []bench.Sweep{
		bench.Sweepf("%s/n=%s%s", linear, small, locally),
		bench.Sweepf("%s/n=%s%s", square, small, locally),
		bench.Sweepf("%s/n=%s%s", linear, arrays.Around(5, bench.Pick(p, 5, 12, 20)), moving),
		bench.Sweepf("%s/n=%s%s", square, arrays.Around(5, bench.Pick(p, 5, 6, 8)), moving),
		"layout=lattice/n=0,1,2,3,4,7,8,16" + locally,
		linear + "/n=1,5,67/align=element,fence/repeat=3" + moving,
		square + "/n=1,5,19/align=element,fence/repeat=3" + moving,
		bench.Sweepf("layout=record/n=3/alive=%d%s", bench.Pick(p, 100, 5000, 200000), locally),
	}
	if p != bench.Quick {
		for _, large := range []bench.Sweep{"layout=contiguous,strided/n=131075", "layout=record,exchange/n=30001", "layout=triangle/n=601", "layout=transpose/n=259"} {
			sweeps = append(sweeps, large+"/threads=1,3"+moving)
		}
		sweeps = append(sweeps, "layout=record/n=3/alive=33000/ranks=1/method=pack")
		// Every kind of argument past 16 bits.
		sweeps = append(sweeps, "layout=migration/n=65539"+locally,
			"layout=contiguous_65539:char,contiguous_65539:resized_0_2:char,vector_65539_1_2:char,vector_2_65539_65541:char,indexed_65539+1_65541+-65539:char,"+
				"subarray_2+65541_2+65539_0+1_0:char,resized_-65539_131081:char/n=2"+locally)
	}
	if p == bench.Full {
		// Past 2³¹ bytes of data, and past 2³² bytes of offset.
		sweeps = append(sweeps, "layout=contiguous/n=268435459"+moving, "layout=hvector_3_1_2147483640:f64/n=1"+locally)
	}
	return sweeps
}

// smallTrees is every constructor with every small argument, which is where
// libraries take their short cuts, and a block of every length in bytes.
func smallTrees(p bench.Preset) (sweeps []bench.Sweep) {
	add := func(t tree) {
		layout := t.sweep()
		sweeps = append(sweeps, layout+"/n=1"+locally, layout+"/n=3"+moving)
	}
	olds := []tree{char, f64, padded, node("resized", tree{name: "i16"}, -2, 6)}
	for _, old := range olds[:bench.Pick(p, 1, 4, 4)] {
		extent := old.build().Extent()
		for length := range 3 {
			add(node("contiguous", old, length))
			for step := -3; step <= 3; step++ {
				for _, count := range []int{0, 1, 2, 3} {
					add(node("vector", old, count, length, step))
				}
				add(node("hvector", old, 2, length, step*extent))
				add(node("contiguous", node("resized", old, (length-1)*extent, step*extent), 2))
				add(tree{"indexed", [][]int{{length, 1}, {step, 0}}, []tree{old}})
				add(tree{"hindexedblock", [][]int{{length}, {0, step * extent}}, []tree{old}})
				add(tree{"struct", [][]int{{length, 1}, {step * extent, 0}}, []tree{old, char}})
			}
		}
	}
	for size := 1; size <= bench.Pick(p, 1, 5, 9); size++ {
		for order := range 2 {
			add(tree{"subarray", [][]int{{size + 1, 3}, {size, 2}, {order, 1}, {order}}, []tree{padded}})
			for rank := range 4 {
				cyclic := int(datatype.Cyclic)
				add(tree{"darray", [][]int{{rank}, {size, 3}, {cyclic, cyclic * order}, {2, 0}, {2, 2}, {order}}, []tree{padded}})
			}
		}
	}
	for _, basic := range []datatype.Type{datatype.Char, datatype.Float32, datatype.Float64} {
		column := node("resized", node("vector", tree{name: basic.String()}, 19, 1, 70), 0, basic.Size())
		sweeps = append(sweeps, column.sweep()+"/n=7,8,9,16,17,70/align=fence"+moving)
	}
	// A member without data, at and beside one with data.
	nothing := node("resized", node("contiguous", char, 0), 0, 4)
	for place := range 2 {
		add(node("contiguous", nothing, 1+place))
		add(tree{"struct", [][]int{{1, 1}, {0, 8 * place}}, []tree{char, nothing}})
	}
	// Every basic type at every stride in bytes, aligned or not.
	for _, basic := range datatype.Basics()[:bench.Pick(p, 0, len(basics), len(basics))] {
		for stride := basic.Size() + 1; stride <= 3*basic.Size(); stride++ {
			sweeps = append(sweeps, node("hvector", tree{name: basic.String()}, 3, 1, stride).sweep()+"/n=1"+moving)
		}
	}
	for length := 1; length <= bench.Pick(p, 4, 130, 600); length++ {
		sweeps = append(sweeps, bench.Sweepf("layout=%s/n=1/align=fence%s", node("vector", char, 11, length, length+1), moving))
	}
	return sweeps
}

func messageEdges(p bench.Preset) []bench.Sweep {
	sweeps := []bench.Sweep{
		bench.Sweepf("layout=contiguous,strided,record/method=send/n=0,1,2,3,%s", arrays.Around(3, bench.Pick(p, 3, 15, 21))),
		linear + "/method=send/n=5,3001/receive=dense,scattered,packed",
		linear + "/method=send/n=5,3001/source=packed",
		square + "/method=send/n=1,40/receive=same,dense",
		"layout=lattice/method=send/n=3,12",
		"layout=record,strided/method=send/n=9,9001/mode=synchronous,nonblocking,probed/repeat=2",
		"layout=record,strided/method=send/n=3,3001/missing=1,2,3,13,14,15,42/mode=standard,probed",
		"layout=particle/trait=alike/method=send/n=3/missing=1/mode=probed",
		"layout=record,triangle/method=manual,contiguous/n=0,1,300",
	}
	// A library cuts a long message into fragments, and at these strides within elements.
	for stride := 9; stride <= 12; stride++ {
		spaced := node("resized", node("hvector", f64, 3, 1, stride), 0, 4*stride-8)
		sweeps = append(sweeps, spaced.sweep()+"/method=send/n=3001/receive=same,dense/ranks=1,2")
	}
	if p == bench.Full {
		sweeps = append(sweeps, "layout=record/method=send/n=1,3001/ranks=3,5", "layout=contiguous/method=send/n=268435459")
	}
	return sweeps
}

// randomMessages sends each tree to a receiver of the same signature.
func randomMessages(r *rand.Rand, trees []tree) (sweeps []bench.Sweep) {
	for _, t := range trees {
		n, missing := randomCount(r, t), 0
		receive, mode := bench.OneOf(r, "same", "same", "dense", "scattered", "packed"), bench.OneOf(r, "standard", "synchronous", "nonblocking", "probed")
		if r.IntN(4) == 0 {
			receive, missing = "same", r.IntN(n*t.build().Elements()+1)
			if mode == "standard" {
				mode = "probed"
			}
		}
		sweeps = append(sweeps, bench.Sweepf("%s/method=send/n=%d/receive=%s/mode=%s/missing=%d/ranks=%d", t.sweep(), n, receive, mode, missing, bench.OneOf(r, 1, 2, 2)))
	}
	return sweeps
}
