package transfer

import (
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// A step is operations that a rank makes one after the other if they block, and
// otherwise starts together and then waits for.
type step struct {
	operations []mpi.Operation
	batch      *mpi.Batch // nil if they block
	// statuses are those of the operations when they were last made, unless that was in a replay.
	statuses []*mpi.Status
}

func (m *member) newStep(form mode, operations ...mpi.Operation) (*step, error) {
	for i := range operations {
		if m.large {
			operations[i] = operations[i].WithLargeCounts()
		}
		if m.garbage {
			operations[i] = operations[i].WithGarbage()
		}
	}
	s := &step{operations: operations}
	var err error
	switch form {
	case blocking:
		return s, nil
	case persistent:
		s.batch, err = m.comm.InitBatch(operations...)
	default:
		s.batch, err = m.comm.NewBatch(operations...)
	}
	if err != nil {
		return nil, err
	}
	m.env.Defer(s.batch.Free)
	return s, nil
}

func (s *step) run(c *mpi.Comm) error {
	if s.batch != nil {
		if err := s.start(c); err != nil {
			return err
		}
		return s.wait(c)
	}
	s.statuses = s.statuses[:0]
	for _, op := range s.operations {
		status, err := c.Do(op)
		if err != nil {
			return err
		}
		s.statuses = append(s.statuses, status)
	}
	return nil
}

func (s *step) start(c *mpi.Comm) error { return c.Start(s.batch) }

func (s *step) wait(c *mpi.Comm) error {
	var err error
	s.statuses, err = c.Wait(s.batch)
	return err
}

// collectiveRunner returns the runner of a step that all ranks make.
func (m *member) collectiveRunner(s *step) (runner, error) {
	switch {
	case s.batch != nil && !m.env.Timed:
		return impl.LoopUntilError(func(int) error { return m.runStaggered(s) }).Run, nil
	case m.mode == overlapped:
		return m.overlappedRunner(s)
	}
	return m.runnerOf(s.run)
}

// lateRank returns the rank that a check holds back. It changes with each reset.
func (m *member) lateRank() int { return (m.root + m.turn) % m.ranks }

// runStaggered has one rank start only after the others' calls have returned, as the
// standard says that they must. In mode overlapped it then polls instead of waiting.
func (m *member) runStaggered(s *step) error {
	late := m.rank == m.lateRank()
	if !late {
		if err := s.start(m.comm); err != nil {
			return err
		}
	}
	if err := bench.Barrier(m.env.Group); err != nil {
		return err
	}
	if late {
		if err := s.start(m.comm); err != nil {
			return err
		}
	}
	if m.mode != overlapped {
		return s.wait(m.comm)
	}
	yield := native.Interposed("sched_yield")
	for {
		done, err := m.comm.Test(s.batch)
		if done || err != nil {
			return err
		}
		yield.Call() // Ranks may share a CPU, and not every library yields it in a test.
	}
}

// An overlap is a nonblocking collective with computing between its start and its wait.
// Only those two calls are timed, so its time is what the computing fails to hide.
type overlap struct {
	start, wait runner
	computing   time.Duration
}

// overlappedRunner returns the runner of an overlap that computes as long as the step takes alone.
func (m *member) overlappedRunner(s *step) (runner, error) {
	alone, err := m.runnerOf(s.run)
	if err != nil {
		return nil, err
	}
	var o overlap
	o.start, err = m.runnerOf(s.start)
	if err != nil {
		return nil, err
	}
	o.wait, err = m.runnerOf(s.wait)
	if err != nil {
		return nil, err
	}
	m.reset()
	o.computing, err = m.typicalTime(alone)
	return o.run, err
}

func (o overlap) run(n int) (time.Duration, error) {
	var exposed time.Duration
	for range n {
		starting, err := o.start(1)
		if err != nil {
			return 0, err
		}
		compute(o.computing)
		waiting, err := o.wait(1)
		if err != nil {
			return 0, err
		}
		exposed += starting + waiting
	}
	return exposed, nil
}

// compute keeps the CPU busy for some time, and calls no library.
func compute(length time.Duration) {
	start := time.Now()
	for time.Since(start) < length {
		continue
	}
}

// typicalTime returns the time of an iteration on the slowest rank. It takes the least of
// a few batches, since the first is cold and any may be interrupted.
func (m *member) typicalTime(run runner) (time.Duration, error) {
	const batches, batchLength, mostIterations = 4, 200 * time.Microsecond, 1000
	var least time.Duration
	n := 1
	for batch := range batches {
		if err := m.comm.Barrier(); err != nil {
			return 0, err
		}
		elapsed, err := run(n)
		if err != nil {
			return 0, err
		}
		each, err := m.longest(max(elapsed/time.Duration(n), 1))
		if err != nil {
			return 0, err
		}
		if batch == 0 || each < least {
			least = each
		}
		n = min(int(batchLength/least)+1, mostIterations)
	}
	return least, nil
}

// longest gives every rank the greatest of their times.
func (m *member) longest(mine time.Duration) (time.Duration, error) {
	return bench.Reduce(m.env.Group, mine, func(lower, higher time.Duration) time.Duration { return max(lower, higher) })
}
