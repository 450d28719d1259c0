package array

import (
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
)

// A Ladder is the sizes of a suite's curve: First, First·Step and so on. The full preset
// has the powers of two between them too.
type Ladder struct {
	First, Step int
	Bytes       int // that one element takes, in all arrays of a call
}

// These ladders continue the fixed sizes of the presets. They move the same bytes at each
// step, so that a copy is the ceiling of a scan and of a fold.
var (
	// CopyLadder is for a call that reads and writes 32 bits for each element.
	CopyLadder = Ladder{First: 1 << 20, Step: 16, Bytes: 8}
	// FoldLadder is for a call that only reads them.
	FoldLadder = Ladder{First: 2 << 20, Step: 16, Bytes: 4}
)

// Curve returns the ladder's sizes up to the first that is out of the machine's caches.
func (l Ladder) Curve(p bench.Preset, m bench.Machine) []int {
	step := bench.Pick(p, l.Step, l.Step, 2)
	return m.Curve(l.First, step, func(n int) int { return n * l.Bytes })
}

// sizesForThreads returns the ladder's sizes up to the first that gives each core 512 KiB
// of data. A larger size would take one thread of a large host too long.
func (l Ladder) sizesForThreads(m bench.Machine) []int {
	const eachCore = 512 << 10
	sizes := l.Curve(bench.Standard, m)
	for i, n := range sizes {
		if n*l.Bytes >= m.Cores*eachCore {
			return sizes[:i+1]
		}
	}
	return sizes
}

// Sweeps returns the curve for some values of the other axes, and its start on
// each count of threads. The quick preset has neither.
func (l Ladder) Sweeps(p bench.Preset, m bench.Machine, values string) []bench.Sweep {
	if p == bench.Quick {
		return nil
	}
	return []bench.Sweep{
		bench.Sweepf("%s/n=%s", values, bench.List(l.Curve(p, m))),
		bench.Sweepf("%s/n=%s/threads=%s", values, bench.List(l.sizesForThreads(m)), m.Threads(p)),
	}
}

// leastLarge is the number of 32-bit elements from which kernels commonly bypass the cache.
const leastLarge = 1 << 22

// tail makes a size leave a remainder after any vector or tile.
const tail = 3

// BusySize returns a size to check that keeps all of the machine's cores busy.
func BusySize(m bench.Machine) int {
	const eachCore = 1 << 19
	n := leastLarge
	for n < m.Cores*eachCore {
		n *= 2
	}
	return n + tail
}

// LargeSize returns a size to check that is out of all the machine's caches.
func LargeSize(m bench.Machine, bytesPerElement int) int {
	sizes := m.Curve(leastLarge, 2, func(n int) int { return n * bytesPerElement })
	return sizes[len(sizes)-1] + tail
}

// cores returns the CPUs that work in a placement. The ranks on a host share all its CPUs.
func cores(m bench.Machine, placement bench.Placement) int {
	return max(placement.Ranks, placement.Hosts*m.Cores)
}

// TimedPlacements returns a distributed case on each placement of the machine, with
// each of the given numbers of elements for every core. The quick preset has one small
// case on the whole job, if that has more than the two ranks of its other cases.
func TimedPlacements(p bench.Preset, m bench.Machine, values string, perCore ...int) []bench.Sweep {
	if p == bench.Quick {
		if m.Ranks <= 2 {
			return nil
		}
		return []bench.Sweep{bench.Sweepf("%s/n=%d/%s", values, m.Ranks<<12, m.Job())}
	}
	var sweeps []bench.Sweep
	for _, placement := range m.Placements() {
		for _, n := range perCore {
			sweeps = append(sweeps, bench.Sweepf("%s/n=%d/%s", values, n*cores(m, placement), placement))
		}
	}
	return sweeps
}

// manyRanks is the count of ranks above which a check has time for only a few cases.
const manyRanks = 512

// A RankCheck says what a check runs on the sampled placements of a machine. Its fields
// give the values of all axes but n.
type RankCheck struct {
	// Few is for every placement, and is one or two cases. More is left out of the quick
	// preset, and out of the standard preset on very many ranks.
	Few  string
	More []string
	// Large is for the whole job, with PerCore elements for every core.
	Large   string
	PerCore int
}

// Sweeps returns the cases of the check. At the first size a rank is empty, and at the
// second the ranks have unequal parts that are longer than a few vectors.
func (c RankCheck) Sweeps(p bench.Preset, m bench.Machine, r *rand.Rand) []bench.Sweep {
	var sweeps []bench.Sweep
	for _, placement := range m.SampledPlacements(p, r) {
		ranks := placement.Ranks
		sizes := bench.List([]int{ranks - 1, 131*ranks + ranks/2})
		cases := []string{c.Few}
		if p == bench.Full || p == bench.Standard && ranks <= manyRanks {
			cases = append(cases, c.More...)
		}
		for _, values := range cases {
			sweeps = append(sweeps, bench.Sweepf("%s/n=%s/%s", values, sizes, placement))
		}
	}
	if p == bench.Quick {
		return sweeps
	}
	return append(sweeps, bench.Sweepf("%s/n=%d/%s", c.Large, c.PerCore*cores(m, m.Job())+tail, m.Job()))
}
