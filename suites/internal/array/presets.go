package array

import (
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// These are parts of sweeps.
var (
	// AllOperators names each operator on each type.
	AllOperators = "op=" + List(Ops) + "/" + allTypes
	// AllKeyTypes names each type of [Key].
	AllKeyTypes = "type=" + List(element.Names(KeyTypes...))

	allTypes = "type=" + List(element.Names(Types...))
)

// EveryOperator is the part of a sweep that names each operator on a type or two.
const EveryOperator = "op=sum,min,max,minpositive,complexproduct,argmin,affine/type=u32,f64,c128"

// Edges returns the hard cases of scans and folds, each with the given values of
// the suite's own axes.
func Edges(p bench.Preset, values string) []bench.Sweep {
	sweeps := []bench.Sweep{
		bench.Sweepf("%s/n=%s", AllOperators, bench.Pick(p, "0,1,2", "0,1,2,3,8,16,17,64,65,256", Every(0, 300))),
		bench.Sweepf("%s/dist=%s/n=%s", AllOperators, List(Dist.Values), bench.Pick(p, "131", "5,131,2500", "5,131,2500,70001,1100000")),
		bench.Sweepf("%s/n=1,100/align=element,fence", AllOperators),
	}
	sweeps = append(sweeps, sensitiveCases(Every(0, bench.Pick(p, 17, 130, 1100))+",70001")...)
	if p != bench.Quick {
		sweeps = append(sweeps, sensitiveCases(Around(8, bench.Pick(p, 0, 17, 25))+","+Tiles+",1048579")...)
		// Threads share the work at these sizes.
		sweeps = append(sweeps,
			bench.Sweepf("%s/dist=exact,improving/n=140001", AllOperators),
			bench.Sweepf("op=sum,affine,complexproduct/%s/n=140001", allTypes),
			"op=sum,affine/type=u32/n=0,1,2,5,100,270001/threads=1,3/repeat=2",
			"op=argmin/type=f64/dist=ties/n=270001/threads=all,3")
	}
	if p == bench.Full {
		sweeps = append(sweeps, "op=sum/type=u8,u32/n=2147483651,4294967299", "op=affine/type=u32/n=2147483651")
	}
	return With(sweeps, values)
}

// sensitiveCases returns, at the given sizes, the cases in whose result every operand shows.
func sensitiveCases(sizes string) []bench.Sweep {
	return []bench.Sweep{
		bench.Sweepf("op=sum,affine/type=u32/n=%s", sizes),
		bench.Sweepf("op=sum/type=f32/dist=exact/n=%s", sizes),
		bench.Sweepf("op=min/type=f64/dist=improving/n=%s", sizes),
	}
}

// RandomCases is [Random] over the operators, each with a type and a dist that it takes.
func RandomCases(r *rand.Rand, count, most int, choices ...string) []bench.Sweep {
	var sweeps []bench.Sweep
	for range count {
		op := bench.OneOf(r, Operators...)
		ofOperator := []string{"op=" + op.Name, "type=" + op.Type, "dist=" + List(bench.Names(op.dists...))}
		sweeps = append(sweeps, Random(r, 1, most, slices.Concat(choices, ofOperator)...)...)
	}
	return sweeps
}

// OtherRanks lists the counts of ranks, beside 2, at which a preset samples a
// distributed algorithm. Each costs a launch, and may oversubscribe the CPUs.
func OtherRanks(p bench.Preset) string { return bench.Pick(p, "2", "1,3", "1,3,4,5") }

// DistributedEdges is [Edges] for a scan or a fold on MPI. The local work is that of
// impl=go, so these cases are about the boundaries of ranks: empty, short and unequal parts.
func DistributedEdges(p bench.Preset, r *rand.Rand, values string) []bench.Sweep {
	sweeps := []bench.Sweep{
		bench.Sweepf("%s/n=%s", AllOperators, bench.Pick(p, "5", "0,1,5,131", Every(0, 40))),
		bench.Sweepf("op=sum,affine/type=u32/n=%s,70001/repeat=2", Every(0, 9)),
		bench.Sweepf("op=affine/type=u64/n=0,1,2,4,7,1001/ranks=%s", OtherRanks(p)),
	}
	sweeps = append(sweeps, RandomCases(r, bench.Pick(p, 5, 40, 2000), 1<<16)...)
	return With(sweeps, values)
}
