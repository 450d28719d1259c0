package harness

import (
	"fmt"
	"maps"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A breaker keeps a library that hangs or crashes again and again from costing
// a time-out or a launch each time. Once it trips, it stops the cases that have
// every value that those which hung or crashed had in common. The others still run.
type breaker struct {
	hangs, deaths int
	lost          time.Duration // in starting workers again
	common        map[string]string
	// hasHung is set once the library has lost its claim to a long time-out.
	hasHung bool
	// trialsOnly is set for a case that is only tried, to explain a failure. Its hang accuses no one.
	trialsOnly bool
	// forced has a breaker for each forced algorithm, whose faults say nothing of other cases.
	forced map[*bench.Algorithm]*breaker
}

// of returns the breaker of an item's algorithm, which is b unless that is forced.
func (b *breaker) of(item sweep.Item) *breaker {
	a, _ := item.Algorithm()
	if a == nil {
		return b
	}
	if b.forced == nil {
		b.forced = map[*bench.Algorithm]*breaker{}
	}
	if b.forced[a] == nil {
		b.forced[a] = &breaker{}
	}
	own := b.forced[a]
	// A hang under one algorithm shortens the time-out under all.
	for _, other := range b.forced {
		own.hasHung = own.hasHung || other.hasHung
	}
	return own
}

const (
	mostHangs    = 3
	fewestDeaths = 5
	mostLost     = 10 * time.Second
)

// A faultBreaker is the breaker of the deaths that one known fault may have caused. They
// are counted apart, since two faults have so little in common that most cases would be stopped.
type faultBreaker struct {
	breaker
	binding *sweep.Binding
	trigger *trigger
}

// breakerOfDeath returns the breaker that counts the verdict on a case whose worker is gone.
func (run *runner) breakerOfDeath(r *Result, v worker.Verdict) *breaker {
	suspects := run.suspects(r.Item, v)
	if r.trial != nil || suspects == nil {
		return run.breaker(r)
	}
	for _, b := range run.faultBreakers {
		if b.binding == r.Item.Binding && b.trigger == suspects[0] {
			return &b.breaker
		}
	}
	b := &faultBreaker{binding: r.Item.Binding, trigger: suspects[0]}
	run.faultBreakers = append(run.faultBreakers, b)
	return &b.breaker
}

// stoppedByBreaker returns the verdict on a case that some breaker stops.
func (run *runner) stoppedByBreaker(r *Result) (worker.Verdict, bool) {
	for _, b := range run.faultBreakers {
		if r.trial != nil || b.binding != r.Item.Binding {
			continue
		}
		if verdict, stopped := b.stops(r.Item); stopped && b.trigger.isIn(r.Item) {
			return verdict, true
		}
	}
	return run.breaker(r).stops(r.Item)
}

// BreakerProperty is that of a case which a breaker has stopped.
const BreakerProperty = "like cases that hung or crashed"

func (b *breaker) record(item sweep.Item, status worker.Status, restart time.Duration) {
	if b.common == nil {
		b.common = map[string]string{}
		for _, axis := range item.Axes() {
			b.common[axis.Name] = item.Get(axis.Name)
		}
	}
	maps.DeleteFunc(b.common, func(axis, value string) bool { return item.Get(axis) != value })
	b.deaths++
	b.lost += restart
	if status == worker.Timeout {
		b.hangs++
	}
}

func (b *breaker) stops(item sweep.Item) (worker.Verdict, bool) {
	// One start of a large job takes longer than mostLost, so it takes several deaths too.
	tripped := b.hangs >= mostHangs || b.deaths >= fewestDeaths && b.lost >= mostLost
	if !tripped {
		return worker.Verdict{}, false
	}
	for axis, value := range b.common {
		if item.Get(axis) != value {
			return worker.Verdict{}, false
		}
	}
	detail := fmt.Sprintf("not run, since %d cases like it hung or crashed", b.deaths)
	return worker.Verdict{Status: worker.Skip, Property: BreakerProperty, Detail: detail}, true
}
