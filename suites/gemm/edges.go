package gemm

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

const (
	everyType  = "type=f32,f64,c64,c128"
	everyValue = "0,1,minus1,two,minuszero,other,real,imag,oneplusi"
	plainOps   = "trans=nn,nt,tn,tt"
)

// checked ends with the largest cases, so that a fault is found in a small one if it can be.
func checked(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	return slices.Concat(designedAndRandom(p, r), millions(p, r))
}

// designedAndRandom lists the designed edges, then the random cases.
func designedAndRandom(p bench.Preset, r *rand.Rand) []bench.Sweep {
	sweeps := slices.Concat(exampleSweeps, definition)
	if p != bench.Quick {
		sweeps = slices.Concat(sweeps,
			tails(r, bench.Pick(p, 0, 72, 300), bench.Pick(p, 0, 520, 2100)),
			tileCorners(r),
			thresholds(r, bench.Pick(p, 0, 4<<10, 64<<10)),
			midSized(r, bench.Pick(p, 0, 1, 20)),
			layouts(r),
			large)
	}
	sweeps = slices.Concat(sweeps,
		randomSweeps(r, bench.Pick(p, 300, 2500, 100_000), 1<<15),
		randomSweeps(r, bench.Pick(p, 20, 300, 20_000), 1<<22))
	if p == bench.Full {
		sweeps = slices.Concat(sweeps, randomSweeps(r, 1000, 1<<30), huge)
	}
	return sweeps
}

// checkedOnBLAS locks the pages of some cases, and adds cases for the Fortran
// interface, which in most libraries has its own handling of arguments.
func checkedOnBLAS(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := designedAndRandom(p, r)
	for i, s := range sweeps {
		if r.IntN(2) == 0 {
			sweeps[i] = bench.Sweep(strings.Replace(string(s), "/align=line", "/pages=locked", 1))
		}
	}
	throughFortran := slices.Concat(exampleSweeps,
		randomSweeps(r, bench.Pick(p, 50, 400, 10_000), 1<<16),
		upTo(r, bench.Pick(p, 0, 25, 500), 200, 200, 200),
		upTo(r, bench.Pick(p, 0, 2, 50), 600, 600, 600))
	for _, s := range throughFortran {
		sweeps = append(sweeps, s+bench.OneOf[bench.Sweep](r, "/api=fortran", "/api=fortran", "/api=lowercase"))
	}
	if p != bench.Quick {
		sweeps = append(sweeps, oneThreadGranted...)
	}
	return append(sweeps, millions(p, r)...)
}

// oneThreadGranted has products that a library shares among threads which it then does
// not get. They are few, since a library that waits for those threads costs a time-out.
var oneThreadGranted = []bench.Sweep{
	"type=f64/n=301x299x203/beta=other/data=exact/granted=one/threads=3",
	"type=c64/n=2053x37x101/trans=cn/data=exact/granted=one/threads=3",
}

// definition has the cases that follow from what gemm is defined to do.
var definition = []bench.Sweep{
	everyType + "/n=0,0x3x2,3x0x2,5x3x0,1/beta=0,1,other/order=col,row/pad=0,2",
	everyType + "/n=5x3x0,70x65x0/alpha=0,other/beta=" + everyValue + ",half,tiny,nearone",
	everyType + "/n=7x5x3/order=col,row/trans=nn,nt,tn,tt,nc,cn,tc,ct,cc/alpha=other/beta=0,other/pad=0,1x2x3",
	everyType + "/n=9x6x5,37x35x33/data=exact/alpha=" + everyValue + "/beta=" + everyValue,
	everyType + "/n=6x7x5,33x18x40/alpha=0,tiny/beta=0,tiny",
	everyType + "/n=9x7x1,21x18x3/alpha=1,half,nearone/beta=0,half,nearone",
	everyType + "/n=12,12x12x5,9x14x6,40/" + plainOps + ",nc,cn/data=aliased/beta=0,other/pad=0,1x2x3",
	everyType + "/n=6x7x5,19x17x9/data=special/alpha=0,1/beta=0,1,other/trans=nn,tt",
	everyType + "/n=5x4x3,18x17x19/data=subnormal,huge,scaled,sparse/beta=0,1",
	everyType + "/n=1x1x37,1x37x1,37x1x1,1x19x37,19x1x37,19x37x1/" + plainOps + ",cc/alpha=other/beta=other/pad=3",
	everyType + "/n=3,16,33/batch=7/repeat=3/beta=0,1",
}

// large has the cases past the sizes at which libraries block, pack and start threads.
var large = []bench.Sweep{
	everyType + "/n=128,256/" + plainOps + "/data=exact",
	everyType + "/n=259x263x521/trans=nn,ct/data=exact/alpha=other/beta=0,other/pad=1x2x3/threads=1,all",
	everyType + "/n=211x223x227/order=col,row/alpha=0,other/beta=other/threads=3",
	everyType + "/n=130x120x70/data=special/alpha=0/beta=0",
	everyType + "/n=210x205x70/data=special/beta=0,other",
	everyType + "/n=150x140x130/data=subnormal,huge,scaled,sparse,aliased/trans=nn,nt/beta=1",
	everyType + "/n=200x200x150/trans=nt,tn,nc,cn/data=aliased",
	everyType + "/n=256x256x0,256/alpha=0/beta=0,1,other/data=exact/pad=0x0x1",
	// Blocks of larger matrices, whose leading dimensions are equal and a power of two.
	everyType + "/n=48/" + plainOps + "/pad=16,464,4048/alpha=minus1/beta=1/data=exact",
	"type=f32,f64/n=523x541x557/" + plainOps + "/alpha=other/beta=other/data=exact",
	"type=f32,f64/n=2053x2063x3,2053x3x2063,3x2053x2063/data=exact",
	everyType + "/n=512/data=random,exact",
	"type=f32,f64/n=1024,1031x1033x1039/data=exact",
	"type=f32,f64/n=1000/order=row/trans=nt/beta=1",
	everyType + "/n=625x5x625,5x625x625,625x625x5/order=col,row/data=exact",
	everyType + "/n=70001x2x3,2x70001x3,3x2x70001/data=exact/beta=other",
	everyType + "/n=5x4x3/pad=70000x0x0,0x70000x0,0x0x70000/data=exact",
	everyType + "/n=8/repeat=1100/data=exact",
	// BLIS starts its threads at any size and spins at their barriers, so a call takes
	// time slices once callers outnumber cores. The long race is on one thread each.
	everyType + "/n=24/callers=4/batch=64/repeat=4/data=exact/threads=1",
	everyType + "/n=24/callers=4/batch=4/data=exact",
	everyType + "/n=160/callers=2,6/batch=2/repeat=4/data=exact",
	everyType + "/n=67x45x130,260/trans=tt/alpha=other/beta=other/callers=4/batch=3/data=exact/threads=1",
	"type=f64/n=64/callers=80/data=exact/threads=1",
}

// huge has matrices of over 2^31 elements, and offsets past that in small ones.
var huge = []bench.Sweep{
	"type=f32/n=46400x46400x2,46400x2x46400,2x46400x46400/data=exact/trans=nn,tt",
	"type=f32/n=3/pad=1100000000x0x0,0x1100000000x0,0x0x1100000000/data=exact",
	everyType + "/n=4096,4099/data=random,exact",
}
