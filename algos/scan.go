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
	return runJob[T, T](t, len(src), foldJob[T]{newEngine(op), src})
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
	task.carry.value = first
	parallel.Run(parts, task)
	*task = scanTask[T]{}
	tasks.Put(task)
}

// tileBytes is the size of a tile. Two tiles stay in the L2 cache together.
const tileBytes = 1 << 17

// A scanTask is a chained scan, which reads memory once. The threads take tiles in
// turn. A thread folds its tile, passes the carry on to the next thread, and then
// scans the tile from its cache while it prefetches its next tile.
type scanTask[T any] struct {
	parallel.Waits
	engine[T]
	scanOperands[T]
	stream bool
	carry  carryChain[T]
}

func (s *scanTask[T]) Part(i, parts int) {
	n := len(s.src)
	length := elementsIn[T](tileBytes)
	for tile := i; tile*length < n; tile += parts {
		lo := tile * length
		hi := min(lo+length, n)
		head := lastHead(s.headsOf(lo, hi))
		total := s.fold(s.identity, s.src[lo+max(head, 0):hi])
		carry := s.carry.take(&s.Waits, tile)
		if head < 0 {
			total = s.Combine(carry, total)
		}
		s.carry.pass(total)
		s.scan(carry, &s.scanOperands, lo, hi, parts*tileBytes, s.stream)
	}
	fence(s.stream)
}

// A carryChain passes a value from each tile to the next. Tile 0 has it first.
type carryChain[T any] struct {
	_     [kernel.CacheLine]byte // keeps the chain off the line that threads only read
	turn  atomic.Int64           // the tile that may take the value
	value T
}

// take waits until the earlier tiles have passed the value on, and returns it.
func (c *carryChain[T]) take(w *parallel.Waits, tile int) T {
	for i := 0; c.turn.Load() != int64(tile); i++ {
		w.Pause(i)
	}
	return c.value
}

// pass gives the next tile its value, and ends the turn that take began.
func (c *carryChain[T]) pass(value T) {
	c.value = value
	c.turn.Add(1)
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
