package agent

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/stats"
)

const (
	// A GPU's slices are longer, since it stands idle while its inputs are made.
	coreSlice, gpuSlice = time.Second, 5 * time.Second
	// mostFailures is how many a core or a GPU may have before it is left alone.
	mostFailures = 10
)

// Interval returns the length of a load's next interval, after some time. It grows, so that
// the first minute has many points, and a day has 350.
func Interval(elapsed time.Duration) time.Duration { return max(coreSlice, elapsed/40) }

// A loadRun is one load on one host.
type loadRun struct {
	*Load
	start time.Time

	mu      sync.Mutex
	endured Endured
	units   []*unit
	// recurred is set once some unit has been wrong [Recurrent] times.
	recurred bool
	// times holds those of the slices of the present interval, by GPU or by [CPUs].
	times map[int][]float64
	// readings holds the latest of each GPU.
	readings map[int]bench.Reading
}

// A unit is a core or a GPU under load.
type unit struct {
	Fault
	gpu      int // or [CPUs]
	unjudged int
}

func (a *agent) load(ctx context.Context, l *Load) Message {
	run := &loadRun{Load: l, start: time.Now(), times: map[int][]float64{}, readings: map[int]bench.Reading{}}
	cpus := machine.Affinity()[:machine.CPUs()]
	var running sync.WaitGroup
	run.mu.Lock()
	for _, lane := range a.lanes {
		if lane.gpu == CPUs && l.CoreCase != "" {
			for _, cpu := range cpus {
				run.endured.Cores++
				u := run.add(Fault{Number: cpu}, CPUs)
				running.Go(func() { run.soakCore(ctx, lane, u) })
			}
		} else if lane.gpu != CPUs && l.GPUCase != "" && lane.targets != nil {
			run.endured.GPUs++
			u := run.add(Fault{OnGPU: true, Number: lane.gpu}, lane.gpu)
			running.Go(func() { run.soak(ctx, lane.Harness, u, l.GPUCase, gpuSlice) })
		}
	}
	run.mu.Unlock()
	ended := make(chan struct{})
	go func() {
		running.Wait()
		close(ended)
	}()
	for {
		select {
		case <-ended:
			return run.flush(cpus)
		case <-time.After(Interval(time.Since(run.start))):
			a.send(run.flush(cpus))
		}
	}
}

func (run *loadRun) add(place Fault, gpu int) *unit {
	u := &unit{Fault: place, gpu: gpu}
	run.units = append(run.units, u)
	return u
}

// soakCore starts its workers from a thread that is bound to the core, which they inherit.
func (run *loadRun) soakCore(ctx context.Context, l *lane, u *unit) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer machine.Bind(machine.Affinity())
	machine.Bind([]int{u.Number})
	// A copy only reads what it shares with the others, since the lane's libraries are probed.
	h := *l.Harness
	h.Machine.Cores = 1
	run.soak(ctx, &h, u, run.CoreCase, coreSlice)
}

func (run *loadRun) soak(ctx context.Context, h *harness.Harness, u *unit, name string, slice time.Duration) {
	selected, err := SelectOne(h, name)
	if err == nil {
		soak := harness.Soak{Slice: min(slice, run.Duration), Seed: run.Seed, SameSeed: run.Retrial}
		err = h.Soak(ctx, selected, soak, func(s harness.Slice) bool { return run.take(u, s) })
	}
	if err != nil {
		run.mu.Lock()
		defer run.mu.Unlock()
		run.endured.Unjudged = cmp.Or(run.endured.Unjudged, err.Error())
	}
}

// SelectOne returns the selection of one case, whose name has its implementation.
func SelectOne(h *harness.Harness, name string) (*sweep.Selected, error) {
	items, err := h.Catalog.Resolve(name)
	if err != nil {
		return nil, err
	}
	return h.Catalog.SelectOn(sweep.Selection{Names: []string{name}, Machine: h.Machine}, items[0].Target)
}

// take records a unit's slice, and reports whether the unit is to go on.
func (run *loadRun) take(u *unit, s harness.Slice) bool {
	run.mu.Lock()
	defer run.mu.Unlock()
	run.endured.Calls += s.Calls
	u.Calls += s.Calls
	switch {
	case s.Status == worker.Pass:
		run.times[u.gpu] = append(run.times[u.gpu], s.Times()...)
		run.readings[u.gpu] = s.Samples[0].GPU
	case s.Status.Failed():
		if u.Wrong == 0 {
			u.Seed = s.Seed
			u.Detail = s.Property + ": " + s.Detail
		}
		u.Wrong++
		run.recurred = run.recurred || u.Wrong >= Recurrent
	default:
		u.unjudged++
		run.endured.Unjudged = cmp.Or(run.endured.Unjudged, s.Name+": "+s.Property+": "+s.Detail)
	}
	settled := run.Retrial && run.recurred || u.Wrong+u.unjudged >= mostFailures
	return !settled && time.Since(run.start) < run.Duration
}

// flush ends an interval.
func (run *loadRun) flush(cpus []int) (m Message) {
	reading := machine.ReadSensors(cpus)
	run.mu.Lock()
	defer run.mu.Unlock()
	run.readings[CPUs] = reading
	for _, gpu := range slices.Sorted(maps.Keys(run.times)) {
		p := Point{GPU: gpu, Seconds: time.Since(run.start).Seconds(), Nanoseconds: stats.Median(run.times[gpu]), Reading: run.readings[gpu]}
		m.Points = append(m.Points, p)
	}
	clear(run.times)
	m.Endured = new(run.endured)
	for _, u := range run.units {
		if u.Wrong > 0 {
			m.Endured.Faults = append(m.Endured.Faults, u.Fault)
		}
	}
	return m
}
