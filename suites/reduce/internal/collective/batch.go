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
	calls []*reduction
	used  bool
}

func newBatch(model *reduction) *batch {
	b := new(batch)
	for turn := range model.c.Int("pending") {
		r := *model
		r.turn = turn
		r.allocate()
		b.calls = append(b.calls, &r)
	}
	return b
}

func (b *batch) outputs() (outputs []bench.Output) {
	for _, r := range b.calls {
		outputs = append(outputs, r.outputs()...)
	}
	return outputs
}

func (b *batch) reset() {
	for _, r := range b.calls {
		if b.used && r.redraws() {
			r.turn += len(b.calls)
			r.load()
		}
		r.reset()
	}
	b.used = true
}

// run makes the calls. With mode=blocking the last is a blocking one, which
// overtakes the others.
func (b *batch) run(int) (time.Duration, error) {
	early, last := b.calls, b.calls[len(b.calls)-1]
	blocking := last.c.Get("mode") == "blocking"
	if blocking {
		early = early[:len(early)-1]
	}
	requests, err := b.start(early)
	if err == nil && blocking {
		_, err = last.start(last.comm, last.outs[0], false)
	}
	if err == nil && last.c.Get("handles") == "freed" {
		err = last.release()
	}
	if err != nil {
		return 0, err
	}
	for i, request := range slices.Backward(requests) {
		// A wait that yields is far quicker than MPI's where ranks outnumber CPUs.
		if i > 0 || len(b.calls) == 1 {
			err = errors.Join(err, impl.Await(request))
		} else {
			err = errors.Join(err, mpi.WaitAll(request))
		}
	}
	return 0, err
}

// start begins nonblocking calls. In a batch of several, the odd ranks hold back
// until the even ones have returned: a nonblocking call may not wait for a peer.
func (b *batch) start(calls []*reduction) (requests []*mpi.Request, err error) {
	group := b.calls[0].env.Group
	meet := func(parity int) (err error) {
		if len(b.calls) > 1 && group.Rank()%2 == parity {
			err = bench.Barrier(group)
		}
		return err
	}
	if err := meet(1); err != nil {
		return nil, err
	}
	for _, r := range calls {
		request, err := r.start(r.comm, r.outs[0], true)
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	return requests, meet(0)
}

// verify judges every call, so that the ranks stay in step.
func (b *batch) verify(iterations int) (first error) {
	for _, r := range b.calls {
		first = cmp.Or(first, r.verify(iterations))
	}
	return first
}
