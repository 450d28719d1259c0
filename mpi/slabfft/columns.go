package slabfft

import (
	"errors"
	"slices"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/fft"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
)

// columns transforms the columns of a matrix whose rows are spread over the ranks.
// Each rank receives a band of whole columns, transforms it, and sends it back.
type columns[C fft.Complex] struct {
	comm *mpi.Comm
	plan *fft.Plan[C, C] // nil on a rank that gets no column
	band []C

	// For each rank, inSlab is the block of this rank's slab that goes to that rank,
	// and inBand the block of this rank's band that comes from it. An empty block is nil.
	inSlab, inBand []*mpi.Datatype
}

func newColumns[C fft.Complex](comm *mpi.Comm, height, width int, inverse bool, threads int) (*columns[C], error) {
	left, right := Slab(width, comm.Rank(), comm.Size())
	bandWidth := right - left
	c := &columns[C]{comm: comm, band: make([]C, height*bandWidth)}
	if bandWidth > 0 {
		down := fft.Layout{Stride: bandWidth, Distance: 1}
		plan, err := fft.NewPlan[C](fft.Spec{Shape: []int{height}, Batch: bandWidth, Inverse: inverse, In: down, Out: down, Threads: threads})
		if err != nil {
			return nil, err
		}
		c.plan = plan
	}
	if err := c.commitBlocks(height, width, bandWidth); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func (c *columns[C]) commitBlocks(height, width, bandWidth int) error {
	ranks := c.comm.Size()
	top, bottom := Slab(height, c.comm.Rank(), ranks)
	slabHeight := bottom - top
	for rank := range ranks {
		left, right := Slab(width, rank, ranks)
		inSlab, slabErr := c.subarray([]int{slabHeight, width}, []int{slabHeight, right - left}, []int{0, left})
		c.inSlab = append(c.inSlab, inSlab)
		top, bottom := Slab(height, rank, ranks)
		inBand, bandErr := c.subarray([]int{height, bandWidth}, []int{bottom - top, bandWidth}, []int{top, 0})
		c.inBand = append(c.inBand, inBand)
		if err := errors.Join(slabErr, bandErr); err != nil {
			return err
		}
	}
	return nil
}

// subarray returns the datatype of a block of a matrix, or nil if that is empty. The
// datatype holds the block's offset, which MPI_Alltoallw would limit to 2 GiB.
func (c *columns[C]) subarray(sizes, block, start []int) (*mpi.Datatype, error) {
	if slices.Contains(block, 0) {
		return nil, nil
	}
	return c.comm.Library().Commit(datatype.Subarray(sizes, block, start, datatype.RowMajor, datatype.Of[C]()))
}

// blocks returns a buffer in memory for each datatype.
func blocks[C fft.Complex](memory []C, types []*mpi.Datatype) []mpi.Buffer {
	buffers := make([]mpi.Buffer, len(types))
	for i, t := range types {
		if t == nil {
			buffers[i] = mpi.Slice(memory[:0])
		} else {
			buffers[i] = mpi.Typed(memory, 1, t)
		}
	}
	return buffers
}

func (c *columns[C]) transformBytes(slab []byte) error {
	ofSlab := blocks(cast.Slice[C](slab), c.inSlab)
	ofBand := blocks(c.band, c.inBand)
	if err := c.comm.Alltoallw(ofSlab, ofBand); err != nil {
		return err
	}
	if c.plan != nil {
		c.plan.Execute(c.band, c.band)
	}
	return c.comm.Alltoallw(ofBand, ofSlab)
}

func (c *columns[C]) close() error {
	var err error
	for _, t := range slices.Concat(c.inSlab, c.inBand) {
		if t != nil {
			err = errors.Join(err, t.Free())
		}
	}
	return err
}
