package blas

import (
	"math"
	"sync"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// A batch is a number of products, and the bytes between their matrices.
type batch struct {
	count                     int
	strideA, strideB, strideC int
}

// A job is a batch that goroutines share. They divide it into groups of products,
// and each C into a grid of rows×columns cells. A lone product whose C is small is
// divided into slices of K too.
type job struct {
	parallel.Waits
	product
	batch
	engine *engine
	division
	spaces []workspace // one for each part, so that it stays in that core's cache

	// The sums over each slice are a matrix like C. They lie sumsStep bytes apart in room.
	room     buffer
	sums     unsafe.Pointer
	sumsStep int
	summed   parallel.Barrier
}

// A division is the number of pieces into which each dimension of a job is cut.
type division struct{ groups, rows, columns, slices int }

func (d division) parts() int { return d.groups * d.rows * d.columns * d.slices }

var jobs = sync.Pool{New: func() any { return new(job) }}

const (
	// grain is the work that repays a thread, which is some microseconds. Work is
	// counted as the bytes of A, times the columns that each of them meets.
	grain = 1 << 20
	// mostSliceBytes limits a C that is sliced along K, of which each slice has a copy.
	mostSliceBytes = 256 << 10
)

// distribute computes a batch on as many goroutines as its size repays, up to a limit.
func (e *engine) distribute(p *product, all batch, limit int) {
	j := jobs.Get().(*job)
	j.engine = e
	j.product = *p
	j.batch = all
	j.division = division{1, 1, 1, 1}
	// A tiny dimension costs as much as one that fills a vector or a few registers.
	columnBytes := max(p.M*e.Size, e.VectorBytes) * e.Parts
	work := float64(all.count) * float64(columnBytes) * float64(max(p.N, 4)) * float64(p.K+4)
	if work >= 2*grain {
		j.divide(int(min(float64(parallel.Threads(limit)), work/grain)))
	}
	parts := j.parts()
	for len(j.spaces) < parts {
		j.spaces = append(j.spaces, workspace{})
	}
	if j.slices > 1 {
		j.sumsStep = roundUp(j.M*j.N*e.Size, cacheLine) + cacheLine
		j.sums = j.room.take(j.slices * j.sumsStep)
	}
	parallel.Run(parts, j)
	j.A, j.B, j.C = nil, nil, nil // The pool must not keep the caller's matrices alive.
	jobs.Put(j)
}

// divide chooses the division among threads whose largest part costs least.
func (j *job) divide(threads int) {
	if j.count == 1 && j.M*j.N*j.engine.Size <= mostSliceBytes {
		// A slice must be long enough to repay the adding of its sums.
		mostSlices := max(j.K/(4*max(j.M, j.N, mostLanes)), 1)
		cells := ceilDiv(threads, mostSlices)
		j.slices = threads / cells
		j.rows, j.columns, _ = j.bestGrid(threads / j.slices)
		return
	}
	// Products that do not go round evenly may be better off with several threads each.
	const mostTried = 4
	leastCost := math.Inf(1)
	fewestCells := max(threads/j.count, 1)
	for cells := fewestCells; cells < fewestCells+mostTried && cells <= threads; cells++ {
		groups := min(threads/cells, j.count)
		rows, columns, cost := j.bestGrid(threads / groups)
		cost *= float64(ceilDiv(j.count, groups))
		if cost < leastCost {
			leastCost = cost
			j.groups, j.rows, j.columns = groups, rows, columns
		}
		if j.count%groups == 0 {
			return
		}
	}
}

// bestGrid returns the grid of at most so many cells whose largest cell costs least, and that cost.
func (j *job) bestGrid(cells int) (bestRows, bestColumns int, leastCost float64) {
	lanes := j.engine.VectorBytes / j.engine.Size
	leastCost = math.Inf(1)
	for rows := 1; rows <= cells && rows <= ceilDiv(j.M, lanes); rows++ {
		columns := min(cells/rows, j.N)
		m := float64(roundUp(ceilDiv(j.M, rows), lanes))
		n := float64(ceilDiv(j.N, columns))
		// Fetching a row of A costs as much as 24 of its products, and a column of B as 16.
		cost := m*n + 24*m + 16*n
		if cost < leastCost {
			leastCost = cost
			bestRows, bestColumns = rows, columns
		}
	}
	return bestRows, bestColumns, leastCost
}

// Part computes one goroutine's part of the job.
func (j *job) Part(part, parts int) {
	w := &j.spaces[part]
	switch {
	case j.slices > 1:
		p := j.slice(part % j.slices)
		j.narrowToCell(&p, part/j.slices)
		j.engine.compute(&p, w)
		j.summed.Wait(&j.Waits, parts)
		j.addSlices(part, parts)
	case j.groups > 1:
		first, last := parallel.Range(j.count, 1, part%j.groups, j.groups)
		j.computeCell(part/j.groups, first, last, w)
	default:
		j.computeCell(part, 0, j.count, w)
	}
}

// slice returns the product that makes the sums over one slice of K.
func (j *job) slice(i int) product {
	e := j.engine
	p := e.bareSums(&j.product, unsafe.Add(j.sums, i*j.sumsStep), j.M*e.Size)
	first, last := parallel.Range(j.K, mostLanes, i, j.slices)
	p.K = last - first
	p.A = unsafe.Add(p.A, first*p.AStep)
	p.B = unsafe.Add(p.B, first*p.BStep)
	return p
}

// addSlices sets a part's share of C to α times the total of the slices, plus β·C. The usual
// kernel does that for a column, as the product of that column of all slices with ones.
func (j *job) addSlices(part, parts int) {
	e := j.engine
	b := tile.Block{M: j.M, N: 1, K: j.slices, AStep: j.sumsStep, B: unsafe.Pointer(&e.one), Scalars: j.Scalars}
	e.setUnpacked(&b)
	left, right := parallel.Range(j.N, 1, part, parts)
	for column := left; column < right; column++ {
		b.A = unsafe.Add(j.sums, column*j.M*e.Size)
		b.C = unsafe.Add(j.C, column*j.CColumn)
		e.Multiply(&b)
	}
}

// narrowToCell leaves of a product only one cell of the grid.
func (j *job) narrowToCell(p *product, cell int) {
	if j.rows*j.columns == 1 {
		return
	}
	e := j.engine
	top, bottom := parallel.Range(j.M, e.VectorBytes/e.Size, cell%j.rows, j.rows)
	left, right := parallel.Range(j.N, 1, cell/j.rows, j.columns)
	p.M = bottom - top
	p.N = right - left
	p.A = unsafe.Add(p.A, top*p.aRow)
	p.B = unsafe.Add(p.B, left*p.BColumn)
	p.C = unsafe.Add(p.C, top*e.Size+left*p.CColumn)
}

// computeCell computes one cell of C, in the products from first up to last.
func (j *job) computeCell(cell, first, last int, w *workspace) {
	p := j.product
	j.narrowToCell(&p, cell)
	a, b, c := p.A, p.B, p.C
	for t := first; t < last; t++ {
		p.A = unsafe.Add(a, t*j.strideA)
		p.B = unsafe.Add(b, t*j.strideB)
		p.C = unsafe.Add(c, t*j.strideC)
		j.engine.compute(&p, w)
	}
}
