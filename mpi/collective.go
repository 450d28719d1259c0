package mpi

// In this file a buffer that has something for each rank counts the elements of
// all of them. Arguments that matter only on the root are ignored elsewhere,
// and InPlace is allowed where the standard allows it.

// onRoot returns b on the root, and no buffer elsewhere.
func (c *Comm) onRoot(b Buffer, root int) Buffer {
	if c.Rank() != root {
		return Buffer{}
	}
	return b
}

// Barrier is the operation of [Comm.Barrier].
func Barrier() Operation {
	return Operation{name: "Barrier", arguments: func(k *call, _ *Comm) {
		k.large = false // A barrier has no count, and so no large-count function.
	}}
}

// Bcast is the operation of [Comm.Bcast].
func Bcast(b Buffer, root int) Operation {
	return Operation{name: "Bcast", arguments: func(k *call, _ *Comm) { k.buffer(b).ints(root) }}
}

// Scatter is the operation of [Comm.Scatter].
func Scatter(send, recv Buffer, root int) Operation {
	return Operation{name: "Scatter", arguments: func(k *call, c *Comm) {
		k.optionalShares(c.onRoot(send, root), c.Size()).optionalBuffer(recv).ints(root)
	}}
}

// Scatterv is the operation of [Comm.Scatterv].
func Scatterv(send Buffer, parts Parts, recv Buffer, root int) Operation {
	return Operation{name: "Scatterv", arguments: func(k *call, c *Comm) {
		k.optionalParts(c.onRoot(send, root), parts, c.Size()).optionalBuffer(recv).ints(root)
	}}
}

// Gather is the operation of [Comm.Gather].
func Gather(send, recv Buffer, root int) Operation {
	return Operation{name: "Gather", arguments: func(k *call, c *Comm) {
		k.optionalBuffer(send).optionalShares(c.onRoot(recv, root), c.Size()).ints(root)
	}}
}

// Gatherv is the operation of [Comm.Gatherv].
func Gatherv(send, recv Buffer, parts Parts, root int) Operation {
	return Operation{name: "Gatherv", arguments: func(k *call, c *Comm) {
		k.optionalBuffer(send).optionalParts(c.onRoot(recv, root), parts, c.Size()).ints(root)
	}}
}

// Allgather is the operation of [Comm.Allgather].
func Allgather(send, recv Buffer) Operation {
	return Operation{name: "Allgather", arguments: func(k *call, c *Comm) {
		k.optionalBuffer(send).shares(recv, c.Size())
	}}
}

// Allgatherv is the operation of [Comm.Allgatherv].
func Allgatherv(send, recv Buffer, parts Parts) Operation {
	return Operation{name: "Allgatherv", arguments: func(k *call, c *Comm) {
		k.optionalBuffer(send).parts(recv, parts, c.Size())
	}}
}

// Alltoall is the operation of [Comm.Alltoall].
func Alltoall(send, recv Buffer) Operation {
	return Operation{name: "Alltoall", arguments: func(k *call, c *Comm) {
		k.optionalShares(send, c.Size()).shares(recv, c.Size())
	}}
}

// Alltoallv is the operation of [Comm.Alltoallv].
func Alltoallv(send Buffer, sendParts Parts, recv Buffer, recvParts Parts) Operation {
	return Operation{name: "Alltoallv", arguments: func(k *call, c *Comm) {
		k.optionalParts(send, sendParts, c.Size()).parts(recv, recvParts, c.Size())
	}}
}

// Alltoallw is the operation of [Comm.Alltoallw].
func Alltoallw(send, recv []Buffer) Operation {
	return Operation{name: "Alltoallw", arguments: func(k *call, c *Comm) {
		if len(send) == 1 && send[0].inPlace {
			k.inPlacePerRank(c.Size())
		} else {
			k.perRank(send, c.Size())
		}
		k.perRank(recv, c.Size())
	}}
}

// collective makes the blocking call of an operation that has no status.
func (c *Comm) collective(op Operation) error {
	_, err := c.Do(op)
	return err
}

// Barrier waits until every rank has called it.
func (c *Comm) Barrier() error { return c.collective(Barrier()) }

// Bcast copies the root's buffer to every rank's.
func (c *Comm) Bcast(b Buffer, root int) error { return c.collective(Bcast(b, root)) }

// Scatter gives each rank an equal share of the root's send, whose count is
// that of all shares. The root's recv may be [InPlace].
func (c *Comm) Scatter(send, recv Buffer, root int) error {
	return c.collective(Scatter(send, recv, root))
}

// Scatterv gives each rank its part of the root's send.
func (c *Comm) Scatterv(send Buffer, parts Parts, recv Buffer, root int) error {
	return c.collective(Scatterv(send, parts, recv, root))
}

// Gather collects each rank's send in the root's recv, whose count is that of
// all shares. The root's send may be [InPlace].
func (c *Comm) Gather(send, recv Buffer, root int) error {
	return c.collective(Gather(send, recv, root))
}

// Gatherv collects each rank's send in its part of the root's recv.
func (c *Comm) Gatherv(send, recv Buffer, parts Parts, root int) error {
	return c.collective(Gatherv(send, recv, parts, root))
}

// Allgather is [Comm.Gather] to every rank.
func (c *Comm) Allgather(send, recv Buffer) error { return c.collective(Allgather(send, recv)) }

// Allgatherv is [Comm.Gatherv] to every rank.
func (c *Comm) Allgatherv(send, recv Buffer, parts Parts) error {
	return c.collective(Allgatherv(send, recv, parts))
}

// Alltoall sends share j of rank i's send to share i of rank j's recv. The
// counts are those of all shares, and send may be [InPlace].
func (c *Comm) Alltoall(send, recv Buffer) error { return c.collective(Alltoall(send, recv)) }

// Alltoallv is [Comm.Alltoall] with parts of any size and place.
func (c *Comm) Alltoallv(send Buffer, sendParts Parts, recv Buffer, recvParts Parts) error {
	return c.collective(Alltoallv(send, sendParts, recv, recvParts))
}

// Alltoallw is [Comm.Alltoall] with a buffer, and so a datatype, for each rank. To
// work in place, send holds [InPlace] alone. Unless the library has large counts,
// the origins of one side's buffers must lie within 2 GiB of each other.
func (c *Comm) Alltoallw(send, recv []Buffer) error { return c.collective(Alltoallw(send, recv)) }
