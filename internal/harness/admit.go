package harness

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/perf/benchunit"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// findLibraries returns the outcome of a run that has yet to begin. It says which
// libraries are present, of which there is at least one.
func (h *Harness) findLibraries(ctx context.Context, selected *sweep.Selected) (*Outcome, error) {
	o := &Outcome{}
	used := maps.Clone(selected.Targets())
	for _, t := range h.Catalog.Targets {
		used[t.Carrier()] = used[t.Carrier()] || used[t]
	}
	for _, t := range h.Catalog.Targets {
		named := selected.Named[t]
		if !used[t] && (!named || t.Config.Path == "") {
			continue
		}
		info, err := h.Probe(ctx, t)
		if err == nil && t.Over != nil {
			_, err = h.Probe(ctx, t.Over) // which starts its ranks
		}
		missing, absent := errors.AsType[*bench.Missing](err)
		switch {
		case absent && !named:
			o.noteAbsent(t.Label, *missing)
		case err != nil && ctx.Err() == nil && !named:
			return nil, fmt.Errorf("%s: %w\nMend it, or choose the other implementations with --impl", t.Label, err)
		case err != nil:
			return nil, fmt.Errorf("%s: %w", t.Label, err)
		case !used[t]:
			h.Progress.Say(fmt.Sprintf("--%s %s is not used: no selected case runs on it", t.Impl.Name, t.Flag()))
		default:
			o.Libraries = append(o.Libraries, Library{Target: t, Label: t.Label, Info: info})
		}
	}
	if o.Libraries == nil {
		return nil, fmt.Errorf("no selected case can run here: %w", &o.Absent[0].Missing)
	}
	return o, nil
}

func (o *Outcome) noteAbsent(label string, missing bench.Missing) {
	for i := range o.Absent {
		if o.Absent[i].Missing == missing {
			o.Absent[i].Labels = append(o.Absent[i].Labels, label)
			return
		}
	}
	o.Absent = append(o.Absent, Absence{Labels: []string{label}, Missing: missing})
}

// crowdedProperty is that of a case which is skipped because its ranks would spin.
const crowdedProperty = "more ranks than CPUs"

// rankBytes is the memory that a rank takes before any case, with its MPI.
const rankBytes = 16 << 20

// An admission decides which cases this machine can run. Nothing changes it once it is made.
type admission struct {
	layout
	// ownsLaunch is set unless the user's launcher or job decides where ranks run.
	ownsLaunch bool
	present    map[*sweep.Target]bool
	// spins holds the MPI libraries whose waiting ranks keep their CPUs. Each message
	// between ranks that share a CPU then takes a time slice.
	spins map[*sweep.Target]bool
	// mostGigaflops holds, for each library that cannot thread, the largest case that a
	// preset times on it. A curve's end would take it hours on a large host.
	mostGigaflops map[*sweep.Target]float64
	// hostMemory and processMemory are the bytes that a host, and one process, may use.
	hostMemory, processMemory float64
	// ranksPerHost returns how many of a case's ranks are sure to be on one host.
	ranksPerHost func(sweep.Item) int
}

func (h *Harness) newAdmission(l layout, libraries []Library, selected *sweep.Selected) *admission {
	a := &admission{layout: l, present: map[*sweep.Target]bool{}, spins: map[*sweep.Target]bool{}, mostGigaflops: map[*sweep.Target]float64{}}
	for _, library := range libraries {
		a.present[library.Target] = true
		if library.Target.Impl.Launch != nil && !selected.OwnRanks {
			a.spins[library.Target] = !h.yields(library)
		}
		if bench.IsSerial(library.Kernel) && l.timed && !selected.Sized {
			a.mostGigaflops[library.Target] = bench.Pick[float64](selected.Preset(), 5, 5, 150)
		}
	}
	a.ownsLaunch = h.Launcher == nil && h.Job == nil
	a.hostMemory, a.processMemory = machine.Memory()
	switch {
	case h.Job != nil:
		places := h.Job.Hello().Places
		here := len(slices.DeleteFunc(slices.Clone(places), func(p worker.Place) bool { return p.Host != places[0].Host }))
		a.ranksPerHost = func(sweep.Item) int { return here }
	case h.Launcher != nil && h.Machine.Hosts == 1: // the launcher may know of other hosts
		a.ranksPerHost = func(sweep.Item) int { return 1 }
	default:
		a.ranksPerHost = func(item sweep.Item) int { return l.placement(item).RanksPerHost() }
	}
	return a
}

// yields reports whether a library's waiting ranks give up their CPUs, in a job
// with more ranks than those.
func (h *Harness) yields(l Library) bool {
	launch, err := h.Launch(l, bench.Placement{Ranks: h.Machine.Cores + 1, Hosts: 1})
	return err == nil && launch.Yields
}

// skip returns the verdict on a case that is not to run. It has no status for any other.
func (a *admission) skip(item sweep.Item) worker.Verdict {
	if a.spins[item.Target.Carrier()] && item.Ranks() > max(a.machine.Ranks, bench.FewRanks) {
		detail := fmt.Sprintf("the ranks would spin on shared CPUs; --ranks %d runs it all the same", item.Ranks())
		return worker.Verdict{Status: worker.Skip, Property: crowdedProperty, Detail: detail}
	}
	if hosts := a.machine.Job().Hosts; a.ownsLaunch && item.Nodes() > hosts {
		detail := fmt.Sprintf("needs %d hosts, and the job has %d; leave out nodes to run it on fewer", item.Nodes(), hosts)
		return worker.Verdict{Status: worker.Skip, Property: worker.UnfitProperty, Detail: detail}
	}
	if verdict := unforceable(item); verdict.Status != "" {
		return verdict
	}
	if verdict := a.crowdsDevices(item); verdict.Status != "" {
		return verdict
	}
	need, gigaflops := demand(item)
	if most, serial := a.mostGigaflops[item.Target]; serial && gigaflops > most {
		return worker.Verdict{Status: worker.Skip, Property: "too slow on one thread", Detail: "the library is a serial build; name the size to time it all the same"}
	}
	room := a.processMemory
	if need <= room && item.Ranks() > 0 {
		need = (need + rankBytes) * float64(a.ranksPerHost(item))
		room = a.hostMemory
	} else if need <= room && item.OnAllDevices() {
		need *= float64(a.machine.GPUs)
		room = a.hostMemory
	}
	if need <= room {
		return worker.Verdict{}
	}
	detail := fmt.Sprintf("needs %sB of memory, and %sB is available", benchunit.Scale(need, benchunit.Binary), benchunit.Scale(room, benchunit.Binary))
	return worker.Verdict{Status: worker.Skip, Property: worker.UnfitProperty, Detail: detail}
}

// admit returns a result for each case of a library that is present. A case that
// does not fit the machine is skipped, or is an error if the user chose its size.
func (a *admission) admit(items []sweep.Item, selected *sweep.Selected) ([]*Result, error) {
	var results []*Result
	for _, item := range items {
		if !a.present[item.Target] {
			continue
		}
		r := &Result{Item: item, Name: item.Name(), Verdict: a.skip(item)}
		if r.Property == worker.UnfitProperty && selected.Sized {
			return nil, fmt.Errorf("%s %s", r.Name, r.Detail)
		}
		results = append(results, r)
	}
	if !selected.Streamed() && !slices.ContainsFunc(results, (*Result).isOpen) {
		last := results[len(results)-1]
		return nil, fmt.Errorf("no selected case can run here: %s %s", last.Name, last.Detail)
	}
	return results, nil
}
