package harness

import (
	"cmp"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// Starting a large MPI job takes long, so the cases that span hosts, and those of a
// check that have many ranks, share one job and run on parts of it. So do the cases of a
// check that force algorithms by the same settings. Every other case gets a job of its
// own size, which is quick to start again after a crash.

// A workerKey is what the cases of one worker have in common.
type workerKey struct {
	target  *sweep.Target
	threads int
	device  deviceKey
	// job is the ranks to launch. It is zero for an implementation without ranks.
	job bench.Placement
	// shared is set if the job may be larger than a case.
	shared  bool
	forcing forcingKey
}

// A layout decides which job each case runs in.
type layout struct {
	machine bench.Machine
	timed   bool
	// exact is set if the user has chosen both the ranks and the launcher, which
	// then starts just those ranks.
	exact bool
	// batched is set while algorithms of different collectives may be forced at once.
	batched bool
}

// placement returns where a case's ranks are to be: on the hosts that it asks for,
// or on more if those cannot hold it, and on no more than there are.
func (l layout) placement(item sweep.Item) bench.Placement {
	ranks := item.Ranks()
	if ranks == 0 {
		return bench.Placement{}
	}
	job := l.machine.Job()
	eachHost := max(job.RanksPerHost(), min(2, l.machine.Cores))
	if !l.timed {
		eachHost = max(eachHost, bench.FewRanks) // untimed ranks may share a CPU
	}
	needed := (ranks + eachHost - 1) / eachHost
	return bench.Placement{Ranks: ranks, Hosts: min(max(item.Nodes(), needed), job.Hosts)}
}

// shares reports whether a case runs in the shared job.
func (l layout) shares(item sweep.Item) bool {
	p := l.placement(item)
	if l.exact {
		return p.Hosts > 1 && item.Nodes() > 1
	}
	return p.Hosts > 1 || !l.timed && (p.Ranks > bench.FewRanks || item.IsForced())
}

// sharedJob returns the least job that holds each of the cases that share one.
func (l layout) sharedJob(results []*Result) bench.Placement {
	var ranks, hosts, eachHost int
	for _, r := range results {
		p := l.placement(r.Item)
		ranks = max(ranks, p.Ranks)
		hosts = max(hosts, p.Hosts)
		eachHost = max(eachHost, p.RanksPerHost())
	}
	return bench.Placement{Ranks: min(hosts*eachHost, max(ranks, l.machine.Ranks)), Hosts: hosts}
}

// A queue is the cases of one worker.
type queue struct {
	workerKey
	results []*Result
}

// queues sorts cases by the worker that they need. MPI jobs come first, so that a
// wrong launcher shows before any time is spent.
func (l layout) queues(results []*Result) []*queue {
	var queues []*queue
	index := map[workerKey]*queue{}
	for _, r := range results {
		key := workerKey{target: r.Item.Target.Carrier(), threads: r.Item.Threads(), device: deviceKeyOf(r.Item), shared: l.shares(r.Item), forcing: l.forcingKey(r.Item)}
		if !key.shared {
			key.job = l.placement(r.Item)
		}
		if index[key] == nil {
			index[key] = &queue{workerKey: key}
			queues = append(queues, index[key])
		}
		index[key].results = append(index[key].results, r)
	}
	for _, q := range queues {
		if q.shared {
			q.job = l.sharedJob(q.results)
			// Each change of placement wakes the whole job.
			slices.SortStableFunc(q.results, func(a, b *Result) int {
				return cmp.Or(a.Item.Ranks()-b.Item.Ranks(), a.Item.Nodes()-b.Item.Nodes())
			})
		}
	}
	slices.SortStableFunc(queues, func(a, b *queue) int { return min(b.job.Ranks, 1) - min(a.job.Ranks, 1) })
	return queues
}

// task returns a case as a worker is asked for it, without its limits.
func (l layout) task(key workerKey, r *Result) worker.Task {
	task := worker.Task{Name: r.Item.Name()}
	if a, _ := r.Item.Algorithm(); a != nil {
		task.Controls = a.Controls
	}
	if key.shared {
		task.Placement = l.placement(r.Item)
	}
	return task
}

// crowding returns how many of a placement's ranks share a CPU, and at least 1.
func (l layout) crowding(p bench.Placement) float64 {
	if p.Ranks == 0 {
		return 1
	}
	return max(1, float64(p.RanksPerHost())/float64(l.machine.Cores))
}
