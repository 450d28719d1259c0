package mpi

// Go cannot reach an embedded field through a nil pointer, so each method that a
// Cart has from its Comm is spelled out here. A test checks that none is missing.

// Abort is [Comm.Abort].
func (c *Cart) Abort(status int) error { return c.orZero().Comm.Abort(status) }

// Allgather is [Comm.Allgather].
func (c *Cart) Allgather(send, recv Buffer) error { return c.orZero().Comm.Allgather(send, recv) }

// Allgatherv is [Comm.Allgatherv].
func (c *Cart) Allgatherv(send, recv Buffer, parts Parts) error {
	return c.orZero().Comm.Allgatherv(send, recv, parts)
}

// AllocateSharedWindow is [Comm.AllocateSharedWindow].
func (c *Cart) AllocateSharedWindow(size, unit int) (*Window, error) {
	return c.orZero().Comm.AllocateSharedWindow(size, unit)
}

// AllocateWindow is [Comm.AllocateWindow].
func (c *Cart) AllocateWindow(size, unit int) (*Window, error) {
	return c.orZero().Comm.AllocateWindow(size, unit)
}

// Allreduce is [Comm.Allreduce].
func (c *Cart) Allreduce(send, recv Buffer, op *Op) error {
	return c.orZero().Comm.Allreduce(send, recv, op)
}

// Alltoall is [Comm.Alltoall].
func (c *Cart) Alltoall(send, recv Buffer) error { return c.orZero().Comm.Alltoall(send, recv) }

// Alltoallv is [Comm.Alltoallv].
func (c *Cart) Alltoallv(send Buffer, sendParts Parts, recv Buffer, recvParts Parts) error {
	return c.orZero().Comm.Alltoallv(send, sendParts, recv, recvParts)
}

// Alltoallw is [Comm.Alltoallw].
func (c *Cart) Alltoallw(send, recv []Buffer) error { return c.orZero().Comm.Alltoallw(send, recv) }

// Barrier is [Comm.Barrier].
func (c *Cart) Barrier() error { return c.orZero().Comm.Barrier() }

// Bcast is [Comm.Bcast].
func (c *Cart) Bcast(b Buffer, root int) error { return c.orZero().Comm.Bcast(b, root) }

// Cart is [Comm.Cart].
func (c *Cart) Cart(dims []int, periodic []bool) (*Cart, error) {
	return c.orZero().Comm.Cart(dims, periodic)
}

// CreateWindow is [Comm.CreateWindow].
func (c *Cart) CreateWindow(memory []byte, unit int) (*Window, error) {
	return c.orZero().Comm.CreateWindow(memory, unit)
}

// Do is [Comm.Do].
func (c *Cart) Do(op Operation) (*Status, error) { return c.orZero().Comm.Do(op) }

// Dup is [Comm.Dup].
func (c *Cart) Dup() (*Comm, error) { return c.orZero().Comm.Dup() }

// Exscan is [Comm.Exscan].
func (c *Cart) Exscan(send, recv Buffer, op *Op) error { return c.orZero().Comm.Exscan(send, recv, op) }

// Free is [Comm.Free].
func (c *Cart) Free() error { return c.orZero().Comm.Free() }

// Gather is [Comm.Gather].
func (c *Cart) Gather(send, recv Buffer, root int) error {
	return c.orZero().Comm.Gather(send, recv, root)
}

// Gatherv is [Comm.Gatherv].
func (c *Cart) Gatherv(send, recv Buffer, parts Parts, root int) error {
	return c.orZero().Comm.Gatherv(send, recv, parts, root)
}

// Iallreduce is [Comm.Iallreduce].
func (c *Cart) Iallreduce(send, recv Buffer, op *Op) (*Request, error) {
	return c.orZero().Comm.Iallreduce(send, recv, op)
}

// Iexscan is [Comm.Iexscan].
func (c *Cart) Iexscan(send, recv Buffer, op *Op) (*Request, error) {
	return c.orZero().Comm.Iexscan(send, recv, op)
}

// InitBatch is [Comm.InitBatch].
func (c *Cart) InitBatch(operations ...Operation) (*Batch, error) {
	return c.orZero().Comm.InitBatch(operations...)
}

// Iprobe is [Comm.Iprobe].
func (c *Cart) Iprobe(source, tag int) (*Status, error) { return c.orZero().Comm.Iprobe(source, tag) }

// Irecv is [Comm.Irecv].
func (c *Cart) Irecv(b Buffer, source, tag int) (*Request, error) {
	return c.orZero().Comm.Irecv(b, source, tag)
}

// Ireduce is [Comm.Ireduce].
func (c *Cart) Ireduce(send, recv Buffer, op *Op, root int) (*Request, error) {
	return c.orZero().Comm.Ireduce(send, recv, op, root)
}

// IreduceScatter is [Comm.IreduceScatter].
func (c *Cart) IreduceScatter(send, recv Buffer, counts []int, op *Op) (*Request, error) {
	return c.orZero().Comm.IreduceScatter(send, recv, counts, op)
}

// IreduceScatterBlock is [Comm.IreduceScatterBlock].
func (c *Cart) IreduceScatterBlock(send, recv Buffer, op *Op) (*Request, error) {
	return c.orZero().Comm.IreduceScatterBlock(send, recv, op)
}

// Iscan is [Comm.Iscan].
func (c *Cart) Iscan(send, recv Buffer, op *Op) (*Request, error) {
	return c.orZero().Comm.Iscan(send, recv, op)
}

// Isend is [Comm.Isend].
func (c *Cart) Isend(b Buffer, dest, tag int) (*Request, error) {
	return c.orZero().Comm.Isend(b, dest, tag)
}

// Issend is [Comm.Issend].
func (c *Cart) Issend(b Buffer, dest, tag int) (*Request, error) {
	return c.orZero().Comm.Issend(b, dest, tag)
}

// Library is [Comm.Library].
func (c *Cart) Library() *Library { return c.orZero().Comm.Library() }

// NewBatch is [Comm.NewBatch].
func (c *Cart) NewBatch(operations ...Operation) (*Batch, error) {
	return c.orZero().Comm.NewBatch(operations...)
}

// Pack is [Comm.Pack].
func (c *Cart) Pack(b Buffer, packed []byte, position int) (int, error) {
	return c.orZero().Comm.Pack(b, packed, position)
}

// PackSize is [Comm.PackSize].
func (c *Cart) PackSize(count int, t *Datatype) (int, error) {
	return c.orZero().Comm.PackSize(count, t)
}

// Probe is [Comm.Probe].
func (c *Cart) Probe(source, tag int) (*Status, error) { return c.orZero().Comm.Probe(source, tag) }

// Rank is [Comm.Rank].
func (c *Cart) Rank() int { return c.orZero().Comm.Rank() }

// Record is [Comm.Record].
func (c *Cart) Record(f func(*Comm) error) (Recording, error) { return c.orZero().Comm.Record(f) }

// Recv is [Comm.Recv].
func (c *Cart) Recv(b Buffer, source, tag int) (*Status, error) {
	return c.orZero().Comm.Recv(b, source, tag)
}

// Reduce is [Comm.Reduce].
func (c *Cart) Reduce(send, recv Buffer, op *Op, root int) error {
	return c.orZero().Comm.Reduce(send, recv, op, root)
}

// ReduceLocal is [Comm.ReduceLocal].
func (c *Cart) ReduceLocal(in, inout Buffer, op *Op) error {
	return c.orZero().Comm.ReduceLocal(in, inout, op)
}

// ReduceScatter is [Comm.ReduceScatter].
func (c *Cart) ReduceScatter(send, recv Buffer, counts []int, op *Op) error {
	return c.orZero().Comm.ReduceScatter(send, recv, counts, op)
}

// ReduceScatterBlock is [Comm.ReduceScatterBlock].
func (c *Cart) ReduceScatterBlock(send, recv Buffer, op *Op) error {
	return c.orZero().Comm.ReduceScatterBlock(send, recv, op)
}

// Scan is [Comm.Scan].
func (c *Cart) Scan(send, recv Buffer, op *Op) error { return c.orZero().Comm.Scan(send, recv, op) }

// Scatter is [Comm.Scatter].
func (c *Cart) Scatter(send, recv Buffer, root int) error {
	return c.orZero().Comm.Scatter(send, recv, root)
}

// Scatterv is [Comm.Scatterv].
func (c *Cart) Scatterv(send Buffer, parts Parts, recv Buffer, root int) error {
	return c.orZero().Comm.Scatterv(send, parts, recv, root)
}

// Send is [Comm.Send].
func (c *Cart) Send(b Buffer, dest, tag int) error { return c.orZero().Comm.Send(b, dest, tag) }

// Sendrecv is [Comm.Sendrecv].
func (c *Cart) Sendrecv(send Buffer, dest, sendTag int, recv Buffer, source, recvTag int) (*Status, error) {
	return c.orZero().Comm.Sendrecv(send, dest, sendTag, recv, source, recvTag)
}

// Size is [Comm.Size].
func (c *Cart) Size() int { return c.orZero().Comm.Size() }

// Split is [Comm.Split].
func (c *Cart) Split(color, key int) (*Comm, error) { return c.orZero().Comm.Split(color, key) }

// SplitByHost is [Comm.SplitByHost].
func (c *Cart) SplitByHost() (*Comm, error) { return c.orZero().Comm.SplitByHost() }

// Ssend is [Comm.Ssend].
func (c *Cart) Ssend(b Buffer, dest, tag int) error { return c.orZero().Comm.Ssend(b, dest, tag) }

// Start is [Comm.Start].
func (c *Cart) Start(b *Batch) error { return c.orZero().Comm.Start(b) }

// Test is [Comm.Test].
func (c *Cart) Test(b *Batch) (done bool, err error) { return c.orZero().Comm.Test(b) }

// Unpack is [Comm.Unpack].
func (c *Cart) Unpack(packed []byte, position int, b Buffer) (int, error) {
	return c.orZero().Comm.Unpack(packed, position, b)
}

// Wait is [Comm.Wait].
func (c *Cart) Wait(b *Batch) ([]*Status, error) { return c.orZero().Comm.Wait(b) }
