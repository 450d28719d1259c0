package mpi

import (
	"slices"

	"github.com/hpcbench/hpcbench/native"
)

// A Cart is a communicator whose ranks form a grid, in row-major order.
//
// A Cart has all the methods of its Comm. A rank that is outside the grid has a
// nil *Cart, whose methods act as those of a nil *Comm do.
type Cart struct {
	*Comm
	dims []int
}

// Dims returns a grid of the given number of ranks that is as square as can
// be. The entries of dims that are not 0 are kept.
func (l *Library) Dims(ranks int, dims ...int) ([]int, error) {
	return l.begin("MPI_Dims_create").ints(ranks, len(dims)).integers(dims)
}

// flags returns truth values as C takes them.
func flags(values ...bool) []int {
	ints := make([]int, len(values))
	for i, set := range values {
		if set {
			ints[i] = 1
		}
	}
	return ints
}

// Cart returns a grid in which each rank keeps its number, or nil on the ranks
// that the grid has no room for. A nil periodic makes no dimension wrap around.
func (c *Comm) Cart(dims []int, periodic []bool) (*Cart, error) {
	if periodic == nil {
		periodic = make([]bool, len(dims))
	}
	const reorder = 0
	k := c.begin("MPI_Cart_create")
	k.require(len(periodic) == len(dims), "%d periodic flags for %d dimensions", len(periodic), len(dims))
	return k.comm(c).ints(len(dims)).array(dims).array(flags(periodic...)).ints(reorder).newCart(dims)
}

// newCart ends a call whose last argument receives a grid's communicator.
func (k *call) newCart(dims []int) (*Cart, error) {
	c, err := k.newComm()
	if c == nil {
		return nil, err
	}
	return &Cart{Comm: c, dims: slices.Clone(dims)}, err
}

// orZero turns a nil grid into one with a nil communicator, which refuses every call.
func (c *Cart) orZero() *Cart {
	if c == nil {
		return new(Cart)
	}
	return c
}

// beginPerDimension starts a call whose argument has a value for each dimension.
func (c *Cart) beginPerDimension(name string, values int) *call {
	c = c.orZero()
	k := c.begin(name)
	k.require(values == len(c.dims), "%d values for %d dimensions", values, len(c.dims))
	return k.comm(c.Comm)
}

// Dims returns the number of ranks along each dimension.
func (c *Cart) Dims() []int { return slices.Clone(c.orZero().dims) }

// Coords returns the place of a rank.
func (c *Cart) Coords(rank int) ([]int, error) {
	c = c.orZero()
	return c.begin("MPI_Cart_coords").comm(c.Comm).ints(rank, len(c.dims)).integers(c.dims)
}

// RankAt returns the rank at a place.
func (c *Cart) RankAt(coords ...int) (int, error) {
	return c.beginPerDimension("MPI_Cart_rank", len(coords)).array(coords).integer()
}

// Shift returns the ranks that lie steps before and after this one along a
// dimension. Beyond an edge that does not wrap around, that is [ProcNull].
func (c *Cart) Shift(dimension, steps int) (source, dest int, err error) {
	c = c.orZero()
	k := c.begin("MPI_Cart_shift").require(dimension >= 0 && dimension < len(c.dims), "the grid has no such dimension")
	var from int32
	dest, err = k.comm(c.Comm).ints(dimension, steps).pass(native.Ptr(&from)).integer()
	if err != nil {
		return 0, 0, err
	}
	return c.lib.peer(int(from)), c.lib.peer(dest), nil
}

// Sub returns the grid of the ranks that differ from this one only in the
// dimensions to keep. Of a matrix, Sub(false, true) is this rank's row.
func (c *Cart) Sub(keep ...bool) (*Cart, error) {
	c = c.orZero()
	var dims []int
	for i := range min(len(keep), len(c.dims)) {
		if keep[i] {
			dims = append(dims, c.dims[i])
		}
	}
	return c.beginPerDimension("MPI_Cart_sub", len(keep)).array(flags(keep...)).newCart(dims)
}
