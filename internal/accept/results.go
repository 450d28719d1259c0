package accept

import (
	"fmt"

	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// OnHosts returns the timings of the hosts as a run on each node would. A GPU counts as a host of its own.
func (o *Outcome) OnHosts() *harness.Outcome {
	out := o.timingsOf(o.Figures)
	for _, k := range o.Kinds() {
		for _, h := range k.Hosts {
			out.Hosts = append(out.Hosts, harness.Host{Name: h.Name, CPU: h.CPU})
			for _, l := range h.Libraries {
				if l.Broken == "" {
					out.Libraries = append(out.Libraries, harness.Library{Label: l.Label, Host: hostAxis(judge.Unit{Host: h.Name, GPU: l.GPU}), Info: l.Info})
				}
			}
		}
	}
	return out
}

// OnJob returns the timings of the cases that were run on MPI.
func (o *Outcome) OnJob() *harness.Outcome {
	out := o.timingsOf(o.JobFigures)
	for _, h := range o.run.fitForJob(o.Hosts) {
		for _, t := range o.run.targets {
			if l := h.Library(t.Label, agent.CPUs); l != nil && isMPI(t) {
				out.Libraries = append(out.Libraries, harness.Library{Label: l.Label, Info: l.Info})
			}
		}
		break // All have the same.
	}
	return out
}

// OnLinks returns the timings of the links.
func (o *Outcome) OnLinks() *harness.Outcome { return &o.run.linkOutcome }

func hostAxis(u judge.Unit) string {
	if u.GPU == agent.CPUs {
		return u.Host
	}
	return fmt.Sprintf("%s.gpu%d", u.Host, u.GPU)
}

func (o *Outcome) timingsOf(figures []*judge.Figure) *harness.Outcome {
	out := &harness.Outcome{}
	for _, f := range figures {
		items, err := o.run.Harness.Catalog.Resolve(f.Case)
		if err != nil { // The name was made by this catalog.
			continue
		}
		for _, t := range f.Timings {
			r := &harness.Result{Item: items[0], Name: f.Case, Host: hostAxis(t.Unit), Verdict: worker.Verdict{Status: worker.Pass}, Samples: t.Samples}
			if t.Stopped {
				r.Verdict = worker.Verdict{Status: worker.Error, Property: "a round gave no sample; the findings say why"}
				r.Samples = nil
			}
			out.Results = append(out.Results, r)
		}
	}
	return out
}
