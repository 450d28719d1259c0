package worker

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// batches is how many batches a sample's time is cut into. Their median
// ignores those that an interrupt or another process fell on.
const batches = 9

// A lap is one rank's account of a batch.
type lap struct {
	Timed time.Duration // what the kernel says that its iterations took
	Run   time.Duration // the same by the wall clock, with a device's untimed flushes
	Whole time.Duration // with the reset before it
}

// A sampler times the batches of one trial. Its every choice follows from
// the laps of all ranks, so that they stay in step.
type sampler struct {
	*Rank
	env   *bench.Env
	trial *bench.Trial
	wrong error // the first wrong result

	n     int   // iterations in a batch
	laps  []lap // of the last batch, by rank
	worst lap   // the greatest of those
	// fastest is the least time, by the wall clock, that an iteration has taken in any batch.
	fastest time.Duration
	length  time.Duration // of the sample
	tally
}

// A tally is the batches that count.
type tally struct {
	times           []float64   // nanoseconds an iteration, on the slowest rank
	byRank          [][]float64 // the same on each
	spent, measured time.Duration
}

// measure takes one sample. It warms up, finds how many iterations fill a
// batch, and times batches for the length of the sample. The last batch starts
// from poisoned outputs and is verified, and so are single calls after it. If the
// order is thorough, so is the first call.
func (r *Rank) measure(env *bench.Env, trial *bench.Trial, c bench.Case, order Request) (Sample, error) {
	s := sampler{Rank: r, env: env, trial: trial, n: 1, fastest: math.MaxInt64, length: order.Sample}
	verified := 0
	if order.Thorough && c.Repeat() > 1 {
		s.must(env.Check(trial))
		verified += c.Repeat()
	}
	s.batch(true)
	if order.Thorough {
		s.must(env.Verify(trial, 1))
		verified++
	}
	// For a long call the next batch is also the last. It takes two slow calls
	// to show that, since one may have met an interrupt.
	long := s.worst.Run >= s.length
	s.batch(long)
	if !long || s.worst.Run < s.length {
		s.fill()
		s.batch(true)
	}
	s.count()
	s.must(env.Verify(trial, s.n))

	required := 0
	if time.Duration(slices.Min(s.times)) < ShortCall {
		required = order.Calls
	}
	verified += s.verifyCalls(required, s.length/4)

	sample := Sample{Iterations: s.n * len(s.times), Nanoseconds: stats.Median(s.times), Plan: trial.Plan, Measured: s.measured, Verified: verified}
	sample.Laggard = r.hello.name(s.slowRanks(time.Duration(sample.Nanoseconds), s.length)...)
	if sample.Nanoseconds <= 0 && s.wrong == nil {
		return sample, &bench.Obstacle{Err: errors.New("the clock measured no time")}
	}
	return sample, s.wrong
}

// fill times batches until one more would use up the length. Whenever a batch
// turns out short, it starts again with more iterations.
func (s *sampler) fill() {
	target, most := s.length/batches, cmp.Or(s.trial.Slots, 1<<30)
	for {
		if s.worst.Run < target/2 && s.n < most {
			s.n = min(most, 100*s.n, int(float64(s.n)*float64(target)/float64(max(s.worst.Run, 1))))
			s.tally = tally{measured: s.measured}
		} else {
			s.count()
			if s.spent+s.charge() >= s.length {
				return
			}
		}
		s.batch(false)
	}
}

func (s *sampler) batch(reset bool) {
	start := time.Now()
	if reset || s.trial.Slots > 0 {
		s.must(s.env.Reset(s.trial))
		exchange(s.Rank, true) // so that no rank's time holds its wait for another's reset
	}
	begin := time.Now()
	timed, err := s.trial.Run(s.n)
	mine := lap{timed, time.Since(begin), time.Since(start)}
	s.must(err)
	s.laps, s.worst = exchange(s.Rank, mine), lap{}
	for _, l := range s.laps {
		s.worst = lap{max(s.worst.Timed, l.Timed), max(s.worst.Run, l.Run), max(s.worst.Whole, l.Whole)}
	}
	s.fastest = min(s.fastest, s.worst.Run/time.Duration(s.n))
}

// charge returns how much of the sample's length the last batch has used. One that
// was preempted counts as two usual ones, or the sample would end with too few
// batches for their median to ignore it.
func (s *sampler) charge() time.Duration {
	usual := max(s.length/batches, s.fastest*time.Duration(s.n))
	return min(s.worst.Run, 2*usual)
}

// count adds the last batch to the tally.
func (s *sampler) count() {
	s.times = append(s.times, float64(s.worst.Timed)/float64(s.n))
	if s.byRank == nil {
		s.byRank = make([][]float64, len(s.laps))
	}
	for rank, l := range s.laps {
		s.byRank[rank] = append(s.byRank[rank], float64(l.Timed)/float64(s.n))
	}
	// Resets count by half, so that a sample takes at most twice its length.
	reset := s.worst.Whole - s.worst.Run
	s.spent += max(s.charge(), (s.charge()+reset)/2)
	s.measured += s.worst.Run
}

// must keeps the first wrong result, and gives up on any other error.
func (s *sampler) must(err error) {
	if !recoverable(err) {
		s.agree(err)
	}
	s.wrong = cmp.Or(s.wrong, err)
}
