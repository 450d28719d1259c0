package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/fft/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// RealRows plans transforms from n adjacent real elements to n/2+1 complex ones
// or, if the planner's are inverse, back.
func (p Planner) RealRows(n int, distance Steps) Transform {
	if p.size == 8 {
		return realRows[float32](p, n, distance)
	}
	return realRows[float64](p, n, distance)
}

func realRows[F kernel.Float](p Planner, n int, distance Steps) Transform {
	if n%2 == 1 {
		return &widened[F]{n, p.inverse, distance, p.Rows(n, Steps{}), p.scratch(2 * roundUp(n*p.size, cacheLine))}
	}
	half, root := n/2, p.roots(n)
	h := halved{half: half, size: p.size, distance: distance, chunk: max(1, chunkBytes/(half*p.size))}
	if distance == (Steps{}) {
		h.chunk = 1
	}
	// A vector may overlap its own mirror image, but not that of an earlier one.
	h.whole = (half/2 + 1) / p.set.Width * p.set.Width
	scalar := kernel.For(isa.Portable, p.size)
	if p.inverse {
		h.vectors, h.scalars = p.set.Tangle, scalar.Tangle
		h.table = p.table(half/2+1, func(l int) complex128 { return 1 + 1i*root(l) })
		pitch := roundUp((half+1)*p.size, cacheLine)
		h.rows = p.Rows(half, Steps{distance.Out, pitch})
		return &toReal[F]{h, pitch, p.scratch(h.chunk * pitch)}
	}
	h.vectors, h.scalars = p.set.Untangle, scalar.Untangle
	h.table = p.table(half/2+1, func(l int) complex128 { return (1 - 1i*root(l)) / 2 })
	h.rows = p.Rows(half, distance)
	return &fromReal[F]{h}
}

// halved does an even length as a complex transform of half of it, whose real
// and imaginary parts are the even and the odd samples.
type halved struct {
	half, size, chunk int
	distance          Steps
	rows              Transform
	// These convert between that transform and the spectrum, by pairs of bins.
	vectors, scalars kernel.Func
	whole            int // the pairs that fill whole vectors
	table            unsafe.Pointer
}

// convert does the thread's share of a row's pairs of bins.
func (h *halved) convert(t *Thread, dst, src unsafe.Pointer) {
	if lo, hi := t.share(h.whole, cacheLine/h.size); lo < hi {
		h.pairs(h.vectors, dst, src, lo, hi)
	}
	if t.index == t.size-1 && h.whole <= h.half/2 {
		h.pairs(h.scalars, dst, src, h.whole, h.half/2+1)
	}
}

func (h *halved) pairs(f kernel.Func, dst, src unsafe.Pointer, lo, hi int) {
	at := lo * h.size
	f(nil, unsafe.Add(dst, at), unsafe.Add(src, at), unsafe.Add(h.table, at), h.half-2*lo, hi-lo)
}

type fromReal[F kernel.Float] struct{ halved }

func (r *fromReal[F]) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, lo, hi := t.divide(count, r.half*r.size)
	for ; lo < hi; lo += r.chunk {
		out, in := r.distance.at(dst, src, lo)
		rows := min(r.chunk, hi-lo)
		r.rows.Run(t, out, in, rows)
		t.wait()
		for i := range rows {
			row := unsafe.Add(out, i*r.distance.Out)
			if t.index == 0 {
				// The first bin's partner is itself, a period later.
				*(*kernel.Number[F])(unsafe.Add(row, r.half*r.size)) = *(*kernel.Number[F])(row)
			}
			t.wait()
			r.convert(t, row, row)
		}
	}
}

type toReal[F kernel.Float] struct {
	halved
	pitch int
	work  scratch
}

func (r *toReal[F]) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, lo, hi := t.divide(count, r.half*r.size)
	for ; lo < hi; lo += r.chunk {
		out, in := r.distance.at(dst, src, lo)
		work, rows := r.work.shared(t), min(r.chunk, hi-lo)
		for i := range rows {
			row, bins := Steps{r.pitch, r.distance.In}.at(work, in, i)
			r.convert(t, row, bins)
			t.wait()
			if t.index == 0 {
				// The imaginary parts of the first and the last bin do not count.
				first, last := *(*F)(bins), *(*F)(unsafe.Add(bins, r.half*r.size))
				*(*kernel.Number[F])(row) = kernel.Number[F]{Re: first + last, Im: first - last}
			}
		}
		t.wait()
		r.rows.Run(t, out, work, rows)
	}
}

// widened does an odd length as a complex transform of the whole of it.
type widened[F kernel.Float] struct {
	n        int
	inverse  bool
	distance Steps
	rows     Transform
	work     scratch // the input and the output of rows
}

func (w *widened[F]) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, first, end := t.divide(count, w.work.bytes/2)
	lo, hi := t.share(w.n, 1)
	loBin, hiBin := t.share(w.n/2+1, 1)
	for i := first; i < end; i++ {
		out, in := w.distance.at(dst, src, i)
		work := w.work.shared(t)
		a, b := unsafe.Slice((*kernel.Number[F])(work), w.n), unsafe.Slice((*kernel.Number[F])(unsafe.Add(work, w.work.bytes/2)), w.n)
		if w.inverse {
			mirror(a, unsafe.Slice((*kernel.Number[F])(in), hiBin), loBin)
		} else {
			for j, v := range unsafe.Slice((*F)(in), hi)[lo:] {
				a[lo+j].Re = v // the imaginary parts stay zero
			}
		}
		t.wait()
		w.rows.Run(t, unsafe.Pointer(&b[0]), work, 1)
		t.wait()
		if w.inverse {
			samples := unsafe.Slice((*F)(out), hi)[lo:]
			for j := range samples {
				samples[j] = b[lo+j].Re
			}
		} else {
			if loBin == 0 && hiBin > 0 {
				b[0].Im = 0 // a convolution leaves its rounding error there
			}
			copy(unsafe.Slice((*kernel.Number[F])(out), hiBin)[loBin:], b[loBin:])
		}
	}
}

// mirror puts the bins from lo on, and their conjugates, in a whole spectrum.
func mirror[F kernel.Float](whole, bins []kernel.Number[F], lo int) {
	for k := lo; k < len(bins); k++ {
		if k == 0 {
			whole[0] = kernel.Number[F]{Re: bins[0].Re}
		} else {
			whole[k], whole[len(whole)-k] = bins[k], kernel.Number[F]{Re: bins[k].Re, Im: -bins[k].Im}
		}
	}
}
