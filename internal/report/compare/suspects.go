package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// The limits past which a result looks like a fault of the set-up.
const (
	slowLibrary = 0.5  // of the yardstick's speed
	slowThreads = 0.5  // of one thread's speed
	slowHost    = 0.8  // of the median host's speed
	wideSpread  = 0.25 // of the median, in most cases
	// threadWorthy is the time in nanoseconds from which threads should pay.
	threadWorthy = 1e6
)

// Suspects returns a sentence for each thing in a file that looks
// misconfigured, with what to check.
func Suspects(f *results.File) []string {
	var found []warning
	for _, m := range machinesOf(f, "") {
		found = append(found, m.suspects()...)
	}
	return spellWarnings(found, func(m *Machine) string { return m.host })
}

func (m *Machine) suspects() []warning {
	var found []warning
	for suite, ofSuite := range groupBy(m.timedEntries(), (*entry).suiteName).all {
		solvers := groupBy(ofSuite, (*entry).solver)
		for solver, entries := range solvers.all {
			subject := suite + " on " + solver
			found = append(found,
				warning{m, "untuned " + subject, m.untuned(solvers.values[yardstick], entries)},
				warning{m, "serial " + subject, m.serialBuild(entries)},
				warning{m, "threads of " + subject, m.slowWithThreads(entries)})
		}
	}
	found = append(found, warning{m, "noise", m.noisy()})
	return where(found, func(w warning) bool { return w.text != "" })
}

// untuned names a library that is slow and whose own description gives a cause.
// Slowness alone is no evidence: a sound FFTW can have a third of the yardstick's
// speed. The larger half of the shared problems counts, since on small
// ones a library may lose by the cost of a call alone.
func (m *Machine) untuned(yardsticks, entries []*entry) string {
	first := entries[0]
	description := m.fact(first.impl)
	cause := causeOfSlowness(description)
	matched := pairs(yardsticks, entries, (*entry).problem)
	if cause == "" || matched == nil {
		return ""
	}
	slices.SortStableFunc(matched, func(a, b pair) int { return cmp.Compare(a.base.time.Center, b.base.time.Center) })
	speed := meanSpeedup(matched[len(matched)/2:])
	if speed >= slowLibrary {
		return ""
	}
	return fmt.Sprintf("%s on %s (%s) runs at %.2g of the speed of %s on its larger cases. The library %s.",
		first.suite, first.impl, description, speed, yardstick, cause)
}

// causeOfSlowness reads a library's line in a results file, and returns what in
// it is amiss, with the remedy, or "".
func causeOfSlowness(description string) string {
	version, kernel, _ := strings.Cut(description, ", kernel ")
	kernel, _, _ = strings.Cut(kernel, ",")
	switch {
	case cblas.IsGenericKernel(kernel):
		return "has fallen back to a generic kernel: install a newer build, or force a kernel"
	case cblas.MayBeNetlib(version):
		return "may be netlib's untuned BLAS: choose another with --blas"
	case strings.HasPrefix(version, "FFTW") && kernel == "scalar":
		return "was built with no vector instructions: configure it for this CPU's"
	}
	return ""
}

// serialBuild names a library that was offered all CPUs, and can use only one.
func (m *Machine) serialBuild(entries []*entry) string {
	first := entries[0]
	offered := slices.ContainsFunc(entries, func(e *entry) bool { return e.name.Get("threads") != "1" })
	if !first.serial || !offered || m.cores() <= 1 {
		return ""
	}
	return fmt.Sprintf("%s on %s (%s) ran on one thread of %d CPUs, because the library is a serial build. Install or choose a threaded one.",
		first.suite, first.impl, m.fact(first.impl), m.cores())
}

func (m *Machine) slowWithThreads(entries []*entry) string {
	var single, many []*entry
	for _, e := range entries {
		threads := e.count("threads")
		// More threads than CPUs are slow by the user's own choice.
		oversubscribed := m.cores() > 0 && threads > m.cores()
		switch {
		case e.serial || oversubscribed:
		case threads != 1:
			many = append(many, e)
		case e.time.Center >= threadWorthy:
			single = append(single, e)
		}
	}
	for _, p := range pairs(single, many, func(e *entry) string { return e.name.Without("threads").String() }) {
		if p.other.bestSpeed(p.base.time.Center) < slowThreads {
			return fmt.Sprintf("%s runs at %.2g of its speed on one thread. Its threads may share a core: check the binding and the CPU quota.",
				p.other.name, speedup(p.base, p.other))
		}
	}
	return ""
}

// bestSpeed is the speed of an entry's best sample, as a multiple of that of a
// time. Even that sample must be slow for a note: a noisy minute is no evidence.
func (e *entry) bestSpeed(time float64) float64 { return time / slices.Min(e.Times) }

func (m *Machine) noisy() string {
	var judged, wide int
	for _, e := range m.entries {
		if e.timed() && bounded(e.time) {
			judged++
			if spread(e.time) > wideSpread {
				wide++
			}
		}
	}
	if 2*wide <= judged {
		return ""
	}
	return fmt.Sprintf("%d of %d cases vary by over ±%.0f%%. Other work may share the machine: run again when it is idle.", wide, judged, 100*wideSpread)
}

// slowHosts names the hosts of one file that are much slower than the median host in
// some suite, the slowest first.
func slowHosts(hosts []*Machine) []warning {
	typical := typicalTimes(hosts)
	usual := func(e *entry) float64 { return typical[e.name.String()] }
	type slowSuite struct {
		warning
		speed float64
	}
	var found []slowSuite
	for _, m := range hosts {
		for suite, entries := range groupBy(m.timedEntries(), (*entry).suiteName).all {
			best := stats.GeoMean(each(entries, func(e *entry) float64 { return e.bestSpeed(usual(e)) }))
			if best >= slowHost {
				continue
			}
			speed := stats.GeoMean(each(entries, func(e *entry) float64 { return usual(e) / e.time.Center }))
			text := fmt.Sprintf("%s runs at %.2g of its speed on the median host. Check this host's clocks, memory and other work.", suite, speed)
			found = append(found, slowSuite{warning{m, "slow " + suite, text}, speed})
		}
	}
	slices.SortStableFunc(found, func(a, b slowSuite) int { return cmp.Compare(a.speed, b.speed) })
	return each(found, func(s slowSuite) warning { return s.warning })
}

// typicalTimes returns the time of each case on its median host, or on the faster of two in the middle.
func typicalTimes(hosts []*Machine) map[string]float64 {
	typical := map[string]float64{}
	timed := where(entriesOf(hosts), (*entry).timed)
	for name, entries := range groupBy(timed, func(e *entry) string { return e.name.String() }).all {
		times := each(entries, (*entry).medianTime)
		slices.Sort(times)
		typical[name] = times[(len(times)-1)/2]
	}
	return typical
}
