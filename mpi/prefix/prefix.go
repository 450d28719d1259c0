// Package prefix scans and folds an array whose consecutive parts lie on the
// ranks of a communicator, in the order of ranks.
//
// Each rank folds its part, and one MPI_Exscan or MPI_Allreduce combines the
// results. The operator is declared not to commute, so operands keep their order.
//
// This turns the lengths of each rank's records into their places in one file:
//
//	scanner, err := prefix.New[int](world, algos.AllThreads, algos.Sum[int]{})
//	defer scanner.Close()
//	err = scanner.ExclusiveScan(offsets, lengths, 0)
//
// A slice of the wrong length gives an error, such as "prefix: dst has 3 elements, need 5".
// The rank then takes no part in the call, so the other ranks wait for it.
package prefix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
)

// A Scanner applies one operator to elements of type T, which holds no pointer.
// It serves one call at a time.
//
// Every rank of the communicator makes the same calls. Parts may have any
// lengths, from 0 to past 2³¹, since MPI carries only one element for each.
// A scan's dst is as long as its src, and may be src.
type Scanner[T any] struct {
	comm     *mpi.Comm
	threads  algos.Threads
	op       algos.Operator[T]
	foldType *mpi.Datatype // of one partialFold
	join     *mpi.Op
	// sent and received are the buffers of a reduction.
	sent, received [1]partialFold[T]
}

// A partialFold is the fold of consecutive elements, back to the last head among them.
type partialFold[T any] struct {
	value   T
	hasHead bool
}

// New returns a scanner whose local work uses that many threads on each rank.
func New[T any](comm *mpi.Comm, threads algos.Threads, op algos.Operator[T]) (*Scanner[T], error) {
	if comm.Size() == 0 {
		return nil, errors.New("prefix: the communicator is nil")
	}
	foldType, err := comm.Library().Commit(datatype.Contiguous(cast.Size[partialFold[T]](), datatype.Byte))
	if err != nil {
		return nil, err
	}
	s := &Scanner[T]{comm: comm, threads: threads, op: op, foldType: foldType}
	s.join, err = mpi.NewOp(comm.Library(), false, s.joinFolds)
	if err != nil {
		return nil, errors.Join(err, foldType.Free())
	}
	return s, nil
}

// joinFolds is the operator that MPI calls. It leaves its results in later.
func (s *Scanner[T]) joinFolds(earlier, later []partialFold[T]) {
	for i, fold := range later {
		if !fold.hasHead {
			later[i] = partialFold[T]{s.op.Combine(earlier[i].value, fold.value), earlier[i].hasHead}
		}
	}
}

// Close frees the scanner's datatype and operator.
func (s *Scanner[T]) Close() error { return errors.Join(s.join.Free(), s.foldType.Free()) }

// reduce passes this rank's fold to one of MPI's reductions, and returns the result.
func (s *Scanner[T]) reduce(call func(send, recv mpi.Buffer, op *mpi.Op) error, mine partialFold[T]) (T, error) {
	s.sent[0] = mine
	// The result of the last call would hide a reduction that writes nothing.
	clear(s.received[:])
	err := call(mpi.Typed(s.sent[:], 1, s.foldType), mpi.Typed(s.received[:], 1, s.foldType), s.join)
	return s.received[0].value, err
}

func checkLength(name string, length, need int) error {
	if length != need {
		return fmt.Errorf("prefix: %s has %d elements, need %d", name, length, need)
	}
	return nil
}

// Fold returns, on every rank, the fold of the whole array.
func (s *Scanner[T]) Fold(src []T) (T, error) {
	return s.reduce(s.comm.Allreduce, partialFold[T]{value: algos.Fold(s.threads, src, s.op)})
}

// carry returns the fold of what the lower ranks hold, back to their last head.
// tail is this rank's elements from its own last head on, or all of them if it has none.
func (s *Scanner[T]) carry(tail []T, hasHead bool) (T, error) {
	if s.comm.Rank() == s.comm.Size()-1 {
		tail = nil // No rank needs the fold of the last one.
	}
	carry, err := s.reduce(s.comm.Exscan, partialFold[T]{algos.Fold(s.threads, tail, s.op), hasHead})
	if err != nil || s.comm.Rank() == 0 {
		return s.op.Identity(), err
	}
	return carry, nil
}

// InclusiveScan is [algos.InclusiveScan] over all ranks.
func (s *Scanner[T]) InclusiveScan(dst, src []T) error {
	if err := checkLength("dst", len(dst), len(src)); err != nil {
		return err
	}
	carry, err := s.carry(src, false)
	if err != nil {
		return err
	}
	algos.InclusiveScanFrom(s.threads, dst, src, carry, s.op)
	return nil
}

// ExclusiveScan is [algos.ExclusiveScan] over all ranks, which give the same first.
func (s *Scanner[T]) ExclusiveScan(dst, src []T, first T) error {
	if err := checkLength("dst", len(dst), len(src)); err != nil {
		return err
	}
	carry, err := s.carry(src, false)
	if err != nil {
		return err
	}
	algos.ExclusiveScan(s.threads, dst, src, s.op.Combine(first, carry), s.op)
	return nil
}

// SegmentedScan is [algos.SegmentedScan] over all ranks. A segment may span many ranks.
func (s *Scanner[T]) SegmentedScan(dst, src []T, heads []uint8) error {
	if err := cmp.Or(checkLength("dst", len(dst), len(src)), checkLength("heads", len(heads), len(src))); err != nil {
		return err
	}
	lastHead := len(bytes.TrimRight(heads, "\x00")) - 1
	carry, err := s.carry(src[max(lastHead, 0):], lastHead >= 0)
	if err != nil {
		return err
	}
	// Only the elements before the first head continue a segment of a lower rank.
	firstHead := len(heads)
	if lastHead >= 0 {
		firstHead = slices.IndexFunc(heads, func(head uint8) bool { return head != 0 })
	}
	algos.SegmentedScan(s.threads, dst[firstHead:], src[firstHead:], heads[firstHead:], s.op)
	algos.InclusiveScanFrom(s.threads, dst[:firstHead], src[:firstHead], carry, s.op)
	return nil
}
