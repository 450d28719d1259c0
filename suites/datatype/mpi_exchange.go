package datatype

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// An exchange is a mode in which all ranks send at once, and not in turn.
type exchange struct {
	run func(*message, *mpi.Comm) error
	// matched is set if the two sides must have the same signature to its end.
	matched bool
	// divided is set if the elements are divided into an equal share for each rank.
	divided bool
	// rooted is set if the call has a root.
	rooted bool
}

var exchanges = map[mode]exchange{
	sendrecv:   {run: (*message).sendrecv},
	posted:     {run: (*message).posted},
	overlapped: {run: (*message).overlapped, matched: true},
	bcast:      {run: (*message).bcast, matched: true, rooted: true},
	gather:     {run: (*message).gather, matched: true, divided: true, rooted: true},
	allgather:  {run: (*message).allgather, matched: true, divided: true},
	scatter:    {run: (*message).scatter, matched: true, divided: true, rooted: true},
	alltoall:   {run: (*message).alltoall, matched: true, divided: true},
}

// admits says why the exchange cannot move the data as a case asks.
func (x exchange) admits(p params) error {
	switch {
	case x.matched && (p.missing > 0 || p.sendsPacked()):
		return fmt.Errorf("mode=%s takes neither missing elements nor MPI_PACKED", p.mode)
	case x.divided && p.view().Count%p.ranks != 0:
		return fmt.Errorf("mode=%s needs a number of elements that divides among %d ranks", p.mode, p.ranks)
	case p.root != allRoots && !x.rooted:
		return errors.New("root is for the modes bcast, gather and scatter")
	case p.root >= p.ranks:
		return errors.New("the root must be below ranks")
	case p.mode == bcast && p.ranks == 1:
		return errors.New("mode=bcast needs a second rank")
	}
	return nil
}

// arrives returns what a rank receives when each rank sends the same packed bytes.
func (m *message) arrives(c *mpi.Comm) []byte {
	packed := m.from.Packed
	isRoot := m.root == c.Rank()
	switch m.mode {
	case bcast:
		if isRoot {
			return nil
		}
	case gather:
		if !isRoot && m.root != allRoots {
			return nil
		}
	case scatter, alltoall:
		size := len(packed) / c.Size()
		own := packed[c.Rank()*size:][:size]
		if m.root != allRoots {
			return own
		}
		return bytes.Repeat(own, c.Size())
	}
	return packed
}

// ring returns the ranks that this one sends to and receives from.
func ring(c *mpi.Comm) (next, previous int) {
	return (c.Rank() + 1) % c.Size(), (c.Rank() + c.Size() - 1) % c.Size()
}

func (m *message) sendrecv(c *mpi.Comm) error {
	next, previous := ring(c)
	return m.checkCounts(c.Sendrecv(m.out, next, 0, m.in, previous, 0))
}

// posted starts the receive before the message is sent, and frees its type at once.
func (m *message) posted(c *mpi.Comm) error {
	next, previous := ring(c)
	t, err := m.inType.Again()
	if err != nil {
		return err
	}
	request, err := c.Irecv(t.Buffer(m.inMemory), previous, 0)
	if err := cmp.Or(err, t.Free(), c.Barrier(), c.Send(m.out, next, 0)); err != nil {
		return err
	}
	return m.checkCounts(request.Wait())
}

// overlapped has two messages of one type pending, and receives the later first.
func (m *message) overlapped(c *mpi.Comm) error {
	next, previous := ring(c)
	half := m.from.Count / 2
	receiverHalf := half * (m.to.Count / max(m.from.Count, 1))
	var requests [4]*mpi.Request
	var errs [4]error
	requests[0], errs[0] = c.Isend(m.sender.Part(m.outMemory, 0, half), next, 0)
	requests[1], errs[1] = c.Isend(m.sender.Part(m.outMemory, half, m.from.Count), next, 1)
	requests[2], errs[2] = c.Irecv(m.receiver.Part(m.inMemory, receiverHalf, m.to.Count), previous, 1)
	requests[3], errs[3] = c.Irecv(m.receiver.Part(m.inMemory, 0, receiverHalf), previous, 0)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	return mpi.WaitAll(requests[:]...)
}

// fromRoots calls f with the case's root, or with each rank as the root.
func (m *message) fromRoots(c *mpi.Comm, f func(root int) error) error {
	if m.root != allRoots {
		return f(m.root)
	}
	for root := range c.Size() {
		if err := f(root); err != nil {
			return err
		}
	}
	return nil
}

func (m *message) bcast(c *mpi.Comm) error {
	return m.fromRoots(c, func(root int) error {
		if root == c.Rank() {
			return c.Bcast(m.out, root)
		}
		return c.Bcast(m.in, root)
	})
}

// share returns the elements of one among a number of ranks.
func share(t layout.MPIType, memory []byte, rank, ranks int) mpi.Buffer {
	each := t.Count / ranks
	return t.Part(memory, rank*each, (rank+1)*each)
}

func (m *message) gather(c *mpi.Comm) error {
	return m.fromRoots(c, func(root int) error { return c.Gather(share(m.sender, m.outMemory, c.Rank(), c.Size()), m.in, root) })
}

func (m *message) allgather(c *mpi.Comm) error {
	return c.Allgather(share(m.sender, m.outMemory, c.Rank(), c.Size()), m.in)
}

// scatter fills the first share of the destination from the first root, the second from
// the next, and so on.
func (m *message) scatter(c *mpi.Comm) error {
	filled := 0
	return m.fromRoots(c, func(root int) error {
		next := share(m.receiver, m.inMemory, filled, c.Size())
		filled++
		return c.Scatter(m.out, next, root)
	})
}

func (m *message) alltoall(c *mpi.Comm) error { return c.Alltoall(m.out, m.in) }
