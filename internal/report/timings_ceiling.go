package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
)

// oracle is the implementation that is not meant to be fast.
const oracle = "ref"

// A device is where a case runs, and whether its time holds the transfers there and back.
type device struct {
	gpu    bool
	number string // as the axis device has it
	copies bool
}

func deviceOf(r *harness.Result) device {
	target := r.Item.Target
	if !target.Impl.GPU {
		return device{}
	}
	number, _ := r.Item.Lookup(bench.DeviceAxis)
	return device{gpu: true, number: number, copies: r.Item.Copies()}
}

// A ceiling is the best copy of one size on one device.
type ceiling struct {
	best    *harness.Result
	threads int // the most that any implementation's copy had
}

type ceilingKey struct {
	name string // as a suite's Ceiling gives it
	device
}

// ceilings finds the ceilings among the results of a run.
type ceilings struct {
	results []*harness.Result
	found   map[ceilingKey]ceiling
}

func (c *ceilings) find(key ceilingKey) ceiling {
	top, known := c.found[key]
	if known {
		return top
	}
	words := strings.Split(key.name, "/")
	for _, r := range c.results {
		eligible := timed(r) && r.Item.Impl() != oracle && !r.Item.Target.Impl.Distributed()
		if !eligible || !matches(r, words[0], words[1:]) || deviceOf(r) != key.device {
			continue
		}
		if top.best == nil || median(r) < median(top.best) {
			top.best = r
		}
		top.threads = max(top.threads, threadsOf(r))
	}
	c.found[key] = top
	return top
}

// matches reports whether a case is of a suite, and has each of some axis=value.
func matches(r *harness.Result, suite string, settings []string) bool {
	if r.Item.Suite() != suite {
		return false
	}
	for _, setting := range settings {
		axis, value, _ := strings.Cut(setting, "=")
		if actual, _ := r.Item.Lookup(axis); actual != value {
			return false
		}
	}
	return true
}

func threadsOf(r *harness.Result) int {
	if r.Item.Target.Impl.Threaded && r.Item.Threads() == 0 {
		// The case has all threads.
		return math.MaxInt
	}
	return max(1, r.Item.Threads())
}

// share gives a memory-bound case's rate as a share of its device's best copy.
// Ranks get none, since they may have the memory of several hosts. Nor does a
// case with more threads than any copy had, for which those are no bound.
func (c *ceilings) share(r *harness.Result) string {
	if r.Item.Def.Ceiling == nil || r.Item.Target.Impl.Distributed() {
		return ""
	}
	top := c.find(ceilingKey{r.Item.Def.Ceiling(r.Item.Case), deviceOf(r)})
	if top.best == nil || top.best == r || top.threads < threadsOf(r) {
		return ""
	}
	mine, unit := rate(r, median(r))
	most, topUnit := rate(top.best, median(top.best))
	if unit != topUnit {
		return ""
	}
	return fmt.Sprintf("%.0f%% of copy", 100*mine/most)
}
