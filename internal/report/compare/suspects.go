package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/internal/report/results"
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
func Suspects(f *results.File) (all []string) {
	for _, m := range machinesOf(f, "") {
		for _, text := range m.suspects() {
			if m.host != "" {
				text = m.host + ": " + text
			}
			all = append(all, text)
		}
	}
	return all
}

func (m *Machine) suspects() (found []string) {
	suites := timedBy(m.entries, suiteOf)
	for _, name := range suites.keys {
		impls := timedBy(suites.values[name], solverOf)
		for _, impl := range impls.keys {
			entries := impls.values[impl]
			found = append(found, m.untuned(impls.values[yardstick], entries), m.serialBuild(entries), m.slowWithThreads(entries))
		}
	}
	return slices.DeleteFunc(append(found, m.noisy()), func(text string) bool { return text == "" })
}

// untuned names a library that is slow and whose own description gives a cause.
// Slowness alone is no evidence: a sound FFTW can have a third of the yardstick's
// speed. It judges by the larger half of the shared problems, since on small
// ones a library may lose by the cost of a call alone.
func (m *Machine) untuned(yardsticks, entries []*entry) string {
	first := entries[0]
	description := m.fact(first.impl)
	cause := causeOfSlowness(description)
	matched := pairs(yardsticks, entries, problemOf)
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
		threads, _ := strconv.Atoi(e.name.Get("threads"))
		// More threads than CPUs are slow by the user's own choice.
		crowded := m.cores() > 0 && threads > m.cores()
		switch {
		case e.serial || crowded:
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
	judged, wide := 0, 0
	for _, e := range m.entries {
		if e.timed() && bounded(e.time) {
			if judged++; spread(e.time) > wideSpread {
				wide++
			}
		}
	}
	if 2*wide <= judged {
		return ""
	}
	return fmt.Sprintf("%d of %d cases vary by over ±%.0f%%. Other work may share the machine: run again when it is idle.", wide, judged, 100*wideSpread)
}

// A runCase is a case of one file, on whichever host.
type runCase struct {
	file *results.File
	name string
}

// typicalTimes returns the time of each case on the median host of its file.
func typicalTimes(machines []*Machine) map[runCase]float64 {
	times := map[runCase][]float64{}
	for _, m := range machines {
		for _, e := range m.entries {
			if key := (runCase{m.File, e.name.String()}); e.timed() {
				times[key] = append(times[key], e.time.Center)
			}
		}
	}
	typical := make(map[runCase]float64, len(times))
	for key, each := range times {
		slices.Sort(each)
		typical[key] = each[(len(each)-1)/2] // of two hosts, the faster
	}
	return typical
}

func (m *Machine) slowAmongHosts(typical map[runCase]float64) (found []string) {
	suites := timedBy(m.entries, suiteOf)
	for _, name := range suites.keys {
		usual := func(e *entry) float64 { return typical[runCase{m.File, e.name.String()}] }
		speed := geomean(suites.values[name], func(e *entry) float64 { return usual(e) / e.time.Center })
		best := geomean(suites.values[name], func(e *entry) float64 { return e.bestSpeed(usual(e)) })
		if best < slowHost {
			found = append(found, fmt.Sprintf("%s runs at %.2g of its speed on the median host. Check this host's clocks, memory and other work.", name, speed))
		}
	}
	return found
}
