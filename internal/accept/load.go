package accept

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// load keeps the cores, the GPUs and the links busy at once, and then tries wrong results again.
func (r *run) load(ctx context.Context) error {
	if r.Duration == 0 {
		return nil
	}
	r.progress.announce(fmt.Sprintf("holding the machine under load for %v", r.Duration))
	r.evidence.Load = &judge.Load{Duration: r.Duration, Cases: r.loadCases()}
	start := time.Now()
	var loading sync.WaitGroup
	loading.Go(func() { r.loadLinks(ctx, start) })
	r.loadHosts(ctx, start)
	loading.Wait()
	r.retry(ctx)
	busy := func(h *judge.Host) bool { return h.Endured.Calls > 0 || h.Endured.Faults != nil }
	if ctx.Err() == nil && !slices.ContainsFunc(r.evidence.Hosts, busy) && r.evidence.Load.LinkCalls == 0 {
		r.addGap(judge.Loaded, judge.OfCore, "no selected case has run under load")
	}
	return nil
}

// loadCases chooses those of each host. Where the selection leaves out the usual ones, the
// first case that was timed on the host serves.
func (r *run) loadCases() map[string]judge.LoadCases {
	cases := map[string]judge.LoadCases{}
	for _, k := range r.evidence.Kinds() {
		var timed []string
		for _, f := range r.evidence.Figures {
			if f.Kind == k.Name {
				timed = append(timed, f.Case)
			}
		}
		// Hosts with the same libraries get the same cases.
		byLabels := map[string]judge.LoadCases{}
		for _, h := range k.Hosts {
			labels := fmt.Sprint(labelsOf(slices.DeleteFunc(slices.Clone(r.targets), func(t *sweep.Target) bool { return h.Units(t.Label) == nil })))
			if _, chosen := byLabels[labels]; !chosen {
				p := r.newPlanner(typicalMachine(k), []*judge.Host{h})
				byLabels[labels] = judge.LoadCases{Core: p.loadCase(p.cases.CoreLoad, timed, false), GPU: p.loadCase(p.cases.GPULoad, timed, true)}
			}
			cases[h.Name] = byLabels[labels]
		}
	}
	return cases
}

func (p *planner) loadCase(usual bench.Gauge, timed []string, onGPU bool) judge.Work {
	names := timed
	if len(p.Selection.Names) == 0 {
		names = slices.Concat(usual.Cases, timed)
	}
	for _, name := range names {
		for _, item := range p.selectedCases(name, p.present) {
			if item.Has("threads") {
				item.Case = item.With("threads", "1")
			}
			fitsEveryCore := item.Def.Memory(item.Case)*float64(p.machine.Cores) <= float64(p.machine.Memory)/2
			if isLocal(item.Target) && item.Target.Impl.GPU == onGPU && (onGPU || fitsEveryCore) {
				return workOf(item)
			}
		}
	}
	return judge.Work{}
}

func (r *run) loadHosts(ctx context.Context, start time.Time) {
	request := func(host string) *agent.Request {
		cases := r.evidence.Load.Cases[host]
		return &agent.Request{Load: &agent.Load{CoreCase: cases.Core.Case, GPUCase: cases.GPU.Case, Duration: r.Duration, Seed: r.Harness.Seed}}
	}
	saved := start
	r.fleet.Ask(ctx, r.Duration+r.patience(), request, func(host string, m agent.Message) {
		r.mu.Lock()
		h := r.hosts[host]
		h.Points = append(h.Points, m.Points...)
		h.Endured = *m.Endured
		r.mu.Unlock()
		r.progress.count("under load", r.Duration-time.Since(start))
		if time.Since(saved) >= max(10*time.Second, agent.Interval(time.Since(start))) {
			r.checkpoint()
			saved = time.Now()
		}
	})
}

// retry has each host with a wrong result that has not recurred run the same inputs again, on
// all its cores or GPUs. The other hosts have run those inputs too.
func (r *run) retry(ctx context.Context) {
	const retrial = time.Minute
	request := func(host string) *agent.Request {
		faults := r.hosts[host].Endured.Faults
		if faults == nil || slices.ContainsFunc(faults, func(f agent.Fault) bool { return f.Wrong >= agent.Recurrent }) {
			return nil
		}
		r.progress.announce("trying the wrong results again")
		cases := r.evidence.Load.Cases[host]
		return &agent.Request{Load: &agent.Load{CoreCase: cases.Core.Case, GPUCase: cases.GPU.Case, Duration: retrial, Seed: faults[0].Seed, Retrial: true}}
	}
	r.fleet.Ask(ctx, retrial+r.patience(), request, func(host string, m agent.Message) { r.hosts[host].Retried = *m.Endured })
}

// A linkLoad is the load of one job, which has a rank on each host.
type linkLoad struct {
	*run
	start time.Time
	// times holds those of the present interval, which ends at next.
	times []float64
	next  time.Duration
	// unjudged counts only if no host was lost meanwhile.
	unjudged string
}

func (r *run) loadLinks(ctx context.Context, start time.Time) {
	p := r.newPlanner(r.Harness.Machine, r.evidence.Hosts)
	items := p.firstOf(p.cases.LinkLoad.Cases)
	if len(r.hosts) == 1 || items == nil {
		return
	}
	var l *linkLoad
	stands := r.onJob(ctx, r.evidence.Hosts, func(ctx context.Context) {
		l = &linkLoad{run: r, start: start}
		if r.Harness.Machine.Hosts > 1 && time.Since(start) < r.Duration {
			l.soak(ctx, items[0])
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	if stands && l.unjudged != "" {
		r.addGap(judge.Loaded, judge.OfLink, l.unjudged)
	}
}

func (l *linkLoad) soak(ctx context.Context, item sweep.Item) {
	const slice = 2 * time.Second
	h := l.Harness
	h.Machine.Ranks = h.Machine.Hosts
	item.Case = placed(item, h.Machine.Job())
	l.mu.Lock()
	l.evidence.Load.Link = workOf(item)
	l.evidence.Load.LinkPoints = nil // The times of a larger job are not those of this case.
	l.mu.Unlock()
	selected, err := agent.SelectOne(h, item.Name())
	if err == nil {
		err = h.Soak(ctx, selected, harness.Soak{Slice: min(slice, l.Duration), Seed: h.Seed}, func(s harness.Slice) bool { return l.take(ctx, s) })
	}
	if err != nil {
		l.unjudged = err.Error()
	}
}

// take records a slice, and reports whether the load is to go on.
func (l *linkLoad) take(ctx context.Context, s harness.Slice) bool {
	const mostFailures = 10
	if s.Status != worker.Pass {
		l.fleet.RollCall(ctx)
	}
	if ctx.Err() != nil { // A host was lost, which explains a failure.
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	load := l.evidence.Load
	load.LinkCalls += s.Calls
	elapsed := time.Since(l.start)
	switch {
	case s.Status.Failed():
		load.LinkFaults = append(load.LinkFaults, judge.LinkFault{Case: s.Name, Detail: s.Property + "\n" + s.Detail, Hosts: l.blamedIn(s.Detail)})
	case s.Status != worker.Pass:
		l.unjudged = s.Name + ": " + s.Property + ": " + s.Detail
		return s.Status == worker.Error && elapsed < l.Duration
	default:
		l.times = append(l.times, s.Times()...)
	}
	if elapsed >= l.next && l.times != nil {
		load.LinkPoints = append(load.LinkPoints, agent.Point{GPU: agent.CPUs, Seconds: elapsed.Seconds(), Nanoseconds: stats.Median(l.times)})
		l.times = nil
		l.next = elapsed + agent.Interval(elapsed)
	}
	return elapsed < l.Duration && len(load.LinkFaults) < mostFailures
}

// A verdict names the ranks that are at fault in a line of its own, each with its host.
var (
	blamingLine = regexp.MustCompile(`(?m)^(?:wrong on|failed on|silent:|the launcher names) (.*)`)
	rankOnHost  = regexp.MustCompile(` on ([^\s;]+)`)
)

// blamedIn returns the hosts that a verdict's detail blames.
func (r *run) blamedIn(detail string) (hosts []string) {
	nameOf := r.schedulersNames()
	for _, line := range blamingLine.FindAllStringSubmatch(detail, -1) {
		for _, rank := range rankOnHost.FindAllStringSubmatch(line[1], -1) {
			hosts = append(hosts, nameOf(rank[1]))
		}
	}
	return hosts
}
