package harness

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A hostReport is what a rank sends to rank 0 after a command on each node. It is
// empty unless the rank is the first on its host.
type hostReport struct {
	Host, CPU string
	Outcome   *Outcome
	// Shrunk holds the simplest form of each group's example, by the example's name.
	Shrunk map[string]shrunkForm `json:",omitempty"`
	Error  string                `json:",omitempty"`
}

type shrunkForm struct {
	Result       *Result
	Unrepeatable bool
}

// EachNode has the lowest rank on each host call work, and gives rank 0 the
// outcomes of all, as one. With an error comes what was found up to it.
func (h *Harness) EachNode(group bench.Group, selected *sweep.Selected, work func() (*Outcome, error)) (*Outcome, error) {
	first, err := isFirstOnHost(group)
	if err != nil {
		return nil, err
	}
	var mine hostReport
	if first {
		mine = reportOnHost(work, repeatsOfAHost(group.Size()))
	}
	// Ranks sleep while they wait for a short message, but poll for a long one.
	if err := bench.Barrier(group); err != nil {
		return mine.Outcome, err
	}
	reports, err := worker.Gather(group, mine)
	if err != nil || group.Rank() > 0 {
		return mine.Outcome, err
	}
	return h.merge(reports, selected)
}

func isFirstOnHost(group bench.Group) (bool, error) {
	hosts, err := worker.Gather(group, machine.Host())
	if err != nil {
		return false, err
	}
	flags := make([]byte, len(hosts))
	seen := map[string]bool{}
	for rank, host := range hosts {
		if !seen[host] {
			flags[rank] = 1
		}
		seen[host] = true
	}
	mine, err := bench.Scatter(group, flags, 1)
	return err == nil && mine[0] == 1, err
}

// reportOnHost lists at most some cases of a check for each verdict.
func reportOnHost(work func() (*Outcome, error), repeats int) hostReport {
	report := hostReport{Host: machine.Host(), CPU: machine.CPU(), Shrunk: map[string]shrunkForm{}}
	var o *Outcome
	err := machine.Unbind()
	if err == nil {
		o, err = work()
	}
	if err != nil {
		report.Error = err.Error()
	}
	if o == nil {
		return report
	}
	if !slices.ContainsFunc(o.Results, func(r *Result) bool { return len(r.Samples) > 0 }) {
		o.omitPasses() // a check has too many to gather from every host
		o.omitRepeats(repeats)
	}
	for _, g := range o.Groups {
		report.Shrunk[g.Example.Name] = shrunkForm{g.Shrunk, g.Unrepeatable}
	}
	report.Outcome = o
	return report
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

// A merger joins the reports of hosts into one outcome.
type merger struct {
	*Harness
	outcome *Outcome
	// items and order hold the case of each name, and its place in the report.
	items map[string]sweep.Item
	order map[string]int
}

func (h *Harness) merge(reports []hostReport, selected *sweep.Selected) (*Outcome, error) {
	m := merger{Harness: h, outcome: &Outcome{Faults: h.Faults}, items: map[string]sweep.Item{}, order: map[string]int{}}
	if !selected.Streamed() {
		for item := range selected.All() {
			m.remember(item)
		}
	}
	var hostErrors error
	byHost := map[string]hostReport{}
	for _, report := range reports {
		if report.Error != "" {
			hostErrors = errors.Join(hostErrors, fmt.Errorf("on %s: %s", report.Host, report.Error))
		}
		if report.Outcome == nil {
			continue
		}
		byHost[report.Host] = report
		if err := m.add(report); err != nil {
			return nil, err
		}
	}
	o := m.outcome
	slices.SortStableFunc(o.Results, func(a, b *Result) int { return m.order[a.Name] - m.order[b.Name] })
	for _, r := range o.Results {
		r.Known = h.expects(o, r)
	}
	o.Stale = stale(h.Known, o.Results)
	o.Groups = o.group()
	for _, g := range o.Groups {
		form, found := byHost[g.Example.Host].Shrunk[g.Example.Name]
		g.Unrepeatable = form.Unrepeatable
		differs := found && (form.Result.Name != g.Example.Name || g.Fault != nil)
		if differs && m.restore(form.Result, g.Example.Host) == nil {
			g.Shrunk = form.Result
		}
	}
	o.judgeHosts()
	return o, hostErrors
}

func (m *merger) remember(item sweep.Item) {
	name := item.Name()
	m.items[name] = item
	m.order[name] = len(m.order)
}

// restore gives a result from another process its case and its host.
func (m *merger) restore(r *Result, host string) error {
	if _, known := m.items[r.Name]; !known { // a preset follows the host's CPUs and caches
		named, err := m.Catalog.Resolve(r.Name)
		if err != nil {
			return fmt.Errorf("%s ran %s; use one binary on every host: %w", host, r.Name, err)
		}
		m.remember(named[0])
	}
	r.Item = m.items[r.Name]
	r.Host = host
	return nil
}

func (m *merger) add(report hostReport) error {
	o, part := m.outcome, report.Outcome
	for _, r := range part.Results {
		if err := m.restore(r, report.Host); err != nil {
			return err
		}
	}
	o.Results = append(o.Results, part.Results...)
	for _, t := range part.Omitted {
		t.Host = report.Host
		o.Omitted = append(o.Omitted, t)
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
	o.Unlisted += part.Unlisted
	o.Rounds = max(o.Rounds, part.Rounds)
	o.Elapsed = max(o.Elapsed, part.Elapsed)
	return nil
}
