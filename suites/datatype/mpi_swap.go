package datatype

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// A swap is a mode in which all ranks send at once, and not in turn.
type swap struct {
	run func(*message, *mpi.Comm) error
	// whole is set if the receiver's type must match the sender's to the end.
	whole bool
	// shared is set if each rank has an equal share of the elements.
	shared bool
	// dealt is set if a rank receives its own share from every rank.
	dealt bool
}

var swaps = map[string]swap{
	"sendrecv":   {run: (*message).sendrecv},
	"posted":     {run: (*message).posted},
	"overlapped": {run: (*message).overlapped, whole: true},
	"bcast":      {run: (*message).bcast, whole: true},
	"gather":     {run: (*message).gather, whole: true, shared: true},
	"allgather":  {run: (*message).allgather, whole: true, shared: true},
	"scatter":    {run: (*message).scatter, whole: true, shared: true, dealt: true},
	"alltoall":   {run: (*message).alltoall, whole: true, shared: true, dealt: true},
}

// admits says why the swap cannot move the view as a case asks.
func (x swap) admits(c bench.Case, v view) error {
	mode, ranks := c.Get("mode"), c.Ranks()
	switch {
	case x.whole && (c.Int("missing") > 0 || c.Get("receive") == "packed" || c.Get("source") == "packed"):
		return fmt.Errorf("mode=%s takes neither missing elements nor MPI_PACKED", mode)
	case x.shared && v.count%ranks != 0:
		return fmt.Errorf("mode=%s needs a number of elements that divides among %d ranks", mode, ranks)
	case mode == "bcast" && ranks == 1:
		return errors.New("mode=bcast needs a second rank")
	}
	return nil
}

// arrives returns what a rank receives when each sends the same packed bytes.
func (x swap) arrives(c *mpi.Comm, packed []byte) []byte {
	if !x.dealt {
		return packed
	}
	share := len(packed) / c.Size()
	return bytes.Repeat(packed[c.Rank()*share:][:share], c.Size())
}

// ring returns the ranks that this one sends to and receives from.
func ring(c *mpi.Comm) (next, previous int) {
	return (c.Rank() + 1) % c.Size(), (c.Rank() + c.Size() - 1) % c.Size()
}

func (m *message) sendrecv(c *mpi.Comm) error {
	next, previous := ring(c)
	return m.count(c.Sendrecv(m.out, next, 0, m.in, previous, 0))
}

// posted receives a message that the library expects, with a type that is freed before it comes.
func (m *message) posted(c *mpi.Comm) error {
	next, previous := ring(c)
	t, err := m.receiver.again()
	if err != nil {
		return err
	}
	request, err := c.Irecv(t.buffer(m.to.memory), previous, 0)
	if err := cmp.Or(err, t.free(), c.Barrier(), c.Send(m.out, next, 0)); err != nil {
		return err
	}
	return m.count(request.Wait())
}

// overlapped has two messages of one type pending, and receives the later first.
func (m *message) overlapped(c *mpi.Comm) error {
	next, previous := ring(c)
	half := m.from.count / 2
	cut := half * (m.to.count / max(m.from.count, 1))
	var requests [4]*mpi.Request
	var errs [4]error
	requests[0], errs[0] = c.Isend(m.sender.part(m.from.memory, 0, half), next, 0)
	requests[1], errs[1] = c.Isend(m.sender.part(m.from.memory, half, m.from.count), next, 1)
	requests[2], errs[2] = c.Irecv(m.receiver.part(m.to.memory, cut, m.to.count), previous, 1)
	requests[3], errs[3] = c.Irecv(m.receiver.part(m.to.memory, 0, cut), previous, 0)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	return mpi.WaitAll(requests[:]...)
}

// rooted calls f with each rank as the root.
func rooted(c *mpi.Comm, f func(root int) error) error {
	for root := range c.Size() {
		if err := f(root); err != nil {
			return err
		}
	}
	return nil
}

func (m *message) bcast(c *mpi.Comm) error {
	return rooted(c, func(root int) error {
		if root == c.Rank() {
			return c.Bcast(m.out, root)
		}
		return c.Bcast(m.in, root)
	})
}

// share returns the elements of one among a number of ranks.
func (t mpiType) share(memory []byte, rank, ranks int) mpi.Buffer {
	each := t.count / ranks
	return t.part(memory, rank*each, (rank+1)*each)
}

func (m *message) gather(c *mpi.Comm) error {
	return rooted(c, func(root int) error { return c.Gather(m.sender.share(m.from.memory, c.Rank(), c.Size()), m.in, root) })
}

func (m *message) allgather(c *mpi.Comm) error {
	return c.Allgather(m.sender.share(m.from.memory, c.Rank(), c.Size()), m.in)
}

func (m *message) scatter(c *mpi.Comm) error {
	return rooted(c, func(root int) error { return c.Scatter(m.out, m.receiver.share(m.to.memory, root, c.Size()), root) })
}

func (m *message) alltoall(c *mpi.Comm) error { return c.Alltoall(m.out, m.in) }
