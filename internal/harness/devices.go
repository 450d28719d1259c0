package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A deviceKey says which GPUs the worker of some cases opens as it starts. Jobs whose cases
// keep to the host open none, since each of their many ranks would take memory there.
type deviceKey struct {
	number int
	named  bool
	// all is set if each GPU gets a worker, and inJob if each rank of a job takes a GPU.
	all, inJob bool
}

func deviceKeyOf(item sweep.Item) deviceKey {
	key := deviceKey{all: item.OnAllDevices(), inJob: item.NeedsDevice() && item.Ranks() > 0}
	key.number, key.named = item.Device()
	return key
}

// apply returns a library whose workers open the key's GPU.
func (k deviceKey) apply(l Library) Library {
	if k == (deviceKey{}) {
		return l
	}
	target := *l.Target
	target.Config.OnDevice = k.inJob
	if k.named {
		target.Config.Device = k.number
	}
	l.Target = &target
	return l
}

// startTogether starts a worker on each GPU.
func (h *Harness) startTogether(ctx context.Context, l Library) (worker.Together, error) {
	var workers worker.Together
	for number := range l.Devices {
		p, err := h.Start(ctx, deviceKey{number: number, named: true}.apply(l), bench.Placement{}, 0)
		if err != nil {
			return nil, errors.Join(err, workers.Close(ctx, h.EndLimit(bench.Placement{})))
		}
		workers = append(workers, p)
	}
	return workers, nil
}

// EveryDevice asks the driver for the host's GPUs, and has the presets follow their number.
// It returns the setting that runs a case on each of them, and then on all at once.
func (h *Harness) EveryDevice(ctx context.Context) (sweep.Setting, error) {
	var absence error
	// Thrust and CUB come first, and would run nvcc as they load.
	for _, t := range slices.Backward(h.Catalog.Targets) {
		if !t.Impl.OnOneDevice() {
			continue
		}
		info, err := h.Probe(ctx, t)
		if err != nil {
			absence = cmp.Or(absence, err)
			continue
		}
		h.Machine.GPUs = info.Devices
		setting := sweep.Setting{Axis: bench.DeviceAxis}
		for number := range info.Devices {
			setting.Values = append(setting.Values, strconv.Itoa(number))
		}
		if info.Devices > 1 {
			setting.Values = append(setting.Values, bench.AllDevices)
		}
		return setting, nil
	}
	return sweep.Setting{}, cmp.Or(absence, errors.New("no implementation runs on a GPU"))
}

// crowdsDevices returns the verdict on a case that has too many ranks for the GPUs of a
// host. Each would take hundreds of MiB there. The verdict has no status for any other case.
func (a *admission) crowdsDevices(item sweep.Item) worker.Verdict {
	gpus := max(a.machine.GPUs, 1)
	if item.Ranks() == 0 || !item.NeedsDevice() || a.ranksPerHost(item) <= bench.FewRanks*gpus {
		return worker.Verdict{}
	}
	detail := fmt.Sprintf("has %d ranks on a host, whose GPUs take at most %d; CUDA_VISIBLE_DEVICES tells how many GPUs there are", a.ranksPerHost(item), bench.FewRanks*gpus)
	return worker.Verdict{Status: worker.Skip, Property: worker.UnfitProperty, Detail: detail}
}

// A Device is one GPU's part in a run on several.
type Device struct {
	Host   string // set in a run on each node
	Number int
	// Wrong names the cases that fail on it, and pass on another GPU of its host.
	Wrong []string
	// Slow holds the cases on which it is much slower than the others, the worst first.
	Slow []Slowdown
}

// Devices sets each GPU beside the others of its host, on the cases that have the axis device.
func (o *Outcome) Devices() []Device {
	byHost := map[string]map[int][]*Result{}
	for _, r := range o.Results {
		for number, part := range r.byDevice() {
			if byHost[r.Host] == nil {
				byHost[r.Host] = map[int][]*Result{}
			}
			byHost[r.Host][number] = append(byHost[r.Host][number], part)
		}
	}
	var devices []Device
	for _, host := range slices.Sorted(maps.Keys(byHost)) {
		devices = append(devices, judgeDevices(host, byHost[host])...)
	}
	return devices
}

// byDevice returns each GPU's part of a result, under a name that the other GPUs' parts have too.
func (r *Result) byDevice() map[int]*Result {
	if number, named := r.Item.Device(); named {
		part := *r
		part.Name = r.Item.OnAnyDevice().Name()
		return map[int]*Result{number: &part}
	}
	if !r.Item.OnAllDevices() {
		return nil
	}
	parts := map[int]*Result{}
	for _, s := range r.Samples {
		for number, nanoseconds := range s.EachGPU {
			parts[number] = cmp.Or(parts[number], &Result{Item: r.Item, Name: r.Name})
			parts[number].Samples = append(parts[number].Samples, worker.Sample{Nanoseconds: nanoseconds})
		}
	}
	return parts
}

// judgeDevices holds the GPUs of one host to the rule that holds for hosts.
func judgeDevices(host string, byNumber map[int][]*Result) (devices []Device) {
	medians := map[string][]float64{}
	passes := map[string]bool{}
	for _, r := range slices.Concat(slices.Collect(maps.Values(byNumber))...) {
		passes[r.Name] = passes[r.Name] || r.Status == worker.Pass
		if len(r.Samples) > 0 {
			medians[r.Name] = append(medians[r.Name], stats.Median(r.Times()))
		}
	}
	for _, times := range medians {
		slices.Sort(times)
	}
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		var speed Host
		speed.judge(byNumber[number], medians)
		devices = append(devices, Device{
			Host:   host,
			Number: number,
			Wrong:  ownFailures(byNumber[number], passes, len(byNumber)),
			Slow:   withoutFarPeers(speed.Slow, byNumber[number]),
		})
	}
	return devices
}

// crosses reports whether the case copies from one GPU to another.
func (r *Result) crosses() bool {
	between := r.Item.Adapter.BetweenDevices
	return between != nil && between(r.Item.Case)
}

// ownFailures names a GPU's failed cases that pass on another. Its copies to others count only
// if most of them fail, since one faulty receiver fails a copy of every healthy GPU.
// Between two GPUs, a faulty sender cannot be told from a faulty receiver at all.
func ownFailures(results []*Result, passes map[string]bool, gpus int) (names []string) {
	var failedCopies []string
	passedCopies := 0
	for _, r := range results {
		failed := r.Status.Failed() && passes[r.Name]
		switch {
		case failed && r.crosses():
			failedCopies = append(failedCopies, r.Item.Name())
		case failed:
			names = append(names, r.Item.Name())
		case r.Status == worker.Pass && r.crosses():
			passedCopies++
		}
	}
	if gpus > 2 && len(failedCopies) > passedCopies {
		return append(names, failedCopies...)
	}
	return names
}

// withoutFarPeers drops a GPU's slow copies to others, unless most of its copies are slow. A
// healthy GPU may lie nearer to some peers than to others.
func withoutFarPeers(slow []Slowdown, results []*Result) []Slowdown {
	crossing := map[string]bool{}
	for _, r := range results {
		if len(r.Samples) > 0 && r.crosses() {
			crossing[r.Name] = true
		}
	}
	others := slices.DeleteFunc(slices.Clone(slow), func(s Slowdown) bool { return crossing[s.Name] })
	if 2*(len(slow)-len(others)) > len(crossing) {
		return slow
	}
	return others
}
