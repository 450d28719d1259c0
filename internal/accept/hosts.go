package accept

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/fleet"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/report"
)

// startFleet finds the hosts, and starts an agent on each.
func (r *run) startFleet(ctx context.Context) error {
	names, err := r.hostNames(ctx)
	if err != nil {
		return err
	}
	r.hosts = map[string]*judge.Host{}
	var hosts []fleet.Host
	for _, name := range names {
		r.hosts[name] = &judge.Host{Name: name}
		r.evidence.Hosts = append(r.evidence.Hosts, r.hosts[name])
		hosts = append(hosts, r.reach(name))
	}
	r.fleet, err = fleet.Start(hosts, r.progress.Say)
	return err
}

// hostNames returns those of the allocation, of the user's launcher, or else this one's.
func (r *run) hostNames(ctx context.Context) ([]string, error) {
	allocation := machine.ThisAllocation()
	switch {
	case machine.ThisTask().Tasks == 1: // The user has sent hpcbench to this host.
	case allocation.Scheduler != "":
		return allocation.HostNames()
	case r.Harness.Launcher != nil:
		return r.launchersHosts(ctx)
	}
	return []string{thisHost()}, nil
}

func thisHost() string { return cmp.Or(os.Getenv("SLURMD_NODENAME"), machine.Host()) }

// launchersHosts starts a job to see where its ranks are.
func (r *run) launchersHosts(ctx context.Context) ([]string, error) {
	h := r.Harness
	i := slices.IndexFunc(h.Catalog.Targets, isMPI)
	target := h.Catalog.Targets[i]
	info, err := h.Probe(ctx, target)
	if err != nil {
		return nil, fmt.Errorf("--launcher shows its hosts by an MPI job: %w", err)
	}
	placement := bench.Placement{Ranks: h.Machine.Ranks, Hosts: 1}
	job, err := h.Start(ctx, harness.Library{Target: target, Label: target.Label, Info: info}, placement, 0)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, rank := range job.Hello().FirstRanks() {
		names = append(names, job.Hello().Places[rank].Host)
	}
	h.Machine.Hosts = len(names)
	return names, job.Close(ctx, h.EndLimit(placement))
}

func isMPI(t *sweep.Target) bool { return t.Impl.Launch != nil }

// reach returns how to start a program on a host, with all the job's CPUs there.
func (r *run) reach(name string) fleet.Host {
	switch {
	case r.underSlurm():
		return fleet.Host{Name: name, Command: func(words ...string) []string { return append(machine.SrunOn(name), words...) }}
	case name == thisHost():
		return fleet.Host{Name: name, Command: func(words ...string) []string { return words }}
	}
	return fleet.Host{Name: name, Command: func(words ...string) []string {
		return slices.Concat(r.Remote, []string{name, shellquote.Join(words...)})
	}}
}

func (*run) underSlurm() bool {
	return machine.ThisAllocation().Scheduler == machine.Slurm && machine.ThisTask().Tasks == 0
}

// remoteEnv returns the variables that decide which libraries are loaded, and what they do.
func remoteEnv() []string {
	passed := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name != "PATH" && name != "LD_LIBRARY_PATH" && !strings.HasPrefix(name, "HPCBENCH_")
	})
	ofThisHost := func(variable string) bool { return strings.HasPrefix(variable, "CUDA_VISIBLE_DEVICES=") }
	return append(passed, slices.DeleteFunc(machine.Settings(true, true), ofThisHost)...)
}

// patience is how long a host may take over a request that has no budget of its own. A
// case that hangs costs its time-out, so only a host that cannot end its workers needs as long.
func (r *run) patience() time.Duration { return max(5*time.Minute, 10*r.Harness.Timeout) }

// takeInventory asks each host what it is and has, and plans the cases from that.
func (r *run) takeInventory(ctx context.Context) error {
	r.progress.announce("describing " + report.Count(len(r.hosts), "host"))
	h := r.Harness
	setup := &agent.Setup{Paths: map[string][]string{}, GPU: r.GPU, Seed: h.Seed, Timeout: h.Timeout, Verbose: h.Echo != nil}
	for _, t := range h.Catalog.Targets {
		if t.Flag() != "" {
			setup.Paths[t.Impl.Name] = append(setup.Paths[t.Impl.Name], t.Flag())
		}
	}
	setup.Labels = labelsOf(r.targets)
	if !r.underSlurm() {
		setup.Env = remoteEnv()
	}
	var refused error
	r.fleet.Ask(ctx, r.patience(), toAll(agent.Request{Setup: setup}), func(host string, m agent.Message) {
		r.hosts[host].Inventory = m.Inventory
		if m.Error != "" {
			refused = fmt.Errorf("on %s: %s", host, m.Error)
		}
	})
	if err := cmp.Or(refused, r.mayGoOn(ctx)); err != nil {
		return err
	}
	if err := r.checkLibraries(ctx); err != nil {
		return err
	}
	return r.planFigures()
}

func toAll(request agent.Request) func(string) *agent.Request {
	return func(string) *agent.Request { return &request }
}

func labelsOf(targets []*sweep.Target) (labels []string) {
	for _, t := range targets {
		labels = append(labels, t.Label)
	}
	return labels
}

// holders counts those of some hosts on which a target has loaded.
func holders(hosts []*judge.Host, t *sweep.Target) (n int) {
	for _, h := range hosts {
		if h.Inventory != nil && h.Units(t.Label) != nil {
			n++
		}
	}
	return n
}

// checkLibraries refuses a library that loads on no host, if it is present or was asked for.
func (r *run) checkLibraries(ctx context.Context) error {
	present := false
	for _, t := range r.targets {
		if holders(r.evidence.Hosts, t) > 0 {
			present = true
			continue
		}
		for _, k := range r.evidence.Kinds() {
			for _, l := range k.Hosts[0].Libraries {
				if l.Label == t.Label {
					return fmt.Errorf("%s: %s\nMend it, or choose the other implementations with --impl", t.Label, l.Broken)
				}
			}
		}
		if r.Selected.Named[t] {
			_, err := r.Harness.Probe(ctx, t)
			return fmt.Errorf("%s: %w", t.Label, cmp.Or(err, errors.New("no host has it")))
		}
	}
	if !present {
		return errors.New("no selected case can run here: no host has " + strings.Join(labelsOf(r.targets), " or "))
	}
	return nil
}
