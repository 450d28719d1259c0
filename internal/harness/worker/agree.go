package worker

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// The ranks of a case agree through the functions of this file. Each costs a rank
// O(log P) messages of a fixed size. None returns an error, since ranks that
// cannot talk have no way on.

// communicate runs one step of agreement, and gives up if it fails.
func (r *Rank) communicate(step func() error) {
	before := r.watchdog.enter(waiting)
	defer r.watchdog.enter(before)
	if err := step(); err != nil {
		r.giveUp(Verdict{Fail, messagesProperty, err.Error()})
	}
}

// reduce is [bench.Reduce] on the ranks of the case.
func reduce[T any](r *Rank, mine T, merge func(lower, higher T) T) (all T) {
	r.communicate(func() (err error) {
		all, err = bench.Reduce(r.group, mine, merge)
		return err
	})
	return all
}

// barrier waits for the other ranks of the case, and leaves the CPU to them meanwhile.
func (r *Rank) barrier() {
	r.communicate(func() error { return bench.Barrier(r.group) })
}

// A vote is the gravest verdict of some ranks, and those of them that have its status.
type vote struct {
	Verdict Verdict
	Ranks   rankList
}

// gravity orders the statuses that a rank can give.
var gravity = []Status{Pass, Skip, Error, Fail}

// mergeVotes joins two votes in JSON. Ranks that pass send an empty message.
func mergeVotes(lowerText, higherText []byte) ([]byte, error) {
	if len(lowerText) == 0 || len(higherText) == 0 {
		return append(lowerText, higherText...), nil
	}
	var lower, higher vote
	if errors.Join(json.Unmarshal(lowerText, &lower), json.Unmarshal(higherText, &higher)) != nil {
		return nil, bench.ErrDamaged
	}
	if slices.Index(gravity, higher.Verdict.Status) > slices.Index(gravity, lower.Verdict.Status) {
		return higherText, nil
	}
	if higher.Verdict.Status == lower.Verdict.Status {
		lower.Ranks = lower.Ranks.concat(higher.Ranks)
	}
	return json.Marshal(lower)
}

// agree turns each rank's error into one verdict, whose status is the same on all.
// After an error that is not recoverable, agree does not return.
func (r *Rank) agree(err error) Verdict {
	mine := r.verdictOn(err)
	if r.group.Size() == 1 {
		return mine
	}
	all := vote{Verdict: Verdict{Status: Pass}}
	r.communicate(func() error {
		var text []byte
		if mine.Status != Pass {
			text, _ = json.Marshal(vote{mine, listOf(r.group.Rank())}) // plain data cannot fail
		}
		text, err := bench.Combine(r.group, text, mergeVotes)
		if err != nil || len(text) == 0 {
			return err
		}
		return json.Unmarshal(text, &all)
	})
	switch all.Verdict.Status {
	case Fail:
		all.Verdict.Detail += "\nwrong on " + all.Ranks.spell(r.team)
	case Error:
		all.Verdict.Detail += "\non " + all.Ranks.spell(r.team)
	}
	return all.Verdict
}

// maxDetail keeps a frame within what launchers pass on in one piece.
const maxDetail = 3000

// verdictOn returns this rank's own verdict on the error of a trial.
func (r *Rank) verdictOn(err error) Verdict {
	v := Verdict{Status: Pass}
	if wrong, ok := errors.AsType[*bench.Wrong](err); ok {
		v = Verdict{Fail, wrong.Property, wrong.Detail}
	} else if unfit, ok := errors.AsType[*bench.Unfit](err); ok {
		v = Verdict{Skip, UnfitProperty, unfit.Reason}
	} else if obstacle, ok := errors.AsType[*bench.Obstacle](err); ok {
		v = Verdict{Error, obstacleProperty, obstacle.Error()}
	} else if err != nil {
		r.giveUp(unlessNearMemoryLimit(Verdict{Fail, errorProperty, err.Error()}))
	}
	if len(v.Detail) > maxDetail {
		v.Detail = strings.ToValidUTF8(v.Detail[:maxDetail], "") + "…"
	}
	return v
}

// recoverable reports whether the ranks are still in step after an error.
func recoverable(err error) bool {
	_, wrong := errors.AsType[*bench.Wrong](err)
	_, unfit := errors.AsType[*bench.Unfit](err)
	_, obstacle := errors.AsType[*bench.Obstacle](err)
	return err == nil || wrong || unfit || obstacle
}

// giveUp reports a fault that leaves the ranks out of step, and ends the process.
func (r *Rank) giveUp(v Verdict) {
	rank := r.group.Rank()
	if r.watchdog.task().Pairs != nil {
		rank = r.job.Rank()
	}
	r.abort(abort{Verdict: v, Rank: rank})
}

// Gather gives rank 0 of a group the value of each rank, in the order of ranks.
// The other ranks get nil.
func Gather[T any](group bench.Group, mine T) ([]T, error) {
	text, err := json.Marshal(mine)
	if err != nil {
		return nil, err
	}
	texts, err := bench.Gather(group, text)
	if texts == nil {
		return nil, err
	}
	values := make([]T, len(texts))
	for rank, text := range texts {
		if err := json.Unmarshal(text, &values[rank]); err != nil {
			return nil, err
		}
	}
	return values, nil
}
