package worker

import (
	"errors"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// A Pair is two ranks of a job that run a case by themselves. The first is the case's rank 0.
type Pair [2]int

// MostPairs is as many as one task has room for within [MaxRequest].
const MostPairs = 1600

// run does a rank's part in an order. Rank 0 gets the reply.
func (r *Rank) run(o order, announce func(string)) Reply {
	if o.Task.Pairs == nil {
		return r.executeForced(o, announce)
	}
	divider, divides := r.library.(bench.Divider)
	if !divides {
		return Reply{Verdict: r.agree(&bench.Obstacle{Err: errors.New("the implementation cannot run pairs of ranks at once")})}
	}
	team := r.team
	mine := r.executeInPair(divider, o, announce)
	r.team = team
	r.group = r.job

	// From here on a time-out shows which ranks are still in their pairs.
	r.watchdog.enter(resting)
	replies, err := Gather(r.job, mine)
	if err == nil {
		// No rank may stop its watchdog early, or it would count as silent.
		err = bench.Barrier(r.job)
	}
	if err != nil {
		r.giveUp(Verdict{Fail, messagesProperty, err.Error()})
	}
	reply := Reply{Verdict: Verdict{Status: Pass}}
	if r.job.Rank() > 0 {
		return reply
	}
	for _, pair := range o.Task.Pairs {
		if replies[pair[0]] == nil {
			r.giveUp(Verdict{Fail, messagesProperty, bench.ErrDamaged.Error()})
		}
		reply.Pairs = append(reply.Pairs, *replies[pair[0]])
	}
	return reply
}

// executeInPair divides the job, and runs the case with this rank's partner. Only the
// first of a pair returns a reply.
func (r *Rank) executeInPair(divider bench.Divider, o order, announce func(string)) *Reply {
	rank := r.job.Rank()
	part := slices.IndexFunc(o.Task.Pairs, func(p Pair) bool { return slices.Contains(p[:], rank) })
	place := 0
	if part >= 0 && o.Task.Pairs[part][1] == rank {
		place = 1
	}
	r.communicate(func() error {
		group, err := divider.Divide(part, place)
		if err != nil {
			return err
		}
		r.group = group
		r.team, err = Gather(group, Place{Host: machine.Host()})
		return err
	})
	if part < 0 {
		return nil
	}
	reply := r.execute(o, announce)
	if place > 0 {
		return nil
	}
	return &reply
}

// FirstRanks returns the lowest rank on each host of the job.
func (h *Hello) FirstRanks() []int {
	var first []int
	for _, ranks := range ranksByHost(h.Places) {
		first = append(first, ranks[0])
	}
	return first
}
