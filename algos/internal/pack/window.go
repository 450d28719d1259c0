package pack

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// windowBytes is the width of an AVX-512 register.
const windowBytes = 64

// A permutation is a masked load, a shuffle of bytes and a masked store. The
// assembly knows its layout.
type permutation struct {
	source      [windowBytes]uint8 // for each byte that is stored, its index among those loaded
	load, store uint64             // masks, with a bit for each byte
}

// A window copies as many iterations of a loop at a time as lie within
// windowBytes of memory, whatever their runs and their order. The masks keep it
// from reading or writing a gap.
type window struct {
	permutation
	iterations int
	low        distance // the start of the window, from that of its first iteration
	rest       moveLoop // for the iterations that fill no window
}

// window returns the window kernel for a loop without inner loops, or nil if
// the CPU has none or other kernels do as well.
func (c *compiler) window(p piece) *window {
	runs := p.body.pieces
	if c.level != isa.AVX512 || !canPermute || p.body.size > windowBytes {
		return nil
	}
	low, high := 0, 0
	for _, r := range runs {
		low = min(low, r.offset)
		high = max(high, r.offset+r.size)
	}
	if high-low > windowBytes {
		return nil
	}
	iterations := windowBytes / p.body.size
	if p.stride != 0 {
		iterations = min(iterations, (windowBytes-(high-low))/abs(p.stride)+1)
	}
	if iterations*len(runs) < 2 || iterations > p.count {
		return nil
	}
	w := &window{
		iterations: iterations,
		low:        c.distance(0, low+min(0, (iterations-1)*p.stride)),
		rest:       moveLoop{c.distance(p.body.size, p.stride), c.moves(runs), moverFor(c.level, runs)},
	}
	for i := range iterations {
		for _, m := range w.rest.moves {
			at := m.at.plus(w.rest.stride.times(i)).plus(w.low.times(-1))
			for b := range m.length {
				w.source[at.dst+b] = uint8(at.src + b)
				w.load |= 1 << (at.src + b)
				w.store |= 1 << (at.dst + b)
			}
		}
	}
	return w
}

func (k *window) run(dst, src unsafe.Pointer, lo, hi int) {
	if count := (hi - lo) / k.iterations; count > 0 {
		at := k.rest.stride.times(lo).plus(k.low)
		stride := k.rest.stride.times(k.iterations)
		permute(unsafe.Add(dst, at.dst), unsafe.Add(src, at.src), &k.permutation, count, stride.dst, stride.src)
		lo += count * k.iterations
	}
	if lo < hi {
		k.rest.run(dst, src, lo, hi)
	}
}
