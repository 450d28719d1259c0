package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/perf/benchunit"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/native"
)

// Probe loads a target in a worker of its own, and describes it. The error for
// an absent library is a *[bench.Missing].
func (h *Harness) Probe(ctx context.Context, t *sweep.Target) (bench.Info, error) {
	switch {
	case t.Impl.Open == nil:
		return bench.Info{}, nil
	case h.Job != nil && t.Impl.Distributed():
		return h.Job.Hello().Info, nil
	}
	p, err := worker.Start(ctx, worker.SpecOf(t), bench.Launch{}, h.startLimit(), h.Echo)
	if _, absent := errors.AsType[*bench.Missing](err); absent && !native.Supported {
		err = &bench.Missing{Reason: "this build loads no libraries", Fix: "build it on Linux with a C compiler and CGO_ENABLED=1"}
	}
	if err != nil {
		return bench.Info{}, err
	}
	return p.Hello().Info, p.Close(ctx, h.EndLimit())
}

// Admit returns the outcome of a run that has yet to begin: it has a result
// for each case of the libraries that are present. A case that does not fit in
// memory is skipped, or is an error if the user chose its size.
func (h *Harness) Admit(ctx context.Context, selected *sweep.Selected) (*Outcome, error) {
	o := &Outcome{}
	present := map[*sweep.Target]bool{}
	for _, t := range h.Catalog.Targets {
		used := slices.ContainsFunc(selected.Items, func(i sweep.Item) bool { return i.Target == t })
		if !used && (!selected.Named[t] || t.Config.Path == "") {
			continue
		}
		info, err := h.Probe(ctx, t)
		missing, absent := errors.AsType[*bench.Missing](err)
		switch {
		case absent && !selected.Named[t]:
			o.lacks(t.Label, *missing)
		case err != nil && ctx.Err() == nil && !selected.Named[t]:
			return nil, fmt.Errorf("%s: %w\nMend it, or choose the other implementations with --impl", t.Label, err)
		case err != nil:
			return nil, fmt.Errorf("%s: %w", t.Label, err)
		case !used:
			h.Progress.Say(fmt.Sprintf("--%s %s is not used: no selected case runs on it", t.Impl.Name, t.Flag()))
		default:
			present[t] = true
			o.Libraries = append(o.Libraries, Library{Target: t, Label: t.Label, Info: info})
		}
	}

	together, each := machine.Memory()
	runnable := false
	var why error
	for _, item := range selected.Items {
		if !present[item.Target] {
			continue
		}
		r := &Result{Item: item, Name: item.Name()}
		o.Results = append(o.Results, r)
		if err := h.fits(item, together, each); err == nil {
			runnable = true
		} else if why = fmt.Errorf("%s %w", r.Name, err); selected.Sized {
			return nil, why
		} else {
			r.Verdict = worker.Verdict{Status: worker.Skip, Property: worker.UnfitProperty, Detail: err.Error()}
		}
	}
	switch {
	case runnable:
		return o, nil
	case why == nil:
		why = &o.Absent[0].Missing
	}
	return nil, fmt.Errorf("no selected case can run here: %w", why)
}

func (o *Outcome) lacks(label string, missing bench.Missing) {
	i := slices.IndexFunc(o.Absent, func(a Absence) bool { return a.Missing == missing })
	if i < 0 {
		i, o.Absent = len(o.Absent), append(o.Absent, Absence{Missing: missing})
	}
	o.Absent[i].Labels = append(o.Absent[i].Labels, label)
}

// fits says why a case needs more memory than there is.
func (h *Harness) fits(item sweep.Item, together, each float64) error {
	need, room := item.Def.Memory(item.Case), each
	if local := float64(h.localRanks(item)); need <= room {
		need, room = need*local, together
	}
	if need <= room {
		return nil
	}
	return fmt.Errorf("needs %sB of memory, and %sB is available", benchunit.Scale(need, benchunit.Binary), benchunit.Scale(room, benchunit.Binary))
}

// localRanks returns how many of a case's processes are sure to be on this host.
func (h *Harness) localRanks(item sweep.Item) int {
	if h.Job != nil {
		places := h.Job.Hello().Places
		return len(slices.DeleteFunc(slices.Clone(places), func(p worker.Place) bool { return p.Host != places[0].Host }))
	}
	if h.Launcher != nil {
		return 1
	}
	return max(1, item.Ranks())
}
