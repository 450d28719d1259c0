package mpi

// operands passes the two buffers of a reduction, and returns the one that
// holds the input.
func (k *call) operands(send, recv Buffer) Buffer {
	input := send
	if send.inPlace {
		input = recv
	}
	k.require(!input.absent(), "there is no input")
	k.require(!recv.inPlace, "only send can be InPlace")
	k.require(recv.absent() || recv.typ == input.typ, "send and recv differ in their datatypes")
	k.within(send, 0, send.count).within(recv, 0, recv.count)
	k.pointer(send).pointer(recv)
	return input
}

// results requires that recv has room for n elements.
func (k *call) results(recv Buffer, n int) *call {
	if recv.count < n {
		k.tooShort("recv has %d elements, need %d", recv.count, n)
	}
	return k
}

// operator passes the datatype of the input and the operator.
func (k *call) operator(input Buffer, op *Op) *call {
	if op.missing() {
		return k.lacks("operator")
	}
	if t := input.typ; t != nil && !op.takes(t) {
		k.require(false, "the operator takes elements of %d bytes, but %s has extent %d and data at bytes %d to %d", op.element, t, t.extent, t.low, t.high)
	}
	return k.datatypeOf(input).object(&op.object)
}

// elementwise starts a reduction whose result, on the ranks that get one, is as
// long as its input.
func (c *Comm) elementwise(function string, send, recv Buffer, op *Op, receives bool) *call {
	k := c.begin(function)
	input := k.operands(send, recv)
	if receives {
		k.results(recv, input.count)
	}
	return k.ints(input.count).operator(input, op)
}

func (c *Comm) reduce(function string, send, recv Buffer, op *Op, root int) *call {
	return c.elementwise(function, send, recv, op, c.Rank() == root).ints(root).comm(c)
}

// toAll starts an elementwise reduction that has no root.
func (c *Comm) toAll(function string, send, recv Buffer, op *Op) *call {
	return c.elementwise(function, send, recv, op, true).comm(c)
}

func (c *Comm) reduceScatter(function string, send, recv Buffer, counts []int, op *Op) *call {
	k := c.begin(function)
	if k.err != nil {
		return k
	}
	input := k.operands(send, recv)
	total := 0
	for _, n := range counts {
		total += n
		k.require(n >= 0, "a count is negative")
	}
	if len(counts) != c.Size() || total != input.count {
		return k.require(false, "%d counts that add up to %d, for %d ranks and %d elements", len(counts), total, c.Size(), input.count)
	}
	return k.results(recv, counts[c.Rank()]).array(counts).operator(input, op).comm(c)
}

func (c *Comm) reduceScatterBlock(function string, send, recv Buffer, op *Op) *call {
	k := c.begin(function)
	if k.err != nil {
		return k
	}
	input := k.operands(send, recv)
	block := input.count / c.Size()
	k.require(input.count%c.Size() == 0, "%d elements do not divide among %d ranks", input.count, c.Size())
	return k.results(recv, block).ints(block).operator(input, op).comm(c)
}

// Reduce combines the ranks' send, element by element and in the order of
// ranks, in the root's recv. Elsewhere recv may be the zero Buffer.
//
// In every reduction send may be [InPlace], here only on the root: the input is
// then in recv.
func (c *Comm) Reduce(send, recv Buffer, op *Op, root int) error {
	return c.reduce("MPI_Reduce", send, recv, op, root).do()
}

// Allreduce is [Comm.Reduce] to every rank.
func (c *Comm) Allreduce(send, recv Buffer, op *Op) error {
	return c.toAll("MPI_Allreduce", send, recv, op).do()
}

// Scan gives rank r the reduction of ranks 0 to r.
func (c *Comm) Scan(send, recv Buffer, op *Op) error { return c.toAll("MPI_Scan", send, recv, op).do() }

// Exscan gives rank r the reduction of ranks 0 to r-1. Rank 0 gets no result.
func (c *Comm) Exscan(send, recv Buffer, op *Op) error {
	return c.toAll("MPI_Exscan", send, recv, op).do()
}

// ReduceScatter reduces send, and gives rank r the next counts[r] elements of
// the result, at the start of its recv.
func (c *Comm) ReduceScatter(send, recv Buffer, counts []int, op *Op) error {
	return c.reduceScatter("MPI_Reduce_scatter", send, recv, counts, op).do()
}

// ReduceScatterBlock is [Comm.ReduceScatter] with equal counts.
func (c *Comm) ReduceScatterBlock(send, recv Buffer, op *Op) error {
	return c.reduceScatterBlock("MPI_Reduce_scatter_block", send, recv, op).do()
}

// ReduceLocal sets inout[i] = in[i] ⊕ inout[i]. No other rank takes part.
func (c *Comm) ReduceLocal(in, inout Buffer, op *Op) error {
	return c.elementwise("MPI_Reduce_local", in, inout, op, true).require(!in.inPlace, "InPlace is for collectives").do()
}

// Ireduce starts a [Comm.Reduce].
func (c *Comm) Ireduce(send, recv Buffer, op *Op, root int) (*Request, error) {
	return c.reduce("MPI_Ireduce", send, recv, op, root).start()
}

// Iallreduce starts a [Comm.Allreduce].
func (c *Comm) Iallreduce(send, recv Buffer, op *Op) (*Request, error) {
	return c.toAll("MPI_Iallreduce", send, recv, op).start()
}

// Iscan starts a [Comm.Scan].
func (c *Comm) Iscan(send, recv Buffer, op *Op) (*Request, error) {
	return c.toAll("MPI_Iscan", send, recv, op).start()
}

// Iexscan starts a [Comm.Exscan].
func (c *Comm) Iexscan(send, recv Buffer, op *Op) (*Request, error) {
	return c.toAll("MPI_Iexscan", send, recv, op).start()
}

// IreduceScatter starts a [Comm.ReduceScatter].
func (c *Comm) IreduceScatter(send, recv Buffer, counts []int, op *Op) (*Request, error) {
	return c.reduceScatter("MPI_Ireduce_scatter", send, recv, counts, op).start()
}

// IreduceScatterBlock starts a [Comm.ReduceScatterBlock].
func (c *Comm) IreduceScatterBlock(send, recv Buffer, op *Op) (*Request, error) {
	return c.reduceScatterBlock("MPI_Ireduce_scatter_block", send, recv, op).start()
}
