package collective

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// A batch is the untimed calls of a case that are in progress together. They
// share their handles, and each has its own buffers and operands.
type batch struct {
	calls  []*reduction
	hasRun bool
}

func newBatch(model *reduction) *batch {
	b := new(batch)
	for turn := range model.pending {
		r := *model
		r.turn = turn
		r.allocate()
		b.calls = append(b.calls, &r)
	}
	return b
}

func (b *batch) trial() *bench.Trial {
	trial := &bench.Trial{
		Kernel: bench.Kernel{Run: func(int) (time.Duration, error) { return 0, b.run() }},
		Reset:  b.reset,
		Verify: b.verify,
	}
	for _, r := range b.calls {
		trial.Outputs = append(trial.Outputs, r.outputs()...)
	}
	return trial
}

func (b *batch) reset() {
	for _, r := range b.calls {
		if b.hasRun && r.redraws() {
			r.turn += len(b.calls)
			r.load()
		}
		r.reset()
	}
	b.hasRun = true
}

// run makes the calls. With mode=blocking the last is a blocking call, which
// overtakes the others.
func (b *batch) run() error {
	last := b.calls[len(b.calls)-1]
	nonblocking := b.calls
	if !last.nonblocking {
		nonblocking = b.calls[:len(b.calls)-1]
	}
	requests, err := b.start(nonblocking)
	if err != nil {
		return err
	}
	if !last.nonblocking {
		if err := last.callBlocking(last.handles.comm, last.outs[0]); err != nil {
			return err
		}
	}
	if last.freeHandles {
		if err := last.handles.release(last.layout.format); err != nil {
			return err
		}
	}
	return b.wait(requests)
}

// start begins nonblocking calls. In a batch of several, the odd ranks hold back
// until the even ranks have returned: a nonblocking call may not wait for a peer.
func (b *batch) start(calls []*reduction) ([]*mpi.Request, error) {
	group := b.calls[0].env.Group
	staggered := len(b.calls) > 1
	odd := group.Rank()%2 == 1
	if staggered && odd {
		if err := bench.Barrier(group); err != nil {
			return nil, err
		}
	}
	var requests []*mpi.Request
	for _, r := range calls {
		request, err := r.start(r.handles.comm, r.outs[0])
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	if staggered && !odd {
		return requests, bench.Barrier(group)
	}
	return requests, nil
}

// wait ends the calls in reverse order. Where ranks outnumber CPUs, a wait that yields
// is far quicker than MPI_Wait, so only the first call of several ends by MPI_Wait.
func (b *batch) wait(requests []*mpi.Request) error {
	var all error
	for i, request := range slices.Backward(requests) {
		if i == 0 && len(b.calls) > 1 {
			_, err := request.Wait()
			all = errors.Join(all, err)
		} else {
			all = errors.Join(all, impl.Await(request))
		}
	}
	return all
}

// verify judges every call, so that the ranks stay in step, and returns the first fault.
func (b *batch) verify(iterations int) (first error) {
	for _, r := range b.calls {
		first = cmp.Or(first, r.verify(iterations))
	}
	return first
}
