//nolint:unused // unused does not follow generic interfaces
package algos

import (
	"encoding/binary"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
)

// NewBlockOperator is [NewOperator] with the caller's own loops, into which the compiler
// can inline the operation. It runs at the speed of those loops on each thread, while
// any other operator of the caller costs a call for each element.
//
// fold returns carry ⊕ src[0] ⊕ … ⊕ src[n−1]. scan returns the same, and also sets each
// dst[i] to carry ⊕ src[0] ⊕ … ⊕ src[i]. Its dst is as long as src, and may be src.
// Both must be safe for concurrent use, and may be given an empty block.
func NewBlockOperator[T any](identity T, combine func(first, second T) T, fold func(carry T, src []T) T, scan func(carry T, dst, src []T) T) Operator[T] {
	return &blockOperator[T]{funcOperator[T]{identity, combine}, fold, scan}
}

// A blockOperator makes every kind of scan out of the caller's inclusive one.
type blockOperator[T any] struct {
	funcOperator[T]
	foldBlock func(carry T, src []T) T
	scanBlock func(carry T, dst, src []T) T
}

func (o *blockOperator[T]) describe() (Operator[T], *kernel.Operator) { return o, nil }

func (o *blockOperator[T]) fold(carry T, src []T) T { return o.foldBlock(carry, src) }

func (o *blockOperator[T]) scan(carry T, dst, src []T, heads []uint8, kind kernel.ScanKind) T {
	switch {
	case len(src) == 0:
		return carry
	case kind == kernel.Inclusive:
		return o.scanBlock(carry, dst, src)
	case kind == kernel.Segmented:
		return o.scanSegments(carry, dst, src, heads)
	case &dst[0] == &src[0]:
		return o.scanAndShift(carry, dst)
	}
	last := len(src) - 1
	dst[0] = carry
	return o.combine(o.scanBlock(carry, dst[1:], src[:last]), src[last])
}

// scanAndShift is an exclusive scan in place. It shifts each block while that is in the L1 cache.
func (o *blockOperator[T]) scanAndShift(carry T, s []T) T {
	length := elementsIn[T](1 << 13)
	for len(s) > 0 {
		block := s[:min(length, len(s))]
		total := o.scanBlock(carry, block, block)
		copy(block[1:], block)
		block[0] = carry
		carry = total
		s = s[len(block):]
	}
	return carry
}

func (o *blockOperator[T]) scanSegments(carry T, dst, src []T, heads []uint8) T {
	for lo := 0; lo < len(src); {
		if heads[lo] != 0 {
			carry = src[lo]
			dst[lo] = carry
			lo++
			continue
		}
		hi := lo + firstHead(heads[lo:])
		carry = o.scanBlock(carry, dst[lo:hi], src[lo:hi])
		lo = hi
	}
	return carry
}

// firstHead returns the index of the first flag that is set, or the number of flags.
func firstHead(heads []uint8) int {
	n := 0
	for len(heads)-n >= 8 && binary.LittleEndian.Uint64(heads[n:]) == 0 {
		n += 8
	}
	for n < len(heads) && heads[n] == 0 {
		n++
	}
	return n
}
