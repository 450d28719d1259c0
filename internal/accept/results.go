package accept

import (
	"strconv"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// OnHosts returns the timings of the hosts as a run on each node would.
func (o *Outcome) OnHosts() *harness.Outcome {
	out := o.timingsOf(o.Figures)
	for _, k := range o.Kinds() {
		for _, h := range k.Hosts {
			out.Hosts = append(out.Hosts, harness.Host{Name: h.Name, CPU: h.CPU})
			for _, l := range h.Libraries {
				if units := h.Units(l.Label); units != nil && units[0].GPU == l.GPU {
					out.Libraries = append(out.Libraries, harness.Library{Label: l.Label, Host: h.Name, Info: l.Info})
				}
			}
		}
	}
	return out
}

// OnJob returns the timings of the cases that were run on MPI.
func (o *Outcome) OnJob() *harness.Outcome {
	out := o.timingsOf(o.JobFigures)
	hosts := o.run.fitForJob(o.Hosts)
	if len(hosts) == 0 {
		return out
	}
	for _, t := range o.run.targets {
		if l := hosts[0].Library(t.Label, agent.CPUs); l != nil && isMPI(t) {
			out.Libraries = append(out.Libraries, harness.Library{Label: l.Label, Info: l.Info})
		}
	}
	return out
}

// OnLinks returns the timings of the links.
func (o *Outcome) OnLinks() *harness.Outcome { return &o.run.linkOutcome }

func (o *Outcome) timingsOf(figures []*judge.Figure) *harness.Outcome {
	out := &harness.Outcome{}
	for _, f := range figures {
		items, err := o.run.Harness.Catalog.Resolve(f.Case)
		if err != nil { // The name was made by this catalog.
			continue
		}
		for _, t := range f.Timings {
			r := &harness.Result{Item: items[0], Name: f.Case, Host: t.Host, Verdict: worker.Verdict{Status: worker.Pass}, Samples: t.Samples}
			if t.GPU != agent.CPUs && r.Item.Has(bench.DeviceAxis) {
				r.Name = r.Item.With(bench.DeviceAxis, strconv.Itoa(t.GPU)).Name()
			}
			if t.Stopped {
				r.Verdict = worker.Verdict{Status: worker.Error, Property: "a round gave no sample; the findings say why"}
				r.Samples = nil
			}
			out.Results = append(out.Results, r)
		}
	}
	return out
}
