package engine

import (
	"math"
	"unsafe"

	"github.com/hpcbench/hpcbench/fft/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// A convolver does cyclic convolutions of length m with one filter, in place.
//
// It takes a long array for a matrix, as the four-step algorithm does, but leaves the bins
// where they fall, since the filter's spectrum is stored in the same order. Between two
// transforms of the columns, each row is transformed, multiplied and transformed again while
// the cache holds it. So memory is swept three times, and there is no second array.
// A short array is one row.
type convolver struct {
	matrix
	m, size  int
	set      *kernel.Set
	spectrum unsafe.Pointer // the filter's transform, divided by m
	work     scratch        // the array
	bins     scratch        // the transform of one row
}

// A matrix is the parts of a forward transform of height·width elements.
type matrix struct {
	height, rowBytes int
	row              Transform
	columns          Transform // nil, and twist is unused, if the height is 1
	twist            twist
}

func (p Planner) matrix(height, width int) matrix {
	x := matrix{height: height, rowBytes: width * p.size, row: p.cooleyTukey(width, Steps{})}
	if height > 1 {
		x.columns = p.Columns(height, width, equalSteps(x.rowBytes), Steps{})
		x.twist = p.twist(height, width)
	}
	return x
}

// transformColumns starts and ends with the whole team.
func (x *matrix) transformColumns(t *Thread, a unsafe.Pointer) {
	t.wait()
	if x.height > 1 {
		x.columns.Run(t, a, a, 1)
		t.wait()
	}
}

// twistRow applies the twiddle factors that lie between the columns and the rows.
func (x *matrix) twistRow(row unsafe.Pointer, i int) {
	if i > 0 { // Those of the first row are all 1.
		x.twist.apply(row, row, i)
	}
}

// newFilter returns m zeros, which become the memory of a [Planner.convolver].
func (p Planner) newFilter(m int) []complex128 {
	// The slack lets a second array start on a cache line.
	return unsafe.Slice((*complex128)(p.allocateShared(m*doubleSize+cacheLine)), m)
}

// convolver turns a filter from [Planner.newFilter] into its spectrum, in double precision
// whatever the planner's is. It stores what the function stored makes of each bin.
func (p Planner) convolver(filter []complex128, stored func(complex128) complex128) convolver {
	m := len(filter)
	height := 1
	if m*p.size >= matrixBytes {
		height = p.rowsNear(m, min(float64(m*p.size)/matrixRow, math.Sqrt(float64(m))))
	}
	c := convolver{
		matrix:   p.forward().matrix(height, m/height),
		m:        m,
		size:     p.size,
		set:      p.set,
		spectrum: unsafe.Pointer(&filter[0]),
		work:     p.scratch(m * p.size),
		bins:     p.scratch(m / height * p.size),
	}
	inDouble := c.matrix
	if p.size == singleSize {
		inDouble = NewPlanner(doubleSize, false, 1).matrix(height, m/height)
	}
	t := &NewTeam(1).threads[0]
	inDouble.transformColumns(t, c.spectrum)
	for i := range height {
		row := unsafe.Add(c.spectrum, i*inDouble.rowBytes)
		inDouble.twistRow(row, i)
		inDouble.row.Run(t, row, row, 1)
	}
	p.fill(c.spectrum, m, func(k int) complex128 {
		return stored(complex(real(filter[k])/float64(m), imag(filter[k])/float64(m)))
	})
	if p.size == singleSize {
		// The rounded spectrum has left half of the filter's memory free.
		c.work.ofThread[0] = unsafe.Add(c.spectrum, roundUp(m*p.size, cacheLine))
	}
	return c
}

// toBins ends the first transform of row i of a, and returns its bins.
func (c *convolver) toBins(t *Thread, a unsafe.Pointer, i int) unsafe.Pointer {
	row := unsafe.Add(a, i*c.rowBytes)
	bins := c.bins.own(t)
	c.twistRow(row, i)
	c.row.Run(t.alone, bins, row, 1)
	return bins
}

// multiplyBins takes the products of the bins of row i with those of the filter.
func (c *convolver) multiplyBins(products kernel.Func, bins unsafe.Pointer, i int) {
	products(&oneGroup, bins, bins, unsafe.Add(c.spectrum, i*c.rowBytes), 1, c.m/c.height)
}

// fromBins starts the second transform of row i of a, which is forward too.
func (c *convolver) fromBins(t *Thread, a, bins unsafe.Pointer, i int) {
	row := unsafe.Add(a, i*c.rowBytes)
	c.row.Run(t.alone, row, bins, 1)
	c.twistRow(row, i)
}

// oneGroup is the pass of a kernel that never steps to a second group.
var oneGroup abi.Pass

// multiply does the thread's share of n products of src and the table.
func (c *convolver) multiply(t *Thread, products kernel.Func, dst, src, table unsafe.Pointer, n int) {
	lo, hi := t.share(n, cacheLine/c.size)
	if lo < hi {
		at := lo * c.size
		products(&oneGroup, unsafe.Add(dst, at), unsafe.Add(src, at), unsafe.Add(table, at), 1, hi-lo)
	}
}
