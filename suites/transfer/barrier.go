package transfer

import (
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

func prepareBarrier(m *member) (*bench.Trial, error) {
	s, err := m.newStep(m.mode, mpi.Barrier())
	if err != nil {
		return nil, err
	}
	run, err := m.collectiveRunner(s)
	if err != nil {
		return nil, err
	}
	trial := m.trial(run, 1)
	trial.Verify = func(int) error { return m.verifyBarrier(s) }
	return trial, nil
}

// verifyBarrier makes the call once more, with one rank late, and requires that no rank
// leaves before that one has come. It needs no common clock: the late rank starts its
// delay only after each rank has read its own.
func (m *member) verifyBarrier(s *step) error {
	delay, err := m.barrierDelay()
	if err != nil {
		return err
	}
	start := time.Now()
	if err := bench.Barrier(m.env.Group); err != nil {
		return err
	}
	late := m.lateRank()
	if m.rank == late {
		compute(delay)
	}
	if err := s.run(m.comm); err != nil {
		return err
	}
	// The clocks of two hosts differ in their rates by far less than this tenth.
	if took := time.Since(start); took < delay*9/10 {
		return bench.Wrongf("a barrier waits for every rank", "rank %d left after %v, although rank %d came only after %v", m.rank, took, late, delay)
	}
	return nil
}

// barrierDelay returns a time in which a rank that did not wait would have left: several
// times what the ranks have just needed to meet.
func (m *member) barrierDelay() (time.Duration, error) {
	const longest = 20 * time.Millisecond
	shortest := 2 * time.Millisecond
	if m.env.Timed {
		shortest = 50 * time.Microsecond // A sample has a hundred verifications.
	}
	// The first meeting takes up the differences with which the ranks arrive.
	if err := bench.Barrier(m.env.Group); err != nil {
		return 0, err
	}
	start := time.Now()
	if err := bench.Barrier(m.env.Group); err != nil {
		return 0, err
	}
	meeting, err := m.longest(time.Since(start))
	return min(max(4*meeting, shortest), longest), err
}
