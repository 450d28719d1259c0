package figures

import (
	"time"

	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// A contender is one side of a comparison in a job.
type contender struct {
	// run does one iteration.
	run func() error
	// reset, if set, comes before each iteration and is not timed.
	reset func()
	// threaded says that rank 0 alone runs the contender, with both CPUs for its threads.
	threaded bool
}

// measure returns each contender's median seconds an iteration, as [sidebyside.Measure]
// does. Both ranks call it with the same contenders, and both get the times. Rank 0
// chooses the batches, and tells rank 1 of those that it has a part in.
func (j *job) measure(budget time.Duration, contenders ...contender) []float64 {
	times := make([]float64, len(contenders))
	if j.world.Rank() == 0 {
		times = j.lead(budget, contenders)
	} else {
		j.follow(contenders)
	}
	check(j.world.Bcast(mpi.Slice(times), 0))
	return times
}

// A batch is what rank 0 tells rank 1 to run. The zero value ends the measurement.
type batch struct{ contender, iterations int }

func (j *job) lead(budget time.Duration, contenders []contender) []float64 {
	sides := make([]sidebyside.Contender, len(contenders))
	for i, c := range contenders {
		sides[i].Run = func(n int) time.Duration {
			if !c.threaded {
				j.announce(batch{contender: i, iterations: n})
			}
			return j.runBatch(c, n)
		}
	}
	defer j.announce(batch{})
	return sidebyside.Measure(budget, sides...)
}

func (j *job) announce(b batch) { check(j.world.Send(mpi.Bytes([]batch{b}), 1, 0)) }

func (j *job) follow(contenders []contender) {
	next := make([]batch, 1)
	for {
		// A blocking receive would spin, and take a CPU from the threads of rank 0.
		for must(j.world.Iprobe(0, 0)) == nil {
			time.Sleep(2 * time.Millisecond)
		}
		must(j.world.Recv(mpi.Bytes(next), 0, 0))
		if next[0] == (batch{}) {
			return
		}
		j.runBatch(contenders[next[0].contender], next[0].iterations)
	}
}

// runBatch returns the time of n iterations. One more comes first, untimed, to wake the
// other CPU and to fill the caches.
func (j *job) runBatch(c contender, n int) time.Duration {
	j.iterate(c)
	var total time.Duration
	for range n {
		total += j.iterate(c)
	}
	return total
}

// iterate times one iteration, from when both ranks are ready until both are done.
func (j *job) iterate(c contender) time.Duration {
	if c.reset != nil {
		c.reset()
	}
	j.meet(c)
	start := time.Now()
	check(c.run())
	j.meet(c)
	return time.Since(start)
}

func (j *job) meet(c contender) {
	if !c.threaded {
		check(j.world.Barrier())
	}
}
