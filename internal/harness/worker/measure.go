package worker

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// batchesPerSample is how many batches a sample's time is cut into. Their median
// ignores those that an interrupt or another process fell on.
const batchesPerSample = 9

// settlingSample is the shortest sample of a trial that settles slowly. It holds five calls
// of 12 ms, the time to copy 64 MiB, so that their median can ignore the first and the last.
const settlingSample = 60 * time.Millisecond

// batchTimes are the times of one batch.
type batchTimes struct {
	Timed time.Duration // what the kernel says that its iterations took
	Run   time.Duration // the same by the wall clock, with a device's untimed flushes
	Whole time.Duration // with the reset before it
}

func (a batchTimes) max(b batchTimes) batchTimes {
	return batchTimes{max(a.Timed, b.Timed), max(a.Run, b.Run), max(a.Whole, b.Whole)}
}

// A sampler times the batches of one trial. Its every choice follows from the
// times of the slowest rank, which all ranks know, so that they stay in step.
type sampler struct {
	*Rank
	env    *bench.Env
	trial  *bench.Trial
	length time.Duration // of the sample
	wrong  error         // the first wrong result

	n     int           // iterations in a batch
	delay time.Duration // for which this rank holds back its batch, untimed
	// own and worst are the times of the last batch: on this rank, and the greatest on any.
	own, worst batchTimes
	// fastest is the least time, by the wall clock, that an iteration has taken in any batch.
	fastest time.Duration

	// times and ownTimes are the nanoseconds an iteration of each batch that counts:
	// on the slowest rank, and on this one.
	times, ownTimes []float64
	// spent is how much of the sample's length those batches have used.
	spent time.Duration
	// measured is the time that all counted batches took, even those that were later dropped.
	measured time.Duration
	reading  bench.Reading
}

// measure takes one sample. It warms up, finds how many iterations fill a
// batch, and times batches for the length of the sample. The last batch starts
// from poisoned outputs and is verified, and so are single calls after it. If the
// order is thorough, so is the first call.
func (r *Rank) measure(env *bench.Env, trial *bench.Trial, c bench.Case, o order) (Sample, error) {
	s := sampler{Rank: r, env: env, trial: trial, length: o.Sample, n: 1, fastest: math.MaxInt64}
	verified := 0
	if o.Thorough && c.Repeat() > 1 {
		s.must(env.Check(trial))
		verified += c.Repeat()
	}
	s.batch(true)
	if o.Thorough {
		s.must(env.Verify(trial, 1))
		verified++
	}
	if o.Together {
		r.awaitOthers(env)
	}
	if trial.SettlesSlowly {
		s.batch(false)
		s.length = max(s.length, settlingSample)
	}
	// For a long call the next batch is also the last. It takes two slow calls
	// to show that, since one may have met an interrupt.
	long := s.worst.Run >= s.length
	s.batch(long)
	switch {
	case trial.Sustained:
		s.sustain()
	case long && s.worst.Run >= s.length:
		s.sense()
		s.count()
	default:
		s.fill()
		s.sense()
		s.batch(true)
		s.count()
	}
	s.must(env.Verify(trial, s.n))

	required := 0
	if time.Duration(slices.Min(s.times)) < ShortCall {
		required = o.Task.Calls
	}
	verified += s.verifyCalls(required, o.Sample/4)

	sample := Sample{
		Iterations:  s.n * len(s.times),
		Nanoseconds: stats.Median(s.times),
		Plan:        trial.Plan,
		Measured:    s.measured,
		Verified:    verified,
		GPU:         s.reading,
	}
	sample.Laggard = s.slowRanks(time.Duration(sample.Nanoseconds)).spell(r.team)
	if sample.Nanoseconds <= 0 && s.wrong == nil {
		return sample, &bench.Obstacle{Err: errors.New("the clock measured no time")}
	}
	return sample, s.wrong
}

// fill times batches until one more would use up the length. Whenever a batch
// turns out short, it starts again with more iterations.
func (s *sampler) fill() {
	target := s.length / batchesPerSample
	most := cmp.Or(s.trial.Slots, 1<<30)
	for {
		if s.worst.Run < target/2 && s.n < most {
			fitting := int(float64(s.n) * float64(target) / float64(max(s.worst.Run, 1)))
			s.n = min(most, 100*s.n, fitting)
			s.times = nil
			s.ownTimes = nil
			s.spent = 0
		} else {
			s.count()
			if s.spent+s.charge() >= s.length {
				return
			}
		}
		s.batch(false)
	}
}

// batch runs n iterations on all ranks.
func (s *sampler) batch(reset bool) {
	start := time.Now()
	if reset || s.trial.Slots > 0 {
		s.must(s.env.Reset(s.trial))
		s.barrier() // which leaves the CPU to the ranks that are still resetting
	}
	if s.env.Threads > 1 {
		parallel.ReturnCaller()
	}
	// Ranks nap while they wait for a message, and so leave a barrier at different times.
	s.communicate(s.group.Align)
	spin(s.delay)
	begin := time.Now()
	timed, err := s.trial.Run(s.n)
	s.own = batchTimes{Timed: timed, Run: time.Since(begin), Whole: time.Since(start)}
	s.must(err)
	s.worst = reduce(s.Rank, s.own, batchTimes.max)
	s.fastest = min(s.fastest, s.worst.Run/time.Duration(s.n))
}

// spin waits without sleeping, since a sleep would let the CPU slow down.
func spin(d time.Duration) {
	start := time.Now()
	for d > 0 && time.Since(start) < d {
		continue
	}
}

// charge returns how much of the sample's length the last batch has used. A batch that
// was preempted counts as two usual ones, or the sample would end with too few
// batches for their median to ignore it.
func (s *sampler) charge() time.Duration {
	usual := max(s.length/batchesPerSample, s.fastest*time.Duration(s.n))
	return min(s.worst.Run, 2*usual)
}

// count adds the last batch to the sample.
func (s *sampler) count() {
	s.times = append(s.times, float64(s.worst.Timed)/float64(s.n))
	s.ownTimes = append(s.ownTimes, float64(s.own.Timed)/float64(s.n))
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
