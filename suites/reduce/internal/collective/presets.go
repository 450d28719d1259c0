package collective

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

func timed(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	// Ranks that share a CPU would time the scheduler.
	ranks := fmt.Sprint(min(2, runtime.NumCPU()))
	if p == bench.Full {
		ranks = fmt.Sprintf("%s..%d", ranks, runtime.NumCPU())
	}
	const sum = "op=sum/type=f64"
	return each(ranks, bench.Pick(p,
		[]string{"call=allreduce/" + sum + "/n=2"},
		[]string{
			"call=allreduce/" + sum + "/n=2,1K,64K", "call=reduce,reducescatter,scan,exscan/" + sum + "/n=1K",
			"call=allreduce/op=minpositive/type=f64/n=2/callback=c,go", "call=reduce/op=complexproduct/type=c128/n=100",
			"call=allreduce/op=argmin/type=f32/n=1K", "call=scan/op=affine/type=u32/n=1K", "call=local/" + sum + "/n=1K",
		},
		[]string{
			collectives + "/" + sum + "/n=2..1M", "call=allreduce/" + sum + "/n=2,1K,64K/place=out,in/mode=blocking,nonblocking",
			"call=allreduce,scan/" + array.EveryOperator + "/n=2,1K,64K/callback=c,go", "call=local/" + sum + "/n=1K,64K",
		})...)
}

// each returns the sweeps on some numbers of ranks.
func each(ranks string, sweeps ...string) []bench.Sweep {
	all := make([]bench.Sweep, len(sweeps))
	for i, sweep := range sweeps {
		all[i] = bench.Sweepf("%s/ranks=%s", sweep, ranks)
	}
	return all
}

const (
	collectives = "call=allreduce,reduce,reducescatter,scan,exscan"
	forms       = "place=out,in/mode=blocking,nonblocking"
	// ordered shows any operand that is lost, doubled or out of its place.
	ordered = "op=affine/type=u32"
	// plain takes the algorithms that libraries keep for predefined operators.
	plain = "op=sum/type=u32"
	// usual are the reductions that most programs make, and so that libraries tune.
	usual = "op=sum,min,max/type=int,i32,long,i64,f32,f64/dist=extremes"
	// gapped are the layouts that the standard preset tries.
	gapped = "layout=padded,shifted,negative,spread,columns"
	// wide reach a size in bytes with the fewest operands.
	wide = "op=sum,affine/type=u64"
	// tame are the reductions that known.txt excuses on operands of the whole range.
	tame = "op=sum,min,max/type=u8,u16,u32,u64,uchar,ushort,uint,ulong,ulonglong,offset/dist=positive"
)

// checked sweeps at 1 and 2 ranks, and samples at more: where ranks outnumber
// CPUs, each blocking call of MPICH 4.0 takes milliseconds.
func checked(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	ops := "op=" + array.List(Ops())
	pairs := ops + "/type=" + array.List(Types()) + "/dist=extremes"
	if p == bench.Quick {
		return each("2", "call=allreduce/"+pairs+"/n=255", collectives+"/"+ordered+"/n=0,1,2,1000/"+forms)
	}
	sweeps := slices.Concat(
		// An operator's kernel: whole vectors, then every narrower one and a tail.
		each("1",
			"call=local/"+pairs+"/n=1,17,511/align=line,element",
			"call=local/op=sum,prod,min,max,bxor/type=i8,i16,u32,i64,f32,f64/dist=extremes/align=fence/n="+array.Every(0, bench.Pick(p, 0, 33, 300)),
			collectives+"/"+plain+"/n=0,1,100/"+forms, collectives+"/"+ordered+"/n=1,100/callback=go/"+gapped+"/"+forms,
			"call=local/"+array.EveryOperator+"/n=9/callback=c,go/alive=1,2000/repeat=2"),
		each("2",
			collectives+"/"+pairs+"/n=254", "call=allreduce/"+pairs+"/n=1,67/place=in", "call=allreduce/"+pairs+"/n=67/mode=nonblocking",
			collectives+"/"+array.EveryOperator+"/dist=extremes/n=2,130/callback=c,go/"+forms+"/root=0,1",
			collectives+"/op=affine,argmin/type=u64/n=2,3,2000/callback=go/"+gapped+"/"+forms+"/root=0,1",
			"call=allreduce,scan/"+ordered+"/n=5/callback=c,go/alive=2000",
			"call=allreduce/"+pairs+"/n=2051", collectives+"/"+usual+"/n=8202", collectives+"/op=sum/type=int,f64/n=70001/dist=extremes",
			"call=allreduce/op=sum/type=f64/n=1048577/dist=extremes"),
		// A library may change its method once a communicator has made a few calls.
		each("2", "call=allreduce,reduce/op=sum/type=c64/n=300/callback=go/layout=dense,padded,shifted,columns/repeat=8"),
		each("4", collectives+"/op=argmin/type=u64/n=1000/callback=go/layout=padded,negative/mode=nonblocking"),
		each("3", "call=allreduce/"+usual+"/n=67"),
		each("3,4,5", collectives+"/op=sum,maxloc/type=f64/n=300/dist=extremes"),
		// Each operator in every form, on long vectors, and beyond two ranks.
		each("1", "call=local/"+tame+"/n=511", "call=local/"+ops+"/type=i8,i16,int,i64,f32,f64/dist=extremes/n=259/skew=sendbuf,recvbuf"),
		each("2",
			collectives+"/"+tame+"/n=254", "call=allreduce/"+tame+"/n=1,2051", "call=allreduce/"+pairs+"/n=128,193",
			collectives+"/"+ops+"/type=int,f32,f64/dist=extremes/n=70/"+forms+"/root=0,1",
			"call=allreduce/"+ops+"/type=i8,short,int,f64/n=33001", collectives+"/"+wide+"/n=70002/"+forms+"/root=0,1"),
		each("3", collectives+"/"+ops+"/type=int/dist=extremes/n=33", collectives+"/"+wide+"/n=36000"),
		each("2", ladder(r, bench.Pick(p, 0, 150000, 1<<22))...),
		// The arguments that surround the operands.
		each("2",
			collectives+"/"+usual+"/n=259/skew=sendbuf,recvbuf", collectives+"/"+wide+"/n=5000/skew=sendbuf,recvbuf",
			collectives+"/"+wide+"/n=0,1,5000/unused=null/mode=blocking,nonblocking/root=0,1", collectives+"/"+wide+"/n=6/comm=self/"+forms,
			collectives+"/"+wide+"/n=18000/callback=go/bundle=3,300,9000/mode=blocking,nonblocking"),
		each("3", "call=reduce,reducescatter/"+wide+"/n=2/unused=null", "call=allreduce/"+wide+"/n=18000/callback=go/bundle=9000"),
		// State that calls share, at one time or one after another.
		each("2",
			collectives+"/"+wide+"/n=6,3000/pending=3/"+forms, collectives+"/"+wide+"/n=2/pending=70/mode=nonblocking",
			collectives+"/"+wide+"/n=6,3000/pending=2/mode=nonblocking/handles=freed", "call=allreduce/"+plain+"/n=6/mode=nonblocking/handles=freed/comm=reversed",
			collectives+"/op=sum/type=int,f64/n=2/repeat=300/mode=blocking,nonblocking", collectives+"/"+usual+"/n=64/repeat=3"),
		each("3", collectives+"/"+wide+"/n=300/pending=3/mode=nonblocking"),
	)
	for _, op := range []string{plain, ordered} {
		// Libraries change their algorithm and their protocol at powers of two of bytes.
		sweeps = append(sweeps, each("2",
			collectives+"/"+op+"/n="+array.Every(0, 17)+"/place=out,in/root=0,1/parts=block,even,ragged/align=fence",
			collectives+"/"+op+"/n="+array.Around(5, bench.Pick(p, 0, 14, 22))+"/place=out,in",
			collectives+"/"+op+"/n=65538,300001", "call=allreduce/"+op+"/n=1200001",
			collectives+"/"+op+"/n=6,5000/"+forms+"/comm=world,reversed/repeat=3")...)
		for ranks := 3; ranks <= bench.Pick(p, 0, 5, 9); ranks++ {
			sweeps = append(sweeps, each(fmt.Sprint(ranks),
				fmt.Sprintf("%s/%s/n=%d/%s", collectives, op, 2*ranks, forms), fmt.Sprintf("%s/%s/n=%d", collectives, op, 4200*ranks+1),
				fmt.Sprintf("call=reduce/%s/n=%d/root=%s/place=out,in", op, ranks-1, array.Every(1, ranks-1)))...)
		}
	}
	for _, name := range []string{"minpositive", "complexproduct"} {
		sweeps = append(sweeps, bench.Sweepf("example=%s/%s/callback=c,go", name, examples[name].values))
	}
	if p == bench.Full {
		sweeps = append(sweeps, each("2", "call=allreduce,reducescatter/op=sum/type=u64/n=268435458")...) // over 2³¹ bytes
	}
	for range bench.Pick(p, 0, 500, 20000) {
		sweeps = append(sweeps, random(r, 2, bench.Pick(p, 0, 1<<14, 1<<20)))
	}
	for range bench.Pick(p, 0, 90, 6000) {
		sweeps = append(sweeps, random(r, 3+r.IntN(bench.Pick(p, 0, 3, 7)), bench.Pick(p, 0, 1<<14, 1<<18)))
	}
	return sweeps
}

// ladder tries each call at sizes that grow by a quarter from a random start, for
// a method that is used only between two sizes.
func ladder(r *rand.Rand, most int) (sweeps []string) {
	for n := 18 + 4*r.Float64(); n < float64(most); n *= 1.25 {
		sweeps = append(sweeps, fmt.Sprintf("%s/op=sum/type=f64/n=%.0f", collectives, n))
	}
	return sweeps
}

// random returns a case of fewer than most elements, whose logarithm is uniform.
func random(r *rand.Rand, ranks, most int) bench.Sweep {
	call, name := bench.OneOf(r, Calls[:len(Calls)-1]...), bench.OneOf(r, Ops()...)
	sweep := ""
	if r.IntN(2) == 0 {
		name = bench.OneOf(r, array.Ops...)
		sweep = fmt.Sprintf("type=%s/callback=go/layout=%s", bench.OneOf(r, array.TypesOf(name)...), bench.OneOf(r, layoutNames[:len(layoutNames)-1]...))
	} else {
		sweep = "type=" + bench.OneOf(r, operators[slices.Index(Ops(), name)].typeNames()...)
	}
	n := int(math.Pow(float64(most), r.Float64()))
	switch call {
	case "reduce":
		sweep += fmt.Sprint("/root=", r.IntN(ranks))
	case "reducescatter":
		if sweep += "/parts=" + bench.OneOf(r, "block", "even", "ragged"); r.IntN(2) == 0 {
			n = max(n/ranks, 1) * ranks
		}
	}
	return bench.Sweepf("call=%s/op=%s/%s/n=%d/ranks=%d/dist=%s/place=%s/mode=%s/comm=%s/align=%s/repeat=%s", call, name, sweep, n, ranks,
		bench.OneOf(r, "uniform", "extremes"), bench.OneOf(r, "out", "in"), bench.OneOf(r, "blocking", "nonblocking"),
		bench.OneOf(r, "world", "world", "world", "world", "reversed", "halves"), bench.OneOf(r, "line", "element", "fence"), bench.OneOf(r, "1", "1", "2"))
}
