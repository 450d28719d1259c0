package mpi

// In this file a buffer that has something for each rank counts the elements of
// all of them. Arguments that matter only on the root are ignored elsewhere,
// and InPlace is allowed where the standard allows it, except in Alltoallw.

// Barrier waits until every rank has called it.
func (c *Comm) Barrier() error { return c.begin("MPI_Barrier").comm(c).do() }

// Bcast copies the root's buffer to every rank's.
func (c *Comm) Bcast(b Buffer, root int) error {
	return c.begin("MPI_Bcast").buffer(b).ints(root).comm(c).do()
}

// onRoot returns b on the root, and no buffer elsewhere.
func (c *Comm) onRoot(b Buffer, root int) Buffer {
	if c.Rank() != root {
		return Buffer{}
	}
	return b
}

// Scatter gives each rank an equal share of the root's send, whose count is
// that of all shares. The root's recv may be [InPlace].
func (c *Comm) Scatter(send, recv Buffer, root int) error {
	return c.begin("MPI_Scatter").shares(c.onRoot(send, root), c.Size()).buffer(recv).ints(root).comm(c).do()
}

// Scatterv gives each rank its part of the root's send.
func (c *Comm) Scatterv(send Buffer, parts Parts, recv Buffer, root int) error {
	return c.begin("MPI_Scatterv").parts(c.onRoot(send, root), parts, c.Size()).buffer(recv).ints(root).comm(c).do()
}

// Gather collects each rank's send in the root's recv, whose count is that of
// all shares. The root's send may be [InPlace].
func (c *Comm) Gather(send, recv Buffer, root int) error {
	return c.begin("MPI_Gather").buffer(send).shares(c.onRoot(recv, root), c.Size()).ints(root).comm(c).do()
}

// Gatherv collects each rank's send in its part of the root's recv.
func (c *Comm) Gatherv(send, recv Buffer, parts Parts, root int) error {
	return c.begin("MPI_Gatherv").buffer(send).parts(c.onRoot(recv, root), parts, c.Size()).ints(root).comm(c).do()
}

// Allgather is [Comm.Gather] to every rank.
func (c *Comm) Allgather(send, recv Buffer) error {
	return c.begin("MPI_Allgather").buffer(send).shares(recv, c.Size()).comm(c).do()
}

// Allgatherv is [Comm.Gatherv] to every rank.
func (c *Comm) Allgatherv(send, recv Buffer, parts Parts) error {
	return c.begin("MPI_Allgatherv").buffer(send).parts(recv, parts, c.Size()).comm(c).do()
}

// Alltoall sends share j of rank i's send to share i of rank j's recv. The
// counts are those of all shares, and send may be [InPlace].
func (c *Comm) Alltoall(send, recv Buffer) error {
	return c.begin("MPI_Alltoall").shares(send, c.Size()).shares(recv, c.Size()).comm(c).do()
}

// Alltoallv is [Comm.Alltoall] with parts of any size and place.
func (c *Comm) Alltoallv(send Buffer, sendParts Parts, recv Buffer, recvParts Parts) error {
	return c.begin("MPI_Alltoallv").parts(send, sendParts, c.Size()).parts(recv, recvParts, c.Size()).comm(c).do()
}

// Alltoallw is [Comm.Alltoall] with a buffer, and so a datatype, for each rank.
// The origins of one side's buffers must lie within 2 GiB of each other, and
// none may be [InPlace].
func (c *Comm) Alltoallw(send, recv []Buffer) error {
	return c.begin("MPI_Alltoallw").perRank(send, c.Size()).perRank(recv, c.Size()).comm(c).do()
}
