package algos

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// Fold returns src[0] ⊕ … ⊕ src[n−1], or the identity if src is empty.
func Fold[T any](t Threads, src []T, op Operator[T]) T {
	return spread[T, T](t, len(src), folding[T]{engineOf(op), src})
}

type folding[T any] struct {
	engine[T]
	src []T
}

func (j folding[T]) Run(lo, hi int) T { return j.fold(j.identity, j.src[lo:hi]) }
func (j folding[T]) Merge(a, b T) T   { return j.Combine(a, b) }

// InclusiveScan sets dst[i] = src[0] ⊕ … ⊕ src[i]. dst may be src.
func InclusiveScan[T any](t Threads, dst, src []T, op Operator[T]) {
	scan(t, &strip[T]{kernel.Inclusive, dst, src, nil}, op.Identity(), op)
}

// ExclusiveScan sets dst[i] = first ⊕ src[0] ⊕ … ⊕ src[i−1]. dst may be src.
func ExclusiveScan[T any](t Threads, dst, src []T, first T, op Operator[T]) {
	scan(t, &strip[T]{kernel.Exclusive, dst, src, nil}, first, op)
}

// SegmentedScan is an inclusive scan that starts afresh at each i where heads[i]
// is not 0. dst may be src.
func SegmentedScan[T any](t Threads, dst, src []T, heads []uint8, op Operator[T]) {
	sameLength(len(heads), len(src))
	scan(t, &strip[T]{kernel.Segmented, dst, src, heads}, op.Identity(), op)
}

func scan[T any](t Threads, s *strip[T], first T, op Operator[T]) {
	sameLength(len(s.dst), len(s.src))
	var e engine[T]
	e.use(op)
	stream := e.kernels != nil && streamsFrom(s.dst, s.src)
	parts := t.parts(len(s.src), elements[T](grainBytes))
	if parts == 1 {
		e.scan(first, s, 0, len(s.src), kernel.ReadAhead, stream)
		fence(stream)
		return
	}
	task, home := borrow[scanTask[T]]()
	task.engine, task.strip, task.stream, task.carry.value = e, *s, stream, first
	parallel.Run(parts, task)
	*task = scanTask[T]{}
	home.Put(task)
}

// tileBytes is a tile that stays in the L2 cache, with the next.
const tileBytes = 1 << 17

// A scanTask reads memory once. Each thread folds a tile, hands the carry on, and
// scans the tile from its cache while it prefetches its next.
type scanTask[T any] struct {
	parallel.Waits
	engine[T]
	strip[T]
	stream bool
	carry  relay[T]
}

func (s *scanTask[T]) Part(i, parts int) {
	n, length := len(s.src), elements[T](tileBytes)
	for ; i*length < n; i += parts {
		lo, hi := i*length, min((i+1)*length, n)
		head := lastHead(s.headsOf(lo, hi))
		total := s.fold(s.identity, s.src[lo+max(head, 0):hi])
		carry := s.carry.take(&s.Waits, i)
		if head < 0 {
			total = s.Combine(carry, total)
		}
		s.carry.pass(total)
		s.scan(carry, &s.strip, lo, hi, parts*tileBytes, s.stream)
	}
	fence(s.stream)
}

// A relay hands a value from each tile to the next. Tile 0 has it first.
type relay[T any] struct {
	_     [kernel.CacheLine]byte // away from what threads only read
	turn  atomic.Int64
	value T
}

// take waits for the tiles before this one.
func (r *relay[T]) take(w *parallel.Waits, tile int) T {
	for i := 0; r.turn.Load() != int64(tile); i++ {
		w.Pause(i)
	}
	return r.value
}

// pass ends the turn that take began.
func (r *relay[T]) pass(value T) {
	r.value = value
	r.turn.Add(1)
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
