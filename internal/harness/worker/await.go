package worker

import (
	"context"
	"time"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// longestPreparation bounds the planning or compiling that a time-out leaves out.
const longestPreparation = 15 * time.Minute

// A pendingTask is one whose reply the coordinator waits for.
type pendingTask struct {
	*Process
	task  Task
	team  *Team
	alarm *alarm
	// limit is how long the present wait may last, and since is when it began.
	limit time.Duration
	since time.Time
	// aborts are the last words of the ranks that have given up.
	aborts []abort
	// pairs are the replies of the task's pairs so far.
	pairs []Reply
}

// await returns the worker's reply to a task. If the worker dies or stays silent,
// await makes the reply.
func (p *Process) await(ctx context.Context, task Task, listener Listener) (Reply, error) {
	alarm, rings := newAlarm()
	defer alarm.stop()
	t := pendingTask{Process: p, task: task, team: p.hello.Team(task.Placement), alarm: alarm}
	t.waitForCase()
	for {
		select {
		case <-ctx.Done():
			return Reply{}, context.Cause(ctx)
		case <-rings:
			// Slurm suspends the ranks of a job, but not a coordinator on a login node.
			if t.aborts == nil && machine.SuspendedSince(ctx, p.hello.SlurmJob, t.since) {
				t.wait(t.limit)
				continue
			}
			return t.timedOut(), nil
		case f, alive := <-p.frames:
			switch {
			case !alive:
				return t.died(), nil
			case f.Abort != nil:
				if t.hearAbort(*f.Abort) {
					p.kill()
					return t.team.explain(task, t.aborts), nil
				}
			case t.aborts != nil: // too late: the worker is on its way out
			case f.Pair != nil:
				t.pairs = append(t.pairs, *f.Pair)
			case f.Reply != nil:
				f.Reply.Pairs = t.pairs
				return *f.Reply, nil
			case f.Preparing != nil && *f.Preparing != "":
				listener.Preparing(*f.Preparing)
				t.wait(task.Limit + longestPreparation)
			case f.Preparing != nil:
				listener.Preparing("")
				t.waitForCase()
			}
		}
	}
}

func (t *pendingTask) wait(limit time.Duration) {
	t.limit = limit
	t.since = time.Now()
	t.alarm.set(limit)
}

// waitForCase starts the time-out. The ranks' own watchdogs ring first, since they can say more.
func (t *pendingTask) waitForCase() { t.wait(t.task.Limit + abortGrace) }

// hearAbort keeps a rank's last word, and reports whether enough has been heard.
func (t *pendingTask) hearAbort(a abort) (enough bool) {
	t.aborts = append(t.aborts, a)
	if len(t.aborts) == 1 {
		t.wait(abortGrace)
	}
	// After a time-out the other ranks have more to say, and after a lost peer the launcher has.
	moreToCome := a.Status == Timeout || t.team.mayHaveLostPeer(a)
	return !moreToCome || len(t.aborts) == len(t.team.Places)
}

// timedOut ends a worker that has not answered in time.
func (t *pendingTask) timedOut() Reply {
	reply := t.team.explain(t.task, t.aborts)
	reply.Suspended = t.suspended()
	if reply.Suspended {
		reply.Detail += "\na signal had suspended the worker"
	}
	t.kill()
	return reply
}

// died gives the reply for a worker that has ended without one.
func (t *pendingTask) died() Reply {
	if t.aborts == nil {
		return t.crashReport()
	}
	peerWasKilled := t.team.mayHaveLostPeer(t.aborts[0]) && outsideSignal.MatchString(t.transcript.text())
	if peerWasKilled {
		return t.crashReport()
	}
	return t.team.explain(t.task, t.aborts)
}
