// Package prefix scans and folds an array whose consecutive parts lie on the
// ranks of a communicator, in the order of ranks.
//
// Each rank folds its part, and one MPI_Exscan or MPI_Allreduce combines the
// results. The operator is declared not to commute, so operands keep their order.
package prefix

import (
	"bytes"
	"errors"
	"slices"
	"unsafe"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
)

// A Scanner applies one operator to elements of type T, which holds no pointer.
// It serves one call at a time.
//
// Every rank of the communicator makes the same calls. Parts may have any
// lengths, 0 included. A scan's dst is as long as its src, and may be src.
type Scanner[T any] struct {
	comm      *mpi.Comm
	threads   algos.Threads
	op        algos.Operator[T]
	runType   *mpi.Datatype
	join      *mpi.Op
	mine, all [1]run[T]
}

// A run is the fold of consecutive elements, back to the last head among them.
type run[T any] struct {
	value  T
	headed bool
}

// New returns a scanner whose local work uses that many threads on each rank.
func New[T any](comm *mpi.Comm, threads algos.Threads, op algos.Operator[T]) (*Scanner[T], error) {
	if comm.Size() == 0 {
		return nil, errors.New("prefix: the communicator is nil")
	}
	s := &Scanner[T]{comm: comm, threads: threads, op: op}
	var err error
	if s.runType, err = comm.Library().Commit(datatype.Contiguous(int(unsafe.Sizeof(s.mine)), datatype.Byte)); err != nil {
		return nil, err
	}
	s.join, err = mpi.NewOp(comm.Library(), false, func(earlier, later []run[T]) {
		for i, r := range later {
			if !r.headed {
				later[i] = run[T]{op.Combine(earlier[i].value, r.value), earlier[i].headed}
			}
		}
	})
	if err != nil {
		return nil, errors.Join(err, s.runType.Free())
	}
	return s, nil
}

// Close frees the scanner's datatype and operator.
func (s *Scanner[T]) Close() error { return errors.Join(s.join.Free(), s.runType.Free()) }

// buffers returns the arguments of a reduction. It wipes the result of the last,
// which would hide a reduction that writes nothing.
func (s *Scanner[T]) buffers() (send, recv mpi.Buffer, op *mpi.Op) {
	clear(s.all[:])
	return mpi.Typed(s.mine[:], 1, s.runType), mpi.Typed(s.all[:], 1, s.runType), s.join
}

// Fold returns, on every rank, the fold of the whole array.
func (s *Scanner[T]) Fold(src []T) (T, error) {
	s.mine[0] = run[T]{value: algos.Fold(s.threads, src, s.op)}
	err := s.comm.Allreduce(s.buffers())
	return s.all[0].value, err
}

// carry returns the fold of what the lower ranks hold, back to the last head.
// tail is this rank's elements from its own last head, if it is headed.
func (s *Scanner[T]) carry(tail []T, headed bool) (T, error) {
	if s.comm.Rank() == s.comm.Size()-1 {
		tail = nil // no rank needs it
	}
	s.mine[0] = run[T]{algos.Fold(s.threads, tail, s.op), headed}
	if err := s.comm.Exscan(s.buffers()); err != nil || s.comm.Rank() == 0 {
		return s.op.Identity(), err
	}
	return s.all[0].value, nil
}

// InclusiveScan is [algos.InclusiveScan] over all ranks.
func (s *Scanner[T]) InclusiveScan(dst, src []T) error {
	carry, err := s.carry(src, false)
	if err == nil {
		s.resume(dst, src, carry)
	}
	return err
}

// ExclusiveScan is [algos.ExclusiveScan] over all ranks, which give the same first.
func (s *Scanner[T]) ExclusiveScan(dst, src []T, first T) error {
	carry, err := s.carry(src, false)
	if err == nil {
		algos.ExclusiveScan(s.threads, dst, src, s.op.Combine(first, carry), s.op)
	}
	return err
}

// SegmentedScan is [algos.SegmentedScan] over all ranks. A segment may span many.
func (s *Scanner[T]) SegmentedScan(dst, src []T, heads []uint8) error {
	last := len(bytes.TrimRight(heads, "\x00")) - 1
	carry, err := s.carry(src[max(last, 0):], last >= 0)
	if err != nil {
		return err
	}
	first := len(heads)
	if last >= 0 {
		first = slices.IndexFunc(heads, func(head uint8) bool { return head != 0 })
	}
	algos.SegmentedScan(s.threads, dst[first:], src[first:], heads[first:], s.op)
	s.resume(dst[:first], src[:first], carry)
	return nil
}

// resume is an inclusive scan that goes on from carry, in one pass.
func (s *Scanner[T]) resume(dst, src []T, carry T) {
	n := len(src)
	switch {
	case n == 0 || len(dst) != n:
		algos.InclusiveScan(s.threads, dst, src, s.op) // which refuses unequal lengths
	case n == 1 || &dst[0] == &src[0]:
		dst[0] = s.op.Combine(carry, src[0])
		algos.InclusiveScan(s.threads, dst, dst, s.op)
	default:
		algos.ExclusiveScan(s.threads, dst[:n-1], src[1:], s.op.Combine(carry, src[0]), s.op)
		dst[n-1] = s.op.Combine(dst[n-2], src[n-1])
	}
}
