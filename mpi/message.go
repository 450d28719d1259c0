package mpi

// Values that stand for a rank or a tag, the same with every library.
const (
	AnySource = -1
	ProcNull  = -2
	AnyTag    = -1
)

// envelope passes a rank and a tag.
func (k *call) envelope(rank, tag int) *call {
	switch rank {
	case AnySource:
		k.constant("MPI_ANY_SOURCE")
	case ProcNull:
		k.constant("MPI_PROC_NULL")
	default:
		k.require(rank >= 0, "the rank is negative").ints(rank)
	}
	if tag == AnyTag {
		return k.constant("MPI_ANY_TAG")
	}
	return k.require(tag >= 0, "the tag is negative").ints(tag)
}

// peer translates a rank that the library gave into this package's constants.
func (l *Library) peer(rank int) int {
	switch int64(rank) {
	case l.constants["MPI_PROC_NULL"]:
		return ProcNull
	case l.constants["MPI_ANY_SOURCE"]:
		return AnySource
	}
	return rank
}

// message passes a buffer, a rank and a tag.
func (k *call) message(b Buffer, rank, tag int) *call {
	return k.require(!b.inPlace, "InPlace is for collectives").buffer(b).envelope(rank, tag)
}

// message starts a call that takes a buffer, a rank, a tag and the communicator.
func (c *Comm) message(function string, b Buffer, rank, tag int) *call {
	return c.begin(function).message(b, rank, tag).comm(c)
}

// Send sends a message. It may wait until the message is received.
func (c *Comm) Send(b Buffer, dest, tag int) error { return c.message("MPI_Send", b, dest, tag).do() }

// Ssend sends a message, and waits until the receive has started.
func (c *Comm) Ssend(b Buffer, dest, tag int) error { return c.message("MPI_Ssend", b, dest, tag).do() }

// Recv waits for a message, which may be shorter than the buffer.
func (c *Comm) Recv(b Buffer, source, tag int) (*Status, error) {
	return c.message("MPI_Recv", b, source, tag).status()
}

// Isend starts a send.
func (c *Comm) Isend(b Buffer, dest, tag int) (*Request, error) {
	return c.message("MPI_Isend", b, dest, tag).start()
}

// Issend starts a synchronous send.
func (c *Comm) Issend(b Buffer, dest, tag int) (*Request, error) {
	return c.message("MPI_Issend", b, dest, tag).start()
}

// Irecv starts a receive.
func (c *Comm) Irecv(b Buffer, source, tag int) (*Request, error) {
	return c.message("MPI_Irecv", b, source, tag).start()
}

// Sendrecv sends one message and receives another, with no risk of deadlock.
func (c *Comm) Sendrecv(send Buffer, dest, sendTag int, recv Buffer, source, recvTag int) (*Status, error) {
	return c.begin("MPI_Sendrecv").message(send, dest, sendTag).message(recv, source, recvTag).comm(c).status()
}

// Probe waits for a message and describes it, without receiving it.
func (c *Comm) Probe(source, tag int) (*Status, error) {
	return c.begin("MPI_Probe").envelope(source, tag).comm(c).status()
}

// Iprobe is [Comm.Probe] without the wait: it returns nil if no message is there.
func (c *Comm) Iprobe(source, tag int) (*Status, error) {
	return c.begin("MPI_Iprobe").envelope(source, tag).comm(c).poll()
}
