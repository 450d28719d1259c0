package pack

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// A tileShuffle is the arguments of a tileFunc. The assembly knows its layout.
type tileShuffle struct {
	// halves holds two selections of 32-bit lanes from a pair of vectors. The first
	// interleaves the runs of their low halves, and the second those of their high halves.
	halves [2][windowBytes / 4]uint32
	row    distance // the step between the rows of a square
}

// A tileFunc transposes count squares, at least one, whose rows are a vector each.
type tileFunc func(dst, src unsafe.Pointer, z *tileShuffle, count, dstStride, srcStride int)

// tiles copies one column of a matrix in each iteration, by squares.
type tiles struct {
	tileShuffle
	tileFunc
	side          int // runs along the side of a square
	depth         int // runs in a column
	across, along distance
	unpack        bool
	narrow        kernel // for fewer columns than a square has
}

// tiles returns the kernel that transposes by squares. That needs AVX-512, columns
// that touch in memory, and a full square in each column. Otherwise it returns the fallback.
func (c *compiler) tiles(across, along distance, depth, length int, fallback kernel) kernel {
	k := &tiles{
		tileFunc: tileFuncs[length], side: windowBytes / length, depth: depth,
		across: across, along: along, unpack: c.unpack, narrow: fallback,
	}
	columnStride := across.src // in memory
	k.row = distance{across.dst, along.src}
	if c.unpack {
		columnStride = across.dst
		k.row = distance{along.dst, across.src}
	}
	if c.level != isa.AVX512 || k.tileFunc == nil || columnStride != length || depth < k.side {
		return fallback
	}
	const lanes = windowBytes / 4
	lanesPerRun := length / 4
	for i := range 2 * lanes {
		run := i / lanesPerRun
		k.halves[i/lanes][i%lanes] = uint32(run%2*lanes + run/2*lanesPerRun + i%lanesPerRun)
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
	outer, inner := k.across, k.along
	bands, length := hi-lo, k.depth
	if k.unpack {
		outer, inner = inner, outer
		bands, length = length, bands
	}
	stride := inner.times(k.side)
	for i := 0; i < bands; i += k.side {
		at := k.across.times(lo).plus(outer.times(min(i, bands-k.side)))
		k.tileFunc(unsafe.Add(dst, at.dst), unsafe.Add(src, at.src), &k.tileShuffle, length/k.side, stride.dst, stride.src)
		if length%k.side != 0 {
			at = at.plus(inner.times(length - k.side))
			k.tileFunc(unsafe.Add(dst, at.dst), unsafe.Add(src, at.src), &k.tileShuffle, 1, 0, 0)
		}
	}
}
