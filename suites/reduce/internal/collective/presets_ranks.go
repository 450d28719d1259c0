package collective

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
)

// A library picks its algorithm by the call, the number of ranks, the bytes, and
// whether the operator commutes. The sweeps in this file meet those choices.

const (
	bothOrders = "op=sum,affine/type=u32"
	// segmented are the calls for which libraries cut a long vector into a segment for each rank.
	segmented = "call=allreduce,reduce,reducescatter"
	scans     = "call=scan,exscan"

	// longVector is over 1 MiB of u32, at which libraries use their algorithms for
	// long vectors. It is a prime, so no number of ranks divides it.
	longVector = 262147
	// manyRanks is the most ranks on which the standard preset has all its cases.
	manyRanks = 4096
)

// onManyRanks returns the cases of the sampled placements.
func onManyRanks(p bench.Preset, m bench.Machine, r *rand.Rand) (sweeps []bench.Sweep) {
	for turn, place := range m.SampledPlacements(p, r) {
		sweeps = append(sweeps, onPlacement(place, collectives+"/"+bothOrders+"/n=3")...)
		if p == bench.Quick {
			continue
		}
		sweeps = append(sweeps, onPlacement(place, essentials(place.Ranks)...)...)
		more := slices.Concat(variations(place.Ranks), sizesBetween(r, bench.Pick(p, 0, 4, 1.5)))
		// Cases are slow where ranks share CPUs or are very many, so such placements take turns.
		if p == bench.Standard && (place.Ranks > m.Ranks || place.Ranks > manyRanks) {
			more = everyFourth(more, turn)
		}
		for range bench.Pick(p, 0, 0, 200) {
			more = append(more, randomCase(r, place.Ranks, longestScan(place.Ranks)))
		}
		sweeps = append(sweeps, onPlacement(place, more...)...)
	}
	if p != bench.Quick && m.Job().Hosts > 1 && m.Ranks >= 3 {
		// A rank that is alone on its host skips the step within hosts. The reversed order makes it rank 0.
		sweeps = append(sweeps, onPlacement(bench.Placement{Ranks: 3, Hosts: 2},
			collectives+"/"+commuting+"/n=3,2000/place=out,in/root=0,2/comm=world,reversed")...)
	}
	return sweeps
}

// everyFourth returns the quarter of the sweeps whose turn it is.
func everyFourth(sweeps []string, turn int) (kept []string) {
	for i := turn % 4; i < len(sweeps); i += 4 {
		kept = append(kept, sweeps[i])
	}
	return kept
}

// longestScan bounds n where a library may pass the whole vector from rank to rank.
func longestScan(ranks int) int { return min(1<<14, 1<<26/ranks) + 1 }

// essentials takes every call, commuting and not, in place, to other roots, and on long vectors.
func essentials(ranks int) []string {
	return []string{
		collectives + "/" + bothOrders + "/n=5/place=in/mode=nonblocking",
		// Two elements a rank are enough for the algorithms that halve the vector.
		fmt.Sprintf("%s/%s/n=%d/place=in", segmented, bothOrders, 2*ranks),
		fmt.Sprintf("call=reduce/%s/n=3/root=%d", bothOrders, ranks/2),
		fmt.Sprintf("call=reduce/%s/n=3/root=%d/place=in", bothOrders, ranks-1),
		"call=allreduce/" + doubleSum + "/n=300/dist=extremes",
		fmt.Sprintf("%s/%s/n=%d", scans, bothOrders, longestScan(ranks)),
		fmt.Sprintf("%s/%s/n=%d", segmented, bothOrders, longVector),
	}
}

// variations takes the other operators, datatypes, communicators and divisions.
func variations(ranks int) []string {
	return []string{
		"call=allreduce/" + everyOp + "/type=int/n=33/dist=extremes",
		"call=allreduce,reduce,scan/" + ordered + "/n=40/callback=go/layout=padded",
		"call=allreduce,scan/" + ordered + "/n=7/comm=reversed,halves",
		fmt.Sprintf("call=reducescatter/%s/n=%d/parts=ragged", bothOrders, 3*ranks+1),
		fmt.Sprintf("call=reducescatter/%s/n=%d", commuting, (longVector/ranks+1)*ranks),
		fmt.Sprintf("call=reduce/%s/n=20011/root=%d", bothOrders, ranks-1),
		fmt.Sprintf("%s/%s/n=70001/mode=nonblocking", segmented, commuting),
		fmt.Sprintf("call=allreduce/%s/n=70001/place=in/mode=blocking,nonblocking", commuting),
	}
}

// sizesBetween tries sizes that grow by a factor from a random start, for an algorithm
// that is used only between two sizes. Each number of ranks has another start.
func sizesBetween(r *rand.Rand, factor float64) (sweeps []string) {
	for n := 8 * (1 + (factor-1)*r.Float64()); n < longVector; n *= factor {
		for _, c := range []call{allreduce, reduce, reduceScatter} {
			sweeps = append(sweeps, fmt.Sprintf("call=%s/%s/n=%.0f", c, commuting, n))
		}
	}
	return sweeps
}
