package accept

import (
	"context"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// Every acceptance takes the whole of the quick check, which needs no compiler and no
// cache. The cases of a larger preset follow for as long as there is time.

// newCheck returns the user's selection with a preset, on those of the checked targets that are wanted.
func (r *run) newCheck(preset bench.Preset, wanted func(*sweep.Target) bool) (*agent.Check, []*sweep.Target) {
	targets := slices.DeleteFunc(slices.Clone(r.checked), func(t *sweep.Target) bool {
		// What runs in an MPI's job needs a library on each of that job's hosts.
		held := holders(r.evidence.Hosts, t)
		return !wanted(t) || held == 0 || held < holders(r.evidence.Hosts, t.Carrier())
	})
	s := r.Selection
	return &agent.Check{Labels: labelsOf(targets), Suites: s.Suites, Names: s.Names, Settings: s.Settings, Preset: preset}, targets
}

func isLocal(t *sweep.Target) bool { return !t.Impl.Distributed() }

func isDistributed(t *sweep.Target) bool { return t.Impl.Distributed() }

func (r *run) checkHosts(ctx context.Context) error {
	p := r.newPlanner(r.Harness.Machine, nil)
	check, _ := r.newCheck(bench.Quick, func(t *sweep.Target) bool { return isLocal(t) && (!p.isCompiled(t) || r.Selected.Named[t]) })
	if check.Labels != nil {
		r.progress.announce("checking the libraries of each host")
		r.askToCheck(ctx, check, r.patience())
	}
	return nil
}

func (r *run) askToCheck(ctx context.Context, check *agent.Check, limit time.Duration) {
	r.fleet.Ask(ctx, limit, toAll(agent.Request{Check: check}), func(host string, m agent.Message) {
		r.hosts[host].Checked = append(r.hosts[host].Checked, m.Checked...)
	})
}

func (r *run) checkJob(ctx context.Context) error {
	check, targets := r.newCheck(bench.Quick, isDistributed)
	r.noteHostsWithoutMPI()
	if len(targets) > 0 {
		r.progress.announce("checking MPI across the job")
		r.checkOnJob(ctx, check, targets)
	}
	return nil
}

func (r *run) checkOnJob(ctx context.Context, check *agent.Check, targets []*sweep.Target) {
	end := time.Now().Add(check.Budget)
	var checked []agent.Checked
	stands := r.onJob(ctx, r.evidence.Hosts, func(ctx context.Context) {
		if check.Budget > 0 {
			check.Budget = max(time.Until(end), time.Second)
		}
		checked = check.Run(ctx, r.Harness, targets)
	})
	if stands {
		r.evidence.JobChecked = append(r.evidence.JobChecked, checked...)
	}
}

// checkFurther spends what is left of the time on the preset's own cases: on the hosts, and then on MPI.
func (r *run) checkFurther(ctx context.Context) error {
	const (
		leastWorthwhile = 20 * time.Second
		mostOnHosts     = 3 * time.Minute
		mostOnJob       = 2 * time.Minute
	)
	preset := r.Selection.Preset
	if preset == bench.Quick || len(r.Selection.Names) > 0 || r.timeLeft() < leastWorthwhile {
		return nil
	}
	r.progress.announce("checking further cases, of the " + string(preset) + " preset")
	onHosts, _ := r.newCheck(preset, isLocal)
	onJob, targets := r.newCheck(preset, isDistributed)
	var limit time.Duration
	if preset == bench.Standard {
		onHosts.Budget = min(mostOnHosts, r.timeLeft()*3/5)
		limit = onHosts.Budget + r.patience()
	}
	r.askToCheck(ctx, onHosts, limit)
	if preset == bench.Standard {
		onJob.Budget = min(mostOnJob, r.timeLeft())
	}
	if len(targets) > 0 && r.timeLeft() >= leastWorthwhile/2 {
		r.checkOnJob(ctx, onJob, targets)
	}
	return nil
}

// tryElsewhere has all hosts check the cases that are wrong on some, so that a host is
// blamed only for a case that its peers have passed.
func (r *run) tryElsewhere(ctx context.Context) error {
	for label, names := range r.evidence.ToTryElsewhere() {
		r.askToCheck(ctx, &agent.Check{Labels: []string{label}, Names: names}, r.patience())
	}
	return nil
}

// noteHostsWithoutMPI says which hosts no job can include.
func (r *run) noteHostsWithoutMPI() {
	if len(r.hosts) == 1 || !slices.ContainsFunc(r.checked, isMPI) {
		return
	}
	fit := r.fitForJob(r.evidence.Hosts)
	lost := r.fleet.Lost()
	var unfit []string
	for _, h := range r.evidence.Hosts {
		if _, isLost := lost[h.Name]; !isLost && !slices.Contains(fit, h) {
			unfit = append(unfit, h.Name)
		}
	}
	switch {
	case len(fit) == 0:
		r.addGap(judge.Linked, judge.OfLink, "the links need an MPI, and none was found; load its module, or name it with --mpi")
	case unfit != nil:
		r.addGap(judge.Linked, judge.OfLink, "MPI and the links are not tested on hosts that lack the MPI of the others", unfit...)
	}
}
