// Package quicksort sorts keys of 32 and 64 bits with the steps of a
// [kernel.Sorter].
//
// A long range is partitioned in place. A range that fits a scratch buffer in the L1
// cache is split back and forth between its own memory and that buffer, which is
// simpler and faster. Once a piece fits in registers, a sorting network finishes it.
package quicksort

import (
	"math/bits"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// An Order holds the masks that turn the bits of a key into its rank: the signed
// integer that sorts as the key does. Sign is flipped in all keys, and Negative in
// those whose top bit is set. One of the two masks is 0. For keys of 32 bits, both
// keys and masks are sign-extended.
type Order struct{ Sign, Negative int64 }

// Rank returns the signed integer that sorts as the key x does. It is its own inverse.
func (o Order) Rank(x int64) int64 { return x ^ o.Sign ^ x>>63&o.Negative }

// flip returns one mask with which every key compares rightly with the given rank.
// The mask is exact only for keys of the rank's own sign. But a key of the other sign
// falls on the same side of the rank, whichever of its lower bits are flipped.
func (o Order) flip(rank int64) int64 { return o.Sign ^ rank>>63&o.Negative }

// Sort32 puts keys in order on the given number of threads. It is not generic, so
// that the sort is compiled once, in this package. In another, the compiler inlines less.
//
//go:noinline
func Sort32(threads int, keys []int32, order Order) { sort(threads, keys, order) }

// Sort64 is [Sort32] for wider keys.
//
//go:noinline
func Sort64(threads int, keys []int64, order Order) { sort(threads, keys, order) }

func sort[B kernel.Bits](threads int, keys []B, order Order) {
	steps := kernel.SorterOf[B]()
	if len(keys) <= networkCapacity(steps) {
		sortByNetwork(steps, order, keys, keys)
		return
	}
	all := widestBounds[B](len(keys))
	if threads > 1 {
		sortInParallel(threads, subrange[B]{keys, all}, order)
		return
	}
	s, sorters := pool.Borrow[sorter[B]]()
	s.steps = steps
	s.Order = order
	s.sort(keys, all)
	sorters.Put(s)
}

// networkCapacity returns the number of keys that the largest network sorts.
func networkCapacity(steps *kernel.Sorter) int { return (len(steps.Networks) - 1) * steps.Lanes }

func sortByNetwork[B kernel.Bits](steps *kernel.Sorter, order Order, dst, src []B) {
	if n := len(src); n > 0 {
		vectors := (n + steps.Lanes - 1) >> bits.TrailingZeros(uint(steps.Lanes))
		steps.Networks[vectors](kernel.Address(dst), kernel.Address(src), n, order.Sign, order.Negative)
	}
}

// scratchBytes is a buffer that stays in the L1 cache beside as many keys.
const scratchBytes = 16 << 10

// A sorter is one thread's state.
type sorter[B kernel.Bits] struct {
	Order
	steps   *kernel.Sorter
	shared  *parallelSort[B] // nil if the thread is alone
	scratch [scratchBytes / 8]int64
}

func (s *sorter[B]) sort(keys []B, b bounds) {
	scratch := cast.Slice[B](s.scratch[:])
	for b.least < b.most {
		if len(keys) <= len(scratch) {
			s.alternate(keys, keys, scratch[:len(keys)], b)
			return
		}
		pivot := choosePivot(keys, s.Order, b, 1)
		low := s.partition(keys, pivot)
		below, above := b.split(pivot)
		queued := s.shared != nil && s.shared.offer(subrange[B]{keys[:low], below})
		if !queued {
			s.sort(keys[:low], below)
		}
		keys = keys[low:]
		b = above
	}
}

// partition moves the keys of a rank below the pivot to the front, and returns
// their number. There are at least three blocks of keys.
func (s *sorter[B]) partition(keys []B, pivot int64) int {
	n := len(keys)
	block := s.steps.Block
	flip := s.flip(pivot)
	if block == 0 {
		return s.steps.Partition(kernel.Address(keys), n, 0, n, pivot, flip)
	}
	// The keys at both ends wait in the scratch buffer, to make room.
	scratch := cast.Slice[B](s.scratch[:])
	to := n&-block - block
	held := copy(scratch, keys[:block])
	held += copy(scratch[block:], keys[to:])
	low := s.steps.Partition(kernel.Address(keys), n, block, to, pivot, flip)
	return low + s.steps.Split(kernel.Address(keys[low:]), kernel.Address(scratch), held, pivot, flip)
}

// alternate sorts the keys in from into dst, which is either from or spare. Each
// split moves the keys to the other of those two buffers.
func (s *sorter[B]) alternate(dst, from, spare []B, b bounds) {
	for len(from) > networkCapacity(s.steps) {
		if b.least == b.most {
			copy(dst, from)
			return
		}
		pivot := choosePivot(from, s.Order, b, 1)
		low := s.steps.Split(kernel.Address(spare), kernel.Address(from), len(from), pivot, s.flip(pivot))
		below, above := b.split(pivot)
		s.alternate(dst[:low], spare[:low], from[:low], below)
		dst = dst[low:]
		from, spare = spare[low:], from[low:]
		b = above
	}
	sortByNetwork(s.steps, s.Order, dst, from)
}
