package harness

import (
	"context"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// A forecast tells how long a command has left. A rough model gives each case a
// time, and the times that each suite's cases have really taken on each
// implementation correct the model for the rest of them.
type forecast struct {
	// model returns the seconds that one turn of a case is expected to take.
	model func(sweep.Item) float64
	// expected is nil until the cases have been counted, which another goroutine may do.
	expected atomic.Pointer[expectation]
	// modelled and taken are the seconds of the finished turns: by the model, and by the clock.
	modelled, taken map[*sweep.Binding]float64
	// since is when the present turn began.
	since time.Time
	// paused is set during a preparation that later turns will not repeat.
	paused    bool
	announced bool
}

// An expectation is what the model says of all the cases.
type expectation struct {
	cases int
	// largest is the placement with the most ranks.
	largest bench.Placement
	seconds map[*sweep.Binding]float64
}

func (e *expectation) add(item sweep.Item, p bench.Placement, seconds float64) {
	e.seconds[item.Binding] += seconds
	if p.Ranks > e.largest.Ranks {
		e.largest = p
	}
}

func newForecast() *forecast {
	return &forecast{modelled: map[*sweep.Binding]float64{}, taken: map[*sweep.Binding]float64{}, since: time.Now()}
}

func (f *forecast) plan(e *expectation) { f.expected.Store(e) }

// cases returns how many there are, or 0 if they are yet to be counted.
func (f *forecast) cases() int {
	if e := f.expected.Load(); e != nil {
		return e.cases
	}
	return 0
}

// preparing is told when a preparation starts and ends. The turn starts anew after it.
func (f *forecast) preparing(started bool) {
	if f.paused && !started {
		f.since = time.Now()
	}
	f.paused = started
}

// finish ends a turn of a case at a time.
func (f *forecast) finish(item sweep.Item, now time.Time) {
	f.modelled[item.Binding] += f.model(item)
	f.taken[item.Binding] += now.Sub(f.since).Seconds()
	f.since = now
}

// left returns the time that is left, and whether it is known.
func (f *forecast) left() (time.Duration, bool) {
	e := f.expected.Load()
	if e == nil {
		return 0, false
	}
	seconds := 0.0
	for binding, all := range e.seconds {
		// The model counts as a twentieth of the cases that kept to it, so that the
		// first few cases, which start a worker, do not sway the forecast.
		prior := all / 20
		correction := (f.taken[binding] + prior) / (f.modelled[binding] + prior)
		seconds += max(0, all-f.modelled[binding]) * correction
	}
	return time.Duration(seconds * float64(time.Second)), true
}

// The model's constants are those of two cores of an AMD EPYC.
const (
	// caseSeconds is the least that a case takes, and rankSeconds what it adds with ranks.
	caseSeconds, rankSeconds = 0.1e-3, 0.15e-3
	// bytesPerSecond is the rate at which a core prepares and verifies memory.
	bytesPerSecond = 1.5e9
	// gigaflopsPerSecond is the rate of a core.
	gigaflopsPerSecond = 40
)

// checkTime models one pass over a case.
func (l layout) checkTime(item sweep.Item) float64 {
	bytes, gigaflops := demand(item)
	if gigaflops > 0 {
		bytes = min(bytes, 1e9*gigaflops) // a small case touches little of its scratch space
	}
	cores := float64(l.machine.Cores)
	seconds := caseSeconds
	if ranks := item.Ranks(); ranks > 0 {
		cores /= float64(l.placement(item).RanksPerHost())
		seconds += rankSeconds * math.Log2(float64(ranks)) * l.crowding(l.placement(item))
	}
	// All cores prepare the memory, but it does not get faster in proportion to them.
	seconds += bytes / bytesPerSecond / min(cores, math.Sqrt(cores))
	if item.Threads() > 0 {
		cores = min(cores, float64(item.Threads()))
	}
	seconds += gigaflops / gigaflopsPerSecond / cores
	return seconds * float64(item.Repeat())
}

// sampleTime returns the model of a turn in a run: the sample, its verified calls,
// and a share in starting the worker.
func (l layout) sampleTime(sample time.Duration) func(sweep.Item) float64 {
	return func(item sweep.Item) float64 {
		startup := 0.002
		if item.Ranks() > 0 {
			startup = 0.008 * math.Log2(float64(2*item.Ranks())) * l.crowding(l.placement(item))
		}
		return startup + 1.6*sample.Seconds() + 2*l.checkTime(item)
	}
}

// expectedOf returns what the model says of some cases, each of which takes some turns.
func (run *runner) expectedOf(results []*Result, turns func(sweep.Item) int) *expectation {
	e := &expectation{cases: len(results), seconds: map[*sweep.Binding]float64{}}
	for _, r := range results {
		if r.isOpen() {
			e.add(r.Item, run.placement(r.Item), float64(turns(r.Item))*run.forecast.model(r.Item))
		}
	}
	return e
}

// planStream counts the cases of a streamed check, while the first of them run.
func (run *runner) planStream(ctx context.Context, selected *sweep.Selected, a *admission) {
	e := &expectation{seconds: map[*sweep.Binding]float64{}}
	for item := range selected.All() {
		if ctx.Err() != nil {
			return
		}
		if !a.present[item.Target] {
			continue
		}
		e.cases++
		if a.skip(item).Status == "" {
			e.add(item, a.placement(item), a.checkTime(item))
		}
	}
	run.forecast.plan(e)
}

// announce says, before a long command, what it will use and how long it takes.
func (run *runner) announce() {
	const long = 20 * time.Second
	left, known := run.forecast.left()
	if !known || run.forecast.announced {
		return
	}
	run.forecast.announced = true
	if left >= long {
		e := run.forecast.expected.Load()
		run.Progress.Say(fmt.Sprintf("about %s on %s; cases: %d", Roughly(left), run.describeMachine(e.largest), e.cases))
	}
}

// step shows that a turn of a case has ended.
func (run *runner) step(r *Result, title string) {
	run.forecast.finish(r.Item, time.Now())
	run.announce()
	left, _ := run.forecast.left()
	run.Progress.Show(title+r.Item.Suite()+" on "+r.Item.Impl(), left)
}

// describeMachine spells what the command uses: "8 hosts of 128 cores, with a job of 1024 ranks".
func (run *runner) describeMachine(job bench.Placement) string {
	text := fmt.Sprintf("%d cores", run.Machine.Cores)
	if job.Hosts > 1 {
		text = fmt.Sprintf("%d hosts of %s", job.Hosts, text)
	}
	if job.Ranks > 1 {
		text += fmt.Sprintf(", with a job of %d ranks", job.Ranks)
	}
	return text
}

// Roughly spells a duration as exactly as a forecast deserves.
func Roughly(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}
