package worker

import (
	"bytes"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hpcbench/hpcbench/bench"
)

// The calls of a timed batch share their output, so the batch passes if its last
// call is right, or if any call is and the later ones do nothing. The code in this
// file therefore verifies further calls, each into a poisoned output of its own.

// ShortCall is the time below which a case must have [Request.Calls] verified.
const ShortCall = 100 * time.Microsecond

// callFlags are what one rank tells the others after each verified call.
type callFlags byte

const (
	changed   callFlags = 1 << iota // its outputs are not those that last passed
	failed                          // it has had a wrong result
	outOfTime                       // the time for calls that are not required is spent
)

// verifyCalls follows the verification of a batch. It verifies consecutive calls:
// the required ones whatever that costs, and others while the budget lasts. It
// returns their number, with those of the batch that had outputs of their own.
func (s *sampler) verifyCalls(required int, budget time.Duration) int {
	const enough = 100 // calls of a sample that are not required
	n := 1             // iterations between verifications
	calls := max(s.trial.Calls, 1)
	verified := 0
	if s.trial.Slots > 0 || s.n == 1 {
		n = s.n
		verified = s.n * calls
	}
	// A call needs about as long again for its reset, and for its comparison.
	step := 3 * s.worst.Run / time.Duration(s.n) * time.Duration(n)
	wanted := max(required, enough)
	if verified >= wanted || verified >= required && step > budget {
		return verified
	}

	s.passed.keep(s.trial.Outputs)
	start := time.Now()
	renewed := start
	for verified < wanted {
		mine := s.call(n)
		if time.Since(start)+step > budget {
			mine |= outOfTime
		}
		all := s.settleCall(mine, n)
		if all&failed != 0 {
			break
		}
		verified += n * calls
		if all&outOfTime != 0 && verified >= required {
			break
		}
		// Calls that keep returning are no hang, however long their verification takes.
		if time.Since(renewed) > 100*time.Millisecond {
			renewTimeout(s.env.Preparing)
			renewed = time.Now()
		}
	}
	s.must(s.env.Intact(s.trial))
	return verified
}

// call runs n iterations from a reset, and compares their outputs with those that last passed.
func (s *sampler) call(n int) (mine callFlags) {
	s.must(s.env.Reset(s.trial))
	timed, err := s.trial.Run(n)
	s.must(err)
	s.own.Timed = timed
	if s.trial.Fetch != nil && len(s.trial.Outputs) > 0 {
		s.must(s.trial.Fetch())
	} else if s.trial.Store != nil {
		s.must(s.trial.Store())
	}
	if !s.passed.equals(s.trial.Outputs) {
		mine |= changed
	}
	if s.wrong != nil {
		mine |= failed
	}
	return mine
}

// settleCall returns the flags of all ranks for a call of n iterations. If an output has
// changed, it has the oracle judge the call.
func (s *sampler) settleCall(mine callFlags, n int) callFlags {
	all := reduce(s.Rank, mine, func(lower, higher callFlags) callFlags { return lower | higher })
	if all&changed != 0 && all&failed == 0 {
		s.must(s.trial.Verify(n))
		s.passed.keep(s.trial.Outputs)
	}
	return all
}

// A snapshot is a copy of a trial's outputs, one after the other.
type snapshot []byte

func (s *snapshot) keep(outputs []bench.Output) {
	size := 0
	for _, o := range outputs {
		size += len(o.Memory)
	}
	*s = slices.Grow((*s)[:0], size)[:size]
	rest := *s
	for _, o := range outputs {
		bench.Copy(rest, o.Memory)
		rest = rest[len(o.Memory):]
	}
}

// equals reports whether there are outputs, and they are as they were kept.
func (s snapshot) equals(outputs []bench.Output) bool {
	const grain = 256 << 10
	var differs atomic.Bool
	for _, o := range outputs {
		bench.Split(len(o.Memory), grain, func(lo, hi int) {
			if !bytes.Equal(o.Memory[lo:hi], s[lo:hi]) {
				differs.Store(true)
			}
		})
		s = s[len(o.Memory):]
	}
	return len(outputs) > 0 && !differs.Load()
}
