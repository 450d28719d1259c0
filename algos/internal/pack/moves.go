package pack

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// longRun is the length from which the runtime's copy is the fastest.
const longRun = 4096

// contiguous copies one run. An iteration is a byte.
type contiguous struct{}

func (contiguous) run(dst, src unsafe.Pointer, lo, hi int) {
	copyBytes(unsafe.Add(dst, lo), unsafe.Add(src, lo), hi-lo)
}

func copyBytes(dst, src unsafe.Pointer, n int) {
	copy(unsafe.Slice((*byte)(dst), n), unsafe.Slice((*byte)(src), n))
}

// A move copies length bytes, at least 1. The assembly knows its layout.
type move struct {
	at     distance
	length int
}

// A mover does a list of at least one move count times, advancing by the strides.
type mover func(dst, src unsafe.Pointer, moves []move, count, dstStride, srcStride int)

// A singleMover is a faster mover for a list of one move at offset 0. The move must be
// longer than maxWords bytes, and no longer than longest.
type singleMover struct {
	mover
	longest int
}

// moverFor returns the fastest mover for some runs.
func moverFor(level isa.Level, runs []piece) mover {
	single := singleMovers[level]
	size := runs[0].size
	if len(runs) == 1 && size > maxWords && size <= single.longest {
		return single.mover
	}
	if sizeOf(runs)/len(runs) >= longRun {
		return movePortable
	}
	return movers[level]
}

func movePortable(dst, src unsafe.Pointer, moves []move, count, dstStride, srcStride int) {
	for i := range count {
		for _, m := range moves {
			copyBytes(unsafe.Add(dst, i*dstStride+m.at.dst), unsafe.Add(src, i*srcStride+m.at.src), m.length)
		}
	}
}

// A moveList copies runs of any lengths. An iteration is a run.
type moveList struct {
	moves []move
	mover mover
}

func (k *moveList) run(dst, src unsafe.Pointer, lo, hi int) {
	k.mover(dst, src, k.moves[lo:hi], 1, 0, 0)
}

// A moveLoop repeats runs of any lengths.
type moveLoop struct {
	stride distance
	moves  []move
	mover  mover
}

func (k *moveLoop) run(dst, src unsafe.Pointer, lo, hi int) {
	at := k.stride.times(lo)
	k.mover(unsafe.Add(dst, at.dst), unsafe.Add(src, at.src), k.moves, hi-lo, k.stride.dst, k.stride.src)
}
