package blas

import (
	"sync"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A batch is a number of products, and the bytes between their matrices.
type batch struct {
	count                     int
	strideA, strideB, strideC int
}

// A job is a batch that goroutines share. They divide it into groups of products,
// and each C into a grid of rows×columns cells. A lone product whose C is small is
// divided into slices of K instead.
type job struct {
	product
	batch
	engine                        *engine
	groups, rows, columns, slices int
	spaces                        []workspace // one for each part, so that it stays in that core's cache
}

var jobs = sync.Pool{New: func() any { return new(job) }}

const (
	// grain is the work that repays a thread, which is some microseconds. Work is
	// counted as the bytes of A, times the columns that each of them meets.
	grain = 1 << 20
	// mostSliceBytes limits a C that is sliced along K, of which each thread has a copy.
	mostSliceBytes = 256 << 10
)

// distribute computes a batch on as many goroutines as its size repays, up to a limit.
func (e *engine) distribute(p *product, all batch, limit int) {
	j := jobs.Get().(*job)
	j.engine = e
	j.product = *p
	j.batch = all
	j.groups, j.rows, j.columns, j.slices = 1, 1, 1, 1
	// A tiny dimension costs as much as one that fills a vector or a few registers.
	columnBytes := max(p.M*e.Size, e.VectorBytes) * e.Parts
	work := float64(all.count) * float64(columnBytes) * float64(max(p.N, 4)) * float64(p.K+4)
	if work >= 2*grain {
		j.divide(int(min(float64(parallel.Threads(limit)), work/grain)))
	}
	parts := j.groups * j.rows * j.columns * j.slices
	for len(j.spaces) < parts {
		j.spaces = append(j.spaces, workspace{})
	}
	parallel.Run(parts, j)
	for part := 1; part < j.slices; part++ {
		e.accumulate(&j.Scalars)
		e.mergeColumns(&j.product, j.sliceSums(part), j.M*e.Size)
	}
	j.A, j.B, j.C = nil, nil, nil // The pool must not keep the caller's matrices alive.
	jobs.Put(j)
}

// divide chooses the division among threads whose largest part costs least.
func (j *job) divide(threads int) {
	e := j.engine
	// One goroutine adds up the slices, so they must be long.
	if j.count == 1 && j.K >= 8*max(j.M, j.N, 2*threads*threads) && j.M*j.N*e.Size <= mostSliceBytes {
		j.slices = threads
		return
	}
	j.groups = min(threads, j.count)
	threads /= j.groups
	lanes := e.VectorBytes / e.Size
	leastCost := 0
	for rows := 1; rows <= threads && rows <= ceilDiv(j.M, lanes); rows++ {
		columns := min(threads/rows, j.N)
		m := roundUp(ceilDiv(j.M, rows), lanes)
		n := ceilDiv(j.N, columns)
		// Fetching a row of A costs as much as 24 of its products, and a column of B as 16.
		cost := m*n + 24*m + 16*n
		if leastCost == 0 || cost < leastCost {
			leastCost = cost
			j.rows, j.columns = rows, columns
		}
	}
}

// sliceSums returns the room for the sums over a part's slice of K.
func (j *job) sliceSums(part int) unsafe.Pointer {
	return j.spaces[part].slice.take(j.M * j.N * j.engine.Size)
}

// Part computes one goroutine's part of the job.
func (j *job) Part(part, _ int) {
	if j.slices > 1 {
		j.computeSlice(part)
	} else {
		j.computeCell(part)
	}
}

// computeSlice sums over one slice of K. The first slice goes straight to C.
func (j *job) computeSlice(part int) {
	e := j.engine
	p := j.product
	if part > 0 {
		p = e.bareSums(&p, j.sliceSums(part), j.M*e.Size)
	}
	first, last := parallel.Range(j.K, mostLanes, part, j.slices)
	p.K = last - first
	p.A = unsafe.Add(p.A, first*p.AStep)
	p.B = unsafe.Add(p.B, first*p.BStep)
	e.compute(&p, &j.spaces[part])
}

// computeCell computes one cell of C, in each product of one group.
func (j *job) computeCell(part int) {
	e := j.engine
	p := j.product
	first, last := 0, j.count
	if j.groups > 1 {
		first, last = parallel.Range(j.count, 1, part%j.groups, j.groups)
	}
	var top, left int
	if j.rows*j.columns > 1 {
		cell := part / j.groups
		var bottom, right int
		top, bottom = parallel.Range(j.M, e.VectorBytes/e.Size, cell%j.rows, j.rows)
		left, right = parallel.Range(j.N, 1, cell/j.rows, j.columns)
		p.M = bottom - top
		p.N = right - left
	}
	for t := first; t < last; t++ {
		p.A = unsafe.Add(j.A, t*j.strideA+top*p.aRow)
		p.B = unsafe.Add(j.B, t*j.strideB+left*p.BColumn)
		p.C = unsafe.Add(j.C, t*j.strideC+top*e.Size+left*p.CColumn)
		e.compute(&p, &j.spaces[part])
	}
}
