package bench

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
)

// A Placement is some ranks of a job, spread over some of its hosts as evenly as
// their numbers allow.
type Placement struct{ Ranks, Hosts int }

// String spells the placement as a part of a [Sweep]: ranks=8/nodes=2.
func (p Placement) String() string { return fmt.Sprintf("ranks=%d/nodes=%d", p.Ranks, p.Hosts) }

// RanksPerHost returns the ranks on the placement's fullest host.
func (p Placement) RanksPerHost() int { return divideUp(p.Ranks, p.Hosts) }

func divideUp(a, b int) int { return (a + b - 1) / b }

// Job returns the placement of the whole job.
func (m Machine) Job() Placement { return Placement{m.Ranks, min(m.Hosts, m.Ranks)} }

// Placements returns the distinct ones of those that a run times: two ranks on a
// host, two across hosts, all of one host, one on each host, and the whole job.
func (m Machine) Placements() []Placement {
	job := m.Job()
	candidates := []Placement{{2, min(2, job.Hosts)}, {job.RanksPerHost(), 1}, {job.Hosts, job.Hosts}, job}
	placements := []Placement{{2, 1}}
	for _, p := range candidates {
		if p.Ranks > 1 && !slices.Contains(placements, p) {
			placements = append(placements, p)
		}
	}
	return placements
}

const (
	// FewRanks is the most ranks of the cases that every machine checks.
	FewRanks = 5
	// leastSampled is how far a check goes even on a smaller host, whose ranks then share CPUs.
	leastSampled = 17
)

// SampledPlacements returns those on which a check meets the algorithms that an MPI
// library keeps for larger jobs. Their ranks are the powers of two, their neighbours
// and primes, up to the job's size, or 17 on one host. Ranks span several hosts wherever the job
// has them, most often unevenly. The quick preset takes three placements, and the
// standard one at most 24 and two on a full host. The last is always the largest.
func (m Machine) SampledPlacements(p Preset, r *rand.Rand) []Placement {
	counts := sampledCounts(FewRanks+1, max(m.Ranks, leastSampled))
	if m.Job().Hosts > 1 {
		counts = sampledCounts(2, m.Ranks)
	}
	counts = thin(counts, Pick(p, 3, 24, len(counts)))
	job := m.Job()
	placements := make([]Placement, len(counts))
	for i, ranks := range counts {
		most := min(ranks, job.Hosts)
		least := min(most, max(2, divideUp(ranks, job.RanksPerHost())))
		placements[i] = Placement{ranks, least + r.IntN(min(most, 2*least)-least+1)}
	}
	// Within a host a library has other algorithms again, in shared memory.
	if host := job.RanksPerHost(); p != Quick && job.Hosts > 1 && host > FewRanks+1 {
		placements = slices.Concat([]Placement{{host - 1, 1}, {host, 1}}, placements)
	}
	if job.Ranks > FewRanks && !slices.Contains(placements, job) {
		placements = slices.Insert(placements, len(placements)-1, job)
	}
	return placements
}

// ForcedPlacements returns those on which a check forces each algorithm. They are small whatever
// the job's size, since forcing brings a large job's algorithms to few ranks. Where the job has
// several hosts, one placement has different numbers of ranks on them.
func (m Machine) ForcedPlacements(p Preset) []Placement {
	var placements []Placement
	for _, ranks := range Pick(p, nil, []int{2, 4, 5}, []int{2, 3, 4, 5, 6, 7, 8, 12}) {
		placements = append(placements, Placement{ranks, 1})
	}
	job := m.Job()
	if hosts := min(job.Hosts, 3); p != Quick && hosts > 1 {
		placements = append(placements, Placement{min(2*hosts+1, job.Ranks), hosts})
	}
	return placements
}

// sampledCounts returns, in order, the counts of ranks from least to most that are worth a check.
func sampledCounts(least, most int) []int {
	counts := []int{2, 3, 4, 5, 6, most}
	for power := 8; power/2 < most; power *= 2 {
		counts = append(counts, power-1, power, power+1, primeAbove(power*3/2))
	}
	counts = slices.DeleteFunc(counts, func(n int) bool { return n < least || n > most })
	slices.Sort(counts)
	return slices.Compact(counts)
}

func primeAbove(n int) int {
	for !big.NewInt(int64(n)).ProbablyPrime(0) { // which is exact below 2⁶⁴
		n++
	}
	return n
}

// thin keeps at most n of the counts, evenly spaced, the last among them.
func thin(counts []int, n int) []int {
	if len(counts) <= n {
		return counts
	}
	kept := make([]int, n)
	for i := range kept {
		kept[i] = counts[(i+1)*len(counts)/n-1]
	}
	return kept
}
