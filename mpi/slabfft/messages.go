package slabfft

import "github.com/hpcbench/hpcbench/mpi"

// messages is the exchange by MPI_Alltoallv. Every block is contiguous, so a network can
// take it as it lies, from the same memory in each round. A rank's own block is a part
// of its band, and is never sent.
type messages struct {
	schedule
	comm    *mpi.Comm
	element *mpi.Datatype

	ownBand []byte
	blocks  []byte // one for each rank, in order
	// These say where each rank's block lies in those two.
	inBand, inBlocks mpi.Parts
	top, rows        int // this rank's slab
}

func newMessages(comm *mpi.Comm, s schedule) *messages {
	top, bottom := Slab(s.height, comm.Rank(), s.ranks)
	m := &messages{schedule: s, comm: comm, element: mpi.DoubleComplex, top: top, rows: bottom - top}
	if s.size == 8 {
		m.element = mpi.FloatComplex
	}
	m.ownBand = make([]byte, s.bandBytes())
	m.blocks = make([]byte, s.ranks*m.rows*s.rowBytes())
	m.inBand = mpi.Parts{Counts: make([]int, s.ranks), Displacements: make([]int, s.ranks)}
	m.inBlocks = mpi.Parts{Counts: make([]int, s.ranks), Displacements: make([]int, s.ranks)}
	for rank := range s.ranks {
		theirTop, _ := Slab(s.height, rank, s.ranks)
		m.inBand.Displacements[rank] = theirTop * s.pitch
		m.inBlocks.Displacements[rank] = rank * m.rows * s.pitch
	}
	return m
}

func (m *messages) band() []byte { return m.ownBand }

func (m *messages) block(rank int) []byte {
	if rank == m.comm.Rank() {
		return m.ownBand[m.top*m.rowBytes():]
	}
	return m.blocks[rank*m.rows*m.rowBytes():]
}

// setCounts sizes the messages of a round. A rank without columns gets none.
func (m *messages) setCounts(round int) {
	hasColumns := func(rank int) bool {
		lo, hi := m.columnsOf(round, rank)
		return lo < hi
	}
	clear(m.inBand.Counts)
	clear(m.inBlocks.Counts)
	for rank := range m.ranks {
		if rank == m.comm.Rank() {
			continue
		}
		if hasColumns(rank) {
			m.inBlocks.Counts[rank] = m.rows * m.pitch
		}
		if hasColumns(m.comm.Rank()) {
			top, bottom := Slab(m.height, rank, m.ranks)
			m.inBand.Counts[rank] = (bottom - top) * m.pitch
		}
	}
}

func (m *messages) buffer(memory []byte) mpi.Buffer {
	return mpi.Typed(memory, len(memory)/m.size, m.element)
}

func (m *messages) deliver(round int) error {
	m.setCounts(round)
	return m.comm.Alltoallv(m.buffer(m.blocks), m.inBlocks, m.buffer(m.ownBand), m.inBand)
}

func (m *messages) takeBack(round int) error {
	m.setCounts(round)
	return m.comm.Alltoallv(m.buffer(m.ownBand), m.inBand, m.buffer(m.blocks), m.inBlocks)
}

func (m *messages) close() error { return nil }
