package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/launcher"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Forcing tells of the algorithm that was forced on a case which failed.
type Forcing struct {
	// Collective is the call, as in [bench.Collective.Name].
	Collective string `json:"collective"`
	Algorithm  string `json:"algorithm"`
	// Settings are the variables that force it, each as NAME=value.
	Settings []string `json:"settings"`
	// Only is set if the same case passes when the library chooses.
	Only bool `json:"only"`
	// Site is set if the site's own settings force the algorithm, not the case.
	Site bool `json:"site"`
	// Needs is what the algorithm needs and the call lacks. Only a site can force such a call.
	Needs bench.Condition `json:"needs,omitempty"`
}

// cause returns the same text for the failures that a forcing may explain, and "" for any other.
func (f *Forcing) cause() string {
	if f == nil || !f.Only && !f.Site {
		return ""
	}
	return fmt.Sprint(f.Settings, f.Site, f.Needs)
}

// OnlyUnderForcing reports whether each of the group's cases passes when the library chooses its algorithm.
func (g *Group) OnlyUnderForcing() bool {
	return !slices.ContainsFunc(g.Results, func(r *Result) bool { return r.Forcing == nil || !r.Forcing.Only })
}

// SiteForcing returns what the site's own settings force on one of the group's cases, or nil.
func (g *Group) SiteForcing() *Forcing {
	for _, r := range g.Results {
		if r.Forcing != nil && r.Forcing.Site {
			return r.Forcing
		}
	}
	return nil
}

// AskForAlgorithms lets the catalog's cases have the algorithms of their libraries. A library
// is asked in a worker of its own, when its algorithms are first needed.
func (h *Harness) AskForAlgorithms(ctx context.Context) {
	for _, t := range h.Catalog.Targets {
		t.Algorithms = sync.OnceValue(func() []bench.Algorithm {
			algorithms, err := h.survey(ctx, t)
			if _, absent := errors.AsType[*bench.Missing](err); absent || ctx.Err() != nil {
				return nil
			}
			if err != nil {
				h.Progress.Say(fmt.Sprintf("%s: no algorithm is forced, since asking the library for them failed: %v", t.Label, err))
			} else if algorithms == nil {
				h.Progress.Say(t.Label + ": no algorithm is forced, since the library names none")
			}
			return algorithms
		})
	}
}

func (h *Harness) survey(ctx context.Context, t *sweep.Target) ([]bench.Algorithm, error) {
	spec := worker.SpecOf(t)
	spec.Survey = true
	p, err := worker.Start(ctx, spec, launcher.ComputeNode(), h.startLimit(bench.Placement{}), h.Echo)
	if err != nil {
		return nil, err
	}
	return p.Hello().Algorithms, p.Close(ctx, h.EndLimit(bench.Placement{}))
}

// unforceable returns the verdict on a case whose algorithm the library lacks or rules
// out. It has no status for any other.
func unforceable(item sweep.Item) worker.Verdict {
	if _, err := item.Algorithm(); err != nil {
		return worker.Verdict{Status: worker.Skip, Property: worker.UnfitProperty, Detail: "cannot be forced: " + err.Error()}
	}
	return worker.Verdict{}
}

// A forcingKey is what the forced cases of one worker have in common. They are kept from the
// other cases, which must meet the library as its users do.
type forcingKey struct {
	forced bool
	// atStart has a line for each variable that the worker needs from its start.
	atStart string
}

func (l layout) forcingKey(item sweep.Item) forcingKey {
	a, _ := item.Algorithm() // A case that cannot be forced is skipped.
	if a == nil {
		return forcingKey{}
	}
	settings := a.AtStart
	if l.batched {
		settings = a.Batch
	}
	return forcingKey{forced: true, atStart: strings.Join(settings, "\n")}
}

func (k forcingKey) settings() []string { return strings.Fields(k.atStart) }

// screen runs the cases whose algorithms come in batches, and returns the cases that are left to
// run. Only a pass counts, since one collective may call another, whose algorithm is then to blame.
func (run *runner) screen(ctx context.Context, results []*Result) ([]*Result, error) {
	originals := map[*Result]*Result{}
	var trials []*Result
	for _, r := range results {
		if a, _ := r.Item.Algorithm(); a != nil && a.Batch != nil && r.isOpen() {
			trial := &Result{Item: r.Item, Name: r.Name}
			originals[trial] = r
			trials = append(trials, trial)
		}
	}
	screener := *run
	screener.batched = true
	defer run.stopWorker(ctx)
	for _, q := range screener.queues(trials) {
		impatient := &breaker{trialsOnly: true, hasHung: true}
		for _, trial := range q.results {
			trial.trial = impatient
		}
		err := screener.serve(ctx, q.workerKey, q.results, func(trial *Result, reply worker.Reply) {
			if reply.Status == worker.Pass {
				r := originals[trial]
				r.Name = trial.Name
				run.judge(r, reply)
				run.step(r, "")
			}
		})
		if _, unstarted := errors.AsType[startError](err); err != nil && !unstarted {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.Status != "" }), nil
}

// explainForcing gives a Forcing to each failure under a forced algorithm. The site's settings are
// not named for a known fault that needs no forcing. It runs the unforced cases that the outcome lacks.
func (run *runner) explainForcing(ctx context.Context) error {
	failed := slices.DeleteFunc(slices.Clone(run.outcome.Results), func(r *Result) bool { return !r.Status.Failed() && r.Status != worker.Known })
	unforced, err := run.unforcedResults(ctx, failed)
	for _, r := range failed {
		if a, _ := r.Item.Algorithm(); a != nil {
			only := unforced[r.Item.Unforced().Name()].Status == worker.Pass
			r.Forcing = &Forcing{Collective: a.Collective, Algorithm: a.Name, Settings: a.Settings, Only: only}
		} else if r.isNewFailure() || r.witness != nil && r.witness.Item.IsForced() {
			r.Forcing = siteForcing(r.Item)
		}
	}
	return err
}

// unforcedResults returns, by their names, the results without forcing of those cases that are forced.
func (run *runner) unforcedResults(ctx context.Context, cases []*Result) (map[string]*Result, error) {
	unforced := map[string]*Result{}
	var wanted []*Result
	for _, r := range cases {
		if !r.Item.IsForced() {
			continue
		}
		item := r.Item.Unforced()
		if unforced[item.Name()] == nil {
			unforced[item.Name()] = &Result{Item: item, Name: item.Name()}
			wanted = append(wanted, unforced[item.Name()])
		}
	}
	if wanted == nil {
		return nil, nil
	}
	for _, r := range run.outcome.Results {
		if same := unforced[r.Item.Name()]; same != nil {
			same.Verdict = r.Verdict
		}
	}
	wanted = slices.DeleteFunc(wanted, func(r *Result) bool { return r.Status != "" })
	for _, r := range wanted {
		r.trial = &breaker{trialsOnly: true}
	}
	defer run.stopWorker(ctx)
	for _, q := range run.queues(wanted) {
		if err := run.serve(ctx, q.workerKey, q.results, (*Result).take); err != nil {
			return unforced, err
		}
	}
	return unforced, nil
}

// sharesForcing reports whether another item has the forcing that may explain a result's failure.
// Any item does if there is none.
func (r *Result) sharesForcing(other sweep.Item) bool {
	switch {
	case r.Forcing.cause() == "":
		return true
	case r.Forcing.Site:
		return siteForcing(other).cause() == r.Forcing.cause()
	}
	a, _ := other.Algorithm()
	return a != nil && slices.Equal(a.Settings, r.Forcing.Settings)
}

// inheritForcing gives a result the forcing of the one that it was shrunk from, if that may be the cause.
func (r *Result) inheritForcing(from *Result) {
	if from.Forcing.cause() != "" {
		r.Forcing = from.Forcing
	}
}

// siteForcing returns what the site's own settings force on an item's call, or nil.
func siteForcing(item sweep.Item) *Forcing {
	for _, a := range item.Algorithms() {
		if a.Site {
			return &Forcing{Collective: a.Collective, Algorithm: a.Name, Settings: a.Settings, Site: true, Needs: a.Unmet(item.Collective())}
		}
	}
	return nil
}
