package mpi

import "github.com/hpcbench/hpcbench/native"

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

// peer translates a rank that the library gave.
func (l *Library) peer(rank int) int {
	switch int64(rank) {
	case l.constants["MPI_PROC_NULL"]:
		return ProcNull
	case l.constants["MPI_ANY_SOURCE"]:
		return AnySource
	}
	return rank
}

// A Status describes a message that has arrived.
type Status struct {
	lib *Library // before raw, which it aligns
	raw [statusBytes / 4]int32
}

// status ends a call whose last argument receives a status.
func (k *call) status() (*Status, error) {
	s := &Status{lib: k.lib}
	if k.recording != nil {
		return s, k.constant("MPI_STATUS_IGNORE").do()
	}
	return s, k.pass(native.Ptr(&s.raw)).do()
}

func (s *Status) missing() bool { return s == nil || s.lib == nil }

// Source returns the rank that sent the message, or [AnySource] for a nil status.
func (s *Status) Source() int {
	if s.missing() {
		return AnySource
	}
	return s.lib.peer(int(s.raw[abis[s.lib.abi].statusSource]))
}

// Tag returns the message's tag, or [AnyTag] for a nil status.
func (s *Status) Tag() int {
	if s.missing() {
		return AnyTag
	}
	return max(AnyTag, int(s.raw[abis[s.lib.abi].statusSource+1]))
}

// Count returns how many elements of t the message has, or [Undefined] if that
// is no whole number.
func (s *Status) Count(t *Datatype) (int, error) { return s.ask("MPI_Get_count", t) }

// Elements returns how many basic elements the message has when it is received as t.
func (s *Status) Elements(t *Datatype) (int, error) { return s.ask("MPI_Get_elements", t) }

func (s *Status) ask(function string, t *Datatype) (int, error) {
	if s.missing() {
		return 0, errNil(function, "status")
	}
	n, err := s.lib.begin(function).pass(native.Ptr(&s.raw)).datatype(t).integer()
	if int64(n) == s.lib.constants["MPI_UNDEFINED"] {
		n = Undefined
	}
	return n, err
}

// message starts a call that takes a buffer, a rank, a tag and the communicator.
func (c *Comm) message(function string, b Buffer, rank, tag int) *call {
	return c.begin(function).require(!b.inPlace, "InPlace is for collectives").buffer(b).envelope(rank, tag).comm(c)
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
	return c.begin("MPI_Sendrecv").require(!send.inPlace && !recv.inPlace, "InPlace is for collectives").
		buffer(send).envelope(dest, sendTag).buffer(recv).envelope(source, recvTag).comm(c).status()
}

// Probe waits for a message and describes it, without receiving it.
func (c *Comm) Probe(source, tag int) (*Status, error) {
	return c.begin("MPI_Probe").envelope(source, tag).comm(c).status()
}

// Iprobe is [Comm.Probe] without the wait: it returns nil if no message is there.
func (c *Comm) Iprobe(source, tag int) (*Status, error) {
	return c.begin("MPI_Iprobe").envelope(source, tag).comm(c).poll()
}

// poll ends a call whose last arguments receive a flag and, if that is set, a status.
func (k *call) poll() (*Status, error) {
	var flag int32
	s, err := k.require(k.recording == nil, "cannot be recorded").pass(native.Ptr(&flag)).status()
	if flag == 0 {
		return nil, err
	}
	return s, err
}
