package harness

import "github.com/hpcbench/hpcbench/internal/harness/worker"

// A doubt is what is known of a case's time-outs, kills from outside and errors of communication.
// The library is blamed for those only if they recur.
type doubt struct {
	// first is the verdict that has not recurred so far, and firstWorker the worker that got it.
	first       *worker.Verdict
	firstWorker *worker.Hello
	// suspended is set if the last try found its worker suspended.
	suspended bool
	// retrying is set while the case waits to be run again.
	retrying bool
}

// weigh takes a reply from a worker, and reports whether the case must run again
// before the reply counts. A suspension excuses a time-out, but not twice in a row,
// since the library may be what stops the worker.
func (d *doubt) weigh(reply *worker.Reply, from *worker.Hello) (retry bool) {
	switch {
	case !reply.Doubtful:
	case reply.Suspended:
		retry = !d.suspended
	case d.first == nil:
		d.first = new(reply.Verdict)
		d.firstWorker = from
		retry = true
	case reply.Status == worker.Crash:
		reply.Verdict = from.UnlessOutOfMemorySince(d.firstWorker, reply.Verdict)
	}
	d.suspended = reply.Suspended
	d.retrying = retry
	return retry
}

// settleDoubt leaves a case that passed without a verdict, if it once timed out or was killed.
// A case that is yet to be run again was stopped with the whole command.
func (r *Result) settleDoubt() {
	if r.doubt.first != nil && !r.doubt.retrying && r.Status == worker.Pass {
		r.take(worker.Reply{Verdict: worker.Unconfirmed(*r.doubt.first)})
	}
}
