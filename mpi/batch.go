package mpi

import (
	"errors"
	"slices"

	"github.com/hpcbench/hpcbench/native"
)

// A Batch is operations that start together and complete together, any number of times:
//
//	batch, err := world.NewBatch(mpi.Recv(in, left, 0), mpi.Send(out, right, 0))
//	err = world.Start(batch)
//	statuses, err := world.Wait(batch)
//
// From Start until the batch is complete, its buffers must be left alone. They stay
// alive that long even if nothing refers to them.
type Batch struct {
	requestArray
	comm       object // that the operations are on
	calls      []*call
	persistent bool
	active     bool
	freed      bool
}

// NewBatch returns the batch whose start makes the nonblocking call of each
// operation, such as MPI_Isend or MPI_Ibcast, in order.
func (c *Comm) NewBatch(operations ...Operation) (*Batch, error) {
	return c.newBatch(operations, Operation.nonblocking)
}

// InitBatch makes a persistent request for each operation, as by MPI_Send_init or
// MPI_Bcast_init, and returns their batch. It needs [Batch.Free].
func (c *Comm) InitBatch(operations ...Operation) (*Batch, error) {
	b, err := c.newBatch(operations, Operation.persistent)
	if err != nil {
		return nil, err
	}
	b.persistent = true
	for i, k := range b.calls {
		if err := k.now(); err != nil {
			b.calls = b.calls[:i]
			return nil, errors.Join(err, b.Free())
		}
	}
	// The library keeps the addresses of the buffers and of the arrays of counts.
	c.lib.pending.Store(b, nil)
	return b, nil
}

func (c *Comm) newBatch(operations []Operation, form func(Operation, *Comm) *call) (*Batch, error) {
	if c.missing() {
		return nil, errNil("Batch", "communicator")
	}
	b := &Batch{requestArray: newRequestArray(c.lib, len(operations)), comm: c.object}
	for i, op := range operations {
		k := form(op, c).pass(b.address(i))
		if k.err != nil {
			return nil, k.err
		}
		b.calls = append(b.calls, k)
	}
	return b, nil
}

func (b *Batch) missing() bool { return b == nil || b.lib == nil }

// beginOn starts a call on a batch of the communicator.
func (c *Comm) beginOn(b *Batch, name string) *call {
	k := c.begin(name)
	if b.missing() {
		return k.lacks("batch")
	}
	if k.err != nil {
		return k
	}
	return k.require(!b.freed, "the batch has been freed").require(b.comm == c.object, "the batch is of another communicator")
}

// Start starts the operations of a batch, which must not be in progress. For a
// persistent batch it calls MPI_Start, or MPI_Startall if there are several.
func (c *Comm) Start(b *Batch) error {
	k := c.beginOn(b, "MPI_Start")
	if k.err != nil {
		return k.err
	}
	if c.recording == nil {
		if b.active {
			return k.require(false, "the batch is in progress").err
		}
		b.active = true
		c.lib.pending.Store(b, nil)
	}
	switch {
	case !b.persistent:
		return b.startEach(c.recording)
	case b.length == 1:
		return k.pass(b.address(0)).do()
	}
	return c.begin("MPI_Startall").requests(b.requestArray).do()
}

func (b *Batch) startEach(recording *Recording) error {
	for _, k := range b.calls {
		k.recording = recording
		if err := k.do(); err != nil {
			return err
		}
	}
	return nil
}

// Wait waits until the operations of a batch are complete, by MPI_Waitall, or by
// MPI_Wait if there is only one. It returns the status of each, which has a meaning
// only for a receive. A recorded call returns no statuses.
func (c *Comm) Wait(b *Batch) ([]*Status, error) {
	k := c.beginOn(b, "MPI_Waitall")
	if k.err != nil {
		return nil, k.err
	}
	if c.recording == nil {
		k.require(b.active, "the batch has not been started")
		defer b.complete()
	}
	if b.length != 1 {
		return k.requests(b.requestArray).statuses(b.length)
	}
	k.name = "MPI_Wait"
	status, err := k.pass(b.address(0)).status()
	if c.recording != nil {
		return nil, err
	}
	return []*Status{status}, err
}

// Test is [Comm.Wait] without the wait, by MPI_Testall. It reports whether the operations are complete.
func (c *Comm) Test(b *Batch) (done bool, err error) {
	k := c.beginOn(b, "MPI_Testall")
	if k.err != nil {
		return false, k.err
	}
	var flag int32
	k.require(b.active, "the batch has not been started")
	err = k.requests(b.requestArray).pass(native.Ptr(&flag)).constant("MPI_STATUSES_IGNORE").now()
	if flag != 0 {
		b.complete()
	}
	return flag != 0, err
}

func (b *Batch) complete() {
	b.active = false
	if !b.persistent {
		b.lib.pending.Delete(b)
	}
}

// Free releases the requests of a persistent batch. The batch must not be in progress.
func (b *Batch) Free() error {
	const function = "MPI_Request_free"
	if b.missing() {
		return errNil(function, "batch")
	}
	k := b.lib.begin(function).require(!b.freed, "the batch has been freed").require(!b.active, "the batch is in progress")
	if k.err != nil {
		return k.err
	}
	b.freed = true
	if !b.persistent {
		return nil
	}
	defer b.lib.pending.Delete(b)
	var err error
	for i := range b.calls {
		err = errors.Join(err, b.lib.begin(function).pass(b.address(i)).do())
	}
	return err
}

// A requestArray is a C array of MPI_Request.
type requestArray struct {
	lib     *Library
	storage []handle // has room for the widest handles, and is never empty
	length  int
}

func newRequestArray(l *Library, length int) requestArray {
	return requestArray{lib: l, storage: make([]handle, length+1), length: length}
}

// address returns the argument that points to request i.
func (a requestArray) address(i int) native.Arg {
	return native.Slice(a.storage).Plus(i * abis[a.lib.abi].handleBytes)
}

// requests passes the length of an array of requests, and the array.
func (k *call) requests(a requestArray) *call { return k.ints(a.length).pass(a.address(0)) }

// statuses ends a call whose last argument receives an array of n statuses. If some
// of the operations have failed, it returns their errors.
func (k *call) statuses(n int) ([]*Status, error) {
	if k.recording != nil {
		return nil, k.constant("MPI_STATUSES_IGNORE").do()
	}
	abi := abis[k.lib.abi]
	raw := make([]int32, (n+1)*statusBytes/4)
	err := k.pass(native.Slice(raw)).do()
	statuses := make([]*Status, n)
	for i := range statuses {
		statuses[i] = &Status{lib: k.lib}
		copy(statuses[i].raw[:abi.statusInts], raw[i*abi.statusInts:])
	}
	if _, failed := errors.AsType[*Error](err); !failed {
		return statuses, err
	}
	// The call's own code says only that the statuses hold the errors.
	var codes []int32
	for _, s := range statuses {
		code := s.raw[abi.statusSource+2]
		if code != 0 && !slices.Contains(codes, code) {
			codes = append(codes, code)
			err = errors.Join(err, k.failure(code))
		}
	}
	return statuses, err
}
