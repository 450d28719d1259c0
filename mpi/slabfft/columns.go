package slabfft

import (
	"errors"

	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
	"github.com/hpcbench/hpcbench/mpi"
)

// columns transforms the columns of matrices whose rows are spread over ranks. In each
// round of its schedule, every rank copies its rows into a block for each rank. The
// exchange makes bands of the blocks, each rank transforms its band, and all goes back.
type columns struct {
	schedule
	rank          int
	exchange      exchange
	transformBand func()
	copier        copier
	closed        bool
}

// An exchange holds a band for each rank of a communicator, and moves blocks to and
// from the bands. All the ranks call its methods together, except band and block.
type exchange interface {
	// band returns this rank's band.
	band() []byte
	// block returns the memory for this rank's rows of a rank's band.
	block(rank int) []byte
	// deliver completes the bands of a round, once this rank has written its blocks.
	deliver(round int) error
	// takeBack is the reverse. It updates the blocks, once this rank has written its band.
	takeBack(round int) error
	close() error
}

func newColumns(comm *mpi.Comm, m matrices, inverse bool, threads int) (*columns, error) {
	threads = parallel.Threads(threads)
	s, exchange, err := chooseExchange(comm, m, threads)
	if err != nil {
		return nil, err
	}
	c := &columns{schedule: s, rank: comm.Rank(), exchange: exchange}
	top, bottom := Slab(m.height, comm.Rank(), comm.Size())
	c.copier = copier{columns: c, rows: bottom - top, threads: min(threads, ceilDiv(s.bandBytes(), threadBytes))}

	down := fft.Layout{Stride: s.pitch, Distance: 1}
	spec := fft.Spec{Shape: []int{m.height}, Batch: m.count * s.columns, Inverse: inverse, In: down, Out: down, Threads: threads}
	if m.size == cast.Size[complex64]() {
		c.transformBand, err = inPlace[complex64](spec, exchange.band())
	} else {
		c.transformBand, err = inPlace[complex128](spec, exchange.band())
	}
	if err != nil {
		return nil, errors.Join(err, exchange.close())
	}
	return c, nil
}

// chooseExchange returns an exchange through shared memory if it can, and otherwise one
// by messages. Every rank comes to the same choice.
func chooseExchange(comm *mpi.Comm, m matrices, threads int) (schedule, exchange, error) {
	ranks := comm.Size()
	if m.bytesOfRank(ranks) < tuned.shared {
		s := newSchedule(m, ranks, 1, true)
		return s, newMessages(comm, s), nil
	}
	// Hosts with fewer ranks give each more threads, but there is only one schedule.
	threads, err := least(comm, threads)
	if err != nil {
		return schedule{}, nil, err
	}
	s := newSchedule(m, ranks, threads, false)
	shared, err := newSharedBands(comm, s)
	if shared != nil || err != nil {
		return s, shared, err
	}
	s = newSchedule(m, ranks, threads, true)
	return s, newMessages(comm, s), nil
}

// least returns the least of the ranks' numbers.
func least(comm *mpi.Comm, mine int) (int, error) {
	n := []int{mine}
	err := comm.Allreduce(mpi.InPlace, mpi.Slice(n), mpi.Min)
	return n[0], err
}

// inPlace returns the function that does the transforms of a spec on some memory.
func inPlace[C fft.Complex](spec fft.Spec, memory []byte) (func(), error) {
	plan, err := fft.NewPlan[C](spec)
	data := cast.Slice[C](memory)
	return func() { plan.Execute(data, data) }, err
}

// transform works in place on this rank's rows.
func (c *columns) transform(rows []byte) error {
	if c.closed {
		return errors.New("slabfft: the plan is closed")
	}
	for round := range c.rounds {
		if err := c.transformRound(rows, round); err != nil {
			return err
		}
	}
	return nil
}

func (c *columns) transformRound(rows []byte, round int) error {
	c.copier.run(rows, round, toBlocks)
	if err := c.exchange.deliver(round); err != nil {
		return err
	}
	if lo, hi := c.columnsOf(round, c.rank); lo < hi {
		c.transformBand()
	}
	if err := c.exchange.takeBack(round); err != nil {
		return err
	}
	c.copier.run(rows, round, fromBlocks)
	return nil
}

func (c *columns) close() error {
	if c.closed {
		return nil
	}
	c.closed = true
	return c.exchange.close()
}

// threadBytes is the least that is worth a thread to copy.
const threadBytes = 256 << 10

type direction bool

const (
	toBlocks   direction = true
	fromBlocks direction = false
)

// A copier moves the columns of a round between a rank's rows and its blocks, on several threads.
type copier struct {
	columns *columns
	rows    int // that the rank has of each matrix
	threads int

	// These are the arguments of the call in progress.
	data      []byte
	round     int
	direction direction
}

func (k *copier) run(data []byte, round int, d direction) {
	k.data = data
	k.round = round
	k.direction = d
	parallel.Run(k.threads, k)
	k.data = nil
}

// Part implements [parallel.Task]. The threads share the runs of adjacent elements, of
// which each row has one for each rank.
func (k *copier) Part(part, parts int) {
	c := k.columns
	first, end := parallel.Range(c.count*k.rows*c.ranks, 1, part, parts)
	for run := first; run < end; run++ {
		rank := run % c.ranks
		row := run / c.ranks // among those of all matrices
		lo, hi := c.columnsOf(k.round, rank)
		inData := k.data[(row*c.width+lo)*c.size : (row*c.width+hi)*c.size]
		inBlock := c.exchange.block(rank)[(row%k.rows*c.pitch+row/k.rows*c.columns)*c.size:]
		if k.direction == toBlocks {
			copy(inBlock, inData)
		} else {
			copy(inData, inBlock)
		}
	}
}
