// Package quicksort sorts keys of 32 and 64 bits with the steps of a
// [kernel.Sorter].
//
// A long range is partitioned in place. One that fits a scratch buffer in the L1
// cache goes back and forth between the two, which spares the bookkeeping, until
// its pieces fit in registers and a sorting network puts them in their place.
package quicksort

import (
	"math/bits"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// An Order says how the bits of keys compare, by the masks that turn them into
// signed integers: Sign is flipped in all, and Negative in those with the top bit
// set. One of the two is 0. Like keys of 32 bits, they are sign-extended.
type Order struct{ Sign, Negative int64 }

// Rank returns the signed integer that sorts as the key x does. It is its own inverse.
func (o Order) Rank(x int64) int64 { return x ^ o.Sign ^ x>>63&o.Negative }

// flip returns the mask with which all keys compare rightly with one rank: a
// key of the other sign is on the same side whichever of its other bits flip.
func (o Order) flip(rank int64) int64 { return o.Sign ^ rank>>63&o.Negative }

// Sort32 puts keys in order on the given number of threads. It is not generic so
// that it is compiled here, once: elsewhere the compiler inlines less of it.
//
//go:noinline
func Sort32(threads int, keys []int32, order Order) { sort(threads, keys, order) }

// Sort64 is [Sort32] for wider keys.
//
//go:noinline
func Sort64(threads int, keys []int64, order Order) { sort(threads, keys, order) }

func sort[B kernel.Bits](threads int, keys []B, order Order) {
	steps := kernel.SorterOf[B]()
	if len(keys) <= capacity(steps) {
		network(steps, order, keys, keys)
		return
	}
	all := everything[B](len(keys))
	if threads > 1 {
		sortTogether(threads, task[B]{keys, all}, order)
		return
	}
	s, home := pool.Borrow[sorter[B]]()
	s.steps, s.Order = steps, order
	s.sort(keys, all)
	home.Put(s)
}

// capacity returns the number of keys that the largest network sorts.
func capacity(steps *kernel.Sorter) int { return (len(steps.Networks) - 1) * steps.Lanes }

func network[B kernel.Bits](steps *kernel.Sorter, order Order, dst, src []B) {
	if n := len(src); n > 0 {
		vectors := (n + steps.Lanes - 1) >> bits.TrailingZeros(uint(steps.Lanes))
		steps.Networks[vectors](kernel.Address(dst), kernel.Address(src), n, order.Sign, order.Negative)
	}
}

// A sorter is one thread's state.
type sorter[B kernel.Bits] struct {
	Order
	steps   *kernel.Sorter
	team    *team[B] // nil if the thread is alone
	scratch [16 << 10 / 8]int64
}

func (s *sorter[B]) sort(keys []B, b bounds) {
	scratch := cast.Slice[B](s.scratch[:])
	for b.least < b.most {
		if len(keys) <= len(scratch) {
			s.alternate(keys, keys, scratch[:len(keys)], b)
			return
		}
		pivot := choosePivot(keys, s.Order, b)
		low := s.partition(keys, pivot)
		below, above := b.split(pivot)
		if s.team == nil || !s.team.offer(task[B]{keys[:low], below}) {
			s.sort(keys[:low], below)
		}
		keys, b = keys[low:], above
	}
}

// partition moves the keys of a rank below the pivot to the front, and returns
// their number. There are at least three blocks of keys.
func (s *sorter[B]) partition(keys []B, pivot int64) int {
	n, block, flip := len(keys), s.steps.Block, s.flip(pivot)
	if block == 0 {
		return s.steps.Partition(kernel.Address(keys), n, 0, n, pivot, flip)
	}
	// The keys at both ends wait in the scratch buffer, to make room.
	scratch, to := cast.Slice[B](s.scratch[:]), n&-block-block
	held := copy(scratch, keys[:block]) + copy(scratch[block:], keys[to:])
	low := s.steps.Partition(kernel.Address(keys), n, block, to, pivot, flip)
	return low + s.steps.Split(kernel.Address(keys[low:]), kernel.Address(scratch), held, pivot, flip)
}

// alternate sorts the keys in from into home, which is either from or spare.
func (s *sorter[B]) alternate(home, from, spare []B, b bounds) {
	for len(from) > capacity(s.steps) {
		if b.least == b.most {
			copy(home, from)
			return
		}
		pivot := choosePivot(from, s.Order, b)
		low := s.steps.Split(kernel.Address(spare), kernel.Address(from), len(from), pivot, s.flip(pivot))
		below, above := b.split(pivot)
		s.alternate(home[:low], spare[:low], from[:low], below)
		home, from, spare, b = home[low:], spare[low:], from[low:], above
	}
	network(s.steps, s.Order, home, from)
}
