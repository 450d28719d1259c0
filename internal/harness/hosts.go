package harness

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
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

// A host is named from this ratio of medians, if the run has this many rounds.
const muchSlower, fewestSamples = 1.5, 3

type hostReport struct {
	Host, CPU string
	Outcome   *Outcome
	Error     string
}

// EachNode has the lowest rank on each host call run, and gives rank 0 the
// outcomes of all, as one. With an error comes what was found up to it.
func (h *Harness) EachNode(group bench.Group, selected *sweep.Selected, run func() (*Outcome, error)) (*Outcome, error) {
	hosts, err := worker.Share(group, machine.Host())
	if err != nil {
		return nil, err
	}
	mine := hostReport{Host: machine.Host(), CPU: machine.CPU()}
	if slices.Index(hosts, mine.Host) == group.Rank() {
		if err = machine.Unbind(); err == nil {
			mine.Outcome, err = run()
		}
		if err != nil {
			mine.Error = err.Error()
		}
	}
	// Ranks sleep while they wait for a short message, but poll for a long one.
	if err := bench.Barrier(group); err != nil {
		return mine.Outcome, err
	}
	reports, err := worker.Share(group, mine)
	if err != nil || group.Rank() > 0 {
		return mine.Outcome, err
	}
	return h.merge(reports, selected)
}

// OnHost returns one host's outcome as a run on each node reports it.
func (o *Outcome) OnHost(host string) *Outcome {
	named := *o
	named.Results = nil
	for _, r := range o.Results {
		copied := *r
		copied.Host = host
		named.Results = append(named.Results, &copied)
	}
	return &named
}

func (h *Harness) merge(reports []hostReport, selected *sweep.Selected) (*Outcome, error) {
	items, order := map[string]sweep.Item{}, map[string]int{}
	for i, item := range selected.Items {
		items[item.Name()], order[item.Name()] = item, i
	}
	o := &Outcome{}
	var err error
	for _, report := range reports {
		if report.Error != "" {
			err = errors.Join(err, fmt.Errorf("on %s: %s", report.Host, report.Error))
		}
		part := report.Outcome
		if part == nil {
			continue
		}
		for _, r := range part.Results {
			if _, known := items[r.Name]; !known { // a preset may depend on the host's CPUs
				named, err := h.Catalog.Resolve(r.Name)
				if err != nil {
					return nil, fmt.Errorf("%s ran %s; use one binary on every host: %w", report.Host, r.Name, err)
				}
				items[r.Name], order[r.Name] = named[0], len(order)
			}
			r.Item, r.Host = items[r.Name], report.Host
			o.Results = append(o.Results, r)
		}
		for _, l := range part.Libraries {
			l.Host = report.Host
			o.Libraries = append(o.Libraries, l)
		}
		for _, ending := range part.Unexplained {
			o.Unexplained = append(o.Unexplained, "on "+report.Host+": "+ending)
		}
		if o.Hosts == nil {
			o.Absent = part.Absent
		}
		o.Hosts = append(o.Hosts, Host{Name: report.Host, CPU: report.CPU})
		o.Rounds, o.Elapsed = max(o.Rounds, part.Rounds), max(o.Elapsed, part.Elapsed)
	}
	slices.SortStableFunc(o.Results, func(a, b *Result) int { return order[a.Name] - order[b.Name] })
	o.Groups = group(o.Results)
	o.judgeHosts()
	return o, err
}

// judgeHosts sets each host beside the others, case by case.
func (o *Outcome) judgeHosts() {
	medians := map[string]map[string]float64{}
	for _, r := range o.Results {
		if medians[r.Name] == nil {
			medians[r.Name] = map[string]float64{}
		}
		if len(r.Samples) > 0 {
			medians[r.Name][r.Host] = stats.Median(r.Times())
		}
	}
	var labels []string
	present := map[[2]string]bool{} // by host and label
	for _, l := range o.Libraries {
		present[[2]string{l.Host, l.Label}] = true
		if !slices.Contains(labels, l.Label) {
			labels = append(labels, l.Label)
		}
	}
	for i := range o.Hosts {
		h := &o.Hosts[i]
		var ratios []float64
		for _, r := range o.Results {
			if r.Host != h.Name {
				continue
			}
			if r.Status.Failed() {
				h.Failed++
			}
			if len(r.Samples) == 0 {
				continue
			}
			h.Passed++
			var others []float64
			for host, median := range medians[r.Name] {
				if host != h.Name {
					others = append(others, median)
				}
			}
			if others == nil {
				continue
			}
			usual := stats.Median(others)
			ratio := medians[r.Name][h.Name] / usual
			ratios = append(ratios, ratio)
			// Even the best of several samples must be slow: a noisy minute is no evidence.
			alwaysSlow := len(r.Samples) >= fewestSamples && slices.Min(r.Times()) > usual*(1+muchSlower)/2
			if ratio >= muchSlower && alwaysSlow {
				h.Slow = append(h.Slow, Slowdown{r.Name, ratio})
			}
		}
		if ratios != nil {
			h.Time = stats.GeoMean(ratios)
		}
		slices.SortFunc(h.Slow, func(a, b Slowdown) int { return cmp.Compare(b.Ratio, a.Ratio) })
		for _, label := range labels {
			if !present[[2]string{h.Name, label}] {
				h.Lacks = append(h.Lacks, label)
			}
		}
	}
}
