package harness

import (
	"cmp"
	"slices"

	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A Host is one node's part in a run on each node.
type Host struct {
	Name, CPU      string
	Passed, Failed int
	// Lacks lists the implementations that some other host has.
	Lacks []string
	// Time is the geometric mean of its times over the median of the others'.
	Time float64
	// Slow holds the cases on which it is much slower than the others, the worst first.
	Slow []Slowdown
}

// A Slowdown is a host's time for a case, over the median of the other hosts'.
type Slowdown struct {
	Name  string
	Ratio float64
}

const (
	// muchSlower is the ratio of medians from which a host is named.
	muchSlower = 1.5
	// fewestSamples is the rounds that it takes to name a host.
	fewestSamples = 3
)

// judgeHosts sets each host beside the others, case by case.
func (o *Outcome) judgeHosts() {
	medians := map[string][]float64{} // of each case on all hosts, in order
	byHost := map[string][]*Result{}
	for _, r := range o.Results {
		byHost[r.Host] = append(byHost[r.Host], r)
		if len(r.Samples) > 0 {
			medians[r.Name] = append(medians[r.Name], stats.Median(r.Times()))
		}
	}
	for _, times := range medians {
		slices.Sort(times)
	}
	omitted := map[string]int{}
	for _, t := range o.Omitted {
		omitted[t.Host] += t.Passed
	}
	for i := range o.Hosts {
		h := &o.Hosts[i]
		h.Passed = omitted[h.Name]
		h.judge(byHost[h.Name], medians)
	}
	o.findLacking()
}

// judge counts a host's results, and compares its times with those of all hosts.
func (h *Host) judge(results []*Result, medians map[string][]float64) {
	var ratios []float64
	for _, r := range results {
		if r.Status.Failed() {
			h.Failed += r.Cases()
		}
		if r.Status == worker.Pass {
			h.Passed += r.Cases()
		}
		if len(r.Samples) == 0 || len(medians[r.Name]) < 2 {
			continue
		}
		own := stats.Median(r.Times())
		usual := stats.MedianWithout(medians[r.Name], own)
		ratios = append(ratios, own/usual)
		// Even the best of several samples must be slow: a noisy minute is no evidence.
		alwaysSlow := len(r.Samples) >= fewestSamples && slices.Min(r.Times()) > usual*(1+muchSlower)/2
		if own/usual >= muchSlower && alwaysSlow {
			h.Slow = append(h.Slow, Slowdown{r.Name, own / usual})
		}
	}
	if ratios != nil {
		h.Time = stats.GeoMean(ratios)
	}
	slices.SortFunc(h.Slow, func(a, b Slowdown) int { return cmp.Compare(b.Ratio, a.Ratio) })
}

// findLacking lists, for each host, the libraries that only other hosts have.
func (o *Outcome) findLacking() {
	var labels []string
	present := map[libraryKey]bool{}
	for _, l := range o.Libraries {
		present[libraryKey{l.Label, l.Host}] = true
		if !slices.Contains(labels, l.Label) {
			labels = append(labels, l.Label)
		}
	}
	for i := range o.Hosts {
		h := &o.Hosts[i]
		for _, label := range labels {
			if !present[libraryKey{label, h.Name}] {
				h.Lacks = append(h.Lacks, label)
			}
		}
	}
}
