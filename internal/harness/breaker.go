package harness

import (
	"fmt"
	"maps"
	"time"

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
	// trialsOnly is set while cases are only tried, to shrink a failure. Their hang accuses no one.
	trialsOnly bool
}

const (
	mostHangs    = 3
	fewestDeaths = 5
	mostLost     = 10 * time.Second
)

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
