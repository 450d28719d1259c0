package pack

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// A zipper is the arguments of a tiler. The assembly knows its layout.
type zipper struct {
	halves [2][windowBytes / 4]uint32 // the 32-bit lanes that zip the low runs of two vectors, and the high ones
	row    pair                       // the step between the rows of a square
}

// A tiler transposes count squares, at least one, whose rows are a vector each.
type tiler func(dst, src unsafe.Pointer, z *zipper, count, dstStride, srcStride int)

// tiles copies one column of a matrix in each iteration, by squares.
type tiles struct {
	zipper
	tiler
	side, depth   int
	across, along pair
	unpack        bool
	narrow        kernel // for fewer columns than a square has
}

// tiles returns the kernel for a grid whose columns touch, or else the given one.
func (c *compiler) tiles(across, along pair, depth, length int, otherwise kernel) kernel {
	k := &tiles{tiler: tilers[length], side: windowBytes / length, depth: depth, across: across, along: along, unpack: c.unpack, narrow: otherwise}
	gap := across.src
	if k.row = (pair{across.dst, along.src}); c.unpack {
		gap, k.row = across.dst, pair{along.dst, across.src}
	}
	if c.level < isa.AVX512 || k.tiler == nil || gap != length || depth < k.side {
		return otherwise
	}
	const lanes = windowBytes / 4
	each := length / 4
	for i := range 2 * lanes {
		run := i / each
		k.halves[i/lanes][i%lanes] = uint32(run%2*lanes + run/2*each + i%each)
	}
	return k
}

// run writes in the order of the destination. The last square in each direction
// overlaps the one before.
func (k *tiles) run(dst, src unsafe.Pointer, lo, hi int) {
	if hi-lo < k.side {
		k.narrow.run(dst, src, lo, hi)
		return
	}
	outer, inner, bands, length := k.across, k.along, hi-lo, k.depth
	if k.unpack {
		outer, inner, bands, length = inner, outer, length, bands
	}
	stride := inner.times(k.side)
	for i := 0; i < bands; i += k.side {
		at := k.across.times(lo).plus(outer.times(min(i, bands-k.side)))
		k.tiler(unsafe.Add(dst, at.dst), unsafe.Add(src, at.src), &k.zipper, length/k.side, stride.dst, stride.src)
		if length%k.side != 0 {
			at = at.plus(inner.times(length - k.side))
			k.tiler(unsafe.Add(dst, at.dst), unsafe.Add(src, at.src), &k.zipper, 1, 0, 0)
		}
	}
}
