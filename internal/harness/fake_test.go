package harness

import (
	"context"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A fakePool plays workers whose verdicts and endings a test decides.
type fakePool struct {
	catalog *sweep.Catalog
	// verdict judges a case. A nil function, or a verdict without a status, passes it.
	verdict func(bench.Case) worker.Verdict
	// endsBadly reports whether a worker fails in its shutdown after some cases.
	endsBadly func(served []bench.Case) bool
	// faults and newOnly are for the harness.
	faults  []*faults.Fault
	newOnly bool

	assumed bench.Assumptions // by the present case
	served  []bench.Case      // by the present worker; nil if there is none
	starts  int
}

func (p *fakePool) get(context.Context, workerKey) (server, bool, error) {
	fresh := p.served == nil
	if fresh {
		p.served = []bench.Case{}
		p.starts++
	}
	return p, fresh, nil
}

func (p *fakePool) stop(context.Context) (ending *worker.BadEnding) {
	if p.served != nil && p.endsBadly != nil && p.endsBadly(p.served) {
		ending = &worker.BadEnding{}
	}
	p.served = nil
	return ending
}

func (*fakePool) Hello() *worker.Hello { return &worker.Hello{} }

func (p *fakePool) Do(_ context.Context, request worker.Request, listener worker.Listener) error {
	for _, task := range request.Tasks {
		items, err := p.catalog.Resolve(task.Name)
		if err != nil {
			return err
		}
		p.served = append(p.served, items[0].Case)
		p.assumed = task.Assumed
		reply := worker.Reply{Verdict: worker.Verdict{Status: worker.Pass}}
		if p.verdict != nil && p.verdict(items[0].Case).Status != "" {
			reply.Verdict = p.verdict(items[0].Case)
		}
		reply.Last = reply.Status == worker.Crash
		listener.Reply(reply)
		if reply.Last {
			break
		}
	}
	return nil
}

type silence struct{}

func (silence) Show(string, time.Duration) {}
func (silence) Say(string)                 {}

// toyCatalog has one suite on two implementations: go, and net with ranks.
func toyCatalog(t *testing.T) *sweep.Catalog {
	t.Helper()
	launch := func(bench.Job) (bench.Launch, error) { return bench.Launch{}, nil }
	catalog, err := sweep.NewCatalog([]*bench.Suite{{
		Name:     "Toy",
		Axes:     []bench.Axis{bench.Choice("type", "", "a", "b"), bench.Count("n", "", 0), bench.Option("kind", "", "plain", "odd")},
		Adapters: []bench.Adapter{{Impl: &bench.Implementation{Name: "go"}}, {Impl: &bench.Implementation{Name: "net", Launch: launch}}},
		Work:     func(bench.Case) bench.Work { return bench.Work{} },
		Memory:   func(c bench.Case) float64 { return float64(c.Int("n")) },
	}}, sweep.Libraries{})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// resultsOf returns a result without a verdict for each case of some sweeps.
func resultsOf(t *testing.T, b *sweep.Binding, sweeps ...bench.Sweep) (results []*Result) {
	t.Helper()
	items, err := b.Expand(sweeps)
	if err != nil {
		t.Fatal(err)
	}
	for _, item := range items {
		results = append(results, &Result{Item: item, Name: item.Name()})
	}
	return results
}

// check runs the cases of some sweeps on fake workers, as [Harness.Check] does.
func check(t *testing.T, pool *fakePool, sweeps ...bench.Sweep) *Outcome {
	t.Helper()
	pool.catalog = toyCatalog(t)
	o := &Outcome{Results: resultsOf(t, pool.catalog.Bindings[0], sweeps...), Faults: pool.faults}
	h := &Harness{Catalog: pool.catalog, Progress: silence{}, NewOnly: pool.newOnly}
	run := h.newRunner(o, layout{machine: bench.Machine{Cores: 1, Hosts: 1, Ranks: 1}})
	run.pool = pool
	run.forecast.model = run.checkTime
	run.admission = h.newAdmission(run.layout, nil, &sweep.Selected{})
	var err error
	run.triggers, err = compileTriggers(pool.faults)
	if err != nil {
		t.Fatal(err)
	}
	if err := run.round(t.Context(), &sweep.Selected{}, o.Results, ""); err != nil {
		t.Fatal(err)
	}
	o.Groups = o.group()
	if err := run.shrinkAll(t.Context()); err != nil {
		t.Fatal(err)
	}
	return o
}

func failures(o *Outcome) (names []string) {
	for _, r := range o.Results {
		if r.Status.Failed() {
			names = append(names, r.Name)
		}
	}
	return names
}
