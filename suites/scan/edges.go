package scan

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

func checked(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := array.Edges(p, kinds)
	sweeps = append(sweeps,
		bench.Sweepf("%s/%s/place=in/n=0,1,2,37,1025/repeat=2", array.AllOperators, kinds),
		"op=sum,affine/type=u32/place=in/n=270001/"+kinds,
		// Heads everywhere, and so rare that a segment spans several threads.
		bench.Sweepf("%s/kind=segmented/segment=1,3,1000/n=1,2,37,2500", array.AllOperators),
		"op=sum,affine/type=u32/kind=segmented/segment=1,3,5000,100000,1G/n=270001/threads=all,3",
	)
	count, most := bench.Pick(p, 10, 150, 5000), bench.Pick(p, 1<<12, 1<<18, 1<<23)
	sweeps = append(sweeps, array.RandomCases(r, 2*count, most, "kind=inclusive,exclusive", "place=out,in")...)
	return append(sweeps, array.RandomCases(r, count, most, "kind=segmented", "segment=1,2,9,64,700,30000", "place=out,in")...)
}
