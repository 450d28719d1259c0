package blas

import (
	"sync"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A batch is a number of products, and the bytes between their matrices.
type batch struct{ count, a, b, c int }

// A job is a batch that goroutines share: in groups of products, each product
// in a grid of parts of C. A lone product whose C is small is sliced along K instead.
type job struct {
	*engine
	product
	batch
	groups, rows, columns, slices int
	spaces                        []workspace // one for each part, which keeps it in that core's cache
}

var jobs = sync.Pool{New: func() any { return new(job) }}

const (
	// grain is the work that repays a thread: some microseconds, in bytes of products.
	grain = 1 << 20
	// mostSliceBytes limits a C that is sliced along K, of which each thread has a copy.
	mostSliceBytes = 256 << 10
)

// distribute computes a batch on as many goroutines as its size repays.
func (e *engine) distribute(p *product, all batch, limit int) {
	j := jobs.Get().(*job)
	j.engine, j.product, j.batch = e, *p, all
	j.groups, j.rows, j.columns, j.slices = 1, 1, 1, 1
	work := float64(all.count) * float64(max(p.M*e.size, e.VectorBytes)*e.parts) * float64(max(p.N, 4)) * float64(p.K+4)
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
		e.mergeColumns(&j.product, j.sliceOf(part), j.M*e.size)
	}
	j.A, j.B, j.C = nil, nil, nil
	jobs.Put(j)
}

// divide chooses the grid whose largest part costs least.
func (j *job) divide(threads int) {
	// One goroutine adds up the slices, so they must be long.
	if j.count == 1 && j.K >= 8*max(j.M, j.N, 2*threads*threads) && j.M*j.N*j.size <= mostSliceBytes {
		j.slices = threads
		return
	}
	j.groups = min(threads, j.count)
	threads /= j.groups
	lanes, best := j.VectorBytes/j.size, 0
	for rows := 1; rows <= threads && rows <= ceilDiv(j.M, lanes); rows++ {
		columns := min(threads/rows, j.N)
		m, n := roundUp(ceilDiv(j.M, rows), lanes), ceilDiv(j.N, columns)
		// Fetching a row of A or a column of B costs as much as some of their products.
		if cost := m*n + 24*m + 16*n; best == 0 || cost < best {
			best, j.rows, j.columns = cost, rows, columns
		}
	}
}

// sliceOf returns the room for the sums of a part's slice of K.
func (j *job) sliceOf(part int) unsafe.Pointer { return j.spaces[part].slice.take(j.M * j.N * j.size) }

func (j *job) Part(part, _ int) {
	if j.slices > 1 {
		j.computeSlice(part)
	} else {
		j.computeCell(part)
	}
}

func (j *job) computeSlice(part int) {
	p := j.product
	if part > 0 {
		p = j.into(&p, j.sliceOf(part), j.M*j.size)
	}
	first, last := parallel.Range(j.K, 16, part, j.slices)
	p.K, p.A, p.B = last-first, unsafe.Add(p.A, first*p.AStep), unsafe.Add(p.B, first*p.BStep)
	j.compute(&p, &j.spaces[part])
}

func (j *job) computeCell(part int) {
	p, first, last := j.product, 0, j.count
	if j.groups > 1 {
		first, last = parallel.Range(j.count, 1, part%j.groups, j.groups)
	}
	var top, left int
	if j.rows*j.columns > 1 {
		cell := part / j.groups
		var bottom, right int
		top, bottom = parallel.Range(j.M, j.VectorBytes/j.size, cell%j.rows, j.rows)
		left, right = parallel.Range(j.N, 1, cell/j.rows, j.columns)
		p.M, p.N = bottom-top, right-left
	}
	for t := first; t < last; t++ {
		p.A = unsafe.Add(j.A, t*j.a+top*p.aRow)
		p.B = unsafe.Add(j.B, t*j.b+left*p.BColumn)
		p.C = unsafe.Add(j.C, t*j.c+top*j.size+left*p.CColumn)
		j.compute(&p, &j.spaces[part])
	}
}
