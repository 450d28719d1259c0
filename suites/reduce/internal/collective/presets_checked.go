package collective

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

var (
	everyOp = "op=" + array.List(Ops())
	// everyPair is each operator on each type that it takes.
	everyPair = everyOp + "/type=" + array.List(Types()) + "/dist=extremes"
)

// checked sweeps at 1 and 2 ranks, and samples at more: where ranks outnumber
// CPUs, a case takes milliseconds.
func checked(p bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	return slices.Concat(onFewRanks(p, r), onManyRanks(p, m, r), checkedOnDevices(p, m), largeVectors(p), everyAlgorithm(p, m, r))
}

// onFewRanks returns the cases that are the same on every machine.
func onFewRanks(p bench.Preset, r *rand.Rand) []bench.Sweep {
	if p == bench.Quick {
		return onRanks("2",
			"call=allreduce/"+everyPair+"/n=255",
			collectives+"/"+ordered+"/n=0,1,2,1000/"+forms)
	}
	return slices.Concat(
		onOneRank(p),
		everyOperator(),
		everyForm(),
		risingSizes(r, bench.Pick(p, 0, 150000, 1<<22)),
		surroundingArguments(),
		sharedState(),
		edgeSizes(p, commuting),
		edgeSizes(p, ordered),
		workedExamples(),
		randomCases(p, r),
	)
}

// onOneRank tries each operator's kernel: whole SIMD vectors, then every narrower
// vector and a tail.
func onOneRank(p bench.Preset) []bench.Sweep {
	return onRanks("1",
		"call=local/"+everyPair+"/n=1,17,511/align=line,element",
		"call=local/op=sum,prod,min,max,bxor/type=i8,i16,u32,i64,f32,f64/dist=extremes/align=fence/n="+array.Every(0, bench.Pick(p, 0, 33, 300)),
		collectives+"/"+commuting+"/n=0,1,100/"+forms,
		collectives+"/"+ordered+"/n=1,100/callback=go/"+gapped+"/"+forms,
		"call=local/"+array.EveryOperator+"/n=9/callback=c,go/alive=1,2000/repeat=2")
}

// everyOperator takes each operator, type and layout through each call.
func everyOperator() []bench.Sweep {
	return slices.Concat(
		onRanks("2",
			collectives+"/"+everyPair+"/n=254",
			"call=allreduce/"+everyPair+"/n=1,67/place=in",
			"call=allreduce/"+everyPair+"/n=67/mode=nonblocking",
			collectives+"/"+array.EveryOperator+"/dist=extremes/n=2,130/callback=c,go/"+forms+"/root=0,1",
			collectives+"/op=affine,argmin/type=u64/n=2,3,2000/callback=go/"+gapped+"/"+forms+"/root=0,1",
			"call=allreduce,scan/"+ordered+"/n=5/callback=c,go/alive=2000",
			"call=allreduce/"+everyPair+"/n=2051",
			collectives+"/"+common+"/n=8202",
			collectives+"/op=sum/type=int,f64/n=70001/dist=extremes",
			"call=allreduce/"+doubleSum+"/n=1048577/dist=extremes",
			// A library may change its method once a communicator has made a few calls.
			"call=allreduce,reduce/op=sum/type=c64/n=300/callback=go/layout=dense,padded,shifted,columns/repeat=8"),
		onRanks("4", collectives+"/op=argmin/type=u64/n=1000/callback=go/layout=padded,negative/mode=nonblocking"),
		onRanks("3", "call=allreduce/"+common+"/n=67"),
		onRanks("3,4,5", collectives+"/op=sum,maxloc/type=f64/n=300/dist=extremes"))
}

// everyForm takes each operator in every form, on long vectors, and beyond two ranks.
func everyForm() []bench.Sweep {
	return slices.Concat(
		onRanks("1",
			"call=local/"+unmasked+"/n=511",
			"call=local/"+everyOp+"/type=i8,i16,int,i64,f32,f64/dist=extremes/n=259/skew=sendbuf,recvbuf"),
		onRanks("2",
			collectives+"/"+unmasked+"/n=254",
			"call=allreduce/"+unmasked+"/n=1,2051",
			"call=allreduce/"+everyPair+"/n=128,193",
			collectives+"/"+everyOp+"/type=int,f32,f64/dist=extremes/n=70/"+forms+"/root=0,1",
			"call=allreduce/"+everyOp+"/type=i8,short,int,f64/n=33001",
			collectives+"/"+wide+"/n=70002/"+forms+"/root=0,1"),
		onRanks("3",
			collectives+"/"+everyOp+"/type=int/dist=extremes/n=33",
			collectives+"/"+wide+"/n=36000"))
}

// risingSizes tries each call at sizes that grow by a quarter from a random start,
// for a method that is used only between two sizes.
func risingSizes(r *rand.Rand, limit int) []bench.Sweep {
	var sweeps []string
	for n := 18 + 4*r.Float64(); n < float64(limit); n *= 1.25 {
		sweeps = append(sweeps, fmt.Sprintf("%s/%s/n=%.0f", collectives, doubleSum, n))
	}
	return onRanks("2", sweeps...)
}

// surroundingArguments varies all that a call takes beside its operands.
func surroundingArguments() []bench.Sweep {
	return slices.Concat(
		onRanks("2",
			collectives+"/"+common+"/n=259/skew=sendbuf,recvbuf",
			collectives+"/"+wide+"/n=5000/skew=sendbuf,recvbuf",
			collectives+"/"+wide+"/n=0,1,5000/unused=null/mode=blocking,nonblocking/root=0,1",
			collectives+"/"+wide+"/n=6/comm=self/"+forms,
			collectives+"/"+wide+"/n=18000/callback=go/bundle=3,300,9000/mode=blocking,nonblocking"),
		onRanks("3",
			"call=reduce,reducescatter/"+wide+"/n=2/unused=null",
			"call=allreduce/"+wide+"/n=18000/callback=go/bundle=9000"))
}

// sharedState tries what calls share, at one time or one after another.
func sharedState() []bench.Sweep {
	return slices.Concat(
		onRanks("2",
			collectives+"/"+wide+"/n=6,3000/pending=3/"+forms,
			collectives+"/"+wide+"/n=2/pending=70/mode=nonblocking",
			collectives+"/"+wide+"/n=6,3000/pending=2/mode=nonblocking/handles=freed",
			"call=allreduce/"+commuting+"/n=6/mode=nonblocking/handles=freed/comm=reversed",
			collectives+"/op=sum/type=int,f64/n=2/repeat=300/mode=blocking,nonblocking",
			collectives+"/"+common+"/n=64/repeat=3"),
		onRanks("3", collectives+"/"+wide+"/n=300/pending=3/mode=nonblocking"))
}

// edgeSizes takes one operator through every small size, and both sides of the powers
// of two, at which libraries change their algorithm and their protocol.
func edgeSizes(p bench.Preset, op string) []bench.Sweep {
	calls := collectives + "/" + op
	sweeps := onRanks("2",
		calls+"/n="+array.Every(0, 17)+"/place=out,in/root=0,1/parts=block,even,ragged/align=fence",
		calls+"/n="+array.Around(5, bench.Pick(p, 0, 14, 22))+"/place=out,in",
		calls+"/n=65538,300001",
		"call=allreduce/"+op+"/n=1200001",
		calls+"/n=6,5000/"+forms+"/comm=world,reversed/repeat=3")
	for ranks := 3; ranks <= bench.Pick(p, 0, bench.FewRanks, 9); ranks++ {
		sweeps = append(sweeps, onRanks(fmt.Sprint(ranks),
			fmt.Sprintf("%s/n=%d/%s", calls, 2*ranks, forms),
			fmt.Sprintf("%s/n=%d", calls, 4200*ranks+1),
			fmt.Sprintf("call=reduce/%s/n=%d/root=%s/place=out,in", op, ranks-1, array.Every(1, ranks-1)))...)
	}
	return sweeps
}

func workedExamples() (sweeps []bench.Sweep) {
	for _, name := range []string{"minpositive", "complexproduct"} {
		sweeps = append(sweeps, bench.Sweepf("example=%s/%s/callback=c,go", name, examples[name].values))
	}
	return sweeps
}

// largeVectors have over 32 MiB, and in the full preset over 2³¹ bytes.
func largeVectors(p bench.Preset) []bench.Sweep {
	large := collectives + "/op=sum/type=u64/n=4194306"
	return onRanks("2", bench.Pick(p, nil, []string{large}, []string{large, "call=allreduce,reducescatter/op=sum/type=u64/n=268435458"})...)
}

func randomCases(p bench.Preset, r *rand.Rand) (sweeps []bench.Sweep) {
	for range bench.Pick(p, 0, 500, 20000) {
		sweep := randomCase(r, 2, bench.Pick(p, 0, 1<<14, 1<<20))
		sweeps = append(sweeps, onRanks("2", sweep)...)
	}
	for range bench.Pick(p, 0, 90, 6000) {
		ranks := 3 + r.IntN(bench.Pick(p, 0, 3, 7))
		sweep := randomCase(r, ranks, bench.Pick(p, 0, 1<<14, 1<<18))
		sweeps = append(sweeps, onRanks(fmt.Sprint(ranks), sweep)...)
	}
	return sweeps
}

// randomCase returns a case for a number of ranks, which it does not spell. Its n is
// below a limit, and the logarithm of n is uniform.
func randomCase(r *rand.Rand, ranks, limit int) string {
	call := bench.OneOf(r, collectiveCalls...)
	sweep := fmt.Sprintf("call=%s/%s", call, randomOperator(r))
	n := int(math.Pow(float64(limit), r.Float64()))
	switch call {
	case reduce:
		sweep += fmt.Sprint("/root=", r.IntN(ranks))
	case reduceScatter:
		sweep += fmt.Sprint("/parts=", bench.OneOf(r, blockParts, evenParts, raggedParts))
		if r.IntN(2) == 0 && ranks <= limit {
			n = max(n/ranks, 1) * ranks
		}
	}
	return fmt.Sprintf("%s/n=%d/dist=%s/place=%s/mode=%s/comm=%s/align=%s/repeat=%d", sweep, n,
		bench.OneOf(r, distUniform, distExtremes),
		bench.OneOf(r, "out", "in"),
		bench.OneOf(r, "blocking", "nonblocking"),
		bench.OneOf(r, commWorld, commWorld, commWorld, commWorld, commReversed, commHalves),
		bench.OneOf(r, bench.AlignLine, bench.AlignElement, bench.AlignFence),
		bench.OneOf(r, 1, 1, 2))
}

// randomOperator returns an operator with its type. Half of them are in Go, on a layout.
func randomOperator(r *rand.Rand) string {
	op := bench.OneOf(r, operators...)
	if r.IntN(2) > 0 {
		return fmt.Sprintf("op=%s/type=%s", op.name, bench.OneOf(r, op.typeNames()...))
	}
	name := bench.OneOf(r, array.Ops...)
	return fmt.Sprintf("op=%s/type=%s/callback=go/layout=%s", name,
		bench.OneOf(r, array.TypesOf(name)...),
		bench.OneOf(r, dense, padded, shifted, negative, spread, columns))
}
