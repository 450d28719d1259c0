package transfer

import (
	"errors"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/mpi"
)

// A collective is a rank's part in one call. Those of an iteration differ in their
// buffers and their data, and each has the next rank as its root.
type collective struct {
	*member
	slot   int
	root   int
	counts bench.Stream // of ragged parts
}

func prepareCollective(m *member) (*bench.Trial, error) {
	counts := m.env.Stream("counts")
	operations := make([]mpi.Operation, m.pending)
	for slot := range operations {
		c := collective{member: m, slot: slot, root: (m.root + slot) % m.ranks, counts: bench.Stream(counts.At(slot))}
		var err error
		operations[slot], err = c.operation()
		if err != nil {
			return nil, err
		}
	}
	s, err := m.newStep(m.mode, operations...)
	if err != nil {
		return nil, err
	}
	run, err := m.collectiveRunner(s)
	if err != nil {
		return nil, err
	}
	return m.trial(run, m.pending), nil
}

// operation makes the call's buffers, and returns the call.
func (c collective) operation() (mpi.Operation, error) {
	switch c.call {
	case bcast:
		return c.bcast(), nil
	case gather, gatherv, allgather, allgatherv:
		return c.gather(), nil
	case scatter, scatterv:
		return c.scatter(), nil
	case alltoallw:
		return c.alltoallw()
	}
	return c.alltoall(), nil
}

// elements returns how many of the layout one rank has for another.
func (c collective) elements(from, to int) int {
	n := c.view.Count
	switch c.parts {
	case singlePart:
		if from != c.ranks-1 && to != c.ranks-1 {
			return 0
		}
	case idleRank:
		if from == 0 || to == 0 {
			return 0
		}
	case raggedParts:
		if from == to {
			return n // A rank with no data at all is the case of idleRank.
		}
		if c.inPlace && from > to {
			from, to = to, from // Two ranks swap blocks of one size.
		}
		word := bench.Stream(c.counts.At(from)).At(to)
		// A quarter of the parts are empty, and a quarter are whole.
		switch word % 4 {
		case 0:
			return 0
		case 1:
			return n
		}
		return int(word / 4 % uint64(n+1))
	}
	return n
}

// share returns how many of the layout a rank gives to a gather, or gets from a scatter.
func (c collective) share(rank int) int { return c.elements(rank, everyone) }

// divide returns the parts of an array that has some elements of the layout for each rank.
func (c collective) divide(t *elementType, elements func(rank int) int) mpi.Parts {
	parts := mpi.Parts{Counts: make([]int, c.ranks), Displacements: make([]int, c.ranks)}
	next := 0
	for i := range c.ranks {
		rank := i
		if c.parts == raggedParts {
			rank = c.ranks - 1 - i
			next += t.perElement
		}
		parts.Counts[rank] = elements(rank) * t.perElement
		parts.Displacements[rank] = next
		next += parts.Counts[rank]
	}
	return parts
}

// source returns a new input of one block.
func (c collective) source(name string, elements, to int) mpi.Buffer {
	blocks := apart(c.typeOf(c.rank, sending), elements, 1)
	return c.newInput(name, blocks, func(int) content { return c.message(c.rank, to, c.slot) }).argument(0)
}

// destination returns a new output of one block, for a message of the root.
func (c collective) destination(name string, t *elementType, elements, to int) mpi.Buffer {
	return c.newOutput(name, apart(t, elements, 1), empty, func(int) content { return c.message(c.root, to, c.slot) }).argument(0)
}

func (c collective) bcast() mpi.Operation {
	if c.rank == c.root {
		return mpi.Bcast(c.source("the root's buffer", c.view.Count, everyone), c.root)
	}
	// The type is that of the sending side, so that it differs from those of the neighbours.
	return mpi.Bcast(c.destination("the buffer", c.typeOf(c.rank, sending), c.view.Count, everyone), c.root)
}

// gather is the four calls in which each rank gives one block.
func (c collective) gather() mpi.Operation {
	collects := c.rank == c.root || !c.call.rooted()
	inPlace := collects && c.inPlace
	send := mpi.InPlace
	if !inPlace {
		send = c.source("sendbuf", c.share(c.rank), everyone)
	}
	var recv mpi.Buffer
	var parts mpi.Parts
	if collects {
		t := c.typeOf(c.rank, receiving)
		parts = c.divide(t, c.share)
		after := func(from int) content { return c.message(from, everyone, c.slot) }
		before := func(from int) content {
			if inPlace && from == c.rank {
				return after(from)
			}
			return nil
		}
		blocks := inArray(t, parts)
		if c.env.Assumed.Has(faults.ModelNoDisplacement) {
			blocks.blocks[0].origin = blocks.origin
		}
		recv = c.newOutput("recvbuf", blocks, before, after).array()
	}
	switch c.call {
	case gather:
		return mpi.Gather(send, recv, c.root)
	case gatherv:
		return mpi.Gatherv(send, recv, parts, c.root)
	case allgather:
		return mpi.Allgather(send, recv)
	}
	return mpi.Allgatherv(send, recv, parts)
}

func (c collective) scatter() mpi.Operation {
	var send mpi.Buffer
	var parts mpi.Parts
	if c.rank == c.root {
		t := c.typeOf(c.rank, sending)
		parts = c.divide(t, c.share)
		send = c.newInput("sendbuf", inArray(t, parts), c.outgoing).array()
	}
	recv := mpi.InPlace
	if c.rank != c.root || !c.inPlace {
		recv = c.destination("recvbuf", c.typeOf(c.rank, receiving), c.share(c.rank), c.rank)
	}
	if c.call == scatter {
		return mpi.Scatter(send, recv, c.root)
	}
	return mpi.Scatterv(send, parts, recv, c.root)
}

// outgoing returns what this rank has for another.
func (c collective) outgoing(to int) content { return c.message(c.rank, to, c.slot) }

// incoming returns what an all-to-all leaves in the block of another rank. In place,
// each second call brings the rank's own data back.
func (c collective) incoming(from int) content {
	if c.inPlace && c.iterations%2 == 0 {
		return c.outgoing(from)
	}
	return c.message(from, c.rank, c.slot)
}

func (c collective) elementsTo(rank int) int { return c.elements(c.rank, rank) }

func (c collective) elementsFrom(rank int) int { return c.elements(rank, c.rank) }

// exchanged returns the new recvbuf of an all-to-all.
func (c collective) exchanged(blocks arrangement) *buffer {
	if c.inPlace {
		return c.newOutput("recvbuf", blocks, c.outgoing, c.incoming)
	}
	return c.newOutput("recvbuf", blocks, empty, c.incoming)
}

func (c collective) alltoall() mpi.Operation {
	send := mpi.InPlace
	var sendParts mpi.Parts
	if !c.inPlace {
		t := c.typeOf(c.rank, sending)
		sendParts = c.divide(t, c.elementsTo)
		send = c.newInput("sendbuf", inArray(t, sendParts), c.outgoing).array()
	}
	t := c.typeOf(c.rank, receiving)
	recvParts := c.divide(t, c.elementsFrom)
	recv := c.exchanged(inArray(t, recvParts)).array()
	if c.call == alltoall {
		return mpi.Alltoall(send, recv)
	}
	return mpi.Alltoallv(send, sendParts, recv, recvParts)
}

func (c collective) alltoallw() (mpi.Operation, error) {
	send := []mpi.Buffer{mpi.InPlace}
	var sendErr error
	if !c.inPlace {
		send, sendErr = c.partsOf(c.newInput("sendbuf", c.perPeer(sending, c.elementsTo), c.outgoing))
	}
	recv, recvErr := c.partsOf(c.exchanged(c.perPeer(receiving, c.elementsFrom)))
	return mpi.Alltoallw(send, recv), errors.Join(sendErr, recvErr)
}

// partsOf returns each block of a buffer as MPI_Alltoallw takes it. With origin=bottom that is
// MPI_BOTTOM, and a type of its own that holds the block's address.
func (c collective) partsOf(b *buffer) ([]mpi.Buffer, error) {
	parts := b.arguments()
	if !c.bottom {
		return parts, nil
	}
	library := c.comm.Library()
	for i, block := range b.blocks {
		if block.count == 0 {
			continue
		}
		address, err := library.Address(parts[i])
		if err != nil {
			return nil, err
		}
		absolute, err := library.Commit(datatype.HIndexed([]int{block.count}, []int{address}, block.typ.datatype))
		if err != nil {
			return nil, err
		}
		c.env.Defer(absolute.Free)
		parts[i] = mpi.Bottom(b.passed, 1, absolute)
	}
	return parts, nil
}

// perPeer returns the arrangement of a block for each rank, with types that differ from one to the next.
func (c collective) perPeer(s side, elements func(rank int) int) arrangement {
	var a arrangement
	for peer := range c.ranks {
		a.add(c.typeOf(2*c.rank+peer, s), elements(peer))
	}
	return a
}
