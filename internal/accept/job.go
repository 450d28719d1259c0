package accept

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// onJob calls work with the harness set to start its jobs on those of some hosts that can take
// part. A host that dies makes MPI fail on the others, so after a loss the work is done again
// without it. The result reports whether the last work stands.
func (r *run) onJob(ctx context.Context, hosts []*judge.Host, work func(context.Context)) bool {
	h := r.Harness
	whole := h.Machine
	defer func() {
		h.Machine = whole
		h.Avoid = nil
	}()
	for ctx.Err() == nil {
		watched, stop := r.fleet.Watch(ctx)
		fit := r.wellLinked(r.fitForJob(hosts))
		if len(fit) == 0 {
			stop(nil)
			return false
		}
		h.Machine = r.jobOn(whole, len(fit))
		h.Avoid = r.othersThan(fit)
		work(watched)
		r.fleet.RollCall(watched)
		stands := watched.Err() == nil
		stop(nil)
		if stands {
			return true
		}
	}
	return false
}

// jobOn returns the machine of a job on some hosts. By default it has no more ranks than start
// in some seconds, and at least one on each host.
func (r *run) jobOn(whole bench.Machine, hosts int) bench.Machine {
	ranksPerHost := whole.Job().RanksPerHost()
	if !r.Harness.RanksGiven {
		most := bench.Pick(r.Selection.Preset, 256, 4096, bench.MaxRanks)
		ranksPerHost = max(1, min(ranksPerHost, most/hosts))
	}
	m := whole
	m.Hosts = hosts
	m.Ranks = min(hosts*ranksPerHost, whole.Ranks)
	return m
}

// fitForJob returns those of some hosts that live, and have the same MPI as most hosts.
func (r *run) fitForJob(hosts []*judge.Host) []*judge.Host {
	counts := map[string]int{}
	usual := ""
	for _, h := range r.evidence.Hosts {
		versions := r.mpiVersions(h)
		counts[versions]++
		if versions != "" && (usual == "" || counts[versions] > counts[usual]) {
			usual = versions
		}
	}
	lost := r.fleet.Lost()
	return slices.DeleteFunc(slices.Clone(hosts), func(h *judge.Host) bool {
		_, isLost := lost[h.Name]
		return isLost || usual == "" || r.mpiVersions(h) != usual
	})
}

// wellLinked leaves out the hosts with broken links, unless that leaves none.
func (r *run) wellLinked(hosts []*judge.Host) []*judge.Host {
	broken := r.evidence.Links.BrokenHosts()
	rest := slices.DeleteFunc(slices.Clone(hosts), func(h *judge.Host) bool { return slices.Contains(broken, h.Name) })
	if len(rest) == 0 {
		return hosts
	}
	return rest
}

func (r *run) mpiVersions(h *judge.Host) string {
	var versions []string
	for _, t := range r.targets {
		if l := h.Library(t.Label, judge.WholeJob.GPU); l != nil && isMPI(t) {
			versions = append(versions, l.Version)
		}
	}
	return strings.Join(versions, "\n")
}

func (r *run) othersThan(hosts []*judge.Host) (names []string) {
	included := map[*judge.Host]bool{}
	for _, h := range hosts {
		included[h] = true
	}
	for _, h := range r.evidence.Hosts {
		if !included[h] {
			names = append(names, h.Name)
		}
	}
	return names
}

// placed returns a case on a placement.
func placed(item sweep.Item, p bench.Placement) bench.Case {
	return item.With("ranks", strconv.Itoa(p.Ranks)).With("nodes", strconv.Itoa(p.Hosts))
}

// schedulersNames maps the names by which ranks call their hosts to those of the scheduler.
func (r *run) schedulersNames() func(hostname string) string {
	names := map[string]string{}
	for _, k := range r.evidence.Kinds() {
		for _, h := range k.Hosts {
			names[h.Hostname] = h.Name
		}
	}
	return func(hostname string) string {
		if name, known := names[hostname]; known {
			return name
		}
		return hostname
	}
}
