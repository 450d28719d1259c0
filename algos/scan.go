package algos

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Fold returns src[0] ⊕ … ⊕ src[n−1], or the identity if src is empty.
func Fold[T any](t Threads, src []T, op Operator[T]) T {
	var e engine[T]
	e.init(op)
	if t.parts(len(src), elementsIn[T](grainBytes)) == 1 {
		return e.fold(e.identity, src) // A short fold would notice the copies of a job.
	}
	return runJob[T, T](t, len(src), foldJob[T]{e, src})
}

type foldJob[T any] struct {
	engine[T]
	src []T
}

func (j foldJob[T]) Run(lo, hi int) T { return j.fold(j.identity, j.src[lo:hi]) }
func (j foldJob[T]) Merge(a, b T) T   { return j.Combine(a, b) }

// InclusiveScan sets dst[i] = src[0] ⊕ … ⊕ src[i]. dst may be src.
func InclusiveScan[T any](t Threads, dst, src []T, op Operator[T]) {
	scan(t, &scanOperands[T]{kernel.Inclusive, dst, src, nil}, op.Identity(), op)
}

// InclusiveScanFrom sets dst[i] = carry ⊕ src[0] ⊕ … ⊕ src[i], and so continues an
// earlier scan whose last result is carry. dst may be src.
func InclusiveScanFrom[T any](t Threads, dst, src []T, carry T, op Operator[T]) {
	scan(t, &scanOperands[T]{kernel.Inclusive, dst, src, nil}, carry, op)
}

// ExclusiveScan sets dst[i] = first ⊕ src[0] ⊕ … ⊕ src[i−1]. dst may be src.
func ExclusiveScan[T any](t Threads, dst, src []T, first T, op Operator[T]) {
	scan(t, &scanOperands[T]{kernel.Exclusive, dst, src, nil}, first, op)
}

// SegmentedScan is an inclusive scan that starts afresh at each i where heads[i]
// is not 0. dst may be src.
func SegmentedScan[T any](t Threads, dst, src []T, heads []uint8, op Operator[T]) {
	checkLength("heads", len(heads), len(src))
	scan(t, &scanOperands[T]{kernel.Segmented, dst, src, heads}, op.Identity(), op)
}

func scan[T any](t Threads, s *scanOperands[T], first T, op Operator[T]) {
	checkLength("dst", len(s.dst), len(s.src))
	var e engine[T]
	e.init(op)
	stream := e.kernels != nil && shouldStreamFrom(s.dst, s.src)
	parts := t.parts(len(s.src), elementsIn[T](grainBytes))
	if parts == 1 {
		e.scan(first, s, 0, len(s.src), kernel.ReadAhead, stream)
		fence(stream)
		return
	}
	task, tasks := pool.Borrow[scanTask[T]]()
	task.engine = e
	task.scanOperands = *s
	task.stream = stream
	task.first = first
	task.tile = elementsIn[T](min(tileBytes, grainBytes/2))
	task.ahead = parts * tileBytes
	if keepToShares() {
		// One tile for each thread costs a second reading, but of memory that is near.
		task.tile = ((len(s.src)-1)/parts/kernel.CacheLine + 1) * kernel.CacheLine
		task.ahead = kernel.ReadAhead
	}
	task.totals = pool.Resize(task.totals, roundsKept*parts)
	parallel.Run(parts, task)
	clear(task.totals)
	*task = scanTask[T]{totals: task.totals}
	tasks.Put(task)
}

// tileBytes is the size of a tile. Two tiles stay in the L2 cache together.
const tileBytes = 1 << 17

// A scanTask is a scan that reads memory once. The threads take tiles in turn. A thread
// folds its tile and publishes the total. It gets its carry from the totals of the tiles
// since its last one, and then scans the tile from its cache while it prefetches its next.
// So a thread waits only for folds, and no value goes from thread to thread in a chain.
type scanTask[T any] struct {
	parallel.Waits
	engine[T]
	scanOperands[T]
	stream bool
	first  T
	tile   int            // the elements of a tile
	ahead  int            // the bytes from a tile to what its scan prefetches
	totals []tileTotal[T] // a ring, by the number of the tile
}

// roundsKept is how many totals each thread keeps. A total is read in its own round and
// in the next, and a thread ends a round only when all have begun the one before.
const roundsKept = 4

// A tileTotal is the fold of a tile, or of its last segment if one starts in the tile.
type tileTotal[T any] struct {
	next    atomic.Int64 // the number of the tile plus 1, once the other fields are set
	value   T
	hasHead bool
	_       [kernel.CacheLine]byte // keeps totals off each other's lines
}

func (s *scanTask[T]) Part(i, parts int) {
	n := len(s.src)
	carry := s.first
	included := 0 // the tiles that are in the carry
	for tile := i; tile*s.tile < n; tile += parts {
		lo := tile * s.tile
		hi := min(lo+s.tile, n)
		if hi < n {
			s.publish(tile, lo, hi)
		}
		for ; included < tile; included++ {
			carry = s.include(carry, included)
		}
		s.scan(carry, &s.scanOperands, lo, hi, s.ahead, s.stream)
	}
	fence(s.stream)
}

// publish folds a tile for those that follow it.
func (s *scanTask[T]) publish(tile, lo, hi int) {
	head := lastHead(s.headsOf(lo, hi))
	total := &s.totals[tile%len(s.totals)]
	total.value = s.fold(s.identity, s.src[lo+max(head, 0):hi])
	total.hasHead = head >= 0
	total.next.Store(int64(tile + 1))
}

// include waits for the total of a tile, and returns the carry after that tile.
func (s *scanTask[T]) include(carry T, tile int) T {
	total := &s.totals[tile%len(s.totals)]
	for i := 0; total.next.Load() != int64(tile+1); i++ {
		s.Pause(i)
	}
	if total.hasHead {
		return total.value
	}
	return s.Combine(carry, total.value)
}

// lastHead returns the index of the last flag that is set, or −1.
func lastHead(heads []uint8) int {
	n := len(heads)
	for n >= 8 && binary.LittleEndian.Uint64(heads[n-8:n]) == 0 {
		n -= 8
	}
	for n > 0 && heads[n-1] == 0 {
		n--
	}
	return n - 1
}
