package gate

import (
	"errors"
	"fmt"
	"time"
)

// This file decides how long the gate of two commands goes on, and which cases it
// asks for. A full round is one that holds every case.

const (
	// undecidedRounds is the fewest rounds for any undecided case.
	undecidedRounds = 30
	// doubtfulRounds is the time, in full rounds, for a case whose samples leave room for a clear slowdown.
	doubtfulRounds = 100
	// DefaultRounds is the time, in full rounds, for a case that looks slower.
	DefaultRounds = 300
	// The default budget is at least leastBudget, and holds at most mostRounds.
	leastBudget = time.Minute
	mostRounds  = 3000
)

// A round counts as hung after timeoutRounds times the usual time, and at least
// leastTimeout. If the budget ends first, leastTimeoutAtEnd is enough.
const (
	timeoutRounds     = 30
	leastTimeout      = time.Minute
	leastTimeoutAtEnd = 2 * time.Second
)

var errBudgetSpent = errors.New("the budget is spent")

// spent returns the time so far, in full rounds.
func (s *sampler) spent() float64 { return time.Since(s.start).Seconds() / median(s.fullRoundTimes) }

// defaultBudgetSpent is false if a budget was given, since its deadline ends the rounds.
func (s *sampler) defaultBudgetSpent() bool {
	if s.Budget != 0 {
		return false
	}
	return s.rounds >= mostRounds || s.spent() >= DefaultRounds && time.Since(s.start) >= leastBudget
}

// timeout returns how long a round may take before it counts as hung.
func (s *sampler) timeout(least time.Duration) time.Duration {
	return max(least, seconds(timeoutRounds*median(s.fullRoundTimes)))
}

func hungRound(took time.Duration) error {
	return fmt.Errorf("one round took over %v, far longer than those before it", took.Truncate(time.Second))
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func wholeSeconds(d time.Duration) time.Duration { return d.Truncate(time.Second) + time.Second }

// choose sets the cases for the next round.
func (s *sampler) choose() {
	s.wanted = nil
	if s.failing && s.rounds >= max(roundsToPass, leastRounds(s.measures)) {
		return
	}
	for _, row := range s.open {
		wanted := false
		for _, m := range row.Measures {
			sequential := s.sequential(row, m)
			if s.wants(sequential) {
				wanted = true
			} else if s.rounds >= roundsToPass {
				sequential.unwanted = true
			}
		}
		if wanted {
			s.wanted = append(s.wanted, row.id)
		}
	}
}

// wants reports whether a measure needs another round. The choice rests on past
// rounds only, so the tests stay valid.
func (s *sampler) wants(m sequentialMeasure) bool {
	early := s.rounds < roundsToPass
	switch {
	case m.Verdict == Pass && !m.kind.Exact:
		// A value that has not moved so far may yet do so in part of the samples.
		return early
	case !m.awaitsEvidence():
		return false
	case m.suspect || s.Strict || early:
		return true
	case m.unwanted:
		return false
	case s.Budget > 0 && time.Since(s.start) > s.Budget/2:
		// The second half of a budget belongs to the measures that look slower.
		return false
	}
	return s.rounds < undecidedRounds || m.leaning() || s.spent() < doubtfulRounds && m.doubtful()
}

// advise says what would decide each undecided measure of a case.
func (s *sampler) advise(row *Row) {
	for _, m := range row.Measures {
		if !m.awaitsEvidence() {
			continue
		}
		sequential := s.sequential(row, m)
		state, more := sequential.outlook()
		switch {
		case sequential.rounds() < min(s.rounds, roundsToPass):
			m.suspect = true
			m.Detail = "some rounds lacked it; both commands must print the same results each time"
		case more == 0:
			m.Detail = state + "; a quieter machine or another threshold would decide it"
		case m.suspect || s.Strict:
			budget := wholeSeconds(time.Since(s.start) + seconds(2*float64(more)*s.lastRoundTime))
			m.Detail = fmt.Sprintf("%s; about %d more (--budget %v) would decide it", state, more, budget)
		default:
			m.Detail = fmt.Sprintf("%s; about %d more (--strict takes them) would decide it", state, more)
		}
	}
}
