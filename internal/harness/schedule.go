package harness

import (
	"time"

	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Schedule says which rounds a run takes.
type Schedule struct {
	// Rounds is how many, and Sample how long each measures a case.
	Rounds int
	Sample time.Duration
	// SparesLarge has a large case take part in only [fewestRounds].
	SparesLarge bool
	// Continues is set if an earlier run of the same cases has done the
	// verification that is needed only once.
	Continues bool
}

const (
	// fewestRounds is the least samples for which benchstat gives a confidence interval.
	fewestRounds = 6
	// largeBytes is the memory from which preparing a case takes longer than its sample.
	largeBytes = 64 << 20

	// verifiedCalls is how many single calls of a short case a run verifies, over its
	// first rounds. A library that is wrong at random in one call of a hundred then
	// passes once in 23,000 runs. At least a hundred of the calls are consecutive.
	verifiedCalls       = 1000
	mostVerifyingRounds = 10
)

// roundsOf returns how many rounds a case takes part in. A case that spans hosts
// is large too, since each round starts its job anew.
func (s Schedule) roundsOf(item sweep.Item) int {
	if s.SparesLarge && (item.Nodes() > 1 || item.Def.Memory(item.Case) >= largeBytes) {
		return min(s.Rounds, fewestRounds)
	}
	return s.Rounds
}

// includes reports whether a case takes part in a round, which is counted from 0.
// A large case's rounds are spread over the run, and include the first.
func (s Schedule) includes(round int, item sweep.Item) bool {
	rounds := s.roundsOf(item)
	return round*rounds%s.Rounds < rounds
}

// method returns that of a round.
func (s Schedule) method(round int, seed uint64) worker.Method {
	return worker.Method{Seed: seed, Sample: s.Sample, Thorough: round == 0 && !s.Continues}
}

// calls returns how many single calls of a case its next sample must verify.
func (s Schedule) calls(r *Result) int {
	verifying := min(s.roundsOf(r.Item), mostVerifyingRounds)
	if s.Continues || len(r.Samples) >= verifying {
		return 0
	}
	return (verifiedCalls + verifying - 1) / verifying
}
