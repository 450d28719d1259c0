package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// rows transforms rows that fit in the cache. The first pass reorders them into
// the output or into scratch, and the others work there in place.
type rows struct {
	first    pass
	rest     []pass
	distance Steps
	chunk    int  // rows that are done together
	dense    bool // whether a chunk of the output is laid out as scratch is
	work     scratch
}

func (p Planner) rows(n int, distance Steps) Transform {
	radices, bytes := p.rowFactoring(n, false).radices, n*p.size
	if len(radices) == 1 || distance.Out != 0 && p.hasButterfly(n) {
		return p.short(n, distance)
	}
	r := &rows{distance: distance, chunk: max(1, chunkBytes/bytes), rest: p.restOfRow(n, radices)}
	if distance.Out == 0 {
		r.chunk = 1
	}
	r.dense, r.work = r.chunk == 1 || distance.Out == bytes, p.scratch(r.chunk*bytes)
	r.first = p.pass(abi.FirstOfRow, n, radices[0], 1, Steps{In: bytes / radices[0]})
	r.first.table = unsafe.Pointer(&reversal(radices, p.size)[0])
	r.first.InNext, r.first.OutNext = distance.In, bytes
	r.rest[len(r.rest)-1].OutNext = distance.Out
	return r
}

// restOfRow returns the passes after the first.
func (p Planner) restOfRow(n int, radices []int) []pass {
	var passes []pass
	done := radices[0]
	for _, radix := range radices[1:] {
		s := p.pass(abi.NextOfRow, n, radix, done, Steps{done * p.size, done * p.size})
		done *= radix
		s.InNext, s.OutNext = done*p.size, done*p.size
		passes = append(passes, s)
	}
	return passes
}

func (r *rows) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	last := len(r.rest) - 1
	for lo, hi := t.share(count, 1); lo < hi; lo += r.chunk {
		out, in := r.distance.at(dst, src, lo)
		work, count := out, min(r.chunk, hi-lo)
		if out == in || !r.dense || uintptr(out)%cacheLine != 0 {
			work = r.work.own(t)
		}
		r.first.run(work, in, count, r.first.groups)
		for i := range last {
			s := &r.rest[i]
			s.run(work, work, count*s.groups, s.done)
		}
		r.rest[last].run(out, work, count, r.rest[last].done)
	}
}
