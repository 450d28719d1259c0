package compare

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

const (
	// yardstick is the implementation that every machine has.
	yardstick = "go"
	// oracle is the implementation that is not meant to be fast.
	oracle = "ref"
	// otherSuite gathers the benchmarks of go test, whose names have no impl.
	otherSuite = "Benchmarks"
)

// An entry is one case on one machine.
type entry struct {
	*results.Case
	machine *Machine
	// name lacks the host.
	name        results.Name
	suite, impl string
	time, rate  benchmath.Summary
	rateUnit    string
	// serial reports whether the library cannot thread, and gpu whether it runs on a GPU.
	serial, gpu bool
	// unstated has those of the axes ranks and nodes that a log has not given.
	unstated []string
	// host names the host that an entry comes from, where a machine stands for many.
	host string
}

func newEntry(m *Machine, c *results.Case, name string) *entry {
	rate := c.Rate()
	e := &entry{
		Case:     c,
		machine:  m,
		name:     results.SplitName(name).Without("host"),
		time:     results.Summarize(c.Times),
		rate:     summarizeRates(rate.Values),
		rateUnit: rate.Unit,
	}
	e.suite = e.name.Suite()
	e.unstated = unstatedAxes(e.name)
	e.impl = e.name.Get("impl")
	if e.impl == "" {
		e.suite = otherSuite
	}
	// A library's description serves for any label that the user may have given it.
	description := m.fact(e.impl)
	e.serial = bench.IsSerial(description)
	e.gpu = strings.Contains(description, ", kernel sm_")
	return e
}

// summarizeRates centres rates on that of the median time, so that they agree
// with the ratios: between two middle samples lies their harmonic mean.
func summarizeRates(rates []float64) benchmath.Summary {
	s := results.Summarize(rates)
	n := len(rates)
	if n > 0 && n%2 == 0 {
		sorted := slices.Sorted(slices.Values(rates))
		s.Center = 2 / (1/sorted[n/2-1] + 1/sorted[n/2])
	}
	return s
}

// spread is the larger half of an interval, as a fraction of the median. It is
// infinite below 6 samples.
func spread(s benchmath.Summary) float64 { return max(s.Hi/s.Center-1, 1-s.Lo/s.Center) }

func bounded(s benchmath.Summary) bool { return !math.IsInf(spread(s), 0) }

func (e *entry) timed() bool { return e != nil && e.Timed() }

// canCompete reports whether the entry may be held against the others of its row.
func (e *entry) canCompete() bool { return e.timed() && e.unstated == nil }

func (e *entry) medianTime() float64 { return e.time.Center }

// shown returns the rate, or the time if the unit of rate is "".
func (e *entry) shown(unit string) benchmath.Summary {
	if unit == "" {
		return e.time
	}
	return e.rate
}

// latencyBound reports whether the case's messages are so short that its time says more than its rate.
func (e *entry) latencyBound() bool {
	const bytesForEachRank = 512
	ranks := e.count("ranks")
	if slices.Contains(e.unstated, "ranks") {
		// Any job that passes messages has at least two.
		ranks = max(ranks, 2)
	}
	return e.rateUnit == "B/s" && e.recorded().Bytes <= bytesForEachRank*float64(ranks)
}

// absence says why an entry has no time. It is "" for a case that was not run.
func (e *entry) absence() string {
	switch {
	case e == nil:
		return ""
	case e.Failed:
		return "FAIL"
	case e.Measured():
		return "no time"
	}
	return ""
}

// speedup is how many times as fast b is as a, or 0 if either cannot compete.
func speedup(a, b *entry) float64 {
	if !a.canCompete() || !b.canCompete() {
		return 0
	}
	return a.time.Center / b.time.Center
}

func (e *entry) suiteName() string { return e.suite }

// problem names what the case solves, whoever solves it and on whatever ranks.
func (e *entry) problem() string { return e.name.Without("impl", "ranks", "nodes").String() }

// placement spells the case's ranks and hosts, or is "" if it has none.
func (e *entry) placement() string {
	_, parts := e.name.Split("ranks", "nodes")
	return strings.Join(parts, " ")
}

// solver names the implementation with its placement.
func (e *entry) solver() string { return strings.TrimSpace(e.impl + " " + e.placement()) }

// count returns the number on an axis, or 0 if the name spells none.
func (e *entry) count(axis string) int {
	n, _ := strconv.Atoi(e.name.Get(axis))
	return n
}

// size returns the product of the case's n, and how many dimensions that has. Both
// are 0 if the case has no size.
func (e *entry) size() (product float64, dimensions int) {
	shape, err := bench.ParseShape(e.name.Get("n"))
	if err != nil {
		return 0, 0
	}
	product = 1
	for _, n := range shape {
		product *= float64(n)
	}
	return product, len(shape)
}

func (e *entry) recorded() bench.RecordedCase {
	c := bench.RecordedCase{Suite: e.suite, Get: e.name.Get}
	if e.rateUnit == "B/s" {
		c.Bytes = e.rate.Center * e.time.Center / 1e9
	}
	return c
}

// A role says why an implementation stands in a comparison. Columns come in this order.
type role int

const (
	yardstickRole role = iota
	libraryRole
	// An MPI job and the oracle run only a few of a suite's problems.
	jobRole
	oracleRole
)

func (e *entry) role() role {
	switch {
	case e.impl == yardstick:
		return yardstickRole
	case e.impl == oracle:
		return oracleRole
	case e.name.Get("ranks") != "":
		return jobRole
	}
	return libraryRole
}
